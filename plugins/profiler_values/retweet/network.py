"""A small neural network for rare outcomes, which can go on learning from where another one stopped."""

from pathlib import Path
from typing import Self

import numpy as np

from profiler import Array, Linear, Portable, Scaler, sigmoid

BATCH = 256
RATE, WARM_UP_STEPS = 4e-3, 30
DROPOUT = 0.05  # Of the inputs.
DEVIATIONS = (-20, 20)


class Network(Portable, version=1, fields="scaler weights"):
    """One hidden layer of ReLUs on standard scores. Calling it on rows gives their log-odds.

    `weights` are the hidden layer's matrix and bias, and then the output's.
    """

    def __init__(self, scaler: Scaler, weights: list[Array]) -> None:
        self.scaler, self.weights = scaler, [each.astype(np.float32) for each in weights]

    @classmethod
    def untrained(cls, rows: Array, flags: Array, units: int) -> Self:
        """With the rows' scale, the flags' base rate, and small random weights."""
        random, log_odds = np.random.default_rng(0), np.log([flags.sum() / (~flags).sum()])
        hidden, output = random.normal(0, 0.05, (rows.shape[1], units)), random.normal(0, 0.05, units)
        scaler = Scaler(rows.mean(axis=0), rows.std(axis=0) + np.float32(0.05), DEVIATIONS)
        return cls(scaler, [hidden, np.zeros(units), output, log_odds])

    @classmethod
    def read(cls, path: Path) -> Self:
        """The network that `write` saved."""
        with np.load(path) as stored:
            centre, spread, *weights = stored.values()
        return cls(Scaler(centre, spread, DEVIATIONS), weights)

    def write(self, path: Path) -> None:
        """Save it as an `.npz` file."""
        np.savez(path, self.scaler.centre, self.scaler.spread, *self.weights)

    def __call__(self, rows: Array) -> Array:
        hidden, output = Linear(*self.weights[:2]), Linear(*self.weights[2:])
        batches = np.array_split(rows, len(rows) // 10_000 + 1)
        return np.concatenate([output(hidden(self.scaler(batch)).clip(0))[:, 0] for batch in batches])

    def trained(self, rows: Array, flags: Array, steps: int, penalty: float, anchored: bool = True) -> "Network":
        """The network after these steps of Adam on the log loss.

        `penalty` is the precision of a Gaussian prior on the weights: around this network's, or if not `anchored`
        around zero. So the more there is to learn from, the further the weights move.
        """
        random = np.random.default_rng(0)
        # Easy negatives teach little, so they are drawn seldom, and weigh more when they are.
        chances = sigmoid(self(rows))
        need = np.where(flags, 0.5, chances + chances.mean())
        drawn = random.choice(len(rows), (steps, BATCH), p=need / need.sum())
        # The loss is the sum over all rows, divided by the number of positives.
        row_weights = (need.sum() / need / flags.sum() / BATCH).astype(np.float32)
        pulls = [penalty / int(flags.sum())] * 3 + [0.0]  # The last bias is free, and starts at these rows' base rate.
        weights = [each.copy() for each in self.weights]
        weights[-1] += np.log(flags.sum() / chances.sum())
        means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
        for step, chosen in enumerate(drawn, 1):
            batch = self.scaler(rows[chosen])
            batch *= (random.random(batch.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            rate = RATE * min(1, step / WARM_UP_STEPS) * (1 - step / steps)
            for i, gradient in enumerate(_gradients(weights, batch, flags[chosen], row_weights[chosen])):
                gradient += pulls[i] * (weights[i] - anchored * self.weights[i])
                means[i] += 0.1 * (gradient - means[i])
                squares[i] += 0.01 * (gradient**2 - squares[i])
                weights[i] -= rate * means[i] / (np.sqrt(squares[i]) + 1e-7)
        return Network(self.scaler, weights)


def _gradients(weights: list[Array], batch: Array, flags: Array, row_weights: Array) -> list[Array]:
    """Of the batch's weighted log loss."""
    hidden = (batch @ weights[0] + weights[1]).clip(0)
    errors = (sigmoid(hidden @ weights[2] + weights[3]) - flags) * row_weights
    hidden_errors = np.outer(errors, weights[2]) * (hidden > 0)
    return [batch.T @ hidden_errors, hidden_errors.sum(axis=0), errors @ hidden, errors.sum(keepdims=True)]
