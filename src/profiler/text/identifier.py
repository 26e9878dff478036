"""Tell documents' languages with py3langid's model. Its own scorer is a Python loop over one text's bytes."""

import threading
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from profiler.support.arrays import Array
from profiler.support.caches import cache_paths, keep
from profiler.support.kernels import kernel
from profiler.support.ledger import file_digest
from profiler.support.row_sums import row_sums
from profiler.text.characters import FOLDED
from profiler.text.scanner import PUNCTUATION, WORD
from profiler.text.tokens import Tokens

_SPACE, _APOSTROPHE, _A, _OPENS_EXCLAMATION, _OPENS_QUESTION = map(ord, " 'a¡¿")
LANES = 16
_loading = threading.Lock()


class _Model(NamedTuple):
    """Naive Bayes on the byte n-grams that an automaton finds. A language may have two columns, one for each script."""

    languages: Array
    columns: Array
    weights: Array
    priors: Array
    moves: Array
    rows: Array
    features: Array


def model() -> _Model:
    """The model for languages with a two-letter code."""
    with _loading:
        return _loaded()


@cache
def _loaded() -> _Model:
    """Unpacking takes half a second, so the arrays are cached, and later processes read only the pages they need."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE

    packed = MODEL_DIR / MODEL_FILE
    paths = cache_paths(f"languages-1-{file_digest(packed)[:16]}.arrow", Path(__file__))
    for path in paths:
        with suppress(OSError, pa.ArrowException):
            stored = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
            known = _Model(*(each.values.to_numpy(zero_copy_only=False) for each in stored.columns))
            return known._replace(weights=known.weights.reshape(-1, len(known.priors)))
    known = _unpacked(packed)
    keep(paths, partial(_write, known))
    return known


def _unpacked(path: Path) -> _Model:
    from py3langid.modelio import load_model

    weights, priors, codes, moves, rows, features = load_model(path)
    kept = [column for column, code in enumerate(codes) if len(code) == 2]
    languages, columns = np.unique(np.array(codes)[kept], return_inverse=True)
    automaton = np.asarray(moves), np.asarray(rows), np.array(features, np.int32)
    known = _Model(
        languages.astype(object), columns, weights.take(kept, 1).astype(np.float32), priors[kept], *automaton
    )
    for array in known:
        array.flags.writeable = False  # As the cached ones are, or the kernels would be compiled for both.
    return known


def _write(known: _Model, path: Path) -> None:
    stored = pa.record_batch([pa.ListArray.from_arrays([0, each.size], each.ravel()) for each in known], known._fields)
    with path.open("wb") as file, pa.ipc.new_file(file, stored.schema) as writer:
        writer.write(stored)


def identify(tokens: Tokens, offsets: Array, sure: float) -> Array:
    """For each span of `offsets` among the texts, the language of its words if it is at least this sure, or None."""
    known, size = model(), len(offsets) - 1
    spelled, bounds = np.empty(5 * len(tokens.codes), np.uint8), np.zeros(size + 1, int)
    _spell(
        tokens.codes,
        FOLDED,
        tokens.starts,
        tokens.ends,
        tokens.kinds,
        tokens.gaps,
        tokens.offsets[offsets],
        spelled,
        bounds,
    )
    features, counts, ends = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32), np.zeros_like(bounds)
    lanes, first = bounds[np.linspace(0, size, LANES + 1).astype(int)], np.zeros(bounds[-1] + 1, bool)
    first[bounds] = True
    _walk(spelled, first, lanes, known.moves, known.rows, np.zeros(LANES, np.uint32), features)
    _count(bounds, known.features, np.zeros(len(known.weights), np.int32), features, counts, ends)
    scores = row_sums(ends, features[: ends[-1]], np.log1p(counts[: ends[-1]]), known.weights) + known.priors
    scores /= np.sqrt(np.diff(bounds).clip(1), dtype=np.float32)[:, None]  # As py3langid calibrates them.
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    best = known.columns[odds.argmax(axis=1)]
    chances = odds.sum(axis=1, where=known.columns == best[:, None]) / odds.sum(axis=1)
    return np.where((chances >= sure) & (np.diff(ends) > 0), known.languages[best], np.array(None))


@kernel
def _spell(
    codes: Array,
    folded: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    gaps: Array,
    spans: Array,
    spelled: Array,
    bounds: Array,
) -> None:
    """Each span's words in lower case and UTF-8, with one space for all that lies between them."""
    n = 0
    for span in range(len(spans) - 1):
        apart = True
        for token in range(spans[span], spans[span + 1]):
            first = codes[starts[token]]
            opens = kinds[token] == PUNCTUATION and (first == _OPENS_EXCLAMATION or first == _OPENS_QUESTION)
            apart |= gaps[token] > 0 or token == spans[span] or not (kinds[token] == WORD or opens)
            for i in range(starts[token], ends[token] if kinds[token] == WORD or opens else 0):
                code = np.int64(folded[np.uint64(codes[i])])
                if code < _A and code != _APOSTROPHE:  # A digit, a hyphen or an underscore.
                    apart = True
                    continue
                spelled[n] = _SPACE
                n += apart and n > bounds[span]
                apart, trailing = False, (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
                spelled[n] = (0xFF80 >> trailing & 0xFF if trailing else 0) | code >> 6 * trailing
                for place in range(1, trailing + 1):
                    spelled[n + place] = 0x80 | code >> 6 * (trailing - place) & 0x3F
                n += trailing + 1
        bounds[span + 1] = n


@kernel
def _walk(spelled: Array, first: Array, lanes: Array, moves: Array, rows: Array, latest: Array, states: Array) -> None:
    """The automaton's state after each byte. Each move waits for memory, so several runs of spans take turns."""
    longest = 0
    for lane in range(len(latest)):
        longest = max(longest, lanes[lane + 1] - lanes[lane])
    for step in range(longest):
        for lane in range(len(latest)):
            i = np.uint64(lanes[lane] + step)
            if i < np.uint64(lanes[lane + 1]):
                state = np.uint64(0 if first[i] else latest[lane])
                states[i] = latest[lane] = moves[np.uint64(rows[state]) * np.uint64(256) + np.uint64(spelled[i])]


@kernel
def _count(bounds: Array, found: Array, tally: Array, features: Array, counts: Array, ends: Array) -> None:
    """From the states in `features` to each span's distinct features there, and how often it has each."""
    n = 0
    for span in range(len(bounds) - 1):
        for i in range(np.uint64(bounds[span]), np.uint64(bounds[span + 1])):
            feature = found[np.uint64(features[i])]
            if feature >= 0:
                features[n] = feature
                n += tally[np.uint64(feature)] == 0
                tally[np.uint64(feature)] += 1
        for i in range(ends[span], n):
            counts[i] = tally[features[i]]
            tally[features[i]] = 0
        ends[span + 1] = n
