"""Compile a Python loop to machine code, and call that without importing the compiler again."""

import ctypes
import hashlib
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cached_property, update_wrapper
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from profiler.support import machine_code

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting, which would cost the tokeniser more than its own work.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {"b": "?", "i8": "q", "u8": "Q", "f4": "f", "f8": "d"}  # From NumPy's kinds to `struct`'s.
_RESULTS = {"none": None, "bool": ctypes.c_bool, "int64": ctypes.c_int64, "float64": ctypes.c_double}
_making = threading.RLock()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` with numba at its first call. It releases the GIL, so batches run on threads.

    It fills the arrays that it is given, and cannot make new ones.

    The machine code is cached beside the source, or else in the user's cache folder. Where neither can be written,
    each process compiles it again. Later processes are spared importing numba if the function takes only arrays and
    numbers, gives at most one number, and raises nothing.

    >>> profiler.kernel(lambda values: values[0] + values[1])(np.array([1, 2]))
    3
    """
    return _Kernel(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, _Kernel(function))


class _Kernel:
    """A function with its machine code for each combination of arguments' types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._entries: dict[str, Callable[[bytes], Any] | None] = {}
        update_wrapper(self, function)

    def __reduce__(self) -> tuple[object, ...]:
        return _Kernel, (self.function,)  # A plugin's file goes to Dask by value, and is compiled there.

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if not named and (packed := _packed(arguments)):
            types, fields = packed
            if types not in self._entries:
                with _making:
                    self._entries[types] = self._entries.get(types) or self._entry(types, arguments)
            if entry := self._entries[types]:
                return entry(fields)
        return self._dispatcher(*arguments, **named)

    def _entry(self, types: str, arguments: tuple[Any, ...]) -> Callable[[bytes], Any] | None:
        """The machine code as a function of packed arguments, or None if it cannot run without numba."""
        if self._digest is None or sys.platform == "win32":
            return None
        name = f"{self.function.__name__.strip('<>')}-{hashlib.sha256(self._digest + types.encode()).hexdigest()[:20]}"
        code = machine_code.cached(name, Path(self.function.__code__.co_filename), lambda: self._compile(arguments))
        return code and ctypes.CFUNCTYPE(_RESULTS[code.result], ctypes.c_char_p)(code.load())

    def _compile(self, arguments: tuple[Any, ...]) -> machine_code.MachineCode | None:
        numba, inlined = import_module("numba"), self._inlined
        if len(arguments) != self.function.__code__.co_argcount:
            return None
        types = tuple(map(numba.typeof, arguments))
        inlined.compile(types)
        result = inlined.overloads[types].signature.return_type
        if str(result) not in _RESULTS:
            return None
        signature = result(numba.types.CPointer(numba.types.Tuple(types)))
        entry = numba.cfunc(signature, _nrt=False)(lambda packed: inlined(*packed[0]))
        return machine_code.standalone(entry.inspect_llvm(), entry.native_name, str(result))

    @cached_property
    def _digest(self) -> bytes | None:
        """A hash of all that goes into the machine code. None if the function uses something that has no hash."""
        vars(self)["_digest"] = None  # What a function that calls itself finds.
        code, cells = self.function.__code__, self.function.__closure__ or ()
        used = [self.function.__globals__.get(name) for name in _names(code)]
        parts = [_described(each) for each in (code, *used, *(cell.cell_contents for cell in cells))]
        return None if None in parts else hashlib.sha256(repr([sys.version_info[:2], parts]).encode()).digest()

    @cached_property
    def _inlined(self) -> Any:
        return import_module("numba").njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(self.function)

    @property
    def _numba_type_(self) -> Any:
        """How numba takes it where another kernel calls it."""
        return import_module("numba").typeof(self._inlined if self._digest else self._dispatcher)

    @cached_property
    def _dispatcher(self) -> Any:
        compiled = import_module("numba").njit(nogil=True, **_OPTIONS)
        try:
            (dispatcher := compiled(self.function)).enable_caching()
        except RuntimeError:
            return compiled(self.function)
        return dispatcher


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


def _described(value: object) -> object:
    """What the compiler makes of a constant, as plain values. None for anything else."""
    if isinstance(value, CodeType):
        constants = [_described(each) if isinstance(each, CodeType) else each for each in value.co_consts]
        return value.co_code, value.co_names, value.co_argcount, constants
    if type(value) is tuple:
        return None if None in (items := list(map(_described, value))) else items
    if isinstance(value, _Kernel):
        return value._digest
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, ModuleType):
        return value.__name__ if value.__name__ in ("numpy", "math") else None
    return repr(value) if type(value) in (type(None), bool, int, float) else None


def _packed(arguments: tuple[Any, ...]) -> tuple[str, bytes] | None:
    """The arguments' types, and their values as numba lays out a tuple. None unless all are arrays and numbers."""
    types, layout, fields = [], [], []
    for argument in arguments:
        if type(argument) is np.ndarray and argument.dtype.kind in "biuf" and argument.flags.aligned:
            order = "C" if argument.flags.c_contiguous else "F" if argument.flags.f_contiguous else "A"
            types.append(f"{argument.dtype.str}{order}{argument.ndim}{'' if argument.flags.writeable else 'r'}")
            layout.append("PPnnP" + "nn" * argument.ndim)
            sizes = argument.size, argument.itemsize
            fields += [0, 0, *sizes, argument.__array_interface__["data"][0], *argument.shape, *argument.strides]
        elif isinstance(argument, int | float | np.number | np.bool_):
            kind = np.asarray(argument).dtype
            if not (code := _SCALARS.get("b" if kind.kind == "b" else kind.str[1:])):
                return None
            types.append(code)
            layout.append(code)
            fields.append(argument)
        else:
            return None
    return " ".join(types), struct.pack("".join(layout), *fields)
