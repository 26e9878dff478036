"""Conditions such as `type=human`, `followers>100`, `text~vaccin*` and `created_at>=2022-03-01`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from profiler.analyze.variables import Variable, Variables
from profiler.corpus.describing import describe_posts
from profiler.corpus.local_time import local_times
from profiler.corpus.truth import label_keys
from profiler.errors import ProfilerError, unknown
from profiler.support.arrays import Array
from profiler.text.lexicon import Lexicon

_CONDITION = re.compile(r"\s*(.+?)\s*(==|!=|>=|<=|!~|[=<>~])\s*(.*?)\s*", re.S)
_ORDERS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Condition:
    """A variable's name, a sign, and values of which one must match."""

    name: str
    sign: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        """The condition as a user wrote it."""
        found = _CONDITION.fullmatch(text)
        values = tuple(filter(None, (each.strip(" \"'") for each in found[3].split("|")))) if found else ()
        if not found or not values:
            raise ProfilerError(
                f"'{text}' is not a condition. Write it in quotes, as 'type=human', 'followers>100' or 'text~vaccin*'."
            )
        return cls(found[1], found[2].replace("==", "="), values)

    def __str__(self) -> str:
        return f"{self.name}{self.sign}{'|'.join(self.values)}"

    def test(self, variables: Variables, zone: str) -> Variable:
        """A variable that is `yes` where the condition holds, `no` where it does not, and null without a value."""
        variable = variables[self.name]
        if self.sign in _ORDERS and variable.kind == "label" and not variable.model:
            variable = variables[f"{variable.name}:number"] if variable.name in variables.corpus.labels else variable
        known = variable.values.notna().to_numpy()
        ordered = variable.kind in ("number", "time") and known.any()
        if (self.sign in _ORDERS and not ordered) or ("~" in self.sign and ordered):
            holds, signs = ("numbers or dates", "=, !=, <, <=, > or >=") if ordered else ("text", "=, !=, ~ or !~")
            raise ProfilerError(f"{self} cannot be tested, as {self.name} holds {holds}. Use {signs}.")
        if "~" in self.sign:
            met = _mentions(variable.values.astype("str").fillna(""), self.values)
        else:
            met = np.any([self._matches(variable, value, zone) for value in self.values], axis=0)
        codes = np.where(known, met ^ self.sign.startswith("!"), -1)
        values = pd.Series(pd.Categorical.from_codes(codes, ["no", "yes"]))
        return Variable(
            str(self), "label", values, ("no", "yes"), variable.model, open=variable.open, reasons=variable.reasons
        )

    def _matches(self, variable: Variable, value: str, zone: str) -> Array:
        if variable.kind == "text":
            return (variable.values == value).to_numpy()
        if variable.kind in ("label", "labels"):
            keys = label_keys(pd.Series([value, *variable.labels])).to_numpy()
            same = np.flatnonzero(keys[1:] == keys[0])
            if not len(same):
                raise unknown(f"{variable.name} called", value, variable.labels)
            return variable.has(variable.labels[same[0]])
        column: Any = variable.values
        try:
            if variable.kind == "time":
                column, (first, last) = local_times(column, zone).dt.tz_localize(None), _span(value, zone)
            else:
                column = column.to_numpy(np.float32 if column.dtype == np.float32 else float, na_value=np.nan)
                first = last = float(value)
        except ValueError:
            wanted = "a date, such as 2022-03-01" if variable.kind == "time" else "a number"
            raise ProfilerError(f"{self} cannot be tested, as {self.name} needs {wanted}.") from None
        tests = {"<": column < first, "<=": column <= last, ">": column > last, ">=": column >= first}
        return np.asarray(tests.get(self.sign, tests[">="] & tests["<="]))


def _span(text: str, zone: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The first and the last local moment of a year, a month, a day or a time."""
    moment = pd.to_datetime(text, format="ISO8601")
    if re.fullmatch(r"\d{4}(-\d\d?){0,2}", text):
        return pd.Period(text).start_time, pd.Period(text).end_time.floor("us")
    moment = moment.tz_convert(zone).tz_localize(None) if moment.tz else moment
    return moment, moment


def _mentions(texts: pd.Series, terms: tuple[str, ...]) -> Array:
    """A mask of the texts that have one of the words, stems or phrases, also as a hashtag."""
    lexicon = Lexicon({"any": [*terms, *(f"#{term}" for term in terms if term[0].isalnum())]})
    return describe_posts(texts.to_frame("text"), np.arange(len(texts)), lambda posts: lexicon.count(posts)[:, 0] > 0)


def is_condition(text: str) -> bool:
    """Whether a text has the shape of a condition."""
    return bool(_CONDITION.fullmatch(text))
