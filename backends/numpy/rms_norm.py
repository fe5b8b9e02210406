"""Root-mean-square normalisation, and its gradient."""

from math import prod

import numpy as np

Array = np.ndarray


def rms_norm(x: Array, scale: Array | None, normalized_shape: list[int], epsilon: float) -> tuple[Array, Array]:
    axes = tuple(range(-len(normalized_shape), 0))
    root = np.sqrt(np.square(x).sum(axes, keepdims=True) / prod(normalized_shape) + epsilon)
    return x / root if scale is None else x / root * scale, 1 / root.squeeze(axes)


def rms_norm_grad(
    x: Array, scale: Array | None, invvar: Array, y_grad: Array, normalized_shape: list[int], epsilon: float
) -> tuple[Array, Array]:
    axes = tuple(range(invvar.ndim, x.ndim))
    inverse = np.expand_dims(invvar, axes)
    h, g = x * inverse, y_grad if scale is None else y_grad * scale
    along = (g * h).sum(axes, keepdims=True) / prod(normalized_shape)
    return (g - h * along) * inverse, (y_grad * h).sum(tuple(range(invvar.ndim)))
