"""Optimizers that keep a rate for each element. Each output may take the memory of the input that it updates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *
from .optimizer import _RATES, _STEPS, _WIDE, _larger

_SQUARES = (_WIDE, Within(0, porous=False))
_Outputs = tuple[Value | None, ...]


@dataclass(frozen=True)
class Alike(Domain):
    """One of the values that a function of the arguments gives, in every element."""

    values: Callable[[Mapping[str, Any]], Any]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.full(drawn.shape, rng.choice(self.values(arguments)))


def powers(base: str, steps: tuple[int, ...] = _STEPS) -> Alike:
    return Alike(lambda arguments: [arguments[base] ** step for step in steps])


def single(tensor: Any) -> Shape:
    """The shape of a tensor of one element."""
    return () if getattr(tensor, "ndim", 1) == 0 else (1,)


def optimizer(updated: str, singles: str = "learning_rate", dtypes: Any = REAL, **traits: Any) -> Any:
    """Declares one. `updated` has its outputs, as "out=input", or as "input" for input_out, which has that dtype.

    Its tensors have param's shape, but for `singles`, which have one element, and those whose domain is a `_Pair`.
    """
    outputs = {word.rpartition("=")[0] or f"{word}_out": word.rpartition("=")[2] for word in updated.split()}
    traits = {"learning_rate": (_WIDE, _RATES), "master_param": _WIDE} | traits

    def shapes(param: Any, **others: Any) -> dict[str, Any]:
        found: dict[str, Any] = {
            name: param.shape for name, each in others.items() if each is None or hasattr(each, "shape")
        }
        found |= {name: single(others[name]) for name in singles.split()}
        pairs = (name for name, trait in traits.items() if isinstance(trait, _Pair))
        found |= {name: (2,) if others[name].shape == (2,) else (1, 2) for name in pairs}
        found |= {out: found.get(name, param.shape) for out, name in outputs.items()}
        for name, switch in (("master_param", "multi_precision"), ("mean_grad", "centered")):
            if others.get(switch) and others[name] is None:
                raise InvalidArgument(f"{switch} needs {name}")
            found |= {out: None for out in outputs if outputs[out] == name and not others[switch]}
        return found

    def dtype_of(name: str) -> list[Any]:
        own = traits.get(name, ())
        return [each for each in (own if isinstance(own, tuple) else [own]) if not isinstance(each, Domain)]

    scalar = (Form({"param": shape, "learning_rate": ""}, role=Role.CORNER) for shape in ("n", "m n"))
    family = Family(shapes, *of_any_rank("param", ("skip_update",)), *(scalar if "learning_rate" in singles else ()))
    results: dict[str, Any] = {out: (updates(name), *dtype_of(name)) for out, name in outputs.items()}
    return kernel(family, dtypes, " ".join(outputs), **traits, **results)


def master(param: Value, master_param: Value | None, multi_precision: bool) -> Value:
    return master_param if multi_precision and master_param is not None else param


def decayed(old: Value, new: Value, rate: float) -> Value:
    """A moving average."""
    return either(rate * old + (1 - value(rate)) * new, lambda: old + (1 - value(rate)) * (new - old))


def squares(old: Value, grad: Value, rate: float) -> Value:
    return rate * old + (1 - value(rate)) * (grad * grad)


def _stepped(weights: Value, rate: Value, top: Value, bottom: Value) -> Value:
    """weights − rate·top/bottom, in either order."""
    return weights - either(rate * (top / bottom), lambda: rate * top / bottom)


@optimizer("param moment master_param", moment=_SQUARES, epsilon=tries(0.25))
def adagrad(
    param: Value,
    grad: Value,
    moment: Value,
    learning_rate: Value,
    master_param: Value | None,
    epsilon: float = 1e-6,
    multi_precision: bool = False,
) -> _Outputs:
    """moment_out = moment + grad², and param_out = param − learning_rate·grad/(√moment_out + epsilon).

    `multi_precision` takes master_param for param.
    """
    total, weights = either(moment + grad * grad), master(param, master_param, multi_precision)
    new = _stepped(weights, learning_rate.reshape(()), grad, sqrt(total) + epsilon)
    return new, total, new


@optimizer(
    "param avg_squared_grad avg_squared_update master_param_outs=master_param",
    avg_squared_grad=_SQUARES,
    avg_squared_update=_SQUARES,
    rho=tries(0.5),
    epsilon=tries(0.25),
)
def adadelta(
    param: Value,
    grad: Value,
    avg_squared_grad: Value,
    avg_squared_update: Value,
    learning_rate: Value,
    master_param: Value | None,
    rho: float = 0.95,
    epsilon: float = 1e-6,
    multi_precision: bool = False,
) -> _Outputs:
    """param − learning_rate·u, for u = grad·√(avg_squared_update + epsilon)/√(avg_squared_grad_out + epsilon).

    The averages, of grad² and u², keep the share rho. `multi_precision` takes master_param for param.
    """
    second = squares(avg_squared_grad, grad, rho)
    top, bottom = avg_squared_update + epsilon, second + epsilon
    update = either(sqrt(top) / sqrt(bottom), lambda: sqrt(top / bottom)) * grad
    new = master(param, master_param, multi_precision) - learning_rate.reshape(()) * update
    return new, second, squares(avg_squared_update, update, rho), new


@optimizer(
    "param moment inf_norm master_param_outs=master_param",
    "learning_rate beta1_pow",
    **{"moment": _WIDE, "inf_norm": _SQUARES, "beta1_pow": (_WIDE, powers("beta1"))},
    **{"beta1": tries(0.5), "beta2": tries(0.75), "epsilon": tries(0.25)},
)
def adamax(
    param: Value,
    grad: Value,
    learning_rate: Value,
    moment: Value,
    inf_norm: Value,
    beta1_pow: Value,
    master_param: Value | None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    multi_precision: bool = False,
) -> _Outputs:
    """param − learning_rate/(1 − beta1_pow)·moment_out/inf_norm_out, with Adam's first moment.

    inf_norm_out = max(|grad|, beta2·inf_norm + epsilon), which may skip a NaN. `multi_precision` takes master_param.
    """
    first, norm = decayed(moment, grad, beta1), _larger(abs(grad), beta2 * inf_norm + epsilon)
    rate = learning_rate.reshape(()) / (1 - beta1_pow.reshape(()))
    new = _stepped(master(param, master_param, multi_precision), rate, first, norm)
    new = open_at(isnan(inf_norm), new)
    return new, first, norm, new


@optimizer(
    "param moment mean_square mean_grad master_param_outs=master_param",
    moment=_WIDE,
    mean_square=(_WIDE, Within(1, porous=False)),
    mean_grad=(_WIDE, Within(-1, 1)),
    epsilon=tries(0.25),
    decay=tries(0.5),
    momentum=tries(0.5, usual=0.9),
)
def rmsprop(
    param: Value,
    mean_square: Value,
    grad: Value,
    moment: Value,
    learning_rate: Value,
    mean_grad: Value | None,
    master_param: Value | None,
    epsilon: float = 1e-10,
    decay: float = 0.9,
    momentum: float = 0.0,
    centered: bool = False,
    multi_precision: bool = False,
) -> _Outputs:
    """param − moment_out, where that is momentum·moment + learning_rate·grad/√(mean_square_out + epsilon).

    `centered` takes mean_grad_out² from the mean square. `multi_precision` takes master_param for param.
    """
    second, mean = squares(mean_square, grad, decay), None if mean_grad is None else decayed(mean_grad, grad, decay)
    spread = second - mean * mean if centered and mean is not None else second
    moved = _stepped(momentum * moment, -learning_rate.reshape(()), grad, sqrt(spread + epsilon))
    new = master(param, master_param, multi_precision) - moved
    return new, moved, second, mean, new


ADAM: dict[str, Any] = {
    "moment1": _WIDE,
    "moment2": _SQUARES,
    "beta1": tries(0.5),
    "beta2": tries(0.75),
    "epsilon": tries(0.25),
}
_BEFORE = (0, 1, 9, 1000)


@optimizer(
    "param momentum_decay_pow beta2_pow mu_product moment1 moment2 master_param",
    momentum_decay_pow=(_WIDE, Alike(lambda _: [0.96**step for step in _BEFORE])),
    beta2_pow=(_WIDE, powers("beta2", _BEFORE)),
    mu_product=(_WIDE, Alike(lambda _: [1, 0.45, 0.001, 0])),
    **ADAM,
    momentum_decay=tries(0.5),
)
def nadam(
    param: Value,
    grad: Value,
    learning_rate: Value,
    momentum_decay_pow: Value,
    beta2_pow: Value,
    mu_product: Value,
    moment1: Value,
    moment2: Value,
    master_param: Value | None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    momentum_decay: float = 0.004,
    multi_precision: bool = False,
) -> _Outputs:
    """Adam with Nesterov's momentum μₜ = beta1·(1 − 0.96^(t·momentum_decay)/2). `multi_precision` takes master_param.

    momentum_decay_pow is 0.96^(t − 1). It, beta2_pow and mu_product have param's shape, and are advanced first.
    """
    aged, corrected = momentum_decay_pow * 0.96, either(beta2_pow * beta2)
    fading = power(aged, momentum_decay)
    now, then = (beta1 * (1 - 0.5 * each) for each in (fading, fading * power(0.96, momentum_decay)))
    product, first, second = mu_product * now, decayed(moment1, grad, beta1), squares(moment2, grad, beta2)
    ahead = then * first / (1 - product * then) + (1 - now) * grad / (1 - product)
    weights = master(param, master_param, multi_precision)
    new = _stepped(weights, learning_rate.reshape(()), ahead, sqrt(second / (1 - corrected)) + epsilon)
    return new, aged, corrected, product, first, second, new


@optimizer(
    "param beta1_pow beta2_pow rho moment1 moment2 master_param",
    **{f"{name}_pow": (_WIDE, powers(name, _BEFORE)) for name in ("beta1", "beta2")},
    rho=(
        _WIDE,
        Alike(lambda arguments: [0, 0.4 / (1 - arguments["beta2"]), arguments["beta2"] / (1 - arguments["beta2"])]),
    ),
    **ADAM,
)
def radam(
    param: Value,
    grad: Value,
    learning_rate: Value,
    beta1_pow: Value,
    beta2_pow: Value,
    rho: Value,
    moment1: Value,
    moment2: Value,
    master_param: Value | None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    multi_precision: bool = False,
) -> _Outputs:
    """Rectified Adam, which steps by m̂ alone until 2/(1 − beta2) − 1 − 2·rho_out is above 5.

    rho_out is t·beta2^t/(1 − beta2^t), by recurrence. It and the powers have param's shape, with one value throughout,
    and are advanced first. `multi_precision` takes master_param for param.
    """
    one, two, limit = either(beta1_pow * beta1), either(beta2_pow * beta2), 2 / (1 - value(beta2)) - 1
    lag, first, second = (
        (rho * (beta2 - two) + two) / (1 - two),
        decayed(moment1, grad, beta1),
        squares(moment2, grad, beta2),
    )
    length, step = limit - 2 * lag, learning_rate.reshape(()) * (first / (1 - one))
    rectifier = sqrt((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length))
    step = where(length > 5, step * rectifier * (sqrt(1 - two) / (sqrt(second) + epsilon)), step)
    new = master(param, master_param, multi_precision) - step
    return new, one, two, lag, first, second, new


@optimizer("param d y master_param", "learning_rate n", learning_rate=_RATES, n=Among((1, 3, 64)))
def asgd(
    param: Value,
    grad: Value,
    learning_rate: Value,
    d: Value,
    y: Value,
    n: Value,
    master_param: Value | None,
    multi_precision: bool = False,
) -> _Outputs:
    """param − learning_rate/n·d_out, for d_out = d − y + grad. y_out is grad. `multi_precision` takes master_param."""
    total = either(d - y + grad, lambda: d + (grad - y))
    new = _stepped(master(param, master_param, multi_precision), total, learning_rate.reshape(()), n.reshape(()))
    return new, total, grad, new


@dataclass(frozen=True)
class _Pair(Domain):
    """One of some pairs, as [1, 2] or [2]."""

    pairs: tuple[tuple[float, float], ...]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.resize(rng.choice(self.pairs), drawn.shape)


@optimizer(
    "param prev learning_rate master_param",
    "",
    (*REAL, "bfloat16"),
    **{"learning_rate": Within(0, porous=False), "learning_rate_range": _Pair(((1e-5, 50), (0.25, 1)))},
    etas=_Pair(((0.5, 1.2), (0.125, 3))),
)
def rprop(
    param: Value,
    grad: Value,
    prev: Value,
    learning_rate: Value,
    master_param: Value | None,
    learning_rate_range: Value,
    etas: Value,
    multi_precision: bool = False,
) -> _Outputs:
    """param − sign(prev_out)·learning_rate_out. prev_out is grad, or 0 where that has another sign than prev.

    There an element's rate is multiplied by etas[0], and where the signs agree by etas[1]; then it is clamped to its
    range. An element is unspecified if grad·prev is NaN or underflows. `multi_precision` takes master_param for param.
    """
    (low, high), (less, more) = ([pair.reshape((2,))[at] for at in (0, 1)] for pair in (learning_rate_range, etas))
    signs, product = np.sign(grad.numbers) * np.sign(prev.numbers), np.abs(grad.numbers * prev.numbers)
    doubt = Condition(np.isnan(product) | ((signs != 0) & (product < arithmetic().working.smallest_normal)))
    rate = clamped(learning_rate * where(signs < 0, less, where(signs > 0, more, 1)), low, high)
    new = master(param, master_param, multi_precision) - value(np.sign(grad.numbers) * (signs >= 0)) * stored(rate)
    return tuple(open_at(doubt, each) for each in (new, where(signs < 0, 0, grad), rate, new))
