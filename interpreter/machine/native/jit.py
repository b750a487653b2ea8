"""Turns LLVM IR into a function that can be called, and keeps the object code for next time.

It also runs as a script, which compiles the IR on its input, so it imports nothing of Croupier's.
"""

import hashlib
import logging
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock, Thread, current_thread

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

CACHE_SETTING = "CROUPIER_CACHE"

_FILES_KEPT = 500
_HASTY, _CAREFUL = 0, 2
_PATIENCE_SECONDS = 0.5
# LLVM's shared context serves one thread at a time.
_LOCK = Lock()
_ONE_OPTIMISER = Lock()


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
    """A module's functions. Their addresses last as long as this object.

    A `hasty` one is compiled some twenty times sooner and runs a few times slower, unless the
    optimised code is in the cache already. Once it has been at work for a while, another process
    optimises it, and `address` then gives the better code. No result depends on which runs.
    """

    def __init__(self, text: str, *, hasty: bool) -> None:
        self._text = text
        self._engines: list[llvm.ExecutionEngine] = []
        self._addresses: dict[str, int] = {}
        self._patience = _PATIENCE_SECONDS
        better = _read(_path(text, _CAREFUL))
        self.is_hasty = hasty and better is None
        code = better or _code(text, _HASTY if hasty else _CAREFUL)
        with _LOCK:
            self._load(code)

    def _load(self, code: bytes) -> None:
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(_HASTY))
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        self._engines.append(engine)
        self._addresses = {}

    def address(self, name: str) -> int:
        if (address := self._addresses.get(name)) is None:
            with _LOCK:
                address = self._addresses[name] = self._engines[-1].get_function_address(name)
        return address

    def optimise(self) -> None:
        """Waits for the better code."""
        if self.is_hasty:
            code = _code(self._text, _CAREFUL)
            with _LOCK:
                self._load(code)
                self.is_hasty = False

    def worked(self, seconds: float) -> None:
        if self.is_hasty and 0 < self._patience <= seconds:
            Thread(target=self._optimise_in_turn, daemon=True).start()
        self._patience -= seconds

    def _optimise_in_turn(self) -> None:
        with _ONE_OPTIMISER:
            self.optimise()


def _code(text: str, effort: int) -> bytes:
    """A background thread has another process do the work: LLVM serves one thread at a time, and
    must not be running when Python exits."""
    path = _path(text, effort)
    if code := _read(path):
        return code
    if current_thread().daemon:
        with suppress(OSError, subprocess.CalledProcessError):
            command = [sys.executable, "-P", __file__, str(effort)]
            done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
            if code := _verified(done.stdout, "helper"):
                return code
    with _LOCK:
        return _kept(path, _compile(text, effort))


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


def _signed(code: bytes, name: str) -> bytes:
    """Code goes behind a checksum: damaged code, or another program's, would crash the process."""
    return hashlib.sha256(name.encode() + code).digest() + code


def _verified(data: bytes, name: str) -> bytes | None:
    return data[32:] if _signed(data[32:], name) == data else None


def _read(path: Path | None) -> bytes | None:
    with suppress(OSError):
        return None if path is None else _verified(path.read_bytes(), path.name)
    return None


def _kept(path: Path | None, code: bytes) -> bytes:
    if path is not None:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_bytes(_signed(code, path.name))
            ours = [file for file in path.parent.glob("*.o") if len(file.name) == len(path.name)]
            for old in sorted(ours, key=os.path.getmtime)[:-_FILES_KEPT]:
                old.unlink()
    return code


if __name__ == "__main__":
    sys.stdout.buffer.write(_signed(_code(sys.stdin.read(), int(sys.argv[1])), "helper"))
