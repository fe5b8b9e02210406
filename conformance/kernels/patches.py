"""The windows of images as columns and back again, and the gradients of both."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import pool


def _windows(
    extents: Shape, kernel_sizes: Ints, strides: Ints, paddings: Ints, dilations: Ints, **_: Any
) -> list[Windows]:
    if len(extents) != 2 or len(paddings) != 4 or len(dilations) != 2 or min(dilations) < 1:
        raise InvalidArgument("an image has 2 spatial axes, 4 paddings and 2 positive dilations")
    pads = Windows.pads([*paddings[::2], *paddings[1::2]], "EXPLICIT", extents, kernel_sizes, strides)
    axes = zip(extents, kernel_sizes, strides, pads, dilations, strict=True)
    return [Windows.sliding(*each, dilation=dilation) for *each, dilation in axes]


def _columns(image: Shape, **attrs: Any) -> Shape:
    count = prod(each.count for each in _windows(image[2:], **attrs))
    return image[0], image[1] * prod(attrs["kernel_sizes"]), count


def _unfolded(x: Value, **attrs: Any) -> Value:
    places, inside = (
        each.reshape(-1, each.shape[-1]).T for each in pool._cells(_windows(x.shape[2:], **attrs), x.shape[2:])
    )
    planes = x.reshape((*x.shape[:2], prod(x.shape[2:])))
    return planes.moved(lambda a: np.where(inside, a[:, :, places], np.zeros((), a.dtype))).reshape(
        _columns(x.shape, **attrs)
    )


def _folded(columns: Value, image: Shape, **attrs: Any) -> Value:
    places, inside = (
        each.reshape(-1, each.shape[-1]).T for each in pool._cells(_windows(image[2:], **attrs), image[2:])
    )
    planes = prod(image[:2])
    targets = np.arange(planes)[:, None] * prod(image[2:]) + places[inside]
    return (
        columns.reshape((planes, *inside.shape))[:, inside]
        .reshape((targets.size,))
        .added_at(targets.ravel(), prod(image))
        .reshape(image)
    )


def _image(x: Any, output_sizes: Ints, **attrs: Any) -> Shape:
    _windows(output_sizes or (), **attrs)
    image = (*x.shape[:1], x.shape[1] // prod(attrs["kernel_sizes"]) if x.ndim == 3 else 0, *output_sizes)
    if x.ndim != 3 or x.shape != _columns(image, **attrs):
        raise InvalidArgument(f"x of {list(x.shape)} is not the columns of images of {list(output_sizes)}")
    return image


def _patches(kernel_sizes: Ints, strides: Ints, paddings: Ints, dilations: Ints = (1, 1)) -> dict[str, Ints]:
    return {"kernel_sizes": kernel_sizes, "strides": strides, "paddings": paddings, "dilations": dilations}


_SAME, _TILES = _patches((3, 3), (1, 1), (1, 1, 1, 1)), _patches((2, 3), (2, 3), (0, 0, 0, 0))
_ODD = [
    _patches((2, 3), (2, 1), (1, 2, 1, 2), (1, 2)),
    _patches((3, 2), (1, 3), (0, 1, 2, 0), (2, 1)),
    _patches((1, 1), (3, 2), (0, 0, 0, 0)),
    _patches((2, 2), (1, 1), (3, 4, 3, 4)),
    _patches((7, 9), (1, 1), (0, 0, 0, 0)),
]
_NO_GAPS = {"paddings": (0, 0, 0, 0), "dilations": (1, 1)}
_UNFOLD = Family(
    lambda x, **attrs: _columns(x.shape, **attrs),
    Form({"x": "n c h w"}, _SAME),
    Form({"x": "n c 2*h 3*w"}, _TILES, Role.VARIANT),
    *(Form({"x": "n c 7 9"}, attrs, Role.CORNER) for attrs in _ODD),
    Form({"x": "2 c 2*i 3*j", "kernel_sizes": "i j", "strides": "i j"}, _NO_GAPS, Role.CORNER),
    Form(
        {"x": "2 c 3 2", "paddings": "p q p q", "dilations": "p q"},
        {"kernel_sizes": (2, 3), "strides": (1, 1)},
        Role.CORNER,
    ),
)
_FOLD = Family(
    _image,
    Form({"x": "n 9*c h*w", "output_sizes": "h w"}, _SAME),
    Form({"x": "n 6*c h*w", "output_sizes": "2*h 3*w"}, _TILES, Role.VARIANT),
    *(
        Form(
            {"x": "n {1}*c {2}".format(*_columns((1, 1, 7, 9), **attrs))},
            {**attrs, "output_sizes": (7, 9)},
            Role.CORNER,
        )
        for attrs in _ODD
    ),
    Form({"x": "2 c*i*j 6", "output_sizes": "2*i 3*j", "kernel_sizes": "i j", "strides": "i j"}, _NO_GAPS, Role.CORNER),
    Form(
        {"x": "2 9*c 6", "paddings": "p q p q", "dilations": "p q"},
        {"output_sizes": (3, 2), "kernel_sizes": (3, 3), "strides": (1, 1)},
        Role.CORNER,
    ),
)


@kernel(_UNFOLD, REAL, polynomial=True)
def unfold(x: Value, kernel_sizes: Ints, strides: Ints, paddings: Ints, dilations: Ints) -> Value:
    """[image, channel and tap, window], with zeros for the padding, which is [top, left, bottom, right]."""
    return _unfolded(**locals())


@gradient(unfold, "x_grad", x=UNREAD)
def unfold_grad(x: Value, out_grad: Value, **attrs: Any) -> Value:
    """fold of out_grad."""
    return _folded(out_grad, x.shape, **attrs)


@kernel(_FOLD, (*REAL, *COMPLEX), polynomial=True)
def fold(x: Value, output_sizes: Ints, kernel_sizes: Ints, strides: Ints, paddings: Ints, dilations: Ints) -> Value:
    """Images of output_sizes, with each element of x added where unfold would take it from."""
    attrs = _patches(kernel_sizes, strides, paddings, dilations)
    return _folded(x, _image(x, output_sizes, **attrs), **attrs)


@gradient(fold, "x_grad", x=UNREAD)
def fold_grad(x: Value, out_grad: Value, **attrs: Any) -> Value:
    """unfold of out_grad."""
    return _unfolded(out_grad, **attrs)
