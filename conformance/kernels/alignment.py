"""The losses that sum over all alignments of a sequence with its labels, CTC and the transducer's, and gradients."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..language import *
from . import softmax
from .sequences import Lengths, required

# What one step of the reference costs beside its arithmetic, in elements.
_A_STEP = 150


class _Labels(Domain):
    """Any class but the blank. Neighbours are often equal, which CTC must part by a blank."""

    def __init__(self, scores: str) -> None:
        self._scores = scores

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        labels = rng.integers(0, max(arguments[self._scores].shape[-1] - 1, 1), drawn.shape)
        labels = np.where(rng.random(drawn.shape) < 0.2, np.roll(labels, 1, -1), labels)
        return labels + (labels >= arguments["blank"])

    def refuses(self, dtype: np.dtype) -> bool:
        return True


class _Spoken(Lengths):
    """Most labels are short enough for their logits."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        lengths, steps = super().fold(drawn, rng, arguments), arguments["logits_length"]
        if steps is None or steps.shape != lengths.shape:
            return lengths
        return np.minimum(lengths, np.ceil(steps * rng.choice([0.3, 0.6, 0.6, 1], drawn.shape)))


def _check_labels(label: Any, lengths: Any, classes: int, blank: int) -> None:
    if classes < 2 or not 0 <= blank < classes:
        raise InvalidArgument(f"there are {classes} classes, which must include the blank, {blank}, and one more")
    if label.ndim == 2 and lengths.shape == label.shape[:1]:
        used = label[np.arange(label.shape[1]) < lengths[:, None]]
        for each in used[(used < 0) | (used >= classes)]:
            raise InvalidArgument(f"label holds {each}, outside the {classes} classes")


def _shifted(scores: np.ndarray, by: int) -> np.ndarray:
    """Along the last axis, toward its end if `by` is positive."""
    moved, n = np.full(scores.shape, -np.inf), max(scores.shape[-1] - abs(by), 0)
    moved[..., max(by, 0) :][..., :n] = scores[..., max(-by, 0) :][..., :n]
    return moved


def _lattice(weights: np.ndarray, radii: Any, steps: np.ndarray, ends: np.ndarray) -> tuple[Value, np.ndarray, Any]:
    """Of all paths from state 0 to one of `ends`: −log of their sum, each edge's share in it, and that share's radius.

    weights[t, k, b, s] is the log-weight of reaching s from s − k at step t, which may be off by `radii`. A log-sum
    passes on a mean of its operands' errors, so they only add up: one rounding of the running score at each step.
    """
    done, moves, rules = (np.arange(len(weights))[:, None] >= steps)[:, None, :, None], weights.shape[1], arithmetic()
    weights = np.where(done, np.where(np.arange(moves), -np.inf, 0)[:, None, None], weights)
    edges, before = np.empty(weights.shape), np.full((len(steps), moves - 1 + ends.shape[1]), -np.inf)
    before[:, moves - 1] = 0
    for t, each in enumerate(weights):
        for k in range(moves):
            edges[t, k] = before[:, moves - 1 - k : before.shape[1] - k] + each[k]
        before[:, moves - 1 :] = np.logaddexp.reduce(edges[t], 0)
    after = np.where(ends, 0, -np.inf)
    total = np.logaddexp.reduce(before[:, moves - 1 :] + after, 1)
    for t in reversed(range(len(weights))):
        edges[t] += after
        after = np.logaddexp.reduce([_shifted(each, -k) for k, each in enumerate(weights[t] + after)], 0)
    logs = edges - total[:, None]
    shares = np.where(done | np.isinf(total[:, None]), 0, np.exp(logs))
    size, given = (np.where(shares > 0, shares * each, 0).sum((0, 1, 3)) for each in (abs(weights), radii))
    rate = (rules.roundings(2 * steps) + 4) * max(rules.roundoff, rules.running.roundoff)
    radius = given + rate * (size + abs(total) + exp.ulps + log.ulps)
    radius = np.where(np.isfinite(total) & (size < rules.working.largest / 4), radius, np.inf)
    # A share comes from the scores before it, those after it, and the total, and an unlikely path has larger ones.
    drift = 2 * radius[:, None] + rate[:, None] * np.where(shares > 0, -logs, 0)
    return about(-total, radius), shares, np.where(radius[:, None] < 1, shares * np.expm1(drift.clip(0, 99)), np.inf)


def _ctc_shapes(logits: Any, label: Any, logits_length: Any, labels_length: Any, blank: int) -> dict[str, Shape]:
    required(logits_length=logits_length, labels_length=labels_length)
    if logits.ndim != 3 or not logits.size or label.ndim != 2 or len(label) != logits.shape[1]:
        raise InvalidArgument(f"logits must be [steps, batch, classes], not {list(logits.shape)}, and label [batch, n]")
    _check_labels(label, labels_length, logits.shape[2], blank)
    return {"logits_length": (len(label),), "labels_length": (len(label),), "loss": (len(label), 1)}


def _ctc_form(logits: str, label: str, role: Role = Role.CORNER, **more: str) -> Form:
    batch = logits.split()[1]
    return Form({"logits": logits, "label": label, "logits_length": batch, "labels_length": batch, **more}, role=role)


_CTC = Family(
    _ctc_shapes,
    _ctc_form("t b v", "b u", Role.MAIN),
    *(_ctc_form("300 2 v", "2 100"), _ctc_form("40 2 6625", "2 25"), _ctc_form("7 b 2*k", "b 3", blank="k")),
    work=lambda logits, label: 4 * logits.size + len(logits) * (_A_STEP + 24 * (label.size + len(label))),
)
_CTC_TRAITS: dict[str, Any] = {
    **{"label": (_Labels("logits"), "int32"), "blank": tries(1), "norm_by_times": INERT},
    **{"logits_length": (Lengths("logits", 0, least=1), "int64"), "labels_length": (_Spoken("label", 1), "int64")},
}


@kernel(_CTC, REAL, "loss warpctcgrad", **_CTC_TRAITS)
def warpctc(
    logits: Value,
    label: Value,
    logits_length: Value | None,
    labels_length: Value | None,
    blank: int = 0,
    norm_by_times: bool = False,
) -> tuple[Value, Value]:
    """The CTC loss of softmax(logits), which is [steps, batch, classes], and its gradient by logits: 0 past a length.

    Where the steps are too few for the labels, the loss may be 0 or ∞, and the gradient 0 or NaN. A sequence is
    unspecified if its labels hold the blank, or have a chance of 0 or NaN.
    """
    assert logits_length is not None and labels_length is not None
    (count, batch, _), steps, ends = logits.shape, logits_length.array, 2 * labels_length.array[:, None]
    states, logs = np.arange(2 * label.shape[1] + 1), softmax.log_softmax.reference(logits, 2)
    classes = np.full((batch, len(states)), blank)
    classes[:, 1::2] = np.where(states[1::2] < ends, label.array, blank)
    skips = (states % 2 == 1) & (classes != np.roll(classes, 2, 1))
    at = np.arange(count)[:, None, None], np.arange(batch)[:, None], classes
    allowed = np.stack([states <= ends, states <= ends, skips & (states <= ends)])
    weights, radii = (
        np.where(allowed, logs.numbers[at][:, None], -np.inf),
        (logs.radius + 0 * logs.numbers)[at][:, None],
    )
    loss, shares, spread = _lattice(weights, radii, steps, (states == ends) | (states == ends - 1))
    hits, radius = np.zeros((2, *logits.shape))
    np.add.at(hits, at, shares.sum(1))
    np.add.at(radius, at, spread.sum(1))
    used = (states % 2 == 1) & (states < ends)
    slope = exp(logs) - about(hits, radius + arithmetic().roundoff)
    short, odd = steps < (used * (2 - (skips | (states == 1)))).sum(1), (used & (classes == blank)).any(1)
    slope = open_at(Condition((odd | np.isinf(loss.radius))[:, None]), slope)
    short &= ~(np.isnan(logs.numbers) & (at[0] < steps[:, None])).any((0, 2))
    slope = where(short[:, None], about(0.0, wild=True), where(at[0] < steps[:, None], slope, 0))
    return open_at(Condition(odd), where(short, about(0.0, wild=True), loss))[:, None], slope


def _scaled_shapes(logits: Any, logits_length: Any) -> dict[str, Shape]:
    required(logits_length=logits_length)
    if logits.ndim != 3 or not logits.size:
        raise InvalidArgument(f"logits must be [steps, batch, classes], not {list(logits.shape)}")
    return {"logits_length": logits.shape[1:2], "loss_grad": (logits.shape[1], 1)}


_UNNORMALISED: dict[str, Any] = {**_CTC_TRAITS, "norm_by_times": tries(False)}


@gradient(
    kernel(_CTC, REAL, "loss warpctcgrad", **_UNNORMALISED)(warpctc.reference),
    "logits_grad",
    family=Family(_scaled_shapes, Form({"logits": "t b v", "logits_length": "b"})),
    logits=UNREAD,
    blank=INERT,
)
def warpctc_grad(
    logits: Value,
    logits_length: Value | None,
    warpctcgrad: Value,
    loss_grad: Value,
    blank: int,
    norm_by_times: bool = False,
) -> Value:
    """warpctcgrad·loss_grad. `norm_by_times` also divides by each sequence's length, though the loss is not."""
    scaled = warpctcgrad * loss_grad
    return scaled / (logits_length.array[:, None] * 1.0) if norm_by_times and logits_length is not None else scaled


def _transducer_shapes(input: Any, label: Any, label_lengths: Any, blank: int) -> dict[str, Shape]:
    if input.ndim != 4 or not input.size:
        raise InvalidArgument(f"input must be [batch, steps, labels + 1, classes], not {list(input.shape)}")
    _check_labels(label, label_lengths, input.shape[3], blank)
    each: dict[str, Shape] = dict.fromkeys(("input_lengths", "label_lengths", "loss"), input.shape[:1])
    return each | {"label": (len(input), input.shape[2] - 1)}


def _transducer_work(input: Any) -> int:
    batch, steps, places, _ = input.shape
    return 6 * input.size + (steps + places) * (2 * _A_STEP + 16 * batch * places)


_TRANSDUCER = Family(
    _transducer_shapes,
    Form({"input": "b t u v"}),
    Form({"input": "b 7 4 2*k", "blank": "k"}, role=Role.CORNER),
    chosen=lambda: [Form({"input": "2 3 260 3"})],
    work=_transducer_work,
)
_TRANSDUCER_TRAITS: dict[str, Any] = {
    **{"label": (_Labels("input"), "int32"), "blank": tries(1)},
    "input_lengths": (Lengths("input", 1, least=1), "int32"),
    "label_lengths": (Lengths("input", 2, spare=1), "int32"),
}


def _transduced(logs: Value, label: Any, frames: Any, counts: Any, blank: int, boost: Value) -> tuple[Value, Value]:
    """The loss and its gradient by `logs`. Step t + u of the lattice leaves frame t with u labels behind it."""
    batch, count, places, _ = logs.shape
    b, u, moves = np.arange(batch)[:, None], np.arange(places), np.arange(2)[:, None, None]
    t, behind = np.arange(count + places - 1)[:, None, None, None] - (u - moves), u - moves
    allowed = (t >= 0) & (t < frames[:, None]) & (behind >= 0) & (u <= counts[:, None])
    labels = np.where(u <= counts[:, None], np.pad(label, [(0, 0), (1, 0)]), blank)
    at = b, t.clip(0, count - 1), behind.clip(0), np.where(moves, labels, blank)
    weights, radii = np.where(allowed, logs.numbers[at], -np.inf), np.broadcast_to(logs.radius, logs.shape)[at]
    loss, shares, spread = _lattice(weights, radii, frames + counts, u == counts[:, None])
    odd = np.isinf(loss.radius) | ((labels == blank) & (u > 0) & (u <= counts[:, None])).any(1)
    hits, radius = np.zeros((2, *logs.shape))
    np.add.at(hits, at, shares)
    np.add.at(radius, at, np.where(allowed, spread + arithmetic().roundoff, 0))
    slope = -about(hits, np.where(odd[:, None, None, None], np.inf, radius))
    return open_at(Condition(odd), loss), where(np.arange(logs.shape[3]) == blank, slope, slope * boost)


@kernel(_TRANSDUCER, REAL, "loss warprnntgrad", fastemit_lambda=tries(0.001, 0.25), **_TRANSDUCER_TRAITS)
def warprnnt(
    input: Value, label: Value, input_lengths: Value, label_lengths: Value, blank: int = 0, fastemit_lambda: float = 0.0
) -> tuple[Claim, Claim]:
    """The transducer's loss of log-probabilities [batch, steps, labels + 1, classes], and its gradient by them.

    The gradient at each label is multiplied by 1 + fastemit_lambda, and the loss may be. A kernel may take the
    log-softmax of input first. A sequence is unspecified if its labels hold the blank, or have a chance of 0 or NaN.
    """
    others = label.array, input_lengths.array, label_lengths.array, blank, stored(1 + value(fastemit_lambda), "float32")
    logs = softmax.log_softmax.reference(input, 3)
    (loss, slope), (normalised, inner) = _transduced(input, *others), _transduced(logs, *others)
    return OneOf(loss, normalised, loss * others[-1], normalised * others[-1]), OneOf(
        slope, inner - exp(logs) * inner.sum(3, keepdims=True)
    )


@gradient(
    kernel(_TRANSDUCER, REAL, "loss warprnntgrad", fastemit_lambda=tries(0.0), **_TRANSDUCER_TRAITS)(
        warprnnt.reference
    ),
    "input_grad",
    family=Family("b t u v, b, b t u v, b -> b t u v"),
    **dict.fromkeys(("input", "input_lengths"), UNREAD),
    **dict.fromkeys(("blank", "fastemit_lambda"), INERT),
)
def warprnnt_grad(input: Value, input_lengths: Value, warprnntgrad: Value, loss_grad: Value, **attrs: Any) -> Value:
    """warprnntgrad·loss_grad."""
    return warprnntgrad * loss_grad[:, None, None, None]
