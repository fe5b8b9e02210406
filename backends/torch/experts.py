"""Routing tokens to the experts that have room for them, and combining what those return."""

from typing import Any

from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, vjp


def _combine(x: Tensor, weights: Tensor, index: Tensor) -> Tensor:
    return (x[index] * weights[..., None]).sum(1)


def _combine_grad(x: Tensor, weights: Tensor, index: Tensor, up: Tensor) -> tuple[Any, ...]:
    return vjp(lambda a, b: (a[index] * b).sum(1), up, x, weights[..., None].expand(-1, -1, x.shape[1]))


def _dispatch(x: Tensor, gates: Tensor, bias: Any, k: int, capacity: int, use_pad: bool) -> tuple[Tensor, ...]:
    """With running counts of one-hot choices, as GShard has it."""
    chosen, experts = (gates if bias is None else gates + bias).topk(k).indices, gates.shape[1]
    queue = chosen.T if use_pad else chosen
    marks = functional.one_hot(queue.ravel(), experts)
    within, counts = (marks.cumsum(0).gather(1, queue.reshape(-1, 1)) - 1).reshape(queue.shape), marks.sum(0)
    within = within.T if use_pad else within
    rows, room = within + (chosen * capacity if use_pad else (counts.cumsum(0) - counts)[chosen]), within < capacity
    y = x.new_zeros(experts * capacity if use_pad else chosen.numel(), x.shape[1])
    y[rows[room]] = x[room.nonzero()[:, 0]]
    return y, gates.gather(1, chosen) * room, (rows * room).T, counts.cumsum(0), chosen


def _dispatch_grad(weights: Tensor, index: Tensor, chosen: Tensor, up: Tensor, weights_up: Tensor, *attrs: Any) -> Any:
    room, gates = weights > 0, weights.new_zeros(len(weights), len(up) // attrs[1])
    return up[index.T].where(room[..., None], 0).sum(1), gates.scatter_add(1, chosen.long(), weights_up.where(room, 0))


COUNTERPARTS: Counterparts = {
    "moe_combine": _combine,
    "moe_combine_grad": _combine_grad,
    "moe_gate_dispatch": _dispatch,
    "moe_gate_dispatch_grad": _dispatch_grad,
}
