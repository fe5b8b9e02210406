"""Root-mean-square normalisation, and its gradient."""

from math import prod
from typing import Any

from ..language import *


def _shapes(x: Any, normalized_shape: Ints) -> dict[str, Shape]:
    lead = x.ndim - len(normalized_shape)
    if not 0 < lead < x.ndim or x.shape[lead:] != tuple(normalized_shape):
        raise InvalidArgument(f"normalized_shape {list(normalized_shape)} is not a proper end of {list(x.shape)}")
    return {"scale": x.shape[lead:], "invvar": x.shape[:lead]}


def _form(rows: str, width: str, role: Role) -> Form:
    return Form({"x": f"{rows} {width}", "normalized_shape": width}, role=role)


_RMS = Family(
    _shapes,
    _form("m", "n", Role.MAIN),
    *(_form(rows, "n", Role.VARIANT) for rows in ("a b", "a b c")),
    *(_form(*pair, Role.CORNER) for pair in (("a", "b c"), ("a b", "c d e"), ("3", "4096"), ("2", "5120"))),
    cuts=lambda x, normalized_shape: along(("x", "y", "invvar"), x.ndim - len(normalized_shape)),
    # A square and a sum, then two products. The gradient has two such sums.
    cost=lambda x, backward: (None, (9 if backward else 4) * x.size),
)


def as_rows(x: Value, lead: int) -> Value:
    return x.reshape((prod(x.shape[:lead]), prod(x.shape[lead:])))


def inverse_rms(rows: Value, epsilon: Any) -> Value:
    square = (rows * rows).mean(1, keepdims=True)
    if mistake("epsilon were added outside the square root"):
        return 1 / (sqrt(square) + epsilon)
    return 1 / sqrt(square + epsilon)


def scaled(rows: Value, inverse: Value, scale: Value | None) -> Value:
    """Llama's own code rounds the normalised rows before it scales them."""
    if scale is None:
        return rows * inverse
    return in_any_order(stored(rows * inverse) * scale, [rows, inverse, scale])


@kernel(_RMS, REAL, "y invvar", invvar=(DtypeRule.ACCUMULATOR, PRIVATE), epsilon=tries(1e-6, 1e-3))
def rms_norm(x: Value, scale: Value | None, normalized_shape: Ints, epsilon: Double = 1e-5) -> tuple[Value, Value]:
    """y = x·invvar·scale, where invvar = 1/√(mean(x²) + epsilon) over the last axes, which have `normalized_shape`.

    x·invvar may be rounded before it is scaled. Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    lead = x.ndim - len(normalized_shape)
    rows = as_rows(x, lead)
    if not rows.shape[1]:
        return x, unspecified(x.shape[:lead])
    inverse = inverse_rms(rows, epsilon)
    y = scaled(rows, inverse, None if scale is None else as_rows(scale, 0))
    return y.reshape(x.shape), inverse.reshape(x.shape[:lead])


@gradient(rms_norm, "x_grad scale_grad", epsilon=INERT)
def rms_norm_grad(
    x: Value, scale: Value | None, invvar: Value, y_grad: Value, normalized_shape: Ints, epsilon: Double
) -> tuple[Value, Value]:
    """x_grad = invvar·(g − h·mean(g·h)), for h = x·invvar and g = y_grad·scale. scale_grad = Σ y_grad·h over the rows.

    g may be rounded, and so may h and each term in scale_grad, as under autograd of Llama's code.
    Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    rows, upstream = as_rows(x, invvar.ndim), as_rows(y_grad, invvar.ndim)
    if not rows.shape[1]:
        return x, zeros(tuple(normalized_shape))
    r = either(invvar.reshape((invvar.size, 1)), inverse_rms(rows, epsilon))
    h, g = rows * r, upstream if scale is None else stored(upstream * as_rows(scale, 0))

    def multiplied_out() -> list[Value]:
        """A kernel may sum g·x, and multiply by invvar³ last. PHI divides by the width last."""
        up, inverse = settled(g), settled(r)
        slope = (up * rows).mean(1, keepdims=True) * inverse**3
        return [slope * rows, settled(up * rows.shape[1]) * (inverse / rows.shape[1])]

    x_grad = regrouped(r * (g - h * (g * h).mean(1, keepdims=True)), multiplied_out)
    scale_grad = in_any_order(upstream * h, [upstream, rows, r]).sum(0)
    if scale is not None and (own := format_of(arithmetic().dtype)).bits < 24:
        # These very roundings, which mostly cancel. `stored` would add up their bounds, and hide a row that is lost.
        each = upstream * stepped(lambda array: own.rounded(array).astype(array.dtype), h)
        rounded = stepped(lambda array: own.rounded(array).astype(array.dtype), each)
        scale_grad = either(scale_grad, either(each.sum(0), rounded.sum(0)))
    return x_grad.reshape(x.shape), scale_grad.reshape(tuple(normalized_shape))
