"""The dtypes that kernels are specified for, by name."""

from contextlib import suppress
from typing import Any

import ml_dtypes
import numpy as np

from .errors import UsageError, unknown

REAL = ("float32", "float64")
HALF = ("float16", "bfloat16")
WIDE = (*REAL, "int16", "int32", "int64")
SMALL = ("int8", "uint8", "bool")
COMPLEX = ("complex64", "complex128")
FLOATING = (*HALF, *REAL, *COMPLEX)
EVERY = WIDE + SMALL + COMPLEX + HALF

DTYPES: dict[str, np.dtype] = {
    name: np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
    for name in (*HALF, *REAL, "int8", "uint8", "int16", "int32", "int64", "bool", *COMPLEX)
}
# `dtype.name` costs a microsecond; this look-up costs 30 ns.
NAMES: dict[np.dtype, str] = {dtype: name for name, dtype in DTYPES.items()}

ALIASES = {
    alias: name
    for name, aliases in {
        "float16": "fp16 f16 half",
        "bfloat16": "bf16",
        "float32": "fp32 f32 float single",
        "float64": "fp64 f64 double",
        "int8": "i8",
        "uint8": "u8",
        "int16": "i16 short",
        "int32": "i32",
        "int64": "i64 long",
        "bool": "boolean bool_",
        "complex64": "c64 cfloat",
        "complex128": "c128 cdouble",
    }.items()
    for alias in (name, *aliases.split())
}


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
    return dtype.kind not in "iub"
