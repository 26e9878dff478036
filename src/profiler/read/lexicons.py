"""Read a lexicon: LIWC's `.dic` and `.dicx`, NRC's lists, affective norms, or any table with a column of words."""

import re
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pyarrow as pa

from profiler.corpus.truth import flags_of, numbers_of
from profiler.errors import ProfilerError
from profiler.read import tables
from profiler.read.side_tables import one_source
from profiler.read.sources import Reading, Source
from profiler.read.values import trimmed

MOST_CATEGORIES = 1000
_TERM_NAMES = ("dicterm", "word", "term", "words", "mood", "phrase", "entry", "token", "description", "englishword")
_CATEGORY_NAMES = ("category", "emotion", "affect", "affectcategory", "sentiment", "label", "class")
_WEIGHT_NAMES = ("association", "associationflag", "weight", "score", "value", "intensity", "emotionintensityscore")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+")


def package_file(package: str, name: str) -> Path:
    """The path of a data file in an installed package, such as its word list, found without importing the package.

    >>> profiler.package_file("vaderSentiment", "vader_lexicon.txt").is_file()
    True
    """
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ProfilerError(f"The word list of {package} is missing. Install it with `pip install {package}`.")
    return Path(spec.origin).parent / name


def read_lexicon(path: str | Path | pd.DataFrame) -> pd.DataFrame:
    """Read a file into a table of weights for `Lexicon`, with a row for each term and a column for each category.

    In a plain table a column of numbers or of marks is a category, and so is each value in a column of text.

    >>> pd.DataFrame({"word": ["heron", "tram"], "category": ["bird", "vehicle"]}).to_csv("words.csv", index=False)
    >>> profiler.read_lexicon("words.csv").loc["heron"].to_dict()
    {'bird': 1.0, 'vehicle': 0.0}
    """
    reading = Reading()
    source = one_source(path, reading)
    weights = _liwc(source) if source.suffix == ".dic" else _weights(_table(source), source)
    reading.skips.report()
    if weights.empty:
        raise ProfilerError(
            f"{source.name} holds no terms with categories. It needs a column of words, and one or more beside it."
        )
    return weights.groupby(weights.index.str.lower(), sort=False).first().fillna(0.0).astype(float).rename_axis("term")


def _liwc(source: Source) -> pd.DataFrame:
    names: dict[str, str] = {}
    entries, marks = [], 0
    with source.open_text() as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.startswith("%"):
                marks += 1
            elif line and marks == 1 and (category := re.match(r"(\d+)\s+([^\t]+)", line)):
                names[category[1].lstrip("0")] = category[2].strip()
            elif line:
                term, *codes = re.split(r"\t+", line) if "\t" in line else re.split(r"\s+(?=\d+(?:\s|$))", line)
                codes = [code.lstrip("0") for cell in codes for code in cell.split()]
                if marks < 2 or not codes or not set(codes) <= set(names) or re.search(r"\(.+\)", term):
                    source.skip(number, "not a term with plain category numbers")
                else:
                    entries += [(term, code) for code in codes]
    # What follows a name in brackets describes it, unless it is all that tells two categories apart.
    short = {code: name.partition("(")[0].strip() for code, name in names.items()}
    uses = Counter(short.values())
    names |= {code: name for code, name in short.items() if name and uses[name] == 1}
    table = pd.DataFrame([(term, names[code], 1.0) for term, code in entries], columns=["term", "category", "weight"])
    return _wide(table, source).reindex(columns=list(dict.fromkeys(names.values())))


def _table(source: Source) -> pd.DataFrame:
    """Every cell as text, with the terms in the first column."""
    if source.suffix not in (*tables.EXCEL, *tables.PARQUET):
        lines = source.head_text.strip().splitlines()
        if len(first := "".join(lines[:1]).split("\t")) > 1 and _NUMBER.fullmatch(first[-1].strip()):
            return _headless(source, len(first), _NUMBER.fullmatch(first[1]) is not None)
    found = tables.table_columns(source, {*_TERM_NAMES, *_CATEGORY_NAMES, "valence"}, lambda names: len(names) > 1)
    batches = [pa.table({name: trimmed(cells) for name, cells in columns.items()}).to_pandas() for columns, _ in found]
    table = pd.concat(batches, ignore_index=True) if batches else pd.DataFrame({"term": []}, dtype="str")
    term = tables.find_column(table, _TERM_NAMES) or table.columns[0]
    return table[[term, *table.columns.drop(term)]].dropna(subset=term)


def _headless(source: Source, width: int, numeric: bool) -> pd.DataFrame:
    """NRC's files have no header: a word, a category and a weight, or a word and its three norms."""
    norms = ["term", "valence", "arousal", "dominance"] if width == 4 else ["term", "score"]
    names = norms if numeric else ["term", "category", "weight"]
    rows = []
    with source.open_text() as lines:
        for number, cells in enumerate((line.strip().split("\t") for line in lines), 1):
            if len(cells) == len(names):
                rows.append(cells)
            elif any(cells):
                source.skip(number, f"it has {len(cells)} cells, not {len(names)}")
    return pd.DataFrame(rows, columns=names, dtype="str")


def _weights(table: pd.DataFrame, source: Source) -> pd.DataFrame:
    terms, category, weight = (
        table.iloc[:, 0],
        tables.find_column(table, _CATEGORY_NAMES),
        tables.find_column(table, _WEIGHT_NAMES),
    )
    if category and weight:
        return _wide(
            pd.DataFrame({"term": terms, "category": table[category], "weight": numbers_of(table[weight])}), source
        )
    parts = [pd.DataFrame(index=pd.Index(terms))]
    for name, cells in table.iloc[:, 1:].items():
        numbers, marks = numbers_of(cells), flags_of(cells)
        if marks is not None or numbers.count() > 0.5 * cells.count():
            for term in terms[numbers.isna() & cells.notna()] if marks is None else ():
                source.skip(0, f"the {name} of '{term}' is not a number")
            parts.append(pd.DataFrame({name: (numbers if marks is None else marks).to_numpy(float)}, pd.Index(terms)))
        elif name == category or cells.nunique() <= MOST_CATEGORIES:
            parts.append(_wide(pd.DataFrame({"term": terms, "category": cells, "weight": 1.0}), source))
    return pd.concat([part.groupby(level=0, sort=False).first() for part in parts], axis=1)


def _wide(table: pd.DataFrame, source: Source) -> pd.DataFrame:
    if table["category"].nunique() > MOST_CATEGORIES:
        raise ProfilerError(
            f"{source.name} has over {MOST_CATEGORIES:,} categories, which is the limit. Check its columns."
        )
    return (
        table.dropna().pivot_table("weight", "term", "category", aggfunc="first", sort=False).rename_axis(columns=None)
    )
