"""Kernels that put complex numbers together and take them apart, and their gradients."""

from typing import Any

import numpy as np

from ..language import *
from .spectra import complex_of


def _paired(re: np.ndarray, im: np.ndarray) -> np.ndarray:
    """Part by part, since re + 1j·im would turn an infinity into a NaN."""
    found = np.empty(np.broadcast_shapes(re.shape, im.shape), complex_of(re.dtype.name))
    found.real, found.imag = re, im
    return found


@kernel(Pointwise(), COMPLEX, polynomial=True, out=DtypeRule.REAL)
def real_(x: Value) -> Value:
    """The real part."""
    return exactly(np.real, x)


@gradient(real_, "dx")
def real_grad(dout: Value) -> Value:
    """dout as the real part, and 0 as the imaginary one."""
    return exactly(lambda up: _paired(np.real(up), np.zeros_like(np.real(up))), dout)


@kernel(Pointwise(), COMPLEX, polynomial=True, out=DtypeRule.REAL)
def imag(x: Value) -> Value:
    """The imaginary part."""
    return exactly(np.imag, x)


@gradient(imag, "dx")
def imag_grad(dout: Value) -> Value:
    """0 as the real part, and dout as the imaginary one."""
    return exactly(lambda up: _paired(np.zeros_like(np.real(up)), np.real(up)), dout)


@kernel(Pointwise(), (*REAL, *COMPLEX, "int32", "int64"), polynomial=True)
def conj_(x: Value) -> Value:
    """x with its imaginary part negated. Real numbers are copied."""
    return exactly(np.conj, x) if x.array.dtype.kind == "c" else x


@kernel(Broadcasting(), REAL, polynomial=True, out=complex_of)
def complex_(x: Value, y: Value) -> Value:
    """x as the real part, and y as the imaginary one."""
    return exactly(_paired, x, y)


@gradient(complex_, "dx dy", x=UNREAD, y=UNREAD)
def complex_grad(x: Value, y: Value, dout: Value) -> tuple[Value, Value]:
    """The real and the imaginary part of dout, each summed to its operand's shape."""
    return about(np.real(dout.numbers)), about(np.imag(dout.numbers))


def _without_pairs(x: Any) -> Shape:
    if x.shape[-1:] != (2,):
        raise InvalidArgument(f"x must be [..., 2], not {list(x.shape)}")
    return x.shape[:-1]


def _with_pairs(x: Any) -> Shape:
    if x.ndim == MAX_RANK:
        raise InvalidArgument(f"the result would have rank {x.ndim + 1}; the highest is {MAX_RANK}")
    return (*x.shape, 2)


_SHAPES = {"n": Role.MAIN, "m n": Role.VARIANT, "a b c d": Role.VARIANT, "": Role.CORNER}
_JOINING = Family(_without_pairs, *(Form({"x": f"{x} 2".strip()}, role=role) for x, role in _SHAPES.items()))
_PARTING = Family(_with_pairs, *(Form({"x": x}, role=role) for x, role in _SHAPES.items()))


@kernel(_JOINING, REAL, polynomial=True, out=complex_of)
def as_complex(x: Value) -> Value:
    """A complex number from each pair along the last axis: the real part, and then the imaginary one."""
    return exactly(lambda array: _paired(array[..., 0], array[..., 1]), x)


@kernel(_PARTING, COMPLEX, polynomial=True, out=DtypeRule.REAL)
def as_real(x: Value) -> Value:
    """The real and the imaginary part, along a new last axis."""
    return exactly(lambda array: np.stack([array.real, array.imag], -1), x)


@kernel(Pointwise(), REAL + COMPLEX, out=DtypeRule.REAL)
def angle(x: Value) -> Value:
    """The argument, from −π to π. Of a real x it is π below 0, and otherwise 0, even for −0. NaN stays."""
    if x.array.dtype.kind == "c":
        return atan2(x.moved(np.imag), x.moved(np.real))
    return where(isnan(x), x, where(x < 0, converted(np.pi), 0))


@gradient(angle, "x_grad")
def angle_grad(x: Value, out_grad: Value) -> Value:
    """i·out_grad·x/|x|², where the square may overflow or underflow. It is 0 at 0, and for a real x."""
    if x.array.dtype.kind != "c":
        return zeros(x.shape)
    turned = value(_paired(-np.imag(x.array), np.real(x.array)))
    square = x.moved(np.real) ** 2 + x.moved(np.imag) ** 2
    return where(x == 0, 0, either(out_grad * turned / square, out_grad * (turned / square)))
