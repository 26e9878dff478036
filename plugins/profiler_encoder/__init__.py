"""Transformer encoders, for the last points of accuracy. Training needs PyTorch, and prediction only ONNX Runtime."""

from collections.abc import Iterable

import profiler
from profiler import Extra, Option, System

TRAINING = Extra(
    "author-profiler[encoder]", ("torch", "transformers", "onnx", "onnx_ir", "onnxruntime", "platformdirs")
)
PREDICTION = Extra("author-profiler[onnx]", ("onnxruntime", "tokenizers"))
# Eight-bit arithmetic magnifies the rounding in which processors differ.
TOLERANCE = 0.1

_READING = (
    Option("tokens", 128, "The most tokens of a post that the encoder reads."),
    Option("posts", 64, "The most posts of an author that it reads."),
)
ENCODER = System(
    "encoder",
    None,
    f"{__name__}.fine_tuned:FineTuned",
    kinds=("label", "labels", "number"),
    joint=True,
    extra=TRAINING,
    slow=True,
    tolerance=TOLERANCE,
    options=(
        Option("encoder", "sentence-transformers/all-MiniLM-L6-v2", "A Hugging Face model, by name or folder."),
        Option("epochs", 4, "The most passes over the examples."),
        Option("rate", 0.0, "The learning rate. With 0, one that suits the encoder's width."),
        Option("batch", 32, "The posts in a step."),
        Option("quantise", "auto", "Store 8-bit weights. auto does if that costs no accuracy.", ("auto", "yes", "no")),
        *_READING,
    ),
    description="A fine-tuned Hugging Face encoder",
)
EMBEDDING = System(
    "embedding",
    f"{__name__}.embedding:Embedded",
    "profiler:general_estimator",
    kinds=("label", "labels", "number"),
    extra=TRAINING,
    slow=True,
    tolerance=TOLERANCE,
    options=(
        Option("encoder", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "A Hugging Face model."),
        *_READING,
    ),
    description="A frozen multilingual encoder beside the n-grams of `linear`",
)

SAVED = profiler.SavedClasses(
    __name__,
    {
        "encoder.embedded": "embedding:Embedded",
        "encoder.fine-tuned": "fine_tuned:FineTuned",
        "encoder.onnx": "runtime:Encoder",
        "encoder.outputs": "outputs:Outputs",
    },
)


@profiler.hookimpl
def profiler_declare() -> Iterable[profiler.Declaration]:
    return [ENCODER, EMBEDDING, SAVED]
