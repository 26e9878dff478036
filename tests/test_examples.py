"""Every public function and class has an example in its docstring, and it runs."""

import doctest
import inspect
import shutil

import numpy as np
import pandas as pd
import pytest

import profiler
from conftest import TESTS

NAMES = [name for name in profiler.__all__ if inspect.isfunction(it := getattr(profiler, name)) or inspect.isclass(it)]


@pytest.mark.parametrize("name", NAMES)
def test_the_example_runs(name, tmp_path, monkeypatch):
    for folder in ("examples", "submissions"):
        shutil.copytree(TESTS.parent / folder, tmp_path / folder, ignore=shutil.ignore_patterns("build"))
    monkeypatch.chdir(tmp_path)
    names = {"profiler": profiler, "np": np, "pd": pd}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(getattr(profiler, name)), names, name, None, None)
    assert example.examples
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example).failed
