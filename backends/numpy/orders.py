"""The gradients of each order of a function of one operand, and gradients where operands broadcast."""

from typing import Any

import numpy as np

from ..shapes import place

Array = np.ndarray


def total(like: Array, *terms: tuple[Any, ...]) -> Array:
    """The sum of the products that have no factor of None."""
    result = np.zeros(like.shape, like.dtype)
    for first, *others in (term for term in terms if not any(each is None for each in term)):
        for each in others:
            first = first * each
        result = result + first
    return result


def conj(array: Any) -> Any:
    return np.conj(array) if np.iscomplexobj(array) else array


def second(dout: Array, ddx: Array, slope: Any, bend: Any) -> tuple[Array, Array]:
    return total(ddx, (dout, conj(ddx), conj(bend))), total(ddx, (ddx, slope))


def third(
    x: Array, dout: Any, ddx: Any, d_dx: Any, d_ddout: Any, slope: Any, bend: Any, twist: Any
) -> tuple[Array, ...]:
    return (
        total(x, (dout, conj(ddx), conj(d_dx), conj(twist)), (d_ddout, conj(ddx), conj(bend))),
        total(x, (d_dx, ddx, bend)),
        total(x, (dout, conj(d_dx), conj(bend)), (d_ddout, conj(slope))),
    )


def placed(full: Array, axis: int, *operands: Array | None) -> list[Any]:
    """Each operand in the rank of `full`."""
    return [
        None if each is None else each.reshape(place(each.shape, full.ndim, axis if each.ndim else -1))
        for each in operands
    ]


def unbroadcast(gradient: Array, operand: Array, axis: int = -1) -> Array:
    """The gradient, summed over the axes along which its operand was broadcast."""
    [kept] = placed(gradient, axis, operand)
    axes = tuple(at for at, extent in enumerate(kept.shape) if extent != gradient.shape[at])
    return (gradient.sum(axes, gradient.dtype) if axes else gradient).reshape(operand.shape)
