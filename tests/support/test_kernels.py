"""Kernels give what Python would, and their cache is never stale or trusted when damaged."""

import os
import subprocess
import sys

import numpy as np
import pytest

import profiler

SCRIPT = """
import sys
import numpy as np
import profiler
from steps import STEP
total = profiler.kernel(lambda values: values[0] + STEP[1])
print(total(np.ones(1)), "numba" in sys.modules)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_later_process_needs_no_compiler_unless_the_code_changed_or_its_file_is_damaged(tmp_path, cache):
    def run(step):
        (tmp_path / "steps.py").write_text(f"import numpy\nSTEP = numpy.array([0, {step}])")
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.run(command, cwd=tmp_path, env=os.environ, capture_output=True, text=True).stdout.split()

    assert run(2) == ["3.0", "True"]
    assert run(2) == ["3.0", "False"]
    assert run(5) == ["6.0", "True"]  # The constant is another file's.
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert run(5) == ["6.0", "True"]


def test_arrays_of_any_layout_and_numbers_of_any_size_arrive_whole():
    """This fails if numba changes how it lays out an array or a tuple."""

    def fill(first, on, table, off, scale, small, last):
        for row in range(table.shape[0]):
            for column in range(table.shape[1]):
                table[row, column] = (first + row * 10 + column) * scale + small + on - off + last

    compiled, arguments = profiler.kernel(fill), (False, np.float32(0.5), np.uint64(3), 0.25)
    for cut in (lambda each: each, lambda each: each.T, lambda each: each[::2, ::-1]):
        ours, pythons = np.zeros((2, 5, 4))
        compiled(7, True, cut(ours), *arguments)
        fill(7, True, cut(pythons), *arguments)
        assert ours.tolist() == pythons.tolist()


def test_a_kernel_may_raise_take_keywords_give_a_tuple_and_call_another():
    @profiler.kernel
    def checked(values, least=0):
        if values[0] < least:
            raise ValueError("too small")
        return values[0]

    assert checked(np.ones(1), 0) == checked(np.ones(1)) == checked(np.ones(1), least=1) == 1
    with pytest.raises(ValueError, match="too small"):
        checked(np.ones(1), 2)
    factorial = profiler.kernel(lambda number: 1 if number < 2 else number * factorial(number - 1))
    assert factorial(5) == 120
    double = profiler.kernel(lambda number: 2 * number)
    assert profiler.kernel(lambda number: (double(number), number))(4) == (8, 4)
