"""A linear layer with its bias and activation in the product's epilogue, and its gradients."""

from dataclasses import replace
from math import prod
from typing import Any, Literal

from ..language import *
from . import activation, epilogues


def _matrix(x: Value, transposed: bool = False) -> Value:
    rows = x.reshape((prod(x.shape[:-1]), x.shape[-1]))
    return rows.transpose((1, 0)) if transposed else rows


def _out_shape(x: Any, y: Any, trans_x: bool, trans_y: bool) -> Shape:
    if trans_x and x.ndim > 2:
        raise InvalidArgument("trans_x is not specified for a batch: PHI's shape rule and its kernel disagree")
    left, right = x.shape[:: -1 if trans_x else 1], y.shape[:: -1 if trans_y else 1]
    if x.ndim < 2 or y.ndim != 2 or left[-1] != right[0]:
        raise InvalidArgument(f"matrices of shapes {list(left)} and {list(right)} cannot be multiplied")
    return *left[:-1], right[1]


def _shapes(x: Any, y: Any, trans_x: bool, trans_y: bool, activation: str) -> dict[str, Shape | None]:
    out = _out_shape(x, y, trans_x, trans_y)
    return {"bias": out[-1:], "out": out, "reserve_space": out if activation == "gelu" and not out[-1] % 8 else None}


def _form(x: str, y: str, role: Role) -> Form:
    return Form({"x": x, "y": y}, {"trans_x": x == "k m", "trans_y": y == "n k"}, role)


_FORMS = [
    _form("m k", "k n", Role.MAIN),
    *(_form(x, y, Role.VARIANT) for x, y in (("b m k", "k n"), ("m k", "n k"), ("k m", "k n"))),
    *(_form(x, y, Role.CORNER) for x, y in (("k m", "n k"), ("a b m k", "n k"), ("m k", "k 8"), ("1 576", "576 520"))),
]


def gelu_of_either_kind(x: Value) -> OneOf:
    """cuBLASLt's has tanh. A library that has only the exact one is right too."""
    return OneOf(*(activation.gelu.reference(x, approximate) for approximate in (True, False)))


def _cost(x: Any, y: Any, trans_y: bool, backward: bool) -> tuple[None, int]:
    return None, 2 * (1 + backward) * x.size * y.shape[not trans_y]


@kernel(Family(_shapes, *_FORMS, cost=_cost), REAL, "out reserve_space")
def fused_gemm_epilogue(
    x: Value,
    y: Value,
    bias: Value,
    trans_x: bool = False,
    trans_y: bool = False,
    activation: Literal["none", "relu", "gelu"] = "none",
) -> tuple[Value | Claim, Value]:
    """activation(x @ y + bias). gelu may have tanh or erf, and may round its operand. trans_x needs a matrix.

    reserve_space is gelu's operand, made if its rows are a multiple of 8 long. cuBLASLt's bit mask for relu is not
    asked for. Read in Paddle 3.0's GPU kernel and unit tests; run against PyTorch.
    """
    shape = _out_shape(x, y, trans_x, trans_y)
    z = (matrix_product(_matrix(x, trans_x), _matrix(y, trans_y)) + bias).reshape(shape)
    return {"none": value, "relu": epilogues.rectified, "gelu": lambda z: gelu_of_either_kind(stored(z))}[activation](
        z
    ), z


def _grad_shapes(x: Any, y: Any, reserve_space: Any, **attrs: Any) -> dict[str, Shape]:
    out = _out_shape(x, y, attrs["trans_x"], attrs["trans_y"])
    if attrs["activation_grad"] != "none" and reserve_space is None:
        raise InvalidArgument(f"{attrs['activation_grad']} needs reserve_space")
    return {"reserve_space": x.shape, "out_grad": out, "y_grad": y.shape, "bias_grad": out[-1:]}


_LINEAR = Family(_shapes, *(replace(form, attrs={**form.attrs, "activation": "none"}) for form in _FORMS))
_READS = {"x_grad": reads("y", "reserve_space", "out_grad"), "y_grad": reads("x", "out_grad")}


@unsaved
@gradient(
    fused_gemm_epilogue.restricted(_LINEAR),
    "x_grad y_grad bias_grad",
    family=Family(_grad_shapes, *_FORMS, cost=_cost),
    bias_grad=reads("out_grad"),
    **_READS,  # type: ignore
)
def fused_gemm_epilogue_grad(
    x: Value,
    y: Value,
    reserve_space: Value | None,
    out_grad: Value,
    trans_x: bool,
    trans_y: bool,
    activation_grad: Literal["none", "gelu_grad"] = "none",
) -> tuple[Value | Claim, Value, Value]:
    """The gradients of x @ y + bias. The activation is the previous layer's, which made x from reserve_space.

    So gelu_grad multiplies x_grad alone by gelu′(reserve_space), of either kind. relu_grad, which reads cuBLASLt's
    bit mask, is refused. Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    left, right, up = _matrix(x, trans_x), _matrix(y, trans_y), _matrix(out_grad)

    def product(a: Value, b: Value, transposed: bool) -> Value:
        return matrix_product(*((_matrix(b, True), _matrix(a, True)) if transposed else (a, b)))

    x_grad = product(up, _matrix(right, True), trans_x).reshape(x.shape)
    if activation_grad != "none":
        x_grad = OneOf(*(activation.gelu_grad.reference(reserve_space, stored(x_grad), kind) for kind in (True, False)))
    return x_grad, product(_matrix(left, True), up, trans_y), up.sum(0)


def _accumulated_shapes(x: Any, dout: Any, has_bias: bool) -> dict[str, Shape | None]:
    if min(x.ndim, dout.ndim) < 2 or x.shape[:-1] != dout.shape[:-1]:
        raise InvalidArgument(f"x of {list(x.shape)} and dout of {list(dout.shape)} do not have the same rows")
    weight, bias = (x.shape[-1], dout.shape[-1]), dout.shape[-1:]
    return {"dweight": weight, "dweight_out": weight, "dbias": bias, "dbias_out": bias if has_bias else None}


def _master(kernel: str, multi_precision: bool) -> str:
    return "float32" if multi_precision and kernel in HALF else kernel


@kernel(
    Family(
        _accumulated_shapes,
        Form({"x": "m k", "dout": "m n"}),
        Form({"x": "b m k", "dout": "b m n"}, role=Role.VARIANT),
        cost=lambda x, dout: (None, 2 * x.size * dout.shape[-1]),
    ),
    REAL,
    "dweight_out dbias_out",
    polynomial=True,
    dweight=_master,
    dbias=_master,
    dweight_out=(_master, updates("dweight")),
    dbias_out=(_master, updates("dbias")),
)
def fused_linear_param_grad_add(
    x: Value,
    dout: Value,
    dweight: Value | None,
    dbias: Value | None,
    multi_precision: bool = True,
    has_bias: bool = True,
) -> tuple[Value, Value]:
    """dweight + xᵀ @ dout and, with `has_bias`, dbias + Σ dout over the rows, where that sum may be rounded first.

    With `multi_precision` both are float32 in half precision. Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    weight, bias = matrix_product(_matrix(x, True), _matrix(dout)), _matrix(dout).sum(0)
    if dbias is not None:
        bias = (bias if multi_precision else stored(bias)) + dbias
    return weight if dweight is None else weight + dweight, bias
