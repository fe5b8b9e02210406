"""What phi-run refuses to load. Each limit is checked before the allocation that it prevents."""

from math import prod
from pathlib import Path

from ...backends.errors import UsageError

TEXT_FILE_BYTES = 64 << 20
NESTING = 64
#: Values that YAML aliases may add to those written out.
ALIASED_VALUES = 10_000_000
#: A Matrix Market file, after decompression.
MATRIX_FILE_BYTES = 4 << 30
TENSOR_BYTES = 64 << 30


def size_text(nbytes: float) -> str:
    for unit in ("bytes", "KiB", "MiB", "GiB", "TiB"):
        if nbytes < 1024:
            return f"{nbytes:.4g} {unit}"
        nbytes /= 1024
    return f"{nbytes:.4g} PiB"


def check_tensor_bytes(shape: tuple[int, ...], itemsize: int) -> int:
    nbytes = prod(shape) * itemsize
    # NumPy refuses an empty array too, when its other extents overflow.
    if nbytes > TENSOR_BYTES or prod(filter(None, shape)) * itemsize >= 2**63:
        raise UsageError(
            f"an array of shape {list(shape)} needs {size_text(nbytes)}; the limit is {size_text(TENSOR_BYTES)}"
        )
    return nbytes


def read_limited(path: Path, limit: int = TEXT_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise UsageError(f"{path}: the file has {size_text(path.stat().st_size)}; the limit is {size_text(limit)}")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
