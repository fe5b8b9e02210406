"""Routing tokens to the experts that have room for them, and combining what those return."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..language import *
from . import ranking


def in_turn(total: Value, magnitude: Value, count: Any) -> Value:
    """A sum of `count` terms that a kernel may keep in its own dtype throughout, as PHI's kernels for experts do."""
    own, size = format_of(arithmetic().dtype), np.nan_to_num(magnitude.numbers, posinf=0)
    lost = count * (own.roundoff * size + own.smallest) / 2
    return about(total.numbers, total.radius + lost, total.wild | (size > own.largest))


class Routing(Domain):
    """Whole numbers that must agree with other arguments. They are drawn before all values, in the inputs' order."""

    def refuses(self, dtype: np.dtype) -> bool:
        return True


def dropped_at(index: np.ndarray) -> np.ndarray:
    """A choice that found no room has the row 0. In a generated call, that row belongs to the first choice of all."""
    return (index == 0) & (np.arange(index.size).reshape(index.shape) > 0)


def _require_rows(name: str, array: np.ndarray, rows: int) -> None:
    if array.size and not 0 <= array.min() <= array.max() < rows:
        raise InvalidArgument(f"{name} holds a number outside 0 to {rows - 1}")


class _Rows(Routing):
    """Each row of x at most once."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        rows = 1 + rng.permutation(max(len(np.atleast_1d(arguments["x"])) - 1, 0))[: max(drawn.size - 1, 0)]
        rest = np.pad(rows * (rng.random(len(rows)) < 0.9), (0, max(drawn.size - 1 - len(rows), 0)))
        return np.concatenate([[0], rng.permutation(rest)])[: drawn.size].reshape(drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        _require_rows(name, array, len(arguments["x"]))


class _Weights(Domain):
    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        index = arguments["scatter_index"]
        return np.where(dropped_at(index), 0, drawn) if index.shape == drawn.shape else drawn


def _combine_shapes(x: Any, combine_weights: Any) -> dict[str, Shape]:
    if x.ndim != 2 or combine_weights.ndim != 2:
        raise InvalidArgument("x and combine_weights must be matrices")
    return {"scatter_index": combine_weights.shape, "y": (len(combine_weights), x.shape[1])}


def _combine_cost(x: Any, combine_weights: Any) -> tuple[None, int]:
    return None, 2 * combine_weights.size * x.shape[1]


_CHOICES = [("3*s", 2, Role.MAIN), ("8*s", 8, Role.VARIANT), ("r", 1, Role.VARIANT), ("r", 6, Role.CORNER)]
_CHOICES += [(f"{k}*s", k, Role.CORNER) for k in (10, 16)]
_COMBINE_FORMS = [Form({"x": f"{rows} h", "combine_weights": f"s {k}"}, role=role) for rows, k, role in _CHOICES]


def _weighted(weights: Value, rows: Value) -> Value:
    """A choice of weight 0 may be skipped, and so hide a NaN."""
    each = weights[..., None] * rows
    return each if np.isfinite(rows.numbers).all() else either(each, where(weights.array[..., None] == 0, 0, each))


@kernel(
    Family(_combine_shapes, *_COMBINE_FORMS, cost=_combine_cost),
    REAL,
    "y",
    combine_weights=_Weights(),
    scatter_index=(_Rows(), "int32"),
)
def moe_combine(x: Value, combine_weights: Value, scatter_index: Value) -> Value:
    """y[s] = Σₖ combine_weights[s, k]·x[scatter_index[s, k]], where each step may be rounded.

    scatter_index is [tokens, k], as the kernel reads it: the transpose of what moe_gate_dispatch returns.
    Read in Paddle's GPU kernel after 3.1; run against PyTorch.
    """
    each = _weighted(combine_weights, x[scatter_index.array])
    return in_turn(each.sum(1), abs(each).sum(1), each.shape[1])


def _combine_grad_shapes(x: Any, combine_weights: Any) -> dict[str, Shape]:
    shapes = _combine_shapes(x, combine_weights)
    return {"grad_y": shapes.pop("y"), "grad_combine_weights_helper": (*combine_weights.shape, x.shape[1]), **shapes}


@gradient(
    moe_combine,
    "grad_x grad_combine_weights_helper",
    family=Family(_combine_grad_shapes, *_COMBINE_FORMS, cost=_combine_cost),
)
def moe_combine_grad(x: Value, combine_weights: Value, scatter_index: Value, grad_y: Value) -> tuple[Value, Value]:
    """grad_x[scatter_index[s, k]] is combine_weights[s, k]·grad_y[s], and the other rows are zeros.

    The helper is grad_y[s]·x[scatter_index[s, k]], of [tokens, k, width]; its sum along the last axis is the weights'
    gradient. Read in Paddle's GPU kernel after 3.1, with shapes from running 3.3.1's rule; run against PyTorch.
    """
    up, index = grad_y[:, None], scatter_index.array
    each = _weighted(combine_weights, up).reshape((index.size, x.shape[1]))
    return each.added_at(index.ravel(), x.shape[0]), up * x[index]


# Differences can check only grad_x, since the helper has not the shape of the weights.
_LINK: Any = moe_combine_grad.gradient
moe_combine_grad = replace(moe_combine_grad, gradient=replace(_LINK, targets={"grad_x": "x"}))


class _Probabilities(Domain):
    """Between 0 and 1. In half of the calls nobody likes one of the experts."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        shares = Within(0, 1).fold(np.nan_to_num(drawn).clip(-300, 300), rng, arguments)
        if drawn.ndim == 2 and drawn.size and rng.random() < 0.5:
            shares[:, rng.integers(drawn.shape[1])] = 2.0**-24
        return shares


class _Corrections(_Probabilities):
    """Of either sign. In half of the calls every score is negative, so that 0 or −1 cannot stand for "taken"."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return super().fold(drawn, rng, arguments) - rng.choice([0, 0.5, 4, 20_000])


def _dispatch_shapes(x: Any, gate_logits: Any, k: int, capacity: int, use_pad: bool) -> dict[str, Shape]:
    if x.ndim != 2 or gate_logits.ndim != 2 or len(x) != len(gate_logits):
        raise InvalidArgument("x and gate_logits must be matrices with a row for each token")
    tokens, experts = gate_logits.shape
    if not 1 <= k <= experts or capacity < 1:
        raise InvalidArgument(f"k must be from 1 to {experts}, and capacity at least 1")
    shapes = {"y": (experts * capacity if use_pad else tokens * k, x.shape[1]), "scatter_index": (k, tokens)}
    shapes |= dict.fromkeys(("corr_bias", "expert_offset"), (experts,))
    return shapes | dict.fromkeys(("combine_weights", "expert_id"), (tokens, k))


def _places(chosen: np.ndarray, experts: int, capacity: int, use_pad: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each choice, its row of y and whether it found room."""
    queue = chosen.ravel("F" if use_pad else "C")
    order, counts = np.argsort(queue, kind="stable"), np.bincount(queue, minlength=experts)
    rows = np.empty(len(queue), np.int64)
    rows[order] = np.arange(len(queue))
    within = rows - (counts.cumsum() - counts)[queue]
    found = (queue * capacity + within if use_pad else rows), within < capacity
    return tuple(each.reshape(chosen.shape, order="F" if use_pad else "C") for each in found)  # type: ignore


_DISPATCH_FORMS = [
    Form({"x": "s h", "gate_logits": "s 2*e", "capacity": "c"}, {"k": 2}),
    Form({"x": "4*s h", "gate_logits": "4*s 8", "capacity": "s"}, {"k": 2}, Role.VARIANT),
    Form({"x": "s h", "gate_logits": "s e", "capacity": "s"}, {"k": 1}, Role.VARIANT),
    *(
        Form({"x": "s h", "gate_logits": f"s {experts}"}, {"k": k, "capacity": 5}, Role.CORNER)
        for experts, k in ((3, 3), (64, 6), (256, 8), (512, 10), (64, 16))
    ),
]
_DISPATCHED: dict[str, Any] = {"scatter_index": "int32", "expert_offset": "int64", "expert_id": "int32"}
_DISPATCHED |= {"gate_logits": (lambda: "float32", _Probabilities()), "corr_bias": (lambda: "float32", _Corrections())}


@kernel(
    Family(_dispatch_shapes, *_DISPATCH_FORMS),
    REAL,
    "y combine_weights scatter_index expert_offset expert_id",
    combine_weights="float32",
    **_DISPATCHED,
)
def moe_gate_dispatch(
    x: Value,
    gate_logits: Value,
    corr_bias: Value | None,
    k: int,
    capacity: int,
    use_pad: bool = True,
    *,
    expert_id: Returned,
) -> tuple[Value, ...]:
    """Each token goes to the k experts of largest gate_logits + corr_bias, in order. Of equal ones, any may be taken.

    gate_logits are probabilities, and the chosen ones are combine_weights. With `use_pad`, each expert has `capacity`
    rows of y, and takes first choices before second ones, in the order of the tokens; without, the experts' rows follow
    each other, by token. A choice past the capacity has the weight 0 and the row 0, and unused rows are zeros.
    expert_offset is the running count of choices. Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    scores = gate_logits.array if corr_bias is None else gate_logits.array + corr_bias.array
    chosen = ranking.topk.reference(verbatim(scores), k, indices=expert_id)[1].array
    rows, room = _places(chosen, scores.shape[1], capacity, use_pad)

    def sent(tokens: np.ndarray) -> np.ndarray:
        y = np.zeros(_dispatch_shapes(tokens, scores, k, capacity, use_pad)["y"], tokens.dtype)
        y[rows[room]] = tokens[np.nonzero(room)[0]]
        return y

    weights = gate_logits.moved(lambda array: np.where(room, np.take_along_axis(array, chosen, 1), 0))
    offsets = np.bincount(chosen.ravel(), minlength=scores.shape[1]).cumsum()
    return x.moved(sent), weights, value((rows * room).T), value(offsets), value(chosen)


def _dispatch_grad_shapes(combine_weights: Any, y_grad: Any, k: int, capacity: int, use_pad: bool) -> dict[str, Shape]:
    if not use_pad:
        raise InvalidArgument("the gradient is specified only with use_pad, without which PHI miscounts the experts")
    if y_grad.ndim != 2 or not combine_weights.ndim or min(k, capacity) < 1 or len(y_grad) % capacity:
        raise InvalidArgument(f"y_grad of {list(y_grad.shape)} is not {capacity} rows for each expert")
    tokens, experts = len(combine_weights), len(y_grad) // capacity
    if k > experts:
        raise InvalidArgument(f"k is {k}, and there are only {experts} experts")
    shapes = dict.fromkeys(("combine_weights", "expert_id", "combine_weights_grad"), (tokens, k))
    return shapes | {
        "scatter_index": (k, tokens),
        "x_grad": (tokens, y_grad.shape[1]),
        "gate_logits_grad": (tokens, experts),
    }


def _experts(arguments: Any) -> int:
    return len(np.atleast_1d(arguments["y_grad"])) // max(arguments["capacity"], 1)


class _Scattered(Routing):
    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        if drawn.ndim != 2 or not drawn.size or len(drawn) > _experts(arguments):
            return np.zeros(drawn.shape)
        liking = rng.random((drawn.shape[1], _experts(arguments)))
        liking[0, 0] = -1
        rows, room = _places(np.argsort(liking)[:, : len(drawn)], liking.shape[1], arguments["capacity"], True)
        return (rows * room).T

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        _require_rows(name, array, len(arguments["y_grad"]))


class _Chosen(Routing):
    """The expert of each row. A choice that was dropped gets one that its token has not got yet."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        rows = arguments["scatter_index"].T
        if rows.shape != drawn.shape or drawn.ndim != 2 or not drawn.size or drawn.shape[1] > _experts(arguments):
            return np.zeros(drawn.shape)
        chosen, dropped = rows // arguments["capacity"], dropped_at(rows)
        liking = rng.random((len(rows), _experts(arguments)))
        liking[np.nonzero(~dropped)[0], chosen[~dropped].clip(0, liking.shape[1] - 1)] = 2
        return np.where(dropped, np.take_along_axis(np.argsort(liking), dropped.cumsum(1) - 1, 1), chosen)

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        _require_rows(name, array, _experts(arguments))


class _Kept(Domain):
    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        rows = arguments["scatter_index"].T
        return rng.uniform(0.01, 1, drawn.shape) * (~dropped_at(rows) if rows.shape == drawn.shape else 1)


def _grad_form(rows: str, k: int, tokens: str, role: Role, **capacity: str) -> Form:
    shapes = {"combine_weights": f"{tokens} {k}", "y_grad": f"{rows} h", **capacity}
    return Form(shapes, {"k": k, "use_pad": True} | ({} if capacity else {"capacity": 5}), role)


_PADDED = Family(_dispatch_shapes, *(replace(each, attrs={**each.attrs, "use_pad": True}) for each in _DISPATCH_FORMS))
_DISPATCH_GRAD = Family(
    _dispatch_grad_shapes,
    _grad_form("2*e*c", 2, "s", Role.MAIN, capacity="c"),
    _grad_form("8*s", 2, "4*s", Role.VARIANT, capacity="s"),
    _grad_form("e*s", 1, "s", Role.VARIANT, capacity="s"),
    *(
        _grad_form(str(5 * experts), k, "s", Role.CORNER)
        for experts, k in ((3, 3), (64, 6), (256, 8), (512, 10), (64, 16))
    ),
    cost=lambda combine_weights, y_grad: (None, combine_weights.size * y_grad.shape[-1]),
    work=lambda combine_weights, y_grad: combine_weights.size * y_grad.shape[-1],
)
_ROUTES: dict[str, Any] = {"combine_weights": _Kept(), "scatter_index": _Scattered(), "expert_id": _Chosen()}


@unsaved
@gradient(
    moe_gate_dispatch.restricted(_PADDED),
    "x_grad gate_logits_grad",
    family=_DISPATCH_GRAD,
    gate_logits_grad="float32",
    use_pad=INERT,
    **_ROUTES,
)
def moe_gate_dispatch_grad(
    combine_weights: Value,
    scatter_index: Value,
    expert_id: Value,
    y_grad: Value,
    combine_weights_grad: Value,
    k: int,
    capacity: int,
    use_pad: bool,
) -> tuple[Value, Value]:
    """Over the choices of positive weight, x_grad sums their rows of y_grad, where each step may be rounded.

    gate_logits_grad is combine_weights_grad at their experts, and 0 elsewhere. It is refused without `use_pad`.
    Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    room, experts = combine_weights.array > 0, y_grad.shape[0] // capacity
    each = where(room[..., None], y_grad[scatter_index.array.T], 0)
    places = np.nonzero(room)[0] * experts + expert_id.array[room]
    gates = combine_weights_grad[room].added_at(places, len(room) * experts).reshape((len(room), experts))
    return in_turn(each.sum(1), abs(each).sum(1), k - 1), gates
