"""Softmax, its logarithm and the losses on them, with their gradients."""

from typing import Any, Literal

import numpy as np

from ..language import *
from .slopes import over, passed

_NO_PEAK = "exp overflowed or underflowed, because the row's peak was not subtracted first"


@kernel(Rowwise(), REAL)
def softmax(x: Value, axis: int = -1) -> Value:
    """exp(x − peak) / Σ exp(x − peak) along `axis`. −∞ masks an entry; a row of only −∞, or with +∞, is unspecified.

    An exponent may be floored at −64, as PHI's is.
    """
    if mistake(_NO_PEAK):
        return exp(x) / exp(x).sum(axis, keepdims=True)
    peak = x.max(axis, keepdims=True)
    powers = either(exp(x - peak), lambda: exp(maximum(x - peak, -64)))
    total = powers.sum(axis, keepdims=True)
    return either(powers / total, lambda: exp(x - (peak + log(total))))


@gradient(softmax, "x_grad")
def softmax_grad(out: Value, out_grad: Value, axis: int) -> Value:
    """out·(out_grad − Σ out_grad·out) along `axis`."""
    total = (out_grad * out).sum(axis, keepdims=True)
    return either(out * (out_grad - total), out * out_grad - out * total)


def _logs(picked: Value, x: Value, axis: int) -> Value:
    """The log-softmax of x at the elements that were `picked` from its rows."""
    if mistake(_NO_PEAK):
        return picked - log(exp(x).sum(axis, keepdims=True))
    peak = x.max(axis, keepdims=True)
    total = log(exp(x - peak).sum(axis, keepdims=True))
    if mistake("x − peak were clipped at −64"):
        return maximum(picked - peak, -64) - total
    return either((picked - peak) - total, picked - (peak + total))


@kernel(Rowwise(), REAL)
def log_softmax(x: Value, axis: int = -1) -> Value:
    """x − peak − log Σ exp(x − peak) along `axis`. −∞ masks an entry; a row of only −∞, or with +∞, is unspecified."""
    return _logs(x, x, axis)


@gradient(log_softmax, "x_grad")
def log_softmax_grad(out: Value, out_grad: Value, axis: int) -> Value:
    """out_grad − exp(out)·Σ out_grad along `axis`."""
    return out_grad - exp(out) * out_grad.sum(axis, keepdims=True)


def _entropy_shapes(logits: Any, soft_label: bool, axis: int) -> dict[str, Shape]:
    at = axis_of(axis, logits.ndim)
    if not (logits.ndim and logits.shape[at]):
        raise InvalidArgument(f"logits of shape {list(logits.shape)} have no classes along axis {axis}")
    each = (*logits.shape[:at], 1, *logits.shape[at + 1 :])
    return {"label": logits.shape if soft_label else each, "loss": each}


_CLASSES = [("n", 0), ("m n", 0), ("m n", 1), ("a b c", -1), ("a b c d", 1), ("a b c d e", -2), ("3 50257", -1)]
_USUAL_CLASSES = [("m n", 1), ("a b c", -1), ("a b c", 2), ("a b c d", 1)]
_ENTROPY = Family(
    _entropy_shapes,
    *(Form({"logits": "m n"}, {"axis": -1}), Form({"logits": "a b c"}, {"axis": 1})),
    *corners("axis", _CLASSES),
    *corners("axis", _CLASSES, soft_label=True),
    *(Form({"logits": text}, {"axis": axis}, Role.VARIANT) for text, axis in _USUAL_CLASSES),
    Form({"logits": "m 2*c", "ignore_index": "c"}, {"axis": -1}, Role.CORNER),
    cuts=lambda logits, axis: along(("logits", "label", "softmax", "loss"), logits.ndim, axis),
)
_ENTROPY_TRAITS: dict[str, Any] = {"ignore_index": tries(0, 2, -1), "numeric_stable_mode": INERT}


def _labels(into: str) -> When:
    return When("soft_label", Distribution(), Index(into, "axis", special="ignore_index"))


def _counted(label: Value, ignore_index: int) -> np.ndarray:
    return (label.array != ignore_index) | (mistake("ignore_index were counted as a class") & (label.array >= 0))


@kernel(
    _ENTROPY,
    REAL,
    "softmax loss",
    logits=When("use_softmax", None, POSITIVE),
    label=_labels("logits"),
    **_ENTROPY_TRAITS,
)
def cross_entropy_with_softmax(
    logits: Value,
    label: Value,
    soft_label: bool = False,
    use_softmax: bool = True,
    numeric_stable_mode: bool = True,
    ignore_index: int = -100,
    axis: int = -1,
) -> tuple[Value, Value]:
    """loss = −log softmax[label] along `axis`, or 0 where the label is `ignore_index`. label and loss have a 1 there.

    With `soft_label`, label has the shape and the dtype of logits, and loss = −Σ label·log softmax.
    Without `use_softmax`, logits are the probabilities, and softmax is a copy of them.
    """
    chances, picked = softmax.reference(logits, axis) if use_softmax else logits, logits
    if not soft_label:
        picked = logits.moved(lambda array: np.take_along_axis(array, label.array.clip(0, array.shape[axis] - 1), axis))
    logs = _logs(picked, logits, axis) if use_softmax else log(picked)
    if soft_label:
        return chances, -(label * logs).sum(axis, keepdims=True)
    return chances, passed(_counted(label, ignore_index), -logs, logs)


@gradient(cross_entropy_with_softmax, "logits_grad", upstream={"loss": "loss_grad"}, label=_labels("softmax"))
def cross_entropy_with_softmax_grad(label: Value, softmax: Value, loss_grad: Value, **attrs: Any) -> Value:
    """loss_grad·(softmax − target), where the target is a soft label, or 1 at a hard one. An ignored row gets zeros.

    A kernel may take a soft label to sum to 1. Without `use_softmax`, it is −loss_grad·target/softmax.
    """
    axis = attrs["axis"] % softmax.ndim
    if attrs["soft_label"]:
        if not attrs["use_softmax"]:
            return either(-loss_grad * (label / softmax), -(loss_grad / softmax) * label)
        weighted = softmax * label.sum(axis, keepdims=True)
        return either(loss_grad * (weighted - label), loss_grad * softmax - loss_grad * label)
    hit = label.array == np.arange(softmax.shape[axis]).reshape(-1, *[1] * (softmax.ndim - 1 - axis))
    counted = _counted(label, attrs["ignore_index"])
    if not attrs["use_softmax"]:
        ratio = over(loss_grad, softmax)
        return passed(hit & counted, -ratio, ratio)
    share = loss_grad * softmax
    return passed(counted, where(hit, either(loss_grad * (softmax - 1), share - loss_grad), share), share)


def _likelihood_shapes(input: Any, reduction: str) -> dict[str, Shape]:
    if input.ndim not in (2, 4) or not input.shape[1]:
        raise InvalidArgument(f"input must be [n, classes] or [n, classes, h, w], not {list(input.shape)}")
    each = (input.shape[0], *input.shape[2:])
    return {"label": each, "weight": input.shape[1:2], "out": each if reduction == "none" else (), "total_weight": ()}


_LIKELIHOOD = Family(
    _likelihood_shapes,
    Form({"input": "n c"}),
    *(Form({"input": "n c h w"}, {"reduction": each}, Role.CORNER) for each in ("mean", "sum", "none")),
    Form({"input": "n c h w"}, role=Role.VARIANT),
    Form({"input": "n 2*c", "ignore_index": "c"}, role=Role.CORNER),
)
_LIKELIHOOD_TRAITS: dict[str, Any] = {
    "label": (Index("input", 1, special="ignore_index"), "int64"),
    "weight": Within(0, porous=False),
    "ignore_index": tries(0, -1),
}


def _weights(x: Value, label: Value, weight: Value | None, ignore_index: int) -> tuple[np.ndarray, np.ndarray, Value]:
    """Each label's class, whether it counts, and its weight."""
    classes, counted = label.array.clip(0, x.shape[1] - 1), _counted(label, ignore_index)
    return classes, counted, value(counted * 1.0) if weight is None else where(counted, weight[classes], 0)


@kernel(_LIKELIHOOD, REAL, "out total_weight", gathers=True, **_LIKELIHOOD_TRAITS)
def nll_loss(
    input: Value,
    label: Value,
    weight: Value | None,
    ignore_index: int = -100,
    reduction: Literal["mean", "sum", "none"] = "mean",
) -> tuple[Value, Value]:
    """−weight[label]·input[label] along axis 1, or 0 for `ignore_index`: each, their sum, or that over total_weight.

    total_weight sums the weights that count, and is unspecified for `none`. So is a mean where it is 0.
    """
    classes, counted, weights = _weights(input, label, weight, ignore_index)
    picked = input.moved(lambda array: np.take_along_axis(array, classes[:, None], 1)[:, 0])
    losses, total = -where(counted, picked, 0) * weights, weights.sum()
    if reduction == "none":
        return losses, unspecified()
    return losses.sum() if reduction == "sum" else open_at(total == 0, losses.sum() / total), total


@gradient(nll_loss, "d_x", names={"x": "input"}, x=UNREAD)
def nll_loss_grad(
    x: Value, label: Value, weight: Value | None, total_weight: Value, d_out: Value, **attrs: Any
) -> Value:
    """−weight·d_out at each label that counts, over total_weight for a mean, and zeros elsewhere."""
    classes, counted, weights = _weights(x, label, weight, attrs["ignore_index"])
    shares = -weights * d_out
    if attrs["reduction"] == "mean":
        total = either(total_weight, weights.sum())
        shares = open_at(total == 0, either(shares / total, -weights * (d_out / total)))
    hit = (classes[:, None] == np.arange(x.shape[1]).reshape(-1, *[1] * (x.ndim - 2))) & counted[:, None]
    return where(hit, shares[:, None], 0)
