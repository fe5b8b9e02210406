"""Layers of LSTM, GRU and plain recurrent cells, and their gradient."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..language import *
from .perturbed import Runs
from .sequences import Lengths

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}
# What one step of the reference costs beside its arithmetic, in elements.
_A_STEP = 1000


def _shapes(x: Any, is_bidirec: bool, hidden_size: int, num_layers: int, mode: str, **attrs: Any) -> dict[str, Any]:
    if x.ndim != 3 or min(*x.shape, hidden_size, num_layers) < 1 or attrs["input_size"] != x.shape[2]:
        raise InvalidArgument(f"x must be [steps, batch, input_size], not {list(x.shape)}, and no size may be 0")
    if not 0 <= attrs["dropout_prob"] <= 1:
        raise InvalidArgument(f"dropout_prob is {attrs['dropout_prob']}, outside 0 to 1")
    ways, rows = 1 + is_bidirec, _GATES[mode] * hidden_size
    widths = [x.shape[2]] * ways + [ways * hidden_size] * (ways * (num_layers - 1))
    weights = [(rows, each) for width in widths for each in (width, hidden_size)] + [(rows,)] * (2 * len(widths))
    states = [(len(widths), x.shape[1], hidden_size)] * (1 + (mode == "LSTM"))
    given = {"pre_state": states, "weight_list": weights, "sequence_length": x.shape[1:2]}
    return given | {"out": (*x.shape[:2], ways * hidden_size), "state": states, "dropout_state": None, "reserve": None}


def _work(x: Any, is_bidirec: bool, hidden_size: int, num_layers: int, mode: str) -> int:
    (steps, batch, width), rows = x.shape, _GATES[mode] * hidden_size
    return (1 + is_bidirec) * num_layers * (steps * (_A_STEP + 16 * batch * rows) + 12 * rows * (width + hidden_size))


def _form(x: str = "t b i", hidden: str = "h", role: Role = Role.CORNER, **attrs: Any) -> Form:
    return Form({"x": x, "hidden_size": hidden, "input_size": x.split()[2]}, attrs, role)


def _long() -> list[Form]:
    """A sentence in each mode, a longer sequence and a wide state."""
    sentences = [_form("100 2 8", "32", mode=mode) for mode in _GATES]
    return [*sentences, _form("260 1 2", "4", mode="LSTM"), _form("2 2 3", "260", mode="RNN_TANH")]


_LAYERS = Family(
    _shapes,
    _form(role=Role.MAIN),
    *(_form("5 2 3", "4", dropout_prob=1.0, num_layers=2, is_test=test) for test in (False, True)),
    _form("5 2 3", "4", dropout_prob=0.5, num_layers=2),
    _form("5 2 3", "4", num_layers=3, is_bidirec=True),
    work=_work,
    chosen=_long,
)


class _Initial(Domain):
    """A matrix is within ±1/√columns, as a layer's is at first. With larger weights a recurrence is chaotic."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.tanh(np.nan_to_num(drawn)) / (drawn.shape[1] if drawn.ndim == 2 else 1) ** 0.5


@dataclass
class _Chain:
    """One direction of one layer. Its arrays are [copies, steps, batch, width], or that without the steps."""

    runs: Runs
    mode: str
    #: For x and for h, and then their biases.
    weights: list[np.ndarray]
    #: The steps, in the order in which it takes them.
    order: range
    #: [steps, batch, 1]: whether a step is within its sequence.
    live: np.ndarray
    tape: list[tuple[np.ndarray, ...]] = field(default_factory=list)

    def _sigmoid(self, z: np.ndarray) -> np.ndarray:
        return self.runs.kept(0.5 + 0.5 * np.tanh(z / 2), self.runs.of_tanh)

    def _cell(self, fed: np.ndarray, back: np.ndarray, h: np.ndarray, c: np.ndarray) -> tuple[np.ndarray, ...]:
        """The new h and c, and then what the gradient needs."""
        runs, n = self.runs, h.shape[-1]
        if self.mode == "GRU":
            gates = self._sigmoid(fed[..., : 2 * n] + back[..., : 2 * n])
            reset, update, held = gates[..., :n], gates[..., n:], back[..., 2 * n :]
            new = runs.squashed(fed[..., 2 * n :] + runs.kept(reset * held))
            lost = 2 * runs.roundoff * (abs(h[0]) + abs(new[0]))
            return runs.kept(new + update * (h - new), lost), c, reset, update, held, new
        z = fed + back
        if self.mode == "LSTM":
            gates = self._sigmoid(z)
            enter, forget, emit = gates[..., :n], gates[..., n : 2 * n], gates[..., 3 * n :]
            new = runs.squashed(z[..., 2 * n : 3 * n])
            c = runs.kept(forget * c + enter * new, runs.roundoff * (abs(c[0]) + abs(new[0])))
            shown = runs.squashed(c)
            return runs.kept(emit * shown), c, enter, forget, emit, new, shown
        h = runs.squashed(z) if self.mode == "RNN_TANH" else runs.kept(np.maximum(z, 0))
        return h, c, h, z

    def forward(self, x: np.ndarray, h: np.ndarray, c: np.ndarray) -> tuple[np.ndarray, ...]:
        (w_x, w_h, b_x, b_h), runs = self.weights, self.runs
        fed = runs.product(x, w_x.T, b_x)
        out = np.zeros((*fed.shape[:-1], h.shape[-1]))
        for t in self.order:
            new_h, new_c, *saved = self._cell(fed[:, t], runs.product(h, w_h.T, b_h), h, c)
            self.tape.append((h, c, *saved))
            out[:, t] = np.where(self.live[t], new_h, 0)
            h, c = np.where(self.live[t], new_h, h), np.where(self.live[t], new_c, c)
        return out, h, c

    def _cell_grad(self, dh: Any, dc: Any, h: Any, c: Any, *saved: Any) -> tuple[Any, ...]:
        """The gradients of the sums from x and from h, and those that go straight to the old h and c."""
        runs = self.runs
        if self.mode == "GRU":
            reset, update, held, new = saved
            d_new = dh * (1 - update) * (1 - new * new)
            gates = [d_new * held * reset * (1 - reset), dh * (h - new) * update * (1 - update)]
            return np.concatenate([*gates, d_new], -1), np.concatenate([*gates, d_new * reset], -1), dh * update, dc
        if self.mode == "LSTM":
            enter, forget, emit, new, shown = saved
            dc = runs.kept(dc + dh * emit * (1 - shown * shown), runs.roundoff * (abs(dc[0]) + abs(dh[0])))
            gates = [dc * new * enter * (1 - enter), dc * c * forget * (1 - forget), dc * enter * (1 - new * new)]
            dz = np.concatenate([*gates, dh * shown * emit * (1 - emit)], -1)
            return dz, dz, 0, dc * forget
        out, z = saved
        # Where rounding decides the side of the kink, all of the gradient is in doubt.
        doubt = (abs(z[0]) <= 2 * runs.radius(z)) * abs(dh[0]) if self.mode == "RNN_RELU" else 0
        dz = runs.off_by(dh * (z[0] > 0 if self.mode == "RNN_RELU" else 1 - out * out), doubt)
        return dz, dz, 0, dc

    def backward(self, x: np.ndarray, d_out: np.ndarray, dh: np.ndarray, dc: np.ndarray) -> tuple[Any, ...]:
        """The gradients of x, of the first h and c, and of the weights."""
        (w_x, w_h, *_), runs = self.weights, self.runs
        d_fed, d_back, before = (np.zeros((runs.copies, *x.shape[1:3], n)) for n in (len(w_h), *w_h.shape))
        for t, saved in zip(reversed(self.order), reversed(self.tape), strict=True):
            fed, back, straight, old_c = self._cell_grad(runs.kept(dh + d_out[:, t]), dc, *saved)
            for whole, part in ((d_fed, fed), (d_back, back)):
                whole[:, t] = np.where(self.live[t], runs.kept(part, 4 * runs.roundoff * abs(part[0])), 0)
            before[:, t] = saved[0]
            dh = np.where(self.live[t], runs.kept(runs.product(d_back[:, t], w_h) + straight), dh)
            dc = np.where(self.live[t], runs.kept(old_c), dc)
        fed, back, x, before = (each.reshape(len(each), -1, each.shape[-1]) for each in (d_fed, d_back, x, before))
        biases = (runs.product(each.mT, np.ones((each.shape[1], 1)))[..., 0] for each in (fed, back))
        return runs.product(d_fed, w_x), dh, dc, runs.product(fed.mT, x), runs.product(back.mT, before), *biases


def _wild(tensor: Value, *axes: int) -> np.ndarray:
    """Whether any element along these axes, or else at all, is so large that a product with another may overflow."""
    largest = arithmetic().working.largest ** 0.5
    return ~(np.abs(tensor.numbers) < largest).all(axes or None, keepdims=bool(axes))


class _Stack:
    """The forward pass through all layers."""

    def __init__(self, x: Value, pre_state: list[Value], weight_list: list[Value], lengths: Any, **attrs: Any) -> None:
        self.runs, self.ways, steps = Runs(), 1 + attrs["is_bidirec"], range(x.shape[0])
        self.chains: list[_Chain] = []
        self.inputs, self.states, cells = [], [], len(weight_list) // 4
        dropped = 0 if attrs["is_test"] or cells == self.ways else attrs["dropout_prob"]
        self.random, self.passed = 0 < dropped < 1, dropped != 1
        live = (np.arange(len(steps))[:, None] < (len(steps) if lengths is None else lengths.array))[..., None]
        # By sequence, as [1, batch, 1].
        self.wild = np.any([_wild(each, 0, 2) for each in (x, *pre_state)], 0) | any(map(_wild, weight_list))
        self.out = x.numbers[None]
        for first in range(0, cells, self.ways):
            self.inputs.append(self.out if self.passed or not first else np.zeros_like(self.out))
            outs = []
            for at in range(first, first + self.ways):
                weights = [weight_list[2 * (at + part) + side].numbers for part in (0, cells) for side in (0, 1)]
                self.chains.append(_Chain(self.runs, attrs["mode"], weights, steps[:: 1 if at == first else -1], live))
                out, *state = self.chains[-1].forward(self.inputs[-1], *self.of_chain(pre_state, at))
                outs.append(out)
                self.states.append(state)
            self.out = np.concatenate(outs, -1)
            self.wild = self.wild | _wild(value(self.out[0]), 0, 2)

    def of_chain(self, states: list[Value], at: int) -> list[np.ndarray]:
        """h and c. A cell without a c carries a second h along, unread."""
        both = (states[0].numbers[at], states[-1].numbers[at])
        return [np.broadcast_to(each, (self.runs.copies, *each.shape)) for each in both]

    def stacked(self, states: list[Any], count: int, opened: Any) -> list[Value]:
        return [self.runs.value(np.stack([each[at] for each in states], 1), opened) for at in range(count)]


_TRAITS: dict[str, Any] = {
    **{"weight_list": _Initial(), "sequence_length": Lengths("x", 0, least=1, indexes=True)},
    **{"dropout_state": ("uint8", PRIVATE), "reserve": PRIVATE},
    **{"dropout_prob": tries(0.0), "num_layers": tries(2), "seed": INERT},
}


@kernel(_LAYERS, REAL, "out dropout_state state[] reserve", mode=tries(*_GATES, usual="LSTM"), **_TRAITS)
def rnn(
    x: Value,
    pre_state: list[Value],
    weight_list: list[Value],
    sequence_length: Value | None,
    dropout_prob: float = 0.0,
    is_bidirec: bool = False,
    *,
    input_size: int,
    hidden_size: int,
    num_layers: int = 1,
    mode: Literal["RNN_TANH", "RNN_RELU", "GRU", "LSTM"] = "RNN_TANH",
    seed: int = 0,
    is_test: bool = False,
) -> tuple[Any, ...]:
    """Recurrent layers over x of [steps, batch, input_size], with cuDNN's cells. state is the last h, and an LSTM's c.

    weight_list has the matrices for x and for h of each layer and direction, and then their biases. The gates are
    input, forget, cell and output; or reset, update and new. Past its length, a sequence has zeros and keeps its state.
    Training drops out between layers. Only a dropout_prob of 0 or 1 is specified in full: with any other, just the
    first layer's state is. So is no sequence with a number whose square is not finite. dropout_state and reserve are
    scratch.
    """
    attrs = {"is_bidirec": is_bidirec, "mode": mode, "is_test": is_test, "dropout_prob": dropout_prob}
    stack = _Stack(x, pre_state, weight_list, sequence_length, **attrs)
    masked = stack.random & (np.arange(len(stack.chains)) >= stack.ways)[:, None, None]
    state = stack.stacked(stack.states, len(pre_state), stack.wild | masked)
    return stack.runs.value(stack.out, stack.wild | stack.random), None, state, None


def _trained(is_test: bool = False) -> dict[str, Any]:
    if is_test:
        raise InvalidArgument("with is_test, rnn saves nothing for a gradient")
    return {}


_TRAINING = Family(
    _shapes, *(form for form in rnn.lineage.forms if not form.attrs.get("is_test")), work=_work, chosen=_long
)


@gradient(
    kernel(_TRAINING, REAL, "out dropout_state state[] reserve", is_test=(tries(False), INERT), **_TRAITS)(
        rnn.reference
    ),
    "x_grad pre_state_grad[] weight_grad_list[]",
    upstream={"out": "out_grad", "state": "state_grad"},
    implied=_trained,
    mode=tries(*_GATES, usual="LSTM"),
    dropout_state=UNREAD,
    reserve=UNREAD,
)
def rnn_grad(
    x: Value,
    pre_state: list[Value],
    weight_list: list[Value],
    sequence_length: Value | None,
    out: Value,
    dropout_state: Value,
    reserve: Value,
    out_grad: Value,
    state_grad: list[Value],
    **attrs: Any,
) -> tuple[Any, ...]:
    """Back-propagation through time. It refuses `is_test`, and is unspecified where out is, or for a vast gradient."""
    stack = _Stack(x, pre_state, weight_list, sequence_length, **attrs)
    runs, cells, up = stack.runs, len(stack.chains), out_grad.numbers[None]
    found: list[Any] = [None] * cells
    for first in reversed(range(0, cells, stack.ways)):
        for at, part in enumerate(np.split(up, stack.ways, -1), first):
            found[at] = stack.chains[at].backward(stack.inputs[at // stack.ways], part, *stack.of_chain(state_grad, at))
        up = runs.kept(np.sum([each[0] for each in found[first : first + stack.ways]], 0) * (stack.passed or not first))
    wild = stack.wild | stack.random | np.any([_wild(each, 0, 2) for each in (out_grad, *state_grad, value(up[0]))], 0)
    weights = [runs.value(each[at + side], wild.any()) for at in (3, 5) for each in found for side in (0, 1)]
    return runs.value(up, wild), stack.stacked([each[1:] for each in found], len(pre_state), wild), weights
