"""Messages along the edges of a graph that combine two operands, and the gradients."""

from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from . import graph
from .integers import in_integers, quotient

_Message = Literal["ADD", "MUL"]


def _features(x: Any, y: Any) -> Shape:
    if min(x.ndim, y.ndim) < 1:
        raise InvalidArgument("x and y need an axis of rows")
    return align(x.shape[1:], y.shape[1:], -1)[2]


def _pair_shapes(x: Any, y: Any, src_index: Any, dst_index: Any) -> dict[str, Any]:
    graph._edge_shapes(x, src_index, dst_index, "SUM", (0,))
    return {"dst_index": src_index.shape, "out": (len(src_index), *_features(x, y))}


def _pooled_shapes(x: Any, y: Any, src_index: Any, dst_index: Any, reduce_op: str, out_size: Ints) -> dict[str, Any]:
    found: Any = graph._edge_shapes(x, src_index, dst_index, reduce_op, out_size)
    return found | {"out": (found["out"][0], *_features(x, y)), "y": (len(src_index), *y.shape[1:])}


# The features of x, of y and of a message.
_FEATURES = {("d", "d", "d"): Role.MAIN, ("h d", "h 1", "h d"): Role.VARIANT}
_FEATURES |= dict.fromkeys([("1", "d", "d"), ("h 1", "d", "h d"), ("d", "h d", "h d"), ("", "", "")], Role.CORNER)


def _family(rule: Any, rows_of_y: str, rows_of_out: str, *more: Form) -> Family:
    edges = {"src_index": "e", "dst_index": "e"}
    forms = (
        Form({"x": f"n {x}", "y": f"{rows_of_y} {y}", **edges, "out": f"{rows_of_out} {out}"}, role=role)
        for (x, y, out), role in _FEATURES.items()
    )
    return Family(rule, *forms, *more, work=lambda x, y, src_index: 2 * src_index.size * prod(_features(x, y)))


def _rows(tensor: Value, index: Value | None, rank: int) -> Value:
    """One for each edge, with `rank` axes in all."""
    rows = tensor if index is None else tensor[index.array.ravel()]
    return rows.reshape((rows.shape[0], *[1] * (rank - rows.ndim), *rows.shape[1:]))


def _sent(x: Value, y: Value, src_index: Value, index: Value | None, message_op: str) -> tuple[Value, ...]:
    """The messages, and their two operands."""
    a, b = _rows(x, src_index, max(x.ndim, y.ndim)), _rows(y, index, max(x.ndim, y.ndim))
    return a + b if message_op == "ADD" else a * b, a, b


def _returned(shares: Value, other: Value, message_op: str, like: Value, index: Value | None) -> Value:
    """The gradient of the operand `like`, from that of each message."""
    terms = shares if message_op == "ADD" else shares * other
    edges, features = terms.shape[0], like.shape[1:]
    rows = either(terms.sum_to((edges, *[1] * (terms.ndim - like.ndim), *features))).reshape((edges, *features))
    return rows if index is None else rows.added_at(index.array.ravel(), like.shape[0])


@kernel(_family(_pair_shapes, "n", "e"), graph._DTYPES, gathers=True, src_index=Index("x"), dst_index=Index("y"))
def send_uv(x: Value, y: Value, src_index: Value, dst_index: Value, message_op: _Message = "ADD") -> Value:
    """For each edge, the sum or the product of x[src_index] and y[dst_index], whose features broadcast."""
    return _sent(x, y, src_index, dst_index, message_op)[0]


@gradient(send_uv, "x_grad y_grad")
def send_uv_grad(
    x: Value, y: Value, src_index: Value, dst_index: Value, out_grad: Value, message_op: str
) -> tuple[Value, Value]:
    """Each edge adds its out_grad to both its ends; for MUL, times the other end's row."""
    _, a, b = _sent(x, y, src_index, dst_index, message_op)
    return _returned(out_grad, b, message_op, x, src_index), _returned(out_grad, a, message_op, y, dst_index)


def _in_dtype(messages: Value) -> Value:
    return value(format_of(arithmetic().dtype).rounded(messages.numbers))


_RESIZED = (
    Form(
        {"x": "5 d", "y": "19 d", "src_index": "19", "dst_index": "19", "out_size": rows, "out": f"{rows} d"},
        {"reduce_op": kind},
        Role.CORNER,
    )
    for kind in ("SUM", "MEAN", "MAX")
    for rows in ("2", "9", "300")
)
_POOLED_TRAITS: dict[str, Any] = {"src_index": Index("x"), "dst_index": graph._Receiver("x"), "dst_count": "int32"}


@kernel(_family(_pooled_shapes, "e", "n", *_RESIZED), graph._DTYPES, "out dst_count", gathers=True, **_POOLED_TRAITS)
def send_ue_recv(
    x: Value,
    y: Value,
    src_index: Value,
    dst_index: Value,
    message_op: _Message = "ADD",
    reduce_op: graph._Pooling = "SUM",
    out_size: Ints = (0,),
) -> tuple[Value, Value]:
    """send_u_recv of the messages x[src_index] + y or x[src_index]·y. y has a row for each edge; features broadcast."""
    messages, targets, rows = (
        _sent(x, y, src_index, None, message_op)[0],
        dst_index.array.ravel(),
        graph._receivers(x, out_size),
    )
    counts = np.bincount(targets, minlength=rows)
    if reduce_op in ("MAX", "MIN"):
        out = value(graph._extremes(_in_dtype(messages), targets, rows, reduce_op))
        out = out if in_integers() else stored(out * 1)
    else:
        out = messages.added_at(targets, rows)
        out = out if reduce_op == "SUM" else quotient(out, value(graph._beside(counts.clip(1), out)))
    return out, verbatim(counts.astype(np.int32))


@gradient(send_ue_recv, "x_grad y_grad", implied=graph._needs, dst_index=Index("out_grad"))
def send_ue_recv_grad(
    x: Value,
    y: Value,
    src_index: Value,
    dst_index: Value,
    out: Value | None,
    dst_count: Value | None,
    out_grad: Value,
    message_op: str,
    reduce_op: str,
) -> tuple[Value, Value]:
    """Each message gets its end's out_grad; for MEAN, over dst_count. It passes that on as in send_uv_grad.

    For MAX and MIN, each message that equals out, once it is rounded to the dtype, gets all of it. Integers are
    multiplied before they are divided.
    """
    (messages, a, b), targets = _sent(x, y, src_index, None, message_op), dst_index.array.ravel()
    if in_integers() and (message_op, reduce_op) == ("MUL", "MEAN"):
        counts = value(graph._beside(np.bincount(targets)[targets], messages))
        dx, dy = (quotient(out_grad[targets] * other, counts) for other in (b, a))
        return _returned(dx, b, "ADD", x, src_index), _returned(dy, a, "ADD", y, None)
    shares = either(graph._shares(_in_dtype(messages), np.arange(len(targets)), targets, out_grad, reduce_op))
    return _returned(shares, b, message_op, x, src_index), _returned(shares, a, message_op, y, None)
