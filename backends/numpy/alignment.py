"""The losses that sum over all alignments of a sequence with its labels, CTC and the transducer's, and gradients."""

from typing import Any

import numpy as np

from .softmax import log_softmax

Array = np.ndarray


def _reached(emitted: Array, classes: Array) -> Array:
    """CTC's forward variables, [steps, batch, states], without each step's own emission."""
    skips = np.where(classes[:, 2:] != classes[:, :-2], 0, -np.inf).astype(emitted.dtype)
    scores = np.full_like(emitted, -np.inf)
    scores[0, :, :2] = 0
    for t in range(1, len(scores)):
        scores[t] = last = scores[t - 1] + emitted[t - 1]
        scores[t, :, 1:] = np.logaddexp(last[:, 1:], last[:, :-1])
        scores[t, :, 2:] = np.logaddexp(scores[t, :, 2:], last[:, :-2] + skips)
    return scores


def _turned(lengths: Array, extent: int) -> Array:
    """[batch, extent]: indices that reverse each sequence, and leave its padding."""
    places = np.arange(extent)
    return np.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)


def warpctc(logits: Array, label: Array, steps: Array, counts: Array, blank: int, _: bool) -> tuple[Array, Array]:
    """The backward variables are the forward ones of the reversed problem."""
    logs, t, b = log_softmax(logits, 2), np.arange(len(logits))[:, None, None], np.arange(len(label))[:, None]
    classes = np.full((len(label), 2 * label.shape[1] + 1), blank)
    classes[:, 1::2] = np.where(np.arange(label.shape[1]) < counts[:, None], label, blank)
    turn = _turned(steps, len(logits)).T[..., None], b, _turned(2 * counts + 1, classes.shape[1])
    emitted, inside = logs[t, b, classes], (t < steps[:, None]) & (np.arange(classes.shape[1]) <= 2 * counts[:, None])
    through = _reached(emitted, classes) + emitted + _reached(emitted[turn], classes[turn[1:]])[turn]
    through = np.where(inside, through, -np.inf)
    total, slope = np.logaddexp.reduce(through[0], 1, keepdims=True), np.where(t < steps[:, None], np.exp(logs), 0)
    np.subtract.at(slope, (t, b, classes), np.exp(through - total))
    return -total, np.where(np.isinf(total) | (t >= steps[:, None]), 0, slope)


def warpctc_grad(logits: Array, lengths: Array, saved: Array, loss_grad: Array, blank: int, by_times: bool) -> Array:
    return saved * loss_grad / (lengths[:, None].astype(saved.dtype) if by_times else 1)


def warprnnt(input: Array, label: Array, frames: Array, counts: Array, blank: int, boost: float) -> tuple[Array, Array]:
    """Along the diagonals of the grid of frames and labels, which has a border of −∞ after each axis."""
    batch, steps, places, _ = input.shape
    b, t, u = np.ogrid[:batch, :steps, :places]
    labels = np.where(u < counts[b], np.pad(label, [(0, 0), (0, 1)])[:, None], blank)
    stay, emit, alpha, beta = np.full((4, batch, steps + 1, places + 1), -np.inf, input.dtype)
    stay[:, :-1, :-1] = np.where((t < frames[b]) & (u <= counts[b]), input[..., blank], -np.inf)
    emit[:, :-1, :-1] = np.where((t < frames[b]) & (u < counts[b]), input[b, t, u, labels], -np.inf)
    alpha[:, 0, 0] = beta[np.arange(batch), frames, counts] = 0
    cells = [(i := np.arange(max(0, n - places + 1), min(n + 1, steps)), n - i) for n in range(steps + places - 1)]
    for i, j in cells[1:]:
        alpha[:, i, j] = np.logaddexp(alpha[:, i - 1, j] + stay[:, i - 1, j], alpha[:, i, j - 1] + emit[:, i, j - 1])
    for i, j in reversed(cells):
        onward = np.logaddexp(stay[:, i, j] + beta[:, i + 1, j], emit[:, i, j] + beta[:, i, j + 1])
        beta[:, i, j] = np.maximum(beta[:, i, j], onward)
    before, slope = (alpha - beta[:, :1, :1])[:, :-1, :-1], np.zeros_like(input)
    slope[b, t, u, labels] = -(1 + boost) * np.exp(before + emit[:, :-1, :-1] + beta[:, :-1, 1:])
    slope[..., blank] = -np.exp(before + stay[:, :-1, :-1] + beta[:, 1:, :-1])
    return -beta[:, 0, 0], slope


def warprnnt_grad(input: Array, input_lengths: Array, saved: Array, loss_grad: Array, *attrs: Any) -> Array:
    return saved * loss_grad[:, None, None, None]
