"""Fourier transforms. Each element takes a share of all the errors, so the bound is on a whole transform's norm."""

from math import log2 as bits_of
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from .spectra import complex_of

Normalization = Literal["backward", "ortho", "forward"]


def _axes(x: Any, axes: Ints) -> Shape:
    found = tuple(axis_of(axis, x.ndim, "an axis") for axis in axes)
    if not (x.ndim and found) or len(set(found)) < len(found) or not all(x.shape[axis] for axis in found):
        raise InvalidArgument(f"axes is {list(axes)}; it needs distinct axes of {list(x.shape)}, none of extent 0")
    return found


def _with_last(x: Any, axes: Ints, extent: Any) -> Shape:
    """x's shape, with this function of its extent along the last of the axes."""
    last = _axes(x, axes)[-1]
    return tuple(extent(n) if at == last else n for at, n in enumerate(x.shape))


_LENGTHS = (97, 1009, 4096, 3 * 5 * 7 * 11, 65537)
_ROWS = {
    Role.MAIN: [("m n", (1,)), ("m n", (0,)), ("a b c", (1, 2))],
    Role.VARIANT: [("n", (0,)), ("a b c", (1,)), ("a b c", (2, 0))],
    Role.CORNER: [("a b c d", (0, 1, 2, 3)), *((f"2 {n}", (1,)) for n in _LENGTHS)],
}


def _forms(name: str = "x", roles: Any = Role, **attrs: Any) -> list[Form]:
    return [Form({name: x}, {"axes": axes, **attrs}, role) for role in roles for x, axes in _ROWS.get(role, ())]


def _transform(
    numbers: np.ndarray, axes: Shape, normalization: str, forward: bool, part: Any = np.asarray, adjoint: bool = False
) -> Valid:
    """The claim of a `part` of the transform, or of its adjoint, which has the other sign and the same scale."""
    over, length = Over(axes), prod(numbers.shape[axis] for axis in axes)
    scale = length**-0.5 if normalization == "ortho" else 1 / length if forward == (normalization == "forward") else 1
    whole = np.fft.fftn(numbers, axes=axes) if forward != adjoint else np.fft.ifftn(numbers, axes=axes, norm="forward")
    exact, rules = part(whole * scale), arithmetic()
    # A prime length is done by a convolution, which squares the growth of the values.
    vast = ~(over(np.maximum, np.abs(numbers)) * length**2 < rules.working.largest / 16)
    vast |= exact.dtype.kind != "c" and over(np.maximum, np.abs(exact)) > format_of(rules.dtype).largest / 2
    # A real result has no use for some imaginary parts.
    poisoned = over.any(~np.isfinite(numbers if exact.dtype.kind == "c" else np.real(numbers)))
    beside = norm(numbers, axes) * (scale * length**0.5)
    return Valid(
        exact,
        Residual("out − the transform", lambda own: own - exact, beside, bits_of(length) + 2, axes=axes, unless=vast),
        Holds("a NaN or an infinity must reach it", lambda own: over.any(~np.isfinite(own)) | ~poisoned),
    )


def _first(array: np.ndarray, axis: int, count: int) -> np.ndarray:
    """So many elements along an axis, with zeros for any that it lacks."""
    widths = [(0, max(count - n, 0) * (at == axis)) for at, n in enumerate(array.shape)]
    return np.pad(array, widths).take(np.arange(count), axis)


def _mirrored(array: np.ndarray, axis: int, length: int) -> np.ndarray:
    """Half of a spectrum, with twice each element that stands for its conjugate too."""
    at = np.arange(array.shape[axis]).reshape(-1, *[1] * (array.ndim - 1 - axis))
    return np.where((at > 0) & (2 * at < length), array + array, array)


@kernel(Family(lambda x, axes: _with_last(x, axes, int), *_forms()), COMPLEX)
def fft_c2c(x: Value, axes: Ints, normalization: Normalization = "backward", forward: bool = True) -> Valid:
    """The discrete Fourier transform over `axes`, or unless `forward`, its inverse.

    `normalization` names the direction that is divided by the length n; `ortho` divides both by √n. A transform that
    may overflow on its way is open, and one of an input that is not finite must not be finite throughout.
    """
    return _transform(x.numbers, _axes(x, axes), normalization, forward)


@gradient(fft_c2c, "x_grad")
def fft_c2c_grad(out_grad: Value, axes: Ints, normalization: str, forward: bool) -> Valid:
    """The transform in the other direction, with the same scale."""
    return _transform(out_grad.numbers, _axes(out_grad, axes), normalization, forward, adjoint=True)


def _halved(x: Any, axes: Ints, onesided: bool) -> Shape:
    return _with_last(x, axes, lambda n: n // 2 + 1 if onesided else n)


@kernel(Family(_halved, *_forms()), REAL, out=complex_of)
def fft_r2c(
    x: Value, axes: Ints, normalization: Normalization = "backward", forward: bool = True, onesided: bool = True
) -> Valid:
    """`fft_c2c` of a real x. With `onesided`, only the first n // 2 + 1 along the last of the axes."""
    axes, shape = _axes(x, axes), _halved(x, axes, onesided)
    return _transform(x.numbers, axes, normalization, forward, lambda each: _first(each, axes[-1], shape[axes[-1]]))


@gradient(
    fft_r2c, "x_grad", dtypes=COMPLEX, x=(DtypeRule.REAL, UNREAD), out_grad=DtypeRule.KERNEL, x_grad=DtypeRule.REAL
)
def fft_r2c_grad(x: Value, out_grad: Value, axes: Ints, normalization: str, forward: bool, onesided: bool) -> Valid:
    """The real part of `fft_c2c_grad`, with zeros for any half that out_grad lacks. out_grad chooses the dtype."""
    axes = _axes(x, axes)
    whole = _first(out_grad.numbers, axes[-1], x.shape[axes[-1]])
    return _transform(whole, axes, normalization, forward, np.real, adjoint=True)


def _doubled(x: Any, axes: Ints, last_dim_size: int) -> Shape:
    half = x.shape[_axes(x, axes)[-1]]
    length = last_dim_size or 2 * (half - 1)
    if length < 1 or length // 2 + 1 != half:
        raise InvalidArgument(f"last_dim_size is {last_dim_size}, but {half} frequencies are no half of {length}")
    return _with_last(x, axes, lambda _: length)


def _sized(name: str, extent: Any) -> list[Form]:
    """Lengths that are given, as an odd one must be."""
    rows = [("m {}", (1,), 7), ("{} a b", (2, 0), 45), ("m {}", (1,), 64)]
    forms = [Form({name: x.format(extent(n))}, {"axes": axes, "last_dim_size": n}, Role.VARIANT) for x, axes, n in rows]
    fixed = ({"axes": (1,), "last_dim_size": n} for n in (1, 2, 3, *_LENGTHS))
    return forms + [Form({name: f"2 {extent(each['last_dim_size'])}"}, each, Role.CORNER) for each in fixed]


_GROWING = (Role.MAIN, Role.VARIANT)


@kernel(Family(_doubled, *_forms("x", _GROWING), *_sized("x", lambda n: n // 2 + 1)), COMPLEX, out=DtypeRule.REAL)
def fft_c2r(
    x: Value, axes: Ints, normalization: Normalization = "backward", forward: bool = False, last_dim_size: int = 0
) -> Valid:
    """`fft_c2c` of the Hermitian spectrum whose first half x is, along the last of the axes. That is real.

    The length there is `last_dim_size`, or for 0, twice the extent less 2. What is not Hermitian in x is ignored.
    """
    axes, shape = _axes(x, axes), _doubled(x, axes, last_dim_size)
    whole = _first(_mirrored(x.numbers, axes[-1], shape[axes[-1]]), axes[-1], shape[axes[-1]])
    return _transform(whole, axes, normalization, forward, np.real)


def _undoubled(out_grad: Any, axes: Ints, last_dim_size: int) -> Shape:
    if last_dim_size not in (0, length := out_grad.shape[_axes(out_grad, axes)[-1]]):
        raise InvalidArgument(f"last_dim_size is {last_dim_size}, but out_grad has the length {length}")
    return _halved(out_grad, axes, True)


@gradient(
    fft_c2r,
    "x_grad",
    dtypes=REAL,
    family=Family(_undoubled, *_forms("out_grad", _GROWING), *_sized("out_grad", int)),
    out_grad=DtypeRule.KERNEL,
    x_grad=complex_of,
    last_dim_size=INERT,
)
def fft_c2r_grad(out_grad: Value, axes: Ints, normalization: str, forward: bool, last_dim_size: int) -> Valid:
    """The first half of `fft_c2c_grad`, with twice each element that stands for two. out_grad chooses the dtype."""
    axes = _axes(out_grad, axes)
    last, length = axes[-1], out_grad.shape[axes[-1]]

    def half(whole: np.ndarray) -> np.ndarray:
        return _mirrored(_first(whole, last, length // 2 + 1), last, length)

    return _transform(out_grad.numbers, axes, normalization, forward, half, adjoint=True)
