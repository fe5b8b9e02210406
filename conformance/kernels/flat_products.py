"""Matrix products of tensors that are first made matrices, or are scaled: the older forms of a linear layer."""

from math import prod
from typing import Any, Literal

from ..language import *
from . import activation, epilogues, matmul


def _flat(x: Value, rows: int) -> Value:
    return x.reshape((prod(x.shape[:rows]), prod(x.shape[rows:])))


def _turned(x: Value) -> Value:
    return x.transpose((1, 0))


@kernel(matmul.matmul.lineage.family, REAL, polynomial=True)
def legacy_matmul(
    x: Value, y: Value, transpose_x: bool = False, transpose_y: bool = False, alpha: float = 1.0
) -> Value:
    """alpha times matmul."""
    return alpha * matmul.matmul.reference(x, y, transpose_x, transpose_y)


@gradient(legacy_matmul, "dx dy", dx=reads("y", "out_grad"), dy=reads("x", "out_grad"))
def legacy_matmul_grad(x: Value, y: Value, out_grad: Value, **attrs: Any) -> tuple[Value, ...]:
    """alpha times matmul_grad."""
    both = matmul.matmul_grad.reference(x, y, out_grad, attrs["transpose_x"], attrs["transpose_y"])
    return tuple(attrs["alpha"] * each for each in both)


def _product_shape(x: Any, y: Any, x_num_col_dims: int, y_num_col_dims: int) -> Shape:
    if not (0 < x_num_col_dims < x.ndim and 0 < y_num_col_dims < y.ndim):
        raise InvalidArgument(f"{x_num_col_dims} and {y_num_col_dims} do not split ranks {x.ndim} and {y.ndim} in two")
    if (left := prod(x.shape[x_num_col_dims:])) != (right := prod(y.shape[:y_num_col_dims])):
        raise InvalidArgument(f"a matrix of {left} columns cannot be multiplied by one of {right} rows")
    if not y.size:
        raise InvalidArgument("y is empty, which Paddle takes for a weight that was never initialised")
    return x.shape[:x_num_col_dims] + y.shape[y_num_col_dims:]


_SPLITS = {
    Role.MAIN: [("m k", "k n", 1, 1)],
    Role.VARIANT: [("b m k", "k n", 2, 1), ("m a b", "a*b n", 1, 1)],
    Role.CORNER: [("a b c d", "d c e f", 2, 2), ("m a*b", "a b n", 1, 2), ("1 576", "576 520", 1, 1)],
}
_FLATTENED = Family(
    _product_shape,
    *(
        Form({"x": x, "y": y}, {"x_num_col_dims": left, "y_num_col_dims": right}, role)
        for role, rows in _SPLITS.items()
        for x, y, left, right in rows
    ),
)


@kernel(_FLATTENED, REAL, polynomial=True)
def matmul_with_flatten(x: Value, y: Value, x_num_col_dims: int = 1, y_num_col_dims: int = 1) -> Value:
    """x @ y, each a matrix whose rows are its first `num_col_dims` axes. out has x's row axes and y's column axes."""
    out = matrix_product(_flat(x, x_num_col_dims), _flat(y, y_num_col_dims))
    return out.reshape(_product_shape(x, y, x_num_col_dims, y_num_col_dims))


@gradient(matmul_with_flatten, "x_grad y_grad", x_grad=reads("y", "out_grad"), y_grad=reads("x", "out_grad"))
def matmul_with_flatten_grad(
    x: Value, y: Value, out_grad: Value, x_num_col_dims: int, y_num_col_dims: int
) -> tuple[Value, Value]:
    """out_grad @ yᵀ and xᵀ @ out_grad, of the same matrices."""
    left, right, up = _flat(x, x_num_col_dims), _flat(y, y_num_col_dims), _flat(out_grad, x_num_col_dims)
    return matrix_product(up, _turned(right)).reshape(x.shape), matrix_product(_turned(left), up).reshape(y.shape)


@gradient(matmul_with_flatten_grad, "x_grad=x y_grad=y out_grad_grad=out_grad")
def matmul_with_flatten_double_grad(
    x: Value, y: Value, out_grad: Value, x_grad_grad: Value | None, y_grad_grad: Value | None, **attrs: Any
) -> tuple[Value, ...]:
    """With ddx and ddy for the last two inputs: out_grad @ ddyᵀ, ddxᵀ @ out_grad, and ddx @ y + x @ ddy.

    An absent input counts as zero.
    """
    x_grad, y_grad, terms = zeros(x.shape), zeros(y.shape), []
    if x_grad_grad is not None:
        y_grad = matmul_with_flatten_grad.reference(x_grad_grad, y, out_grad, **attrs)[1]
        terms.append(matmul_with_flatten.reference(x_grad_grad, y, **attrs))
    if y_grad_grad is not None:
        x_grad = matmul_with_flatten_grad.reference(x, y_grad_grad, out_grad, **attrs)[0]
        terms.append(matmul_with_flatten.reference(x, y_grad_grad, **attrs))
    return x_grad, y_grad, sum(terms[1:], terms[0]) if terms else zeros(out_grad.shape)


def _linear_shape(input: Any, weight: Any, bias: Any, transpose_weight: bool) -> Shape:
    sides = weight.shape[:: -1 if transpose_weight else 1]
    if weight.ndim != 2 or input.shape[-1:] != sides[:1]:
        raise InvalidArgument(f"shapes {list(input.shape)} and {list(sides)} cannot be multiplied")
    if bias.shape not in (sides[1:], (1,)):
        raise InvalidArgument(f"bias has shape {list(bias.shape)}, not [{sides[1]}] or [1]")
    return *input.shape[:-1], sides[1]


def _linear(input: str, weight: str, bias: str, role: Role = Role.CORNER) -> Form:
    return Form({"input": input, "weight": weight, "bias": bias}, {"transpose_weight": weight == "n k"}, role)


_LINEAR = Family(
    _linear_shape,
    _linear("m k", "k n", "n", Role.MAIN),
    *(_linear(*pair, "n", Role.VARIANT) for pair in (("b m k", "k n"), ("m k", "n k"), ("a b m k", "n k"))),
    *(_linear("k", "k n", "n"), _linear("k", "n k", "n"), _linear("b m k", "k n", "1")),
    _linear("1 576", "576 520", "520"),
)
_LINEAR_READS: dict[str, Any] = {"input_grad": reads("weight", "out_grad"), "weight_grad": reads("input", "out_grad")}


@kernel(_LINEAR, REAL)
def linear_v2(input: Value, weight: Value, bias: Value, transpose_weight: bool = False) -> Value:
    """input @ weight + bias. The product may be rounded before bias is added."""
    return stored(matmul.matmul.reference(input, weight, False, transpose_weight)) + bias


@gradient(linear_v2, "input_grad weight_grad bias_grad", polynomial=True, bias_grad=reads("out_grad"), **_LINEAR_READS)
def linear_v2_grad(
    input: Value, weight: Value, bias: Value, out_grad: Value, transpose_weight: bool
) -> tuple[Value, ...]:
    """matmul_grad's two, and out_grad summed to bias's shape."""
    return *matmul.matmul_grad.reference(input, weight, out_grad, False, transpose_weight), out_grad.sum_to(bias.shape)


# The rows and the columns that `padding_weights` adds to w.
_PADDING = 4


def _fc_shapes(input: Any, w: Any, bias: Any, **attrs: Any) -> dict[str, Shape]:
    rows, sides = attrs["in_num_col_dims"], [extent - _PADDING * attrs["padding_weights"] for extent in w.shape]
    if w.ndim != 2 or not 0 < rows < input.ndim or prod(input.shape[rows:]) != sides[0] or min(sides) < 1:
        raise InvalidArgument(f"input of {list(input.shape)}, split at axis {rows}, does not fit weights of {sides}")
    if attrs["activation_type"] and bias is None:
        raise InvalidArgument("an activation needs a bias")
    row = (1,) * (bias is not None and bias.shape == (1, sides[1]))
    return {"bias": (*row, sides[1]), "out": (*input.shape[:rows], sides[1])}


def _fc(input: str, w: str, rows: int, role: Role = Role.CORNER, padded: bool = False, **bias: str) -> Form:
    return Form({"input": input, "w": w, **bias}, {"in_num_col_dims": rows, "padding_weights": padded}, role)


_FC = Family(
    _fc_shapes,
    _fc("m k", "k n", 1, Role.MAIN),
    *(_fc("b m k", "k n", 2, Role.VARIANT), _fc("m a b", "a*b n", 1, Role.VARIANT)),
    *(_fc("m k", "k n", 1, bias="1 n"), _fc("1 576", "576 520", 1)),
    *(_fc("m 3", "7 9", 1, padded=True), _fc("a b 128", "132 132", 2, padded=True)),
)


@kernel(_FC, REAL)
def fc(
    input: Value,
    w: Value,
    bias: Value | None,
    in_num_col_dims: int = 1,
    activation_type: Literal["", "relu", "gelu", "gelu_tanh"] = "",
    padding_weights: bool = False,
) -> Value:
    """activation(input @ w + bias), where input's first `in_num_col_dims` axes are the rows.

    With `padding_weights`, w has 4 more rows and columns, which are not read. Only oneDNN's kernel is asked for gelu.
    """
    z = matmul_with_flatten.reference(input, w[:-_PADDING, :-_PADDING] if padding_weights else w, in_num_col_dims)
    z = z if bias is None else stored(z) + bias.reshape((bias.size,))
    if activation_type.startswith("gelu"):
        return activation.gelu.reference(z, activation_type == "gelu_tanh")
    return epilogues.rectified(z) if activation_type else z
