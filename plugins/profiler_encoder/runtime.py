"""Run a saved encoder on ONNX Runtime."""

from typing import Any

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Portable
from profiler_encoder import PREDICTION
from profiler_encoder.texts import Texts

BATCH_TOKENS = 192


class Encoder(Portable, version=1, fields="graph tokenizer width"):
    """An ONNX graph from texts' token ids to their mean vectors, and its tokeniser, both as bytes."""

    def __init__(self, graph: bytes, tokenizer: str, width: int) -> None:
        self.graph, self.tokenizer = (np.frombuffer(data, np.uint8) for data in (graph, tokenizer.encode()))
        self.width = width

    def vectors(self, posts: list[str]) -> Array:
        """A row for each post. Posts of one length run together, so that nothing is padding."""
        session, tokenizer = self.shared(_loaded)
        places, distinct = pd.factorize(np.array(posts, object))
        ids = [tokenizer.encode(post).ids or [0] for post in distinct]
        lengths = pd.Series(list(map(len, ids)), dtype=int)
        batches = list(
            lengths.groupby([lengths, lengths.groupby(lengths).cumcount() * lengths // BATCH_TOKENS]).indices.values()
        )
        found = np.zeros((len(ids), self.width), np.float32)

        def encode(rows: Array) -> Array:
            return session.run(None, {"ids": np.array([ids[row] for row in rows], np.int64)})[0]

        for rows, vectors in zip(batches, profiler.in_parallel(encode, batches, "Encoding"), strict=True):
            found[rows] = vectors
        return found[places]

    def __call__(self, texts: Texts) -> Array:
        return texts.pooled(self.vectors(texts.posts))


def _loaded(encoder: Encoder) -> tuple[Any, Any]:
    PREDICTION.require("Running an encoder")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3  # Batches run side by side instead.
    session = onnxruntime.InferenceSession(encoder.graph.tobytes(), options, ["CPUExecutionProvider"])
    return session, tokenizer_from(encoder.tokenizer.tobytes().decode())


def tokenizer_from(described: str) -> Any:
    """A tokeniser that can `encode`, from the text of a `tokenizer.json`."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(described)
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # A step of its own since version 1.
