"""Layers of LSTM, GRU and plain recurrent cells, and their gradient. A backward direction reverses each sequence."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
#: A cell gives the new state, and a function from its gradient to those of the two sums and of the old state.
Step = tuple[list[Array], Callable[..., Any]]


def _sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def _lstm(fed: Array, back: Array, h: Array, c: Array) -> Step:
    i, f, g, o = (fed + back).reshape(len(h), 4, -1).swapaxes(0, 1)
    i, f, g, o = _sigmoid(i), _sigmoid(f), np.tanh(g), _sigmoid(o)
    shown = np.tanh(new := f * c + i * g)

    def slopes(dh: Array, dc: Array) -> Any:
        dc = dc + dh * o * (1 - shown**2)
        dz = np.hstack([dc * g * i * (1 - i), dc * c * f * (1 - f), dc * i * (1 - g**2), dh * shown * o * (1 - o)])
        return dz, dz, [0, dc * f]

    return [o * shown, new], slopes


def _gru(fed: Array, back: Array, h: Array) -> Step:
    (xr, xz, xn), (hr, hz, hn) = (each.reshape(len(h), 3, -1).swapaxes(0, 1) for each in (fed, back))
    r, z = _sigmoid(xr + hr), _sigmoid(xz + hz)
    n = np.tanh(xn + r * hn)

    def slopes(dh: Array) -> Any:
        dn = dh * (1 - z) * (1 - n**2)
        dr, dz = dn * hn * r * (1 - r), dh * (h - n) * z * (1 - z)
        return np.hstack([dr, dz, dn]), np.hstack([dr, dz, dn * r]), [dh * z]

    return [(1 - z) * n + z * h], slopes


def _tanh(fed: Array, back: Array, h: Array) -> Step:
    return [out := np.tanh(fed + back)], lambda dh: (dz := dh * (1 - out**2), dz, [0])


def _relu(fed: Array, back: Array, h: Array) -> Step:
    return [out := np.maximum(fed + back, 0)], lambda dh: (dz := dh * (out > 0), dz, [0])


CELLS: dict[str, Callable[..., Step]] = {"LSTM": _lstm, "GRU": _gru, "RNN_TANH": _tanh, "RNN_RELU": _relu}


def _direction(x: Array, state: list[Array], weights: list[Array], lengths: Array, mode: str, turned: int) -> Any:
    """out, the last state, and a function from their gradients to those of x, the first state and the weights."""
    (w_x, w_h, b_x, b_h), steps, tape = weights, np.arange(len(x))[:, None], []
    live = (steps < lengths)[..., None]
    turn = (np.where(steps < lengths, lengths - 1 - steps, steps), np.arange(x.shape[1])) if turned else ...
    out = np.zeros((*x.shape[:2], w_h.shape[1]), x.dtype)
    for t, fed in enumerate(x[turn] @ w_x.T + b_x):
        new, slopes = CELLS[mode](fed, state[0] @ w_h.T + b_h, *state)
        tape.append((state[0], slopes))
        out[t], state = (
            np.where(live[t], new[0], 0),
            [np.where(live[t], *both) for both in zip(new, state, strict=True)],
        )

    def backward(d_out: Array, up: list[Array]) -> Any:
        d_fed, d_back = np.zeros((2, *x.shape[:2], len(w_h)), x.dtype)
        for t, arriving in reversed(list(enumerate(d_out[turn]))):
            fed, back, old = tape[t][1](up[0] + arriving, *up[1:])
            d_fed[t], d_back[t] = np.where(live[t], fed, 0), np.where(live[t], back, 0)
            old[0] = old[0] + d_back[t] @ w_h
            up = [np.where(live[t], *both) for both in zip(old, up, strict=True)]
        pairs = (d_fed, x[turn]), (d_back, np.stack([h for h, _ in tape]))
        matrices = [np.tensordot(dz, source, ([0, 1], [0, 1])) for dz, source in pairs]
        return (d_fed @ w_x)[turn], up, [*matrices, d_fed.sum((0, 1)), d_back.sum((0, 1))]

    return out[turn], state, backward


def _layers(x: Array, pre_state: list[Array], weight_list: list[Array], lengths: Any, *attrs: Any) -> Any:
    """out, each direction's results, and each layer's dropout factors. Those depend on the seed alone."""
    p, is_bidirec, _, _, num_layers, mode, seed, is_test = attrs
    lengths = np.full(x.shape[1], len(x)) if lengths is None else lengths
    matrices, biases = weight_list[: len(weight_list) // 2], weight_list[len(weight_list) // 2 :]
    found, masks, rng = [], [], np.random.default_rng(abs(seed))
    for layer in range(num_layers):
        drops = layer and p and not is_test
        masks.append((rng.random(x.shape) >= p).astype(x.dtype) / (1 - p or 1) if drops else 1)
        for turned in range(1 + is_bidirec):
            at = len(found)
            weights = matrices[2 * at : 2 * at + 2] + biases[2 * at : 2 * at + 2]
            found.append(_direction(x * masks[-1], [each[at] for each in pre_state], weights, lengths, mode, turned))
        x = np.concatenate([each[0] for each in found[-1 - is_bidirec :]], -1)
    return x, found, masks


def rnn(*arguments: Any) -> tuple[Any, ...]:
    out, found, _ = _layers(*arguments)
    return out, None, list(np.stack([each[1] for each in found], 1)), None


def rnn_grad(*arguments: Any) -> tuple[Any, ...]:
    """It runs the layers again, and reads nothing that was saved."""
    (_, found, masks), (up, state_grad) = _layers(*arguments[:4], *arguments[9:]), arguments[7:9]
    ways, grads = len(found) // len(masks), []
    for layer in reversed(range(len(masks))):
        parts = enumerate(np.split(up, ways, -1), layer * ways)
        grads[:0] = [found[at][2](part, [each[at] for each in state_grad]) for at, part in parts]
        up = sum(each[0] for each in grads[:ways]) * masks[layer]
    weights = [part for at in (0, 2) for each in grads for part in each[2][at : at + 2]]
    return up, list(np.stack([each[1] for each in grads], 1)), weights
