"""Losses that compare each element with its label, label smoothing, and their gradients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..language import *
from .slopes import passed


@dataclass(frozen=True)
class _Chances(Domain):
    """From 0 to 1, with both ends. A few are the value of the attribute `special`, or all if the draws are tiny."""

    special: str = ""
    shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        chances = np.where(rng.random(drawn.shape) < 0.1, drawn > 0, 1 / (1 + np.exp(-np.nan_to_num(drawn))))
        if not self.special:
            return chances
        return np.where((rng.random(drawn.shape) < 0.2) | (abs(drawn) < 1e-4).all(), arguments[self.special], chances)


_CHANCES = _Chances()
_OPEN = Within(0, 1)
_COLUMN = "n 1, n 1 -> n 1"


@kernel(Pointwise(), REAL, input=_CHANCES, label=_CHANCES)
def bce_loss(input: Value, label: Value) -> Value:
    """−label·log(input) − (1 − label)·log(1 − input), with each log floored at −100. input is from 0 to 1."""
    loss = (label - 1) * maximum(log(1 - input), -100) - label * maximum(log(input), -100)
    return open_at(~((input >= 0) & (input <= 1)), loss)


@gradient(kernel(Pointwise(), REAL, input=_OPEN, label=_CHANCES)(bce_loss.reference), "input_grad", input=_CHANCES)
def bce_loss_grad(input: Value, label: Value, out_grad: Value) -> Value:
    """out_grad·(input − label)/max(input·(1 − input), 10^−12)."""
    # At 1 the difference is exact, and the floor holds.
    spread = where(input == 1, 1e-12, maximum((1 - input) * input, 1e-12))
    miss = input - label
    return either(out_grad * (miss / spread), lambda: out_grad * miss / spread, lambda: out_grad / spread * miss)


def _counted(losses: Value, label: Value, normalize: bool, ignore_index: int) -> Value:
    counted = label.numbers != ignore_index
    return where(counted, losses / max(int(counted.sum()), 1) if normalize else losses, 0)


_ALIKE = Family(lambda x: x.shape, *of_any_rank("x"))


@kernel(_ALIKE, REAL, label=_Chances("ignore_index"), pos_weight=POSITIVE, ignore_index=tries(-1, 512))
def sigmoid_cross_entropy_with_logits(
    x: Value, label: Value, pos_weight: Value | None, normalize: bool = False, ignore_index: int = -100
) -> Value:
    """(1 − label)·x + pos_weight·log(1 + e^−x), or 0 where label is `ignore_index`.

    `normalize` divides by the count of the other labels.
    """
    tail = log(1 + exp(-abs(x)))
    loss = (1 - label) * x + (1 if pos_weight is None else pos_weight) * (maximum(-x, 0) + tail)
    loss = either(maximum(x, 0) - x * label + tail, loss) if pos_weight is None else loss
    return _counted(loss, label, normalize, ignore_index)


@gradient(sigmoid_cross_entropy_with_logits, "in_grad")
def sigmoid_cross_entropy_with_logits_grad(
    x: Value, label: Value, pos_weight: Value | None, out_grad: Value, **attrs: Any
) -> Value:
    """out_grad·(1 − label + pos_weight·(σ(x) − 1)), ignored and normalised as the loss is."""
    slope = (1 - label) + (1 if pos_weight is None else pos_weight) * (0.5 * tanh(0.5 * x) - 0.5)
    return _counted(in_any_order(out_grad * slope, [out_grad, slope]), label, **attrs)


@kernel(Pointwise(), REAL, "out residual")
def huber_loss(input: Value, label: Value, delta: float = 1.0) -> tuple[Value, Value]:
    """For residual = label − input: residual²/2 if its size is at most delta, or else delta·(|residual| − delta/2)."""
    residual = label - input
    return where(abs(residual) <= delta, 0.5 * residual * residual, delta * (abs(residual) - delta / 2)), residual


@gradient(huber_loss, "input_grad label_grad")
def huber_loss_grad(residual: Value, out_grad: Value, delta: float) -> tuple[Value, Value]:
    """label_grad is out_grad times the residual clamped to ±delta, and input_grad its negative. NaN leaves it open."""
    slope = open_at(isnan(residual), out_grad * either(clamped(residual, -delta, delta)))
    return -slope, slope


def _divergence_shape(x: Any, reduction: str) -> Shape:
    if reduction == "batchmean" and not x.ndim:
        raise InvalidArgument("batchmean needs an x with an axis")
    return x.shape if reduction == "none" else ()


def _averaged(total: Value, x: Value, reduction: str) -> Value:
    count = x.size if reduction == "mean" else x.shape[0] if reduction == "batchmean" else 1
    return total if count == 1 else total / count


@kernel(Family(_divergence_shape, *of_any_rank("x")), REAL, label=When("log_target", None, POSITIVE))
def kldiv_loss(
    x: Value, label: Value, reduction: Literal["mean", "batchmean", "sum", "none"] = "mean", log_target: bool = False
) -> Value:
    """label·(log label − x), or 0 where label ≤ 0: each, their sum or mean, or their sum over the first extent.

    With `log_target`, label is the logarithm.
    """
    if log_target:
        losses = either(exp(label) * (label - x))
    else:
        losses = where(label <= 0, 0, either(label * (log(label) - x), lambda: label * log(label) - label * x))
    return losses if reduction == "none" else _averaged(losses.sum(), x, reduction)


@gradient(kldiv_loss, "d_x", x=UNREAD)
def kldiv_loss_grad(x: Value, label: Value, d_out: Value, reduction: str, log_target: bool) -> Value:
    """−label·d_out where label is positive, or −e^label·d_out, divided as the loss was."""
    target = exp(label) if log_target else label
    slope = in_any_order(_averaged(-target * d_out, x, reduction), [target, d_out])
    return slope if log_target else where(label <= 0, 0, slope)


@kernel(_COLUMN, ["float32"], input=_OPEN, label=_CHANCES, epsilon=tries(1e-7, 0.25))
def log_loss(input: Value, label: Value, epsilon: float = 1e-4) -> Value:
    """−label·log(input + epsilon) − (1 − label)·log(1 − input + epsilon)."""
    return -label * log(input + epsilon) - (1 - label) * log(1 - input + epsilon)


@gradient(log_loss, "in_grad")
def log_loss_grad(input: Value, label: Value, out_grad: Value, epsilon: float) -> Value:
    """out_grad·((1 − label)/(1 − input + epsilon) − label/(input + epsilon))."""
    return out_grad * ((1 - label) / (1 - input + epsilon) - label / (input + epsilon))


@kernel(_COLUMN, ["float32"], "loss", labels=Among((0, 1)))
def hinge_loss(logits: Value, labels: Value) -> Value:
    """max(0, 1 − logits·(2·labels − 1)), for labels of 0 and 1."""
    return maximum(1 - logits * (2 * labels - 1), 0)


@gradient(hinge_loss, "logits_grad")
def hinge_loss_grad(logits: Value, labels: Value, loss_grad: Value) -> Value:
    """loss_grad·(1 − 2·labels) where the loss is positive, and otherwise 0. NaN leaves it open."""
    signs = 2 * labels.numbers - 1
    return open_at(isnan(logits), passed(logits.numbers * signs < 1, loss_grad * -signs, loss_grad))


def _identity_shape(x: Any, reduction: int) -> Shape:
    if reduction not in (0, 1, 2):
        raise InvalidArgument(f"reduction is {reduction}, and not 0, 1 or 2")
    return x.shape if reduction == 2 else ()


@kernel(Family(_identity_shape, *of_any_rank("x")), REAL, reduction=tries(0, 2))
def identity_loss(x: Value, reduction: int = 1) -> Value:
    """The sum of x for a `reduction` of 0, its mean for 1, and x itself for 2."""
    total = summed(x, Over(tuple(range(x.ndim))), scaled=reduction == 1).reshape(())
    return x if reduction == 2 else total / x.size if reduction else total


@gradient(identity_loss, "x_grad", x=UNREAD)
def identity_loss_grad(x: Value, out_grad: Value, reduction: int) -> Value:
    """out_grad in x's shape, over x's size for a mean."""
    return (out_grad / x.size if reduction == 1 else out_grad * 1 if not reduction else out_grad).broadcast_to(x.shape)


def _smoothing_shapes(label: Any, prior_dist: Any) -> dict[str, Shape]:
    if not label.ndim:
        raise InvalidArgument("label needs an axis of classes")
    row = label.shape[-1:]
    return {"prior_dist": row if prior_dist is not None and prior_dist.shape == row else (1, *row)}


_SMOOTHING = Family(
    _smoothing_shapes,
    Form({"label": "m n"}),
    *(Form({"label": label, "prior_dist": "n"}, role=Role.VARIANT) for label in ("n", "a b n", "a b c n")),
)


def _rest(epsilon: float) -> Value:
    """PHI holds it in float32, whatever the dtype."""
    return stored(1 - value(epsilon), "float32")


@kernel(_SMOOTHING, REAL, epsilon=tries(0.75, usual=0.1))
def label_smooth(label: Value, prior_dist: Value | None, epsilon: float = 0.0) -> Value:
    """(1 − epsilon)·label + epsilon·prior_dist along the last axis. Without a prior, each class has an equal share."""
    if prior_dist is None:
        return _rest(epsilon) * label + stored(value(epsilon) / max(label.shape[-1], 1), "float32")
    return _rest(epsilon) * label + epsilon * prior_dist.reshape(label.shape[-1:])


@gradient(label_smooth, "label_grad")
def label_smooth_grad(out_grad: Value, epsilon: float) -> Value:
    """(1 − epsilon)·out_grad."""
    return _rest(epsilon) * out_grad
