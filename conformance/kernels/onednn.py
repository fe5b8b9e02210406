"""The kernels into which Paddle's predictor fuses what follows a product, a convolution or an elementwise operation.

They are specified in floating point: int8 and its scales are refused.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..language import *
from . import activation, add, arithmetic, conv, division, epilogues, matmul, views
from .registered import WIDE


def _clamped(z: Value, low: float, high: float) -> Value:
    """NaN may become the lower end, as it does in other epilogues."""
    held = clamped(z, low, high)
    return either(held, where(isnan(z), low, held))


#: oneDNN's, of z and the numbers a and b, which are fuse_alpha and fuse_beta.
_ACTIVATIONS: dict[str, Callable[[Value, float, float], Value]] = {
    "": lambda z, a, b: z,
    "abs": lambda z, a, b: abs(z),
    **dict.fromkeys(("clip", "relu6"), _clamped),
    **dict.fromkeys(("gelu", "gelu_erf"), lambda z, a, b: activation.gelu.reference(z)),
    "gelu_tanh": lambda z, a, b: activation.gelu.reference(z, True),
    "hard_sigmoid": lambda z, a, b: _clamped(a * z + b, 0, 1),
    "hard_swish": lambda z, a, b: z * _clamped(a * z + b, 0, 1),
    **dict.fromkeys(("relu", "leaky_relu"), lambda z, a, b: where(z < 0, a * z, z) if a else epilogues.rectified(z)),
    "mish": lambda z, a, b: activation.mish.reference(z),
    "sigmoid": lambda z, a, b: activation.sigmoid.reference(z),
    "sqrt": lambda z, a, b: sqrt(z),
    "swish": lambda z, a, b: z * activation.sigmoid.reference(a * z),
    "tanh": lambda z, a, b: tanh(z),
}
_Activation: Any = Literal[tuple(_ACTIVATIONS)]  # type: ignore
_ACTIVATION_WORDS = """

With a and b for fuse_alpha and fuse_beta: relu and leaky_relu have the slope a below 0; clip and relu6 clamp from a to
b; hard_sigmoid clamps a·z + b from 0 to 1, and hard_swish is z times that; swish is z·σ(a·z).
A clamp may lose a NaN."""
_ALPHA, _BETA = tries(0, 1, usual=0.25), tries(6, usual=1.5)


def _described(function: Callable[..., Any]) -> Callable[..., Any]:
    function.__doc__ = " ".join((function.__doc__ or "").split()) + _ACTIVATION_WORDS
    return function


def _check(fuse_activation: str, fuse_alpha: float, fuse_beta: float, **attrs: Any) -> None:
    if fuse_activation in ("clip", "relu6") and fuse_alpha > fuse_beta:
        raise InvalidArgument(f"{fuse_activation} cannot clamp from {fuse_alpha} to {fuse_beta}")
    for name, unset in _UNQUANTIZED.items():
        if attrs.get(name, unset) != unset:
            raise InvalidArgument(f"{name} is {attrs[name]}, but the scales of int8 are not specified")


_UNQUANTIZED = {"scale_x": 1.0, "scale_y": 1.0, "scale_out": 1.0, "scale_in_eltwise": 0.0}


def _unquantized(*names: str) -> dict[str, Any]:
    return {name: (INERT, tries(_UNQUANTIZED[name])) for name in names}


def _finished(z: Value, fuse_activation: str, fuse_alpha: float, fuse_beta: float, scale: float = 1) -> Value:
    z = _ACTIVATIONS[fuse_activation](z, fuse_alpha, fuse_beta)
    return z if scale == 1 else z * scale


class _Elementwise(Broadcasting):
    def shapes(self, root: Any, arguments: Any) -> dict[str, Any]:
        _check(**arguments)
        out = np.broadcast_to(0, super().shapes(root, arguments)["out"])
        return {"out": views._unsqueezed(out, arguments["fused_unsqueeze2_axes"])}

    def cuts(self, root: Any, arguments: Any) -> Any:
        return () if arguments["fused_unsqueeze2_axes"] else super().cuts(root, arguments)

    def evaluate(self, run: Any, values: Any, shapes: Any) -> Any:
        [out] = super().evaluate(run, values, [align(values["x"].shape, values["y"].shape, values["axis"])[2]])
        return [out.reshape(shapes[0])]


@dataclass(frozen=True)
class _RealIfFused(Integers):
    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        fused = arguments["fuse_activation"] or arguments["fused_output_scale"] != 1
        if fused and array.dtype.name not in REAL + HALF:
            raise InvalidArgument(f"an activation or a scale is not specified for {array.dtype}")


_ELEMENTWISE = _Elementwise(Form({"x": "m n", "y": "n"}, {"fused_unsqueeze2_axes": (0, 2)}, Role.CORNER))


def _elementwise(name: str, base: Definition, dtypes: tuple[str, ...]) -> Definition:
    def fused(
        x: Value,
        y: Value,
        axis: int = -1,
        fuse_activation: _Activation = "",  # type: ignore
        fuse_alpha: float = 0.0,
        fuse_beta: float = 0.0,
        fused_output_scale: float = 1.0,
        fused_unsqueeze2_axes: Ints = (),
        scale_x: float = 1.0,
        scale_y: float = 1.0,
        scale_out: float = 1.0,
    ) -> Value:
        return _finished(base.reference(x, y), fuse_activation, fuse_alpha, fuse_beta, fused_output_scale)

    fused.__doc__ = (
        f"activation({base.name}_raw(x, y, axis))·fused_output_scale, with new axes as unsqueeze makes them."
    )
    traits = {"x": _RealIfFused(), "fuse_alpha": _ALPHA, "fuse_beta": _BETA, "fused_output_scale": tries(-2.5)}
    traits |= {**base.domains, **_unquantized("scale_x", "scale_y", "scale_out")}
    return kernel(_ELEMENTWISE, dtypes, name=f"fused_elementwise_{name}", **traits)(_described(fused))


_NUMBERS = (*REAL, *COMPLEX, "int32", "int64", "bool")
ELEMENTWISE = [
    _elementwise("add", add.add, _NUMBERS),
    _elementwise("sub", arithmetic.subtract, (*WIDE, *COMPLEX, "bfloat16")),
    _elementwise("mul", arithmetic.multiply, (*_NUMBERS, "bfloat16")),
    _elementwise("div", division.divide, _NUMBERS),
]


def _in_heads(x: Any, shape: Ints, order: Ints) -> Any:
    """An operand, which is an array or a Value, as the product takes it."""
    if not (shape and order):
        return x
    split = x.reshape(resolve_reshape(x.shape, shape))
    if split.ndim not in (3, 4):
        raise InvalidArgument(f"a fused reshape must give rank 3 or 4, not {list(split.shape)}")
    return split.transpose(views.order_of(order, split.ndim))


def _merged(z: Any, shape: Ints, order: Ints) -> Any:
    if not (shape and order):
        return z
    if z.ndim != 4 or tuple(order) != (0, 2, 1, 3):
        raise InvalidArgument("fused_transpose_out is specified only as [0, 2, 1, 3], on a product of rank 4")
    return (moved := z.transpose(order)).reshape(resolve_reshape(moved.shape, shape))


def _operands(x: Any, y: Any, attrs: Any) -> list[Any]:
    return [
        _in_heads(each, attrs[f"fused_reshape_{name}"], attrs[f"fused_transpose_{name}"])
        for name, each in (("x", x), ("y", y))
    ]


def _matmul_shapes(x: Any, y: Any, residual_data: Any, **attrs: Any) -> dict[str, Shape]:
    _check(**attrs)
    if not (x.size and y.size) or min(x.ndim, y.ndim) < 2:
        raise InvalidArgument("fused_matmul is not specified for a vector or an empty operand")
    left, right = _operands(np.broadcast_to(0, x.shape), np.broadcast_to(0, y.shape), attrs)
    product = np.broadcast_to(0, matmul._shape(left, right, attrs["transpose_x"], attrs["transpose_y"]))
    out = _merged(product, attrs["fused_reshape_out"], attrs["fused_transpose_out"]).shape
    if residual_data is not None and attrs["fused_reshape_out"] and attrs["fused_transpose_out"]:
        raise InvalidArgument("residual_data is not specified together with fused_transpose_out")
    return {"residual_data": out, "out": out}


def _product(x: str, y: str, role: Role = Role.CORNER, transposed: str = "", **fused: Any) -> Form:
    attrs = {"transpose_x": "x" in transposed, "transpose_y": "y" in transposed}
    return Form({"x": x, "y": y}, attrs | fused, role, ("residual_data",) * ("fused_reshape_out" in fused))


_HEADS = (0, 2, 1, 3)
_SPLIT = {side: {f"fused_reshape_{side}": (0, 0, 2, -1), f"fused_transpose_{side}": _HEADS} for side in "xy"}
_JOINED = {"fused_reshape_out": (0, 0, -1), "fused_transpose_out": _HEADS}
_MATMUL = Family(
    _matmul_shapes,
    _product("m k", "k n", Role.MAIN),
    *(_product("b m k", "k n", Role.VARIANT), _product("a b m k", "a b n k", Role.VARIANT, "y")),
    *(_product("b k m", "b k n", transposed="x"), _product("k m", "n k", transposed="xy")),
    *(_product("a 1 m k", "1 b k n"), _product("1 576", "576 520")),
    # Attention's two products.
    _product("b m 2*k", "b n 2*k", Role.VARIANT, "y", **_SPLIT["x"], **_SPLIT["y"]),
    _product("b 2 m k", "b k 2*n", Role.VARIANT, **_SPLIT["y"], **_JOINED),
)
_ONEDNN_TRAITS: dict[str, Any] = {"mkldnn_data_type": INERT, "force_fp32_output": INERT}
_MATMUL_TRAITS: dict[str, Any] = {
    **{"fuse_alpha": _ALPHA, "fuse_beta": _BETA, "matmul_alpha": tries(0.125), "fused_output_scale": tries(-2.5)},
    **{"out": lambda kernel, force_fp32_output: "float32" if force_fp32_output else kernel},
    **_unquantized(*_UNQUANTIZED),
}


@kernel(_MATMUL, ["float32"], **_ONEDNN_TRAITS, **_MATMUL_TRAITS)
@_described
def fused_matmul(
    x: Value,
    y: Value,
    residual_data: Value | None,
    transpose_x: bool = False,
    transpose_y: bool = False,
    matmul_alpha: float = 1.0,
    fuse_activation: _Activation = "",  # type: ignore
    fuse_alpha: float = 0.0,
    fuse_beta: float = 0.0,
    fused_output_scale: float = 1.0,
    fused_reshape_x: Ints = (),
    fused_transpose_x: Ints = (),
    fused_reshape_y: Ints = (),
    fused_transpose_y: Ints = (),
    fused_reshape_out: Ints = (),
    fused_transpose_out: Ints = (),
    mkldnn_data_type: str = "float32",
    scale_x: float = 1.0,
    scale_y: float = 1.0,
    scale_in_eltwise: float = 0.0,
    scale_out: float = 1.0,
    force_fp32_output: bool = False,
) -> Value:
    """activation(matmul_alpha·matmul(x, y) + residual_data)·fused_output_scale.

    Where both lists are given, an operand is first reshaped and transposed, and the product transposed and reshaped.
    """
    z = matmul.matmul.reference(*_operands(x, y, locals()), transpose_x, transpose_y)
    z = z if matmul_alpha == 1 else z * matmul_alpha
    z = _merged(z, fused_reshape_out, fused_transpose_out) if residual_data is None else z + residual_data
    return _finished(z, fuse_activation, fuse_alpha, fuse_beta, fused_output_scale)


def _conv_shapes(input: Any, filter: Any, bias: Any, residual_param: Any, **attrs: Any) -> dict[str, Shape]:
    _check(**attrs)
    out = conv._shape(input, filter, **attrs)
    if not (input.size and filter.size):
        raise InvalidArgument("fused_conv2d is not specified for an empty operand")
    if attrs["fuse_residual_connection"] and residual_param is None:
        raise InvalidArgument("fuse_residual_connection needs residual_param")
    # The predictor leaves a bias in the shape in which it was added.
    added = (1, filter.shape[0], 1, 1)
    return {
        "bias": added if bias is not None and bias.shape == added else filter.shape[:1],
        "residual_param": out,
        "output": out,
    }


def _conv(input: str, filter: str, role: Role = Role.CORNER, **attrs: Any) -> Form:
    form = Form({"input": input, "filter": filter}, {"data_format": "NCHW", "groups": 1, **attrs}, role)
    return replace(form, shapes={**form.shapes, "groups": "g"}, attrs={"data_format": "NCHW"}) if "g" in input else form


_CONV = Family(
    _conv_shapes,
    _conv("n c h w", "o c 3 3", Role.MAIN, paddings=(1, 1)),
    *(_conv("n c h w", "o c 1 1", Role.VARIANT), _conv("n g h w", "g 1 1 1", Role.VARIANT)),
    _conv("n c h w", "o c 7 7", Role.VARIANT, strides=(2, 2), paddings=(3, 3)),
    _conv("2 6 9 12", "9 2 2 3", groups=3, strides=(3, 2), dilations=(2, 3), paddings=(0, 2, 3, 1)),
    _conv("2 16 9 12", "16 1 3 3", groups=16, strides=(2, 2), paddings=(1, 1)),
    _conv("2 6 9 12", "4 6 4 4", strides=(2, 3), padding_algorithm="SAME"),
    _conv("2 9 12 6", "4 6 3 3", paddings=(1, 1), data_format="NHWC"),
    # A window that grows together with its padding would make residual_param's shape too costly to find.
    *(form for form in conv._growing("3 c", 1) if form.shapes.get("paddings") != "i j"),
    work=conv.conv2d.lineage.family.work,
)
_CONV_TRAITS: dict[str, Any] = {
    **{"fuse_alpha": (_ALPHA, IN_CONTEXT), "fuse_beta": (_BETA, IN_CONTEXT)},
    "output": _MATMUL_TRAITS["out"],
}


@kernel(_CONV, ["float32"], "output", **_ONEDNN_TRAITS, **_CONV_TRAITS)
@_described
def fused_conv2d(
    input: Value,
    filter: Value,
    bias: Value | None,
    residual_param: Value | None,
    strides: Ints = (1, 1),
    paddings: Ints = (0, 0),
    padding_algorithm: Literal["EXPLICIT", "SAME", "VALID"] = "EXPLICIT",
    dilations: Ints = (1, 1),
    groups: int = 1,
    data_format: Literal["NCHW", "NHWC"] = "NCHW",
    mkldnn_data_type: str = "float32",
    fuse_activation: _Activation = "",  # type: ignore
    fuse_residual_connection: bool = False,
    force_fp32_output: bool = False,
    fuse_alpha: float = 0.0,
    fuse_beta: float = 0.0,
) -> Value:
    """activation(conv2d(input, filter) + bias + residual_param). The last needs `fuse_residual_connection`."""
    z = conv.conv2d.reference(input, filter, strides, paddings, padding_algorithm, dilations, groups, data_format)
    z = z if bias is None else z + bias.reshape((bias.size,) if data_format == "NHWC" else (bias.size, 1, 1))
    z = z + residual_param if fuse_residual_connection and residual_param is not None else z
    return _finished(z, fuse_activation, fuse_alpha, fuse_beta)
