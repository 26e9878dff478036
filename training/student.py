"""Teach the shipped network. It is `profiler_affect.network.Network` once more, in PyTorch."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from language_lists import LANGUAGES, lists
from teacher import COLUMNS, batches, loss
from torch.nn import functional

import profiler
from profiler_affect.network import CLAUSE_END, IDENTITY, NEGATOR, SPECIAL_ROWS, UNKNOWN, Network, pieces_of

WORDS, STEMS, FEWEST_AUTHORS = 54_000, 12_000, 4
DIMENSIONS, FILTERS, HIDDEN = 48, 128, 128
BATCH_TOKENS, RATE, WORD_RATE, WORD_DROPOUT, DROPOUT = 4000, 4e-3, 6e-3, 0.03, 0.1


def documents(texts: pd.Series | list[str]) -> profiler.Documents:
    """A document for each text, in order."""
    rows = np.arange(len(texts))
    table = pd.DataFrame({"is_repost": np.zeros(len(texts), bool)})
    return profiler.Documents.of(profiler.tokenize(texts), table, rows, np.arange(len(texts) + 1))


def vocabulary(posts: pd.DataFrame) -> pd.DataFrame:
    """The words, and then the stems of all others, that the most authors use: `key`, `role`, and a `spelling`."""
    read = documents(posts["text"]).normalised()
    pieces = pieces_of(read)
    authors = np.repeat(pd.factorize(posts["author_id"])[0], np.diff(pieces.offsets))
    uses = pd.DataFrame({"key": pieces.words, "stem": pieces.stems, "author": authors, "token": pieces.tokens})
    uses["in_hashtag"] = read.tokens.kinds[pieces.tokens] == profiler.Kind.HASHTAG
    uses = uses.drop_duplicates(["key", "author"]).sort_values("in_hashtag", kind="stable")
    words = uses.groupby("key").agg(authors=("author", "size"), stem=("stem", "first"), token=("token", "first"))
    words = words.sort_values("authors", ascending=False, kind="stable")
    stems = words.assign(authors=words["authors"] * (np.arange(len(words)) >= WORDS))
    stems = stems.groupby("stem").agg(authors=("authors", "sum"), token=("token", "first")).nlargest(STEMS, "authors")
    table = pd.concat([words.head(WORDS), stems]).query("authors >= @FEWEST_AUTHORS")
    table = table.assign(spelling=read.tokens.strings(table["token"]), role=0)[["spelling", "role"]]
    for name, role in (("identities", IDENTITY), ("negators", NEGATOR), ("clause_ends", CLAUSE_END)):
        terms = [term for lang in LANGUAGES for term in lists(lang)[name]]
        single = [term.strip("[]*") for term in terms if " " not in term or role == IDENTITY]
        single = [word for term in single for word in term.split()[-1:]]
        single += [f"{word}'s" for word in single if role == IDENTITY and len(word) > 2]
        listed = pd.DataFrame({"spelling": single, "role": role}, pieces_of(documents(single)).words)
        table = pd.concat([listed, table])
        if starts := tuple(term[:-1] for term in terms if term.endswith("*")):
            table.loc[table["spelling"].str.lower().str.startswith(starts), "role"] = role
    return table[~table.index.duplicated()].rename_axis("key").reset_index()


class Student(torch.nn.Module):
    """A word's vector is what `known` says of it, projected, plus a part of its own. The last output is `foreign`."""

    def __init__(self, known: np.ndarray) -> None:
        super().__init__()
        self.known = functional.pad(torch.tensor(known, dtype=torch.float32), (0, 0, SPECIAL_ROWS, 0))
        self.projection = torch.nn.Linear(known.shape[1], DIMENSIONS, bias=False)
        self.own = torch.nn.Embedding(len(self.known), DIMENSIONS, sparse=True)
        self.own.weight.data.zero_()
        self.filters = torch.nn.Linear(4 * DIMENSIONS, FILTERS)
        self.hidden = torch.nn.Linear(2 * FILTERS, HIDDEN)
        self.head = torch.nn.Linear(HIDDEN, len(COLUMNS) + 1)
        self.head.bias.data[[name.startswith("emotions:") for name in COLUMNS] + [True]] = -3.3

    def embeddings(self, rows: torch.Tensor) -> torch.Tensor:
        return self.projection(self.known[rows]) + self.own(rows)

    def forward(self, rows: torch.Tensor, negated: torch.Tensor) -> torch.Tensor:
        """Scores for a batch of posts of one length."""
        distinct, places = rows.unique(return_inverse=True)
        words, negated = functional.embedding(places, self.embeddings(distinct)).bfloat16(), negated[..., None]
        window = torch.cat([words.roll(1, 1), words * ~negated, words * negated, words.roll(-1, 1)], 2)
        with torch.autocast("cpu", torch.bfloat16):
            responses = self.filters(window).relu()
        pooled = torch.cat([responses.amax(1), responses.sum(1) / rows.shape[1] ** 0.5], 1).float()
        return self.head(self.hidden(functional.dropout(pooled, DROPOUT, self.training)).relu())

    def learn(self, network: Network, table: pd.DataFrame, epochs: int) -> Iterator[float]:
        """Learn `COLUMNS` and `foreign` from `text`, and give each epoch's loss."""
        encoded, rng = network.encode(documents(table["text"])), np.random.default_rng(0)
        rows, negated, lengths = (
            torch.tensor(encoded.rows).long(),
            torch.tensor(encoded.negated),
            np.diff(encoded.offsets),
        )
        truth = torch.tensor(table.reindex(columns=[*COLUMNS, "foreign"]).to_numpy(np.float32))
        dense = torch.optim.AdamW([each for each in self.parameters() if each is not self.own.weight], fused=True)
        sparse = torch.optim.SparseAdam([self.own.weight], eps=1e-5)
        for epoch in range(epochs):
            self.train()
            order, total = rng.permutation(len(table)), 0.0
            steps = batches(lengths[order], BATCH_TOKENS, most=256)
            for step, number in enumerate(rng.permutation(len(steps))):
                done, chosen = (epoch + step / len(steps)) / epochs, order[steps[number]]
                for optimiser, rate in ((dense, RATE), (sparse, WORD_RATE)):
                    optimiser.param_groups[0]["lr"] = rate * min(0.01 + 30 * done, 1 - done)
                places = torch.tensor(encoded.offsets[chosen, None] + np.arange(lengths[chosen[0]]))
                dropped = (torch.rand(places.shape) < WORD_DROPOUT) & (places.shape[1] > 8)
                scores, true = self(rows[places].masked_fill(dropped, UNKNOWN), negated[places]), truth[chosen]
                cost = loss(scores[:, :-1], true[:, :-1])
                cost = cost + functional.binary_cross_entropy_with_logits(scores[:, -1], true[:, -1])
                (cost * len(chosen) / 200).backward()
                for optimiser in (dense, sparse):
                    optimiser.step()
                    optimiser.zero_grad()
                total += cost.item() * len(chosen) / len(table)
            yield total

    @torch.no_grad()
    def export(self, network: Network) -> profiler.Linear:
        """Give the network these weights, and return the layer from its vectors to `COLUMNS` and `foreign`."""
        vectors, filters = self.embeddings(torch.arange(len(self.known))).numpy(), self.filters.weight.numpy()
        vector_step, filter_step = np.quantile(np.abs(vectors), 0.99999) / 127, np.abs(filters).max() / 127
        network.embeddings = (vectors / vector_step).round().clip(-127, 127).astype(np.int8)
        by_place = filters.reshape(FILTERS, 4, DIMENSIONS).transpose(2, 1, 0).reshape(DIMENSIONS, -1)
        network.filters = (by_place / filter_step).round().astype(np.int8)
        network.filter_bias, network.filter_step = self.filters.bias.numpy().copy(), float(vector_step * filter_step)
        network.hidden, network.hidden_bias = self.hidden.weight.numpy().T.copy(), self.hidden.bias.numpy().copy()
        return profiler.Linear(self.head.weight.numpy().T.copy(), self.head.bias.numpy())
