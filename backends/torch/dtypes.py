"""The specified dtypes in which PyTorch can make no call of a kernel, and which are therefore not registered."""

from itertools import product

from ..dtypes import DTYPES
from ..prototype import Prototype

_NO_INTEGERS = """
    abs_grad amax_grad amin_grad clip_grad copysign copysign_grad cos_double_grad cos_triple_grad cumprod_grad
    cumsum_grad divide_grad elementwise_pow_grad fmax_grad fmin_grad max_grad maximum_grad mean mean_grad min_grad
    minimum_grad multiply_double_grad multiply_grad pow_double_grad pow_grad pow_triple_grad prod_grad remainder_grad
    sin_double_grad sin_triple_grad square_double_grad square_grad subtract_grad sum_grad tile_grad where_grad
"""
_NO_COMPLEX = """
    greater_equal greater_than hardswish hardswish_grad less_equal less_than logsigmoid logsigmoid_grad remainder round
    silu_grad softplus softplus_double_grad softplus_grad
"""
_LACKING = {
    *product(_NO_INTEGERS.split(), (name for name, dtype in DTYPES.items() if dtype.kind in "biu")),
    *product(_NO_COMPLEX.split(), ("complex64", "complex128")),
    ("divide", "bool"),
    ("cast", "int4"),
    ("check_finite_and_unscale", "float64"),
}


def offered(prototype: Prototype) -> list[str]:
    return [dtype for dtype in prototype.dtypes if (prototype.name, dtype) not in _LACKING]
