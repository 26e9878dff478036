"""The teacher of the shipped affect models: one multilingual encoder, fine-tuned on all their tasks. It needs torch."""

import re
from collections.abc import Iterator
from pathlib import Path

import emoji
import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from profiler_affect import AFFECTS, EMOTIONS, NEUTRAL
from profiler_encoder.pretrained import Pooled

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FROZEN_LAYERS = 3  # These and the embeddings stay as they are, which keeps the languages aligned.
TOKENS, BATCH_TOKENS, RATE, WARM_STEPS = 56, 600, 1.2e-4, 60
PLUTCHIK = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
# A table of examples has a column `head:label` for each of these, and is empty where a row does not tell.
HEADS = {
    "emotions": EMOTIONS,
    "circumplex": ("valence", "activation"),
    "sentiment": ("negative", "neutral", "positive"),
    "affect": (*AFFECTS, NEUTRAL),
    "plutchik": PLUTCHIK,
}
COLUMNS = [f"{head}:{label}" for head, labels in HEADS.items() for label in labels]
SIZES = [len(labels) for labels in HEADS.values()]


def loss(scores: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """The mean loss of a batch, over the heads whose truth each row has. The truth may be probabilities."""
    total = scores.sum() * 0
    for head, said, true in zip(HEADS, scores.split(SIZES, 1), truth.split(SIZES, 1), strict=True):
        known = ~true[:, 0].isnan()
        said, true = said[known], true[known]
        if head == "circumplex":
            total = total + 0.7 * (said - true).square().sum()
        elif head in ("sentiment", "affect"):
            total = total + 0.7 * functional.cross_entropy(said, true, reduction="sum")
        else:
            weight = 1.0 if head == "emotions" else 0.3
            total = total + weight * functional.binary_cross_entropy_with_logits(said, true, reduction="sum")
    return total / len(scores)


def readable(text: str) -> str:
    """A post without links and mentions, with its hashtags as words and its emoji by name."""
    text = re.sub(r"https?://\S+|\B@\w+", "", text)
    text = re.sub(r"#(\w+)", lambda tag: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag[1]), text)
    if not text.isascii():
        text = re.sub(r"([^\w\s.])\1+", r"\1", text)
        text = emoji.replace_emoji(text, lambda _, known: f" ({known['en'].strip(':').replace('_', ' ')}) ")
    return " ".join(text.split())


def batches(lengths: np.ndarray, tokens: int, most: int = 1000) -> list[np.ndarray]:
    """Row numbers in batches of about this many tokens. A batch's rows are equally long, so nothing is padding."""
    sizes = pd.Series(lengths)
    numbers = sizes.groupby(sizes).cumcount() // (tokens // sizes).clip(1, most)
    return list(sizes.groupby([sizes, numbers]).indices.values())


class Teacher(torch.nn.Module):
    """The encoder, with a linear layer that gives `COLUMNS`."""

    def __init__(self, saved: Path | None = None) -> None:
        super().__init__()
        self.encoder = Pooled(ENCODER, TOKENS)
        self.head = torch.nn.Linear(self.encoder.width, len(COLUMNS))
        self.head.bias.data[: len(EMOTIONS)] = -3.3
        for part in (self.encoder.body.embeddings, self.encoder.body.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        for part in self.modules():
            if isinstance(part, torch.nn.Dropout):
                part.p = 0.0  # Training is too short to overfit, and dropout takes a third of its time.
        if saved:
            self.load_state_dict(torch.load(saved, weights_only=True), strict=False)

    def save(self, path: Path) -> None:
        torch.save({name: each.data for name, each in self.named_parameters() if each.requires_grad}, path)

    def ids(self, texts: pd.Series) -> list[list[int]]:
        return [self.encoder.tokenizer.encode(readable(text)).ids for text in texts]

    def learn(self, table: pd.DataFrame) -> Iterator[tuple[int, int, float]]:
        """One pass over the examples, giving each step, their number and its loss."""
        table = table.sample(frac=1, random_state=0)
        ids, truth = self.ids(table["text"]), torch.tensor(table.reindex(columns=COLUMNS).to_numpy(np.float32))
        steps = batches(np.array([len(each) for each in ids]), BATCH_TOKENS)
        body = [each for each in self.encoder.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW([{"params": body}, {"params": self.head.parameters()}], fused=True)
        for step, number in enumerate(np.random.default_rng(0).permutation(len(steps))):
            rate = RATE * min(1, (step + 1) / WARM_STEPS)
            optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, 15 * rate
            with torch.autocast("cpu", torch.bfloat16):
                vectors = self.encoder(torch.tensor([ids[row] for row in steps[number]]))
            cost = loss(self.head(vectors), truth[steps[number]])
            (cost * len(vectors) / 32).backward()
            optimiser.step()
            optimiser.zero_grad()
            yield step, len(steps), cost.item()

    @torch.inference_mode()
    def vectors(self, texts: pd.Series) -> np.ndarray:
        """What the head reads, for each text. It leaves the encoder in bfloat16."""
        ids, found = self.ids(texts), np.zeros((len(texts), self.encoder.width), np.float16)
        self.encoder.bfloat16()
        for rows in batches(np.array([len(each) for each in ids]), BATCH_TOKENS):
            found[rows] = self.encoder(torch.tensor([ids[row] for row in rows])).numpy()
        return found
