"""Small layers and their gradients: prelu, soft_relu, maxout, bilinear, a scaled lookup and masked softmaxes."""

from dataclasses import replace
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from . import activation, embedding, softmax


def _slope_shape(x: Any, data_format: str, mode: str) -> Shape:
    """That in which alpha broadcasts."""
    if len(x.shape) < {"all": 0, "element": 1, "channel": 2}[mode]:
        raise InvalidArgument(f"x of shape {list(x.shape)} has too few axes for the mode {mode}")
    if mode == "channel":
        return (x.shape[1], *[1] * (x.ndim - 2)) if data_format == "NCHW" else x.shape[-1:]
    return (1, *x.shape[1:]) if mode == "element" else ()


def _prelu_shapes(x: Any, alpha: Any, data_format: str, mode: str) -> dict[str, Shape]:
    shape = _slope_shape(x, data_format, mode)
    return {"alpha": shape if mode == "element" else alpha.shape if alpha.size == prod(shape) else (prod(shape),)}


_SLOPES = Family(
    _prelu_shapes,
    *(Form({"x": "n c w"}), Form({"x": "n c"}, role=Role.VARIANT), Form({"x": "n c h w"}, role=Role.VARIANT)),
    Form({"x": "n c d h w"}, {"mode": "channel"}, Role.CORNER),
    *(Form({"x": x, "alpha": alpha}, {"mode": "all"}, Role.CORNER) for x, alpha in (("", ""), ("n", ""), ("n", "1"))),
    Form({"x": "n c h w", "alpha": "1 c 1 1"}, {"mode": "channel", "data_format": "NCHW"}, Role.CORNER),
)


@kernel(_SLOPES, REAL, mode=tries("all", "element", "channel", usual="channel"))
def prelu(
    x: Value,
    alpha: Value,
    data_format: Literal["NCHW", "NHWC"] = "NCHW",
    mode: Literal["all", "channel", "element"] = "all",
) -> Value:
    """x where it is positive, and otherwise alpha·x. alpha has one slope for all, each channel, or each of x[0]."""
    return where(x > 0, x, either(alpha.reshape(_slope_shape(x, data_format, mode)) * x))


@gradient(prelu, "x_grad alpha_grad")
def prelu_grad(x: Value, alpha: Value, out_grad: Value, data_format: str, mode: str) -> tuple[Value, Value]:
    """x_grad is out_grad where x is positive, and otherwise alpha·out_grad; alpha_grad sums x·out_grad there."""
    shape, rising = _slope_shape(x, data_format, mode), x.numbers > 0
    alpha_grad = (where(rising, 0, x) * where(rising, 0, out_grad)).sum_to(shape).reshape(alpha.shape)
    return open_at(isnan(x), where(rising, out_grad, either(alpha.reshape(shape) * out_grad))), alpha_grad


@kernel(Pointwise(), REAL, threshold=tries(1.5))
def soft_relu(x: Value, threshold: float = 40.0) -> Value:
    """log(1 + e^x), of x clamped to ±threshold."""
    return log(1 + exp(clamped(x, -threshold, threshold)))


@gradient(soft_relu, "x_grad")
def soft_relu_grad(x: Value, out: Value, out_grad: Value, threshold: float) -> Value:
    """out_grad·σ(x), or out_grad·(1 − e^−out), within ±threshold, and 0 outside. At either end it may be both."""
    slope = out_grad * either(activation._sigmoid(x), lambda: 1 - exp(-out))
    return open_at(isnan(x), where(Condition((abs(x) < threshold).holds, (abs(x) == threshold).holds), slope, 0))


def _maxout_shape(x: Any, groups: int, axis: int) -> Shape:
    if x.ndim != 4 or axis not in (1, -1, 3) or groups < 2 or x.shape[axis] % groups:
        raise InvalidArgument(f"x of {list(x.shape)} needs 4 axes, and axis 1 or the last in groups of {groups} > 1")
    return tuple(extent // groups if at == axis % 4 else extent for at, extent in enumerate(x.shape))


_MAXOUT = Family(
    _maxout_shape,
    Form({"x": "n g*c 2 w", "groups": "g"}, {"axis": 1}),
    *(
        Form({"x": "n h w g*c", "groups": "g"}, {"axis": at}, role)
        for at, role in ((-1, Role.VARIANT), (3, Role.CORNER))
    ),
    Form({"x": "n 2*c h w"}, {"groups": 2, "axis": 1}, Role.VARIANT),
)


def _in_groups(x: Value, groups: int, axis: int) -> Value:
    """With the members of each group along the axis after `axis`."""
    return x.reshape((*x.shape[: axis % 4], x.shape[axis] // groups, groups, *x.shape[axis % 4 + 1 :]))


@kernel(_MAXOUT, REAL)
def maxout(x: Value, groups: int, axis: int = 1) -> Value:
    """The largest of each `groups` neighbouring channels. NaN wins."""
    return _in_groups(x, groups, axis).max(axis % 4 + 1)


@gradient(maxout, "x_grad")
def maxout_grad(x: Value, out: Value, out_grad: Value, groups: int, axis: int) -> Value:
    """out_grad goes to the first of the largest in each group. A NaN leaves its group open."""
    numbers, at = _in_groups(x, groups, axis).numbers, axis % 4 + 1
    first = np.expand_dims(numbers.argmax(at), at) == np.arange(groups).reshape(-1, *[1] * (4 - at))
    shares = where(first, _in_groups(out_grad, 1, axis), 0)
    return open_at(Condition(np.any(np.isnan(numbers), at, keepdims=True)), shares).reshape(x.shape)


def _through_pairs(a: Value, b: Value, matrix: Value) -> Value:
    """Each row's products a[i]·b[j], times a matrix of [i, j, k]. That bounds any order of the three factors."""
    count = a.shape[1] * b.shape[1]
    pairs = either(a[:, :, None] * b[:, None]).reshape((a.shape[0], count))
    return in_any_grouping(matrix_product(pairs, matrix.reshape((count, matrix.shape[2]))), a, b, matrix)


def in_any_grouping(result: Value, *factors: Value) -> Value:
    """in_any_order, where any element of one factor may meet any of another."""
    peaks = [np.abs(each.numbers).max(initial=0, where=np.isfinite(each.numbers)) for each in factors]
    if np.isinf(np.prod(np.maximum(peaks, 1))):
        # The reference's own order may have overflowed, where another would not.
        result = open_at(Condition(~np.isfinite(result.numbers)), result)
    return in_any_order(result, [value(np.asarray(each)) for each in peaks])


@kernel(
    Family(
        "b i, b j, k i j, 1 k -> b k", work=lambda x, weight: len(x) * prod(weight.shape[1:]) * (1 + len(weight) // 16)
    ),
    REAL,
)
def bilinear(x: Value, y: Value, weight: Value, bias: Value | None) -> Value:
    """out[b, k] = x[b]·weight[k]·y[b] + bias[0, k]."""
    out = _through_pairs(x, y, weight.transpose((1, 2, 0)))
    return out if bias is None else out + bias


@gradient(bilinear, "dx dy dweight dbias")
def bilinear_grad(x: Value, y: Value, weight: Value, dout: Value) -> tuple[Value, ...]:
    """Each gradient is dout times the other two factors, summed. dbias is the sum of dout's rows."""
    pairs = either(x[:, :, None] * y[:, None]).reshape((x.shape[0], prod(weight.shape[1:])))
    dweight = in_any_grouping(matrix_product(dout.transpose((1, 0)), pairs), x, y, dout).reshape(weight.shape)
    dx, dy = _through_pairs(dout, y, weight.transpose((0, 2, 1))), _through_pairs(dout, x, weight)
    return dx, dy, dweight, dout.sum(0, keepdims=True)


def _by_frequency(inputx: Value, weight: Value, padding_idx: int) -> Value:
    """The function whose gradient that is: each row of the lookup over the count of its id."""
    counts = np.bincount(inputx.array.ravel())[inputx.array]
    return embedding.embedding.reference(inputx, weight, padding_idx) / (counts[..., None] * 1.0)


@gradient(
    replace(embedding.embedding, reference=_by_frequency),
    "weight_grad",
    dtypes=embedding._FLOATING,
    names={"input": "inputx"},
    polynomial=False,
    weight=UNREAD,
)
def embedding_with_scaled_gradient_grad(input: Value, weight: Value, out_grad: Value, padding_idx: int) -> Value:
    """embedding_grad, with each row divided by how often its id occurs."""
    counts = np.bincount(input.array.ravel(), minlength=weight.shape[0])[: weight.shape[0]].clip(1)
    return embedding.embedding_grad.reference(input, weight, out_grad, padding_idx) / (counts[:, None] * 1.0)


@kernel("b h q k, b 1 q k -> b h q k", REAL, mask=may_be("float32", within=HALF))
def fused_softmax_mask(x: Value, mask: Value) -> Value:
    """The softmax of x + mask along the last axis. The heads share the mask."""
    return softmax.softmax.reference(x + mask)


@gradient(fused_softmax_mask, "x_grad")
def fused_softmax_mask_grad(out: Value, out_grad: Value) -> Value:
    """softmax_grad along the last axis."""
    return softmax.softmax_grad.reference(out, out_grad, -1)


@kernel(Family("b h n n -> b h n n", work=lambda x: 4 * x.size), REAL)
def fused_softmax_mask_upper_triangle(x: Value) -> Value:
    """The softmax of each row up to the diagonal, and zeros above it. PHI's CPU kernel only raises an error."""
    seen = np.tri(x.shape[-1], dtype=bool)
    return where(seen, softmax.softmax.reference(where(seen, x, -np.inf)), 0)
