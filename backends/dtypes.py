"""The number formats that kernels are specified for: one table, and what follows from it."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from .errors import UsageError, unknown

REAL = ("float32", "float64")
HALF = ("float16", "bfloat16")
FLOAT8 = ("float8_e4m3fn", "float8_e5m2")
COMPLEX = ("complex64", "complex128")
FLOATING = (*FLOAT8, *HALF, *REAL, *COMPLEX)

_EXPONENT_BITS = np.int64(0x7FF << 52)


class Numbers(Enum):
    BOOL = auto()
    INTEGER = auto()
    REAL = auto()
    COMPLEX = auto()


@dataclass(frozen=True)
class Format:
    """The limits of a complex format are those of its parts."""

    name: str
    dtype: np.dtype
    numbers: Numbers
    #: The bits of one element in a kernel's memory.
    width: int
    #: The first is the heading of its column in a report.
    aliases: tuple[str, ...]
    #: A result beyond its range becomes the largest number of its sign.
    saturates: bool
    #: The significant bits.
    bits: int
    lowest: Any
    largest: Any
    smallest: float
    smallest_normal: float

    @property
    def floating(self) -> bool:
        return self.numbers in (Numbers.REAL, Numbers.COMPLEX)

    @property
    def packed(self) -> bool:
        """A kernel gets two elements in each byte, where NumPy holds one."""
        return self.width < 8

    @property
    def foreign(self) -> bool:
        """NumPy itself lacks it, so files and frameworks can take only its bits."""
        return not hasattr(np, self.name)

    @property
    def roundoff(self) -> float:
        return 2.0**-self.bits

    def ulp(self, size: Any) -> np.ndarray:
        held = np.asarray(np.fmin(np.maximum(size, self.smallest_normal, dtype=np.float64), self.largest))
        return (held.view(np.int64) & _EXPONENT_BITS).view(np.float64) * 2.0 ** (1 - self.bits)

    def rounded(self, values: np.ndarray) -> np.ndarray:
        """As a kernel converts them: to the nearest number, and of two the even one. Integers wrap."""
        values = values if values.dtype == self.dtype else native(values)
        if self.saturates and values.dtype != self.dtype:
            values = np.asarray(np.clip(values.astype(np.float64), self.lowest, self.largest))
        return values.astype(self.dtype)


def _format(name: str, numbers: Numbers, width: int, aliases: str, saturates: bool = False) -> Format:
    dtype = np.dtype(getattr(ml_dtypes, name, name))
    row = (name, dtype, numbers, width, tuple(aliases.split()), saturates)
    if numbers in (Numbers.REAL, Numbers.COMPLEX):
        real = ml_dtypes.finfo(dtype)
        return Format(*row, real.nmant + 1, *map(float, (real.min, real.max, real.smallest_subnormal, real.tiny)))
    if numbers is Numbers.BOOL:
        return Format(*row, 1, 0, 1, 1, 1)
    whole = ml_dtypes.iinfo(dtype)
    return Format(*row, int(whole.max).bit_length(), int(whole.min), int(whole.max), 1, 1)


FORMATS = {
    each.name: each
    for each in (
        _format("float8_e4m3fn", Numbers.REAL, 8, "e4m3 e4m3fn fp8_e4m3 float8_e4m3", saturates=True),
        _format("float8_e5m2", Numbers.REAL, 8, "e5m2 fp8_e5m2", saturates=True),
        _format("float16", Numbers.REAL, 16, "f16 fp16 half"),
        _format("bfloat16", Numbers.REAL, 16, "bf16"),
        _format("float32", Numbers.REAL, 32, "f32 fp32 float single"),
        _format("float64", Numbers.REAL, 64, "f64 fp64 double"),
        _format("int4", Numbers.INTEGER, 4, "i4"),
        _format("int8", Numbers.INTEGER, 8, "i8"),
        _format("uint8", Numbers.INTEGER, 8, "u8"),
        _format("int16", Numbers.INTEGER, 16, "i16 short"),
        _format("uint16", Numbers.INTEGER, 16, "u16"),
        _format("int32", Numbers.INTEGER, 32, "i32"),
        _format("uint32", Numbers.INTEGER, 32, "u32"),
        _format("int64", Numbers.INTEGER, 64, "i64 long"),
        _format("uint64", Numbers.INTEGER, 64, "u64"),
        _format("bool", Numbers.BOOL, 8, "bool boolean bool_"),
        _format("complex64", Numbers.COMPLEX, 64, "c64 cfloat"),
        _format("complex128", Numbers.COMPLEX, 128, "c128 cdouble"),
    )
}

DTYPES: dict[str, np.dtype] = {name: each.dtype for name, each in FORMATS.items()}
# `dtype.name` costs a microsecond; this look-up costs 30 ns.
NAMES: dict[np.dtype, str] = {dtype: name for name, dtype in DTYPES.items()}
ALIASES = {alias: name for name, each in FORMATS.items() for alias in (name, *each.aliases)}
PACKED = frozenset(each.dtype for each in FORMATS.values() if each.packed)
_HOLDERS = {each.dtype: np.float32 if each.floating else np.int8 for each in FORMATS.values() if each.foreign}


@cache
def format_of(dtype: np.dtype | str) -> Format:
    return FORMATS[dtype_name(dtype) if isinstance(dtype, str) else NAMES[dtype]]


def native(values: np.ndarray) -> np.ndarray:
    """The same numbers in a dtype of NumPy's own."""
    return values.astype(_HOLDERS[values.dtype]) if values.dtype in _HOLDERS else values


def dtype_name(dtype: Any) -> str:
    """The canonical name of a dtype, given as a NumPy type or as people write it: FP16, double, torch.float32."""
    text = dtype if isinstance(dtype, str) else getattr(dtype, "__name__", str(dtype))
    key = text.strip().lower().rpartition(".")[2]
    if key not in ALIASES:
        raise UsageError(unknown("dtype", text, DTYPES))
    return ALIASES[key]


def registered_name(dtype: Any) -> str:
    """Like `dtype_name`, but a backend may also register a numeric dtype that nothing is specified for."""
    try:
        return dtype_name(dtype)
    except UsageError:
        with suppress(TypeError, ValueError, SyntaxError):
            if dtype is not None and np.dtype(dtype).name.startswith(("int", "uint", "float", "complex")):
                return np.dtype(dtype).name
        raise


def is_floating(dtype: np.dtype) -> bool:
    """Whether the dtype rounds. bfloat16 has kind "V", so `np.issubdtype` would say no."""
    return dtype.kind not in "iub" and dtype not in PACKED
