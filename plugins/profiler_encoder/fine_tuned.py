"""The system `encoder`."""

import logging
from typing import Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Examples, Portable, ProfilerError, Task
from profiler_encoder.outputs import Outputs
from profiler_encoder.runtime import Encoder
from profiler_encoder.texts import Texts

logger = logging.getLogger("profiler.encoder")

HELD_OUT_SHARE, MOST_HELD_OUT, FEWEST_EXAMPLES = 0.1, 2500, 10
NO_COST = 0.005  # The most held-out quality that 8-bit weights may lose.


class FineTuned(Portable, version=1, fields="posts outputs_ head_ encoder_"):
    """An encoder, and a linear layer over the mean vector of a post or of an author's posts."""

    encoder_: Encoder

    def __init__(
        self, task: Task, encoder: str, epochs: int, rate: float, batch: int, quantise: str, tokens: int, posts: int
    ) -> None:
        self.task, self.posts = task, posts
        self.plan = {"encoder": encoder, "epochs": epochs, "rate": rate, "batch": batch, "tokens": tokens}
        self.quantise = quantise

    def fit(self, examples: Examples, truth: pd.DataFrame, groups: Array) -> Self:
        """Fine-tune on most authors. The rest say when to stop, whether to quantise, and how to calibrate."""
        from profiler_encoder.pretrained import Pooled
        from profiler_encoder.training import Plan, Trainer

        plan, texts = Plan(**self.plan), Texts.of(examples, self.posts)  # type: ignore[arg-type]
        if min(plan.epochs, plan.batch) < 1 or plan.rate < 0:
            raise ProfilerError("epochs and batch must be 1 or more, and rate cannot be negative.")
        rows = np.flatnonzero(np.diff(texts.offsets))
        if len(rows) < FEWEST_EXAMPLES:
            raise ProfilerError(
                f"Fine-tuning needs {FEWEST_EXAMPLES} examples with text of their own, and has {len(rows)}."
            )
        folds = round(max(1 / HELD_OUT_SHARE, len(rows) / MOST_HELD_OUT))
        apart = groups[rows] if len(np.unique(groups[rows])) >= folds else rows
        labels = [target.name for target in self.task.targets if target.kind == "label"]
        strata = truth.groupby(labels).ngroup().to_numpy()[rows] if labels else None
        train, held_out = (rows[part] for part in profiler.grouped_folds(apart, strata, folds)[-1])
        self.outputs_ = Outputs(self.task, truth)
        model, wanted = Pooled(plan.encoder, plan.tokens), self.outputs_.wanted(truth)
        trainer = Trainer(model, plan, self.outputs_, texts, wanted)
        trainer.fit(train, held_out)
        self.head_, tried = trainer.linear(), []
        for quantise in {"auto": (True, False), "yes": (True,), "no": (False,)}[self.quantise]:
            encoder = model.exported(quantise)
            outputs = self.head_(encoder(texts.take(held_out)))
            quality = self.outputs_.quality(outputs, wanted[held_out])
            logger.info(f"With {8 if quantise else 32}-bit weights: held-out quality {quality:.4f}.")
            tried.append((quality + NO_COST * quantise, encoder, outputs))
        _, self.encoder_, outputs = max(tried, key=lambda each: each[0])
        self.outputs_.calibrate(outputs, wanted[held_out])
        trainer.checkpoint.unlink(missing_ok=True)
        return self

    def predict(self, examples: Examples) -> pd.DataFrame:
        """Each target and its scores."""
        return self.outputs_.table(self.head_(self.encoder_(Texts.of(examples, self.posts))))
