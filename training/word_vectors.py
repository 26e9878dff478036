"""Make the small word vectors that come with the package, from public models. It needs torch and transformers."""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

from profiler.text.spelling import VECTORS_FILE
from profiler.text.vectors import DIMENSIONS
from profiler_affect.wordlists import vader

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # It reads each word as a sentence.
TABLES = ["openai-community/gpt2", "FacebookAI/roberta-base"]  # Of these, only the input embeddings are taken.


def encoded(name: str, words: list[str]) -> np.ndarray:
    ids, model = AutoTokenizer.from_pretrained(name)(words)["input_ids"], AutoModel.from_pretrained(name).bfloat16()
    vectors, lengths = np.zeros((len(words), model.config.hidden_size), np.float32), pd.Series(map(len, ids))
    for rows in lengths.groupby([lengths, lengths.groupby(lengths).cumcount() // 512]).indices.values():
        vectors[rows] = model(torch.tensor([ids[row] for row in rows])).last_hidden_state.float().mean(1).numpy()
    return vectors


def looked_up(name: str, words: list[str]) -> np.ndarray:
    table = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().numpy()
    ids = AutoTokenizer.from_pretrained(name)([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
    return np.array([table[each].mean(axis=0) for each in ids])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("texts", type=Path, nargs="+", help="CSV files with a column of text, to weigh words by rarity.")
texts = pd.concat(pd.read_csv(path, keep_default_na=False)["text"] for path in parser.parse_args().texts)
torch.set_grad_enabled(False)

vocabularies = [AutoTokenizer.from_pretrained(name).get_vocab() for name in (ENCODER, TABLES[1])]
listed = [*vocabularies[0], *(piece[1:].lower() for piece in vocabularies[1] if piece[0] == "Ġ"), *vader().index]
words = sorted({word for word in listed if re.fullmatch("[a-z]{2,}", word)})
parts = [encoded(ENCODER, words), *(looked_up(name, words) for name in TABLES)]
joined = normalize(np.hstack([normalize(part - part.mean(axis=0)) for part in parts]))

frequency = np.asarray(CountVectorizer(vocabulary=words, binary=True).transform(texts).sum(axis=0)).ravel()
weight = np.log(len(texts) / (frequency + 20)) / 7
# VADER's ratings, spread to every word. A sample of the common words that it lacks stands for the neutral ones.
rated = vader().reindex(words).to_numpy() / 4
known = np.concatenate([np.flatnonzero(~np.isnan(rated)), np.flatnonzero(np.isnan(rated) & (frequency >= 3))[::3]])
polarity = Ridge().fit(joined[known], np.nan_to_num(rated[known])).predict(joined)
reduced = 2 * weight[:, None] * joined @ np.linalg.eigh(joined.T @ joined)[1][:, ::-1][:, :DIMENSIONS]
np.savez_compressed(
    VECTORS_FILE,
    words=np.array(words, "S"),
    weight=weight.astype(np.float16),
    polarity=polarity.astype(np.float16),
    vectors=(reduced * 128).round().clip(-127, 127).astype(np.int8),
)
