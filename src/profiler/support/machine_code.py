"""Machine code that needs no compiler to run: made from LLVM's assembly, cached on disk, and linked into the process.

Importing numba and opening its own cache takes 0.3 s, which is more than a small run's work. llvmlite takes a tenth.
"""

import hashlib
import math
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from profiler.support.caches import cache_paths, keep

_ENTRY = "entry"
_engines: list[Any] = []  # Each holds the memory that its code is in.


class MachineCode(NamedTuple):
    """An object file with one function, and the name of the type that it gives."""

    image: bytes
    result: str

    def load(self) -> int:
        """Link it into this process, and give the function's address."""
        llvm = _llvm()
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.image))
        engine.finalize_object()
        _engines.append(engine)
        return engine.get_function_address(_ENTRY)


@cache
def _llvm() -> Any:
    llvm = import_module("llvmlite.binding")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


@cache
def _processor() -> tuple[str, str, str]:
    """LLVM's names for the platform, processor and its features. As for numba, `NUMBA_CPU_NAME` may name another."""
    llvm, named = _llvm(), os.environ.get("NUMBA_CPU_NAME")
    features = "" if named else llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), named or llvm.get_host_cpu_name(), features


def _machine() -> Any:
    triple, name, features = _processor()
    return _llvm().Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def standalone(assembly: str, function: str, result: str) -> MachineCode | None:
    """The machine code of one function in a module, or None if it needs Python or this process's memory."""
    llvm, machine = _llvm(), _machine()
    module = llvm.parse_assembly(assembly)
    module.get_function(function).name = _ENTRY
    for each in [*module.functions, *module.global_variables]:
        if each.name != _ENTRY and not each.is_declaration:
            each.linkage = "internal"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    foreign = [each.name for each in [*module.functions, *module.global_variables] if each.is_declaration]
    in_every_process = all(name.startswith("llvm.") or hasattr(math, name) for name in foreign)
    if "numba.dynamic.globals" in assembly or not in_every_process:
        return None
    return MachineCode(machine.emit_object(module), result)


def cached(name: str, source: Path, make: Callable[[], MachineCode | None]) -> MachineCode | None:
    """What `make` gives, kept for this processor under a name that changes whenever the code does."""
    target = hashlib.sha256(repr([_processor(), _llvm().llvm_version_info]).encode()).hexdigest()[:8]
    paths = cache_paths(f"{name}-{target}.kernel", source)
    for path in paths:
        with suppress(OSError, zlib.error):
            result, _, image = zlib.decompress(path.read_bytes()).partition(b" ")
            return MachineCode(image, result.decode()) if image else None
    code = make()
    stored = zlib.compress(b"%s %s" % (code.result.encode(), code.image) if code else b"")
    keep(paths, lambda draft: draft.write_bytes(stored))
    return code
