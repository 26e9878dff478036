"""Scoring py3langid's model in batches gives what its own scorer does."""

import numpy as np
import pandas as pd
import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from profiler.corpus.languages import identify
from profiler.text import identifier

TEXTS = [
    "the heron is back on the weir",
    "¿dónde está la garza esta mañana",
    "le héron est revenu près du moulin",
    "der reiher steht wieder am wehr",
    "сегодня цапля снова у реки",
    "čaplja je opet pored reke",
    "今日は川に鷺がいました",
    "ok",
    "si",
    "no no",
]


@pytest.mark.parametrize("sure", [0.2, 0.5, 0.9])
def test_the_languages_are_py3langids(sure):
    theirs = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    theirs.set_languages([code for code in theirs.labels if len(code) == 2])
    expected = [lang if chance >= sure else None for lang, chance in map(theirs.classify, TEXTS)]
    assert identify(pd.Series(TEXTS), sure).tolist() == expected


def test_only_words_count_however_their_accents_are_stored():
    texts = [
        "@someone 12 #mondaymorning https://example.org/the-heron 😀",
        "",
        "L'E\u0301TE\u0301 a e\u0301te\u0301 chaud!",
    ]
    assert identify(pd.Series(texts), 0.5).tolist() == [None, None, "fr"]


def test_a_run_of_texts_is_one_document():
    words = pd.Series([*TEXTS[2].split(), *TEXTS[3].split()])
    assert identify(words, 0.9, np.array([7, 6])).tolist() == ["fr", "de"]


def test_the_cached_model_is_the_packed_one_and_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    load = identifier._loaded.__wrapped__
    unpacked, (stored,) = load(), tmp_path.iterdir()
    size = stored.stat().st_size
    stored.write_bytes(stored.read_bytes()[:1000])
    load()
    monkeypatch.setattr(identifier, "_unpacked", None)
    assert stored.stat().st_size == size and all(map(np.array_equal, load(), unpacked))
