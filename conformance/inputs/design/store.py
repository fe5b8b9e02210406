"""Keeps the designs of built-in kernels on disk, since making one costs as much as running it in a dtype."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from ....backends.folders import cache_folder
from ...kernels import SPECS
from .calls import Call

_DECIDING = ("factors", "extents", "calls", "conditions", "combinations", "covering")
# A process takes as long to start as this many designs take to make.
_DESIGNS_A_PROCESS = 4


@cache
def _source() -> bytes:
    sources = (Path(__file__).with_name(f"{name}.py").read_bytes() for name in _DECIDING)
    return b"\0".join([np.__version__.encode(), *sources])


@cache
def _path(kernel: str) -> Path:
    """Named for what decides a design: the code that makes it, NumPy's generator and the kernel's signature."""
    signature = SPECS[kernel].signature
    described = (signature.inputs, signature.attrs, signature.outputs, signature.dtypes, signature.forms)
    described += (signature.polynomial, sorted(signature.constrained))
    digest = hashlib.sha256(_source() + ascii(described).encode()).hexdigest()[:20]
    return cache_folder("designs") / f"{kernel}-{digest}.json"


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


def built_in_designs(kernels: Iterable[str], processes: int) -> dict[str, tuple[Call, ...]]:
    """Those that are not on disk are made in up to so many processes."""
    kernels = list(kernels)
    missing, made = [name for name in kernels if not _path(name).exists()], {}
    if (processes := min(processes, len(missing) // _DESIGNS_A_PROCESS)) > 1:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
            made = dict(zip(missing, pool.map(built_in_design, missing), strict=True))
    return {name: made.get(name) or built_in_design(name) for name in kernels}
