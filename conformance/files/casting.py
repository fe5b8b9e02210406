"""Rounding numbers to a dtype, without NumPy's silent overflow, truncation or loss of an imaginary part."""

import numpy as np

from ...backends.dtypes import NAMES, format_of, is_floating, native
from .case import CannotHold


def cast(values: np.ndarray, dtype: np.dtype, name: str) -> np.ndarray:
    """`values` as a C-contiguous array of `dtype`. Raises CannotHold, naming the first element that does not fit."""
    if values.dtype == dtype:
        return np.asarray(values, order="C")
    source = values = values.astype(np.float32) if values.dtype == np.float16 else native(values)
    if values.dtype.kind == "c" and dtype.kind != "c":
        _refuse(np.imag(values) != 0, source, dtype, name, "it has an imaginary part")
        values = np.real(values)
    with np.errstate(all="ignore"):
        result = values.astype(dtype, order="C")
        if is_floating(dtype):
            for part in (np.real, np.imag) if dtype.kind == "c" else (np.real,):
                lost = np.isfinite(part(values)) & ~np.isfinite(part(result))
                _refuse(lost | (np.isinf(part(values)) & np.isnan(part(result))), source, dtype, name, "it overflows")
        elif values.dtype.kind != "b":
            if values.dtype.kind == "f":
                _refuse(values != np.rint(values), source, dtype, name, "it is not a whole number")
            _refuse(
                (values < format_of(dtype).lowest) | (values >= format_of(dtype).largest + 1),
                source,
                dtype,
                name,
                "it is out of range",
            )
    return result


def _refuse(lost: np.ndarray, values: np.ndarray, dtype: np.dtype, name: str, reason: str) -> None:
    if lost.any():
        index = [int(at) for at in np.unravel_index(np.argmax(lost), values.shape)]
        raise CannotHold(f"{NAMES[dtype]} cannot hold {name}{index or ''} = {values[tuple(index)]}: {reason}")
