"""Subtraction, multiplication, linear blends and sums of lists, and their gradients."""

from ..language import *
from . import add
from .integers import in_integers, scalar
from .movers import one_shape
from .registered import SMALL, WIDE


@kernel(Broadcasting(), (*WIDE, *COMPLEX, "bfloat16"), polynomial=True)
def subtract(x: Value, y: Value) -> Value:
    """x − y."""
    return x - y


@gradient(subtract, "dx dy", x=UNREAD, y=UNREAD)
def subtract_grad(x: Value, y: Value, dout: Value, axis: int = -1) -> tuple[Value, ...]:
    """dx is dout and dy is −dout, each summed to its operand's shape. `axis` places the operands as add's does."""
    return dout, -dout


@gradient(subtract_grad, "ddout=dout", like=add.add_double_grad, y=UNREAD, dout=UNREAD)
def subtract_double_grad(y: Value, dout: Value, ddx: Value | None, ddy: Value | None, axis: int) -> Value:
    """ddout = ddx − ddy, broadcast to dout's shape. An absent operand counts as zero."""
    signed = (each for each in (ddx, None if ddy is None else -ddy) if each is not None)
    placed = ((each.reshape(place(each.shape, dout.ndim, axis)),) for each in signed)
    return products(*placed).broadcast_to(dout.shape).sum_to(dout.shape)


@kernel(Broadcasting(), (*REAL, *COMPLEX, "bfloat16", "bool", "int32", "int64"), polynomial=True)
def multiply(x: Value, y: Value) -> Value:
    """x·y."""
    return x * y


@gradient(multiply, "dx dy", dx=reads("y", "dout"), dy=reads("x", "dout"))
def multiply_grad(x: Value, y: Value, dout: Value, axis: int = -1) -> tuple[Value, ...]:
    """dx = dout·conj(y) and dy = dout·conj(x), each summed to its operand's shape."""
    return dout * y.conj(), dout * x.conj()


@gradient(multiply_grad, "dx dy ddout")
def multiply_double_grad(
    x: Value, y: Value, dout: Value, ddx: Value | None, ddy: Value | None, axis: int
) -> tuple[Value, ...]:
    """dx = dout·conj(ddy), dy = dout·conj(ddx) and ddout = ddx·y + ddy·x. An absent input counts as zero."""
    return products((dout, conj(ddy))), products((dout, conj(ddx))), products((ddx, y), (ddy, x))


@gradient(multiply_double_grad, "d_x d_y d_dout d_ddx d_ddy")
def multiply_triple_grad(
    x: Value,
    y: Value,
    dout: Value,
    ddx: Value | None,
    ddy: Value | None,
    d_dx: Value | None,
    d_dy: Value | None,
    d_ddout: Value | None,
    axis: int,
) -> tuple[Value, ...]:
    """The gradients of multiply_double_grad by each input. An absent input counts as zero, and has no gradient."""
    return (
        products((d_ddout, conj(ddy))),
        products((d_ddout, conj(ddx))),
        products((d_dx, ddy), (d_dy, ddx)),
        products((dout, conj(d_dy)), (d_ddout, conj(y))),
        products((dout, conj(d_dx)), (d_ddout, conj(x))),
    )


@kernel(
    Pointwise(),
    WIDE + SMALL + COMPLEX + HALF,
    scale=(tries(0, 0.3, usual=-2.5), MAY_BE_COMPLEX),
    bias=(tries(0.3, usual=3), MAY_BE_COMPLEX),
)
def scale_(x: Value, scale: Scalar = 1, bias: Scalar = 0, bias_after_scale: bool = True) -> Value:
    """scale·x + bias, or scale·(x + bias). For integers both numbers are cut toward 0."""
    scale, bias = scalar(scale), scalar(bias)
    if bias_after_scale:
        return scale * x + bias
    return scale * (x + bias) if in_integers() else either(scale * (x + bias), scale * x + scale * bias)


_WEIGHTS = [
    ("m n", "m n", "", "m n"),
    ("m n", "m n", "n", "m n"),
    ("n", "n", "m 1", "m n"),
    ("a 1 1", "b 1", "c", "a b c"),
]
_BLEND = Broadcasting(
    *(Form(dict(zip(("x", "y", "weight", "out"), row, strict=True)), role=Role.CORNER) for row in _WEIGHTS)
)


@kernel(_BLEND, REAL)
def lerp(x: Value, y: Value, weight: Value) -> Value:
    """x + weight·(y − x). All three broadcast."""
    return either(x + weight * (y - x), y - (1 - weight) * (y - x), (1 - weight) * x + weight * y)


@gradient(lerp, "x_grad y_grad", x=UNREAD, y=UNREAD, out=UNREAD)
def lerp_grad(x: Value, y: Value, weight: Value, out: Value, out_grad: Value) -> tuple[Value, ...]:
    """x_grad = (1 − weight)·out_grad and y_grad = weight·out_grad, each summed to its operand's shape."""
    return either((1 - weight) * out_grad, out_grad - weight * out_grad), weight * out_grad


def _operands(shape: str, count: int, role: Role = Role.CORNER) -> Form:
    return Form({f"x[{at}]": shape for at in range(count)}, role=role)


_LISTS = [
    _operands("n", 3, Role.MAIN),
    _operands("", 2),
    _operands("m n", 1),
    *(_operands(shape, 2, Role.VARIANT) for shape in ranks(2)),
    _operands("n", 67),
]


@kernel(Family(lambda x: one_shape(x), *_LISTS), (*REAL, *HALF, *COMPLEX, "int32", "int64"), polynomial=True)
def add_n(x: list[Value]) -> Value:
    """The sum of the tensors of x, which have one shape."""
    return sum(x[1:], x[0].sum(()))
