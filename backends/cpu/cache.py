"""The disk cache of compiled kernels.

Numba's own will not do. It misses an edit to a helper in another file, raises when no folder is writable, and lets two
processes give one file name to different signatures. Here each signature is one file, named by all that went into it
and renamed into place, so there is no index to race for. Loading also skips 0.7 s of Numba's compiler start-up.
Numba has no public way to save or load one signature, so pyproject.toml caps its version.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba import config
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from ..scouting.sights import scouting

_SOURCE = Path(__file__).parent
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def compile_cached(dispatcher: Any, arguments: tuple[Any, ...]) -> Any:
    """The dispatcher's CompileResult for these argument types, from the disk if it is there."""
    context: Any = cpu_target.target_context
    function = dispatcher.py_func
    toolchain = (sys.version, numba.__version__, llvmlite.__version__, context.codegen().magic_tuple())
    key = _digest(repr((toolchain, function.__module__, function.__qualname__, arguments)).encode())
    if scouting():
        # The numbers of a scout's hooks hold for one process.
        dispatcher.compile(arguments)
        return dispatcher.overloads[arguments]
    name = f"{_SOURCE_DIGEST}-{key}.kernel"
    for folder in _folders():
        if payload := _read(folder / name):
            return CompileResult._rebuild(context, *pickle.loads(payload))
    dispatcher.compile(arguments)
    result = dispatcher.overloads[arguments]
    payload = dumps(result._reduce())
    for folder in _folders():
        with suppress(OSError):
            _write(folder / name, payload)
            break
    return result


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


# Taken as the sources are imported. After an edit in mid-run, it would file the old code under the new name.
_SOURCE_DIGEST = _digest(b"\0".join(path.read_bytes() for path in sorted(_SOURCE.rglob("*.py"))))


def _folders() -> Iterator[Path]:
    """Where Numba would look. Each install has a folder of its own, so that it can prune it."""
    own = f"phi-run-{_digest(bytes(_SOURCE))}"
    if chosen := getattr(config, "CACHE_DIR", ""):
        yield Path(chosen, own)
    else:
        yield _SOURCE / "__pycache__" / "kernels"
        yield Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "numba", own)


def _read(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def _write(path: Path, payload: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for other in path.parent.glob("*.kernel*"):
        if not other.name.startswith(_SOURCE_DIGEST):
            other.unlink(missing_ok=True)
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    try:
        draft.write_bytes(hashlib.sha256(payload).digest() + payload)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
