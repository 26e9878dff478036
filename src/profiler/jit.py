"""Compile a Python loop to machine code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` with numba at its first call. It releases the GIL, so batches run on threads.

    The machine code is cached beside the source, or else in the user's cache folder. Where neither can be written,
    each process compiles it again.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)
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
    return numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)(function)
