"""Fourier transforms. Each element takes a share of all the errors, so the bound is on a whole transform's norm."""

from math import log2 as bits_of
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *


def _axes(x: Any, axes: Ints) -> Shape:
    found = tuple(axis_of(axis, x.ndim, "an axis") for axis in axes)
    if not (x.ndim and found) or len(set(found)) < len(found) or not all(x.shape[axis] for axis in found):
        raise InvalidArgument(f"axes is {list(axes)}; it needs distinct axes of {list(x.shape)}, none of extent 0")
    return found


def _shape(x: Any, axes: Ints) -> Shape:
    _axes(x, axes)
    return x.shape


_ROWS = {
    Role.MAIN: [("m n", (1,)), ("m n", (0,)), ("a b c", (1, 2))],
    Role.VARIANT: [("n", (0,)), ("a b c", (1,)), ("a b c", (2, 0))],
    Role.CORNER: [("a b c d", (0, 1, 2, 3)), *((f"2 {n}", (1,)) for n in (97, 1009, 4096, 3 * 5 * 7 * 11, 65537))],
}
_TRANSFORM = Family(_shape, *(Form({"x": x}, {"axes": axes}, role) for role in _ROWS for x, axes in _ROWS[role]))


@kernel(_TRANSFORM, COMPLEX)
def fft_c2c(
    x: Value, axes: Ints, normalization: Literal["backward", "ortho", "forward"] = "backward", forward: bool = True
) -> Valid:
    """The discrete Fourier transform over `axes`, or unless `forward`, its inverse.

    `normalization` names the direction that is divided by the length n; `ortho` divides both by √n. A transform that
    may overflow on its way is open, and one of an input that is not finite must not be finite throughout.
    """
    over, numbers = Over(_axes(x, axes)), x.numbers
    length = prod(x.shape[axis] for axis in over.axes)
    exact = (np.fft.fftn if forward else np.fft.ifftn)(numbers, axes=over.axes, norm=normalization)
    # A prime length is done by a convolution, which squares the growth of the values.
    vast = ~(over(np.maximum, np.abs(numbers)) * length**2 < format_of(arithmetic().dtype).largest / 16)
    poisoned = over.any(~np.isfinite(numbers))
    return Valid(
        exact,
        Residual(
            "out − the transform", lambda out: out - exact, exact, bits_of(length) + 2, axes=over.axes, unless=vast
        ),
        Holds("a NaN or an infinity must reach it", lambda out: over.any(~np.isfinite(out)) | ~poisoned),
    )
