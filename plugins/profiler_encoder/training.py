"""The fine-tuning loop. It stops early, and takes up again from a checkpoint after an interruption."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import torch
from torch.nn import functional

import profiler
from profiler import Array, Linear
from profiler_encoder.outputs import Outputs
from profiler_encoder.pretrained import Pooled
from profiler_encoder.texts import Texts

logger = logging.getLogger("profiler.encoder")

POSTS_IN_A_STEP = 8  # Of each author. An epoch takes each author as often as it needs to see `posts` of theirs.
SORTED_BATCHES = 50  # Examples are sorted by length within this many batches, so that little is padding.
CHECKS_AN_EPOCH, PATIENCE = 2, 3
WARM_UP, HEAD_RATE = 0.06, 20
CHECKPOINT_SECONDS = 300


@dataclass(frozen=True)
class Plan:
    """The settings that a checkpoint belongs to."""

    encoder: str
    epochs: int
    rate: float
    batch: int
    tokens: int


class Trainer:
    """Fine-tunes `model` in place, with a linear head on each example's mean vector."""

    def __init__(self, model: Pooled, plan: Plan, outputs: Outputs, texts: Texts, wanted: Array) -> None:
        self.model, self.plan, self.outputs, self.texts, self.wanted = model, plan, outputs, texts, wanted
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.ids = [each.ids or [0] for each in model.tokenizer.encode_batch(texts.posts)]
        self.head = torch.nn.Linear(model.width, wanted.shape[1])
        torch.nn.init.zeros_(self.head.weight)
        self.head.bias.data = torch.from_numpy(outputs.priors(wanted))
        # Few of the word vectors would be seen, and updating them all is a third of the optimiser's work.
        model.body.get_input_embeddings().requires_grad_(False)
        self.whole = torch.nn.ModuleList([model, self.head]).to(self.device)
        digest = hashlib.sha256(repr((plan, texts.posts)).encode() + texts.offsets.tobytes() + wanted.tobytes())
        self.checkpoint = platformdirs.user_cache_path("author-profiler") / f"encoder-{digest.hexdigest()[:20]}.pt"

    def _precision(self) -> Any:
        if self.device.type == "cuda":
            return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(including_emulation=False))
        native = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()  # It has no public name.
        return torch.autocast("cpu", torch.bfloat16, native)

    def _vectors(self, posts: Array) -> Any:
        rows = [torch.tensor(self.ids[post]) for post in posts]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, self.model.padding)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        with self._precision():
            return self.model(ids.to(self.device), mask.long().to(self.device))

    def _batches(self, rows: Array) -> Iterator[tuple[Array, Array]]:
        """Each step's examples, and a row of posts for each. They are the same in every run."""
        random, starts, sizes = np.random.default_rng(0), self.texts.offsets[:-1], np.diff(self.texts.offsets)
        each = int(min(POSTS_IN_A_STEP, sizes.max()))
        size, lengths = max(self.plan.batch // each, 4 if each > 1 else 1), np.array(list(map(len, self.ids)))
        for _ in range(self.plan.epochs):
            order = random.permutation(np.repeat(rows, max(1, round(sizes[rows].mean() / each))))
            posts = starts[order, None] + random.integers(sizes[order, None], size=(len(order), each))
            by_length = np.lexsort((lengths[posts].max(axis=1), np.arange(len(order)) // (size * SORTED_BATCHES)))
            for start in random.permutation(np.arange(0, len(order), size)):
                chosen = by_length[start : start + size]
                yield order[chosen], posts[chosen]

    def _loss(self, rows: Array, posts: Array) -> Any:
        outputs = self.head(self._vectors(posts.ravel()).reshape(*posts.shape, -1).mean(1))
        wanted = torch.from_numpy(self.wanted[rows]).to(self.device)
        losses: dict[str, Callable[[Any, Any], Any]] = {
            "number": functional.mse_loss,
            "label": functional.cross_entropy,
            "labels": lambda said, true: functional.binary_cross_entropy_with_logits(said, true) * true.shape[1],
        }
        return sum(losses[target["kind"]](outputs[:, span], wanted[:, span]) for target, span in self.outputs.spans())

    def linear(self) -> Linear:
        """The head as plain numbers."""
        return Linear(self.head.weight.detach().cpu().numpy().T, self.head.bias.detach().cpu().numpy())

    def _quality(self, rows: Array) -> float:
        posts, _ = profiler.take_spans(self.texts.offsets[rows], self.texts.offsets[rows + 1])
        order = np.argsort([len(self.ids[post]) for post in posts])
        self.whole.eval()
        with torch.no_grad():
            parts = [self._vectors(posts[part]) for part in np.array_split(order, len(order) // 64 + 1)]
        vectors = self.texts.take(rows).pooled(torch.cat(parts).cpu().numpy()[np.argsort(order)])
        return self.outputs.quality(self.linear()(vectors), self.wanted[rows])

    def fit(self, train: Array, held_out: Array) -> None:
        """Leave the model at its best on the held-out examples."""
        batches = list(self._batches(train))
        rate = self.plan.rate or 0.025 / self.model.width
        groups = [[each for each in part.parameters() if each.requires_grad] for part in self.whole]
        optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=self.device.type != "mps")
        state: dict[str, Any] = {"step": 0, "best": -np.inf, "stale": 0, "weights": None}
        if self.checkpoint.exists():
            state = torch.load(self.checkpoint, self.device, weights_only=True)
            self.whole.load_state_dict(state.pop("model"))
            optimiser.load_state_dict(state.pop("optimiser"))
            logger.info(f"Resuming at step {state['step']:,} of {len(batches):,}.")
        checks = set(np.linspace(0, len(batches), self.plan.epochs * CHECKS_AN_EPOCH + 1).round().astype(int))
        saved = time.monotonic()
        for step in profiler.progress(range(state["step"], len(batches)), "Fine-tuning"):
            if state["stale"] >= PATIENCE:
                logger.info("Stopped early, as the held-out examples no longer gain.")
                break
            share = min((step + 1) / (WARM_UP * len(batches)), 1 - step / len(batches))
            for group, factor in zip(optimiser.param_groups, (1, HEAD_RATE), strict=True):
                group["lr"] = rate * share * factor
            torch.manual_seed(step)  # So that dropout is the same after resuming.
            self.whole.train()
            self._loss(*batches[step]).backward()
            torch.nn.utils.clip_grad_norm_(self.whole.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            state["step"] = step + 1
            if step + 1 in checks:
                quality = self._quality(held_out)
                logger.info(f"Step {step + 1:,} of {len(batches):,}: held-out quality {quality:.4f}.")
                state["stale"] = 0 if quality > state["best"] else state["stale"] + 1
                if not state["stale"]:
                    state["best"], state["weights"] = (
                        quality,
                        {k: v.clone() for k, v in self.whole.state_dict().items()},
                    )
            if step + 1 in checks or time.monotonic() - saved > CHECKPOINT_SECONDS:
                self._save(state | {"model": self.whole.state_dict(), "optimiser": optimiser.state_dict()})
                saved = time.monotonic()
        if state["weights"] is not None:
            self.whole.load_state_dict(state["weights"])

    def _save(self, state: dict[str, Any]) -> None:
        draft: Path
        with profiler.replacing(self.checkpoint) as draft, draft.open("wb") as file:
            torch.save(state, file)
