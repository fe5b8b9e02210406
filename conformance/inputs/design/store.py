"""Keeps the designs of built-in kernels on disk, since making one costs as much as running it in a dtype."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import SPECS
from .calls import Call


@cache
def _source() -> bytes:
    return b"\0".join([np.__version__.encode(), *map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))])


def _path(kernel: str) -> Path:
    """Named for all that decides a design: this folder's code, NumPy's generator and the kernel's signature."""
    signature = SPECS[kernel].signature
    described = (
        signature.inputs,
        signature.attrs,
        signature.outputs,
        signature.dtypes,
        signature.forms,
        signature.polynomial,
    )
    digest = hashlib.sha256(_source() + ascii(described).encode()).hexdigest()[:20]
    return Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "phi-run", "designs", f"{kernel}-{digest}.json"
    )


@cache
def built_in_design(kernel: str) -> tuple[Call, ...]:
    path = _path(kernel)
    # A file that was cut short is no JSON, and is made again.
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=tuple[Call, ...])
    from .covering import design

    calls = design(SPECS[kernel])
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(calls))
    return calls
