"""Compile a Python loop to machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting, which would cost the tokeniser more than its own work.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` with numba at its first call. It releases the GIL, so batches run on threads.

    It fills the arrays that it is given, and cannot make new ones.

    The machine code is cached beside the source, or else in the user's cache folder. Where neither can be written,
    each process compiles it again.

    >>> profiler.kernel(lambda values: values[0] + values[1])(np.array([1, 2]))
    3
    """
    compiled = numba.njit(nogil=True, **_OPTIONS)
    dispatcher = compiled(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        return compiled(function)
    return dispatcher


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call.

    It must live in the file of the kernels that call it: numba notices a change to that file alone.
    """
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))
