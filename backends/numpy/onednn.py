"""The kernels into which Paddle's predictor fuses what follows a product, a convolution or an elementwise operation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..plain import Formulas
from ..shapes import resolve_reshape
from .activation import gelu, sigmoid, softplus
from .conv import conv2d
from .matmul import matmul
from .orders import Array
from .raw import with_axis
from .views import unsqueeze

_ACTIVATIONS: Formulas = {
    "": lambda z, a, b: z,
    "abs": lambda z, a, b: np.abs(z),
    **dict.fromkeys(("clip", "relu6"), np.clip),
    **dict.fromkeys(("gelu", "gelu_erf"), lambda z, a, b: gelu(z, False)),
    "gelu_tanh": lambda z, a, b: gelu(z, True),
    "hard_sigmoid": lambda z, a, b: np.clip(a * z + b, 0, 1),
    "hard_swish": lambda z, a, b: z * np.clip(a * z + b, 0, 1),
    **dict.fromkeys(("relu", "leaky_relu"), lambda z, a, b: np.where(z < 0, a * z if a else 0, z)),
    "mish": lambda z, a, b: z * np.tanh(softplus(z, 1, 20)),
    "sigmoid": lambda z, a, b: sigmoid(z),
    "sqrt": lambda z, a, b: np.sqrt(z),
    "swish": lambda z, a, b: z * sigmoid(a * z),
    "tanh": lambda z, a, b: np.tanh(z),
}


def _finished(z: Array, activation: str, alpha: float, beta: float, scale: float = 1) -> Array:
    z = _ACTIVATIONS[activation](z, alpha, beta)
    return z if scale == 1 else z * scale


def _elementwise(name: str) -> Callable[..., Array]:
    return lambda x, y, axis, *fused: unsqueeze(_finished(with_axis(name)(x, y, axis), *fused[:4]), fused[4])


def _in_heads(x: Array, shape: list[int], order: list[int]) -> Array:
    return x.reshape(resolve_reshape(x.shape, shape)).transpose(order) if shape and order else x


def fused_matmul(x: Array, y: Array, residual: Array | None, *attrs: Any) -> Array:
    transposes, alpha, finish, (shape, order) = attrs[:2], attrs[2], attrs[3:7], attrs[11:13]
    z = alpha * matmul(_in_heads(x, *attrs[7:9]), _in_heads(y, *attrs[9:11]), *transposes)
    if shape and order:
        z = z.transpose(order)
        z = z.reshape(resolve_reshape(z.shape, shape))
    return _finished(z if residual is None else z + residual, *finish)


def fused_conv2d(input: Array, filter: Array, bias: Array | None, residual: Array | None, *attrs: Any) -> Array:
    layout, _, activation, connected, _, alpha, beta = attrs[5:]
    z = conv2d(input, filter, *attrs[:6])
    z = z if bias is None else z + bias.reshape((bias.size,) if layout == "NHWC" else (bias.size, 1, 1))
    return _finished(z + residual if connected else z, activation, alpha, beta)


FORMULAS: Formulas = {
    f"fused_elementwise_{name[:3]}": _elementwise(name) for name in ("add", "subtract", "multiply", "divide")
}
