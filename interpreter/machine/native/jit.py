"""Turns LLVM IR into a function that can be called, and keeps the object code for next time."""

import hashlib
import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

CACHE_SETTING = "CROUPIER_CACHE"

_FILES_KEPT = 500
# LLVM's shared context serves one thread at a time.
_LOCK = Lock()


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine(effort: int) -> llvm.TargetMachine:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=name, features=features, opt=effort, jit=True)


class Compiled:
    """`address` is that of the module's function `run`, and lasts as long as this object."""

    def __init__(self, text: str, effort: int) -> None:
        with _LOCK:
            path = _path(text, effort)
            if path is None:
                code = _compile(text, effort)
            else:
                code = _read(path) or _kept(path, _compile(text, effort))
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(effort))
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address("run")


def is_cached(text: str, effort: int) -> bool:
    with _LOCK:
        path = _path(text, effort)
        return path is not None and _read(path) is not None


def _path(text: str, effort: int) -> Path | None:
    maker = llvmlite.__version__, llvm.get_process_triple(), _processor(), effort
    key = hashlib.sha256(f"{maker}{text}".encode())
    folder = os.environ.get(CACHE_SETTING) or _usual_folder()
    return None if folder is None else Path(folder, f"{key.hexdigest()}.o")


@cache
def _usual_folder() -> Path | None:
    """With no home, platformdirs raises or, in older versions, leaves a `~` in the path."""
    with suppress(RuntimeError):
        if (folder := user_cache_path("croupier", appauthor=False)).is_absolute():
            return folder
    logging.getLogger("croupier").warning(
        "note: there is no home folder, so compiled code is not kept; set %s to a folder",
        CACHE_SETTING,
    )
    return None


def _compile(text: str, effort: int) -> bytes:
    machine, module = _machine(effort), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=effort)
    options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    if effort:
        passes = builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
    return bytes(machine.emit_object(module))


def _checksum(path: Path, code: bytes) -> bytes:
    """A file starts with this: damaged code, or another program's, would crash the process."""
    return hashlib.sha256(path.name.encode() + code).digest()


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        data = path.read_bytes()
        if _checksum(path, data[32:]) == data[:32]:
            return data[32:]
    return None


def _kept(path: Path, code: bytes) -> bytes:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(_checksum(path, code) + code)
        ours = [file for file in path.parent.glob("*.o") if len(file.name) == len(path.name)]
        for old in sorted(ours, key=os.path.getmtime)[:-_FILES_KEPT]:
            old.unlink()
    return code
