"""Tensors as flat files: little-endian, in row-major order, with no header. A manifest's entries say the rest."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, NAMES, PACKED
from ...backends.errors import UsageError, unknown
from ...backends.packing import pack, packed_shape, unpack
from ...backends.tensors import Coo, Csr, Layout, Shape, arrays_of
from .manifest import Entry

_SPARSE = {Layout.COO: (Coo, (".indices", ".values")), Layout.CSR: (Csr, (".crows", ".cols", ".values"))}


def _little(array: np.ndarray) -> np.ndarray:
    return array if sys.byteorder == "little" else array.byteswap()


def bytes_of(array: np.ndarray) -> bytes:
    return _little(pack(array) if array.dtype in PACKED else array).tobytes()


def size_of(dtype: np.dtype, shape: Shape) -> int:
    return prod(packed_shape(shape) if dtype in PACKED else shape) * dtype.itemsize


def array_from(data: bytes, dtype: np.dtype, shape: Shape) -> np.ndarray:
    if dtype in PACKED:
        return unpack(np.frombuffer(data, np.uint8).reshape(packed_shape(shape)), shape).astype(dtype)
    return _little(np.frombuffer(bytearray(data), dtype)).reshape(shape)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def parts_of(tensors: Mapping[str, Any]) -> Iterator[tuple[str, Entry | np.ndarray | None]]:
    """Each array, after the head of the list or the sparse tensor that it belongs to."""
    for name, tensor in tensors.items():
        if isinstance(tensor, list):
            yield name, Entry(count=len(tensor))
        elif isinstance(tensor, Coo | Csr):
            yield name, Entry(layout=tensor.layout, shape=tensor.shape)
        elif tensor is None:
            yield name, None
        yield from ((name + part, np.asarray(array)) for part, array in arrays_of(tensor).items())


def assembled(name: str, entries: Mapping[str, Entry | None], read: Callable[[Entry], np.ndarray]) -> Any:
    """The tensor of this name, from the arrays that `read` gives."""

    def array(key: str) -> np.ndarray:
        if not (entry := entries.get(key)):
            raise UsageError(f"the manifest has no entry for {key}")
        return read(entry)

    if (head := entries.get(name)) is None:
        return None
    if head.count is not None:
        return [array(f"{name}[{at}]") for at in range(head.count)]
    if head.layout is Layout.DENSE:
        return array(name)
    kind, parts = _SPARSE[head.layout]
    return kind(*(array(name + part) for part in parts), head.shape or ())  # type: ignore


def described(entry: Entry) -> tuple[str, np.dtype, Shape]:
    """The file, dtype and shape of an array."""
    if entry.file is None or entry.shape is None:
        raise UsageError(f"the manifest gives {entry.file or 'an array'} no {'shape' if entry.file else 'file'}")
    if entry.dtype not in DTYPES:
        raise UsageError(f"{entry.file}: {unknown('dtype', entry.dtype, DTYPES)}")
    return entry.file, DTYPES[entry.dtype], entry.shape


def located(folder: Path, file: str) -> Path:
    """The manifest's paths stay inside the folder, but a link might not."""
    path = folder / file
    if (path.is_symlink() or path.parent.is_symlink()) and not path.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"{path} is a link that leads out of {folder}; copy the file in its place")
    return path


def read_exported(folder: Path, entry: Entry) -> np.ndarray:
    """An array that `export` wrote. No verdict could be trusted if it had changed since."""
    file, dtype, shape = described(entry)
    path = located(folder, file)
    if not path.is_file():
        raise UsageError(f"{path} is missing; copy it back, or export again")
    if min(shape, default=0) < 0 or path.stat().st_size != size_of(dtype, shape):
        raise UsageError(f"{path} is not the {NAMES[dtype]} {list(shape)} that was exported; restore it")
    if digest_of(data := path.read_bytes()) != entry.sha256:
        raise UsageError(f"{path} has changed since it was exported; restore it, or export again")
    return array_from(data, dtype, shape)
