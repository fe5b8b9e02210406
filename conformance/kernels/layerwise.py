"""Optimizers that scale a whole tensor's step by its norm, and the update of a loss scale."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..language import *
from .adaptive import ADAM, decayed, master, optimizer, powers, single, squares
from .optimizer import _RATES, _WIDE, _gradients


def _norm(x: Value) -> Value:
    return sqrt(either(x * x).sum())


def _trusted(ratio: Value, *norms: Value) -> Value:
    """`ratio`, or 1 unless every norm is positive. A norm that is not finite, or may not be, leaves it open."""
    if any(not np.isfinite(each.numbers) or np.any(each.may_overflow()) for each in norms):
        return unspecified() * 1.0
    return where((norms[0] > 0) & (norms[1] > 0), ratio, 1)


@optimizer(
    "param moment1 moment2 beta1_pow beta2_pow master_param_outs=master_param",
    "learning_rate beta1_pow beta2_pow skip_update",
    **{f"{name}_pow": (_WIDE, powers(name)) for name in ("beta1", "beta2")},
    **ADAM | {"skip_update": ("bool", Among((0, 1))), "weight_decay": tries(0.0, 0.5)},
)
def lamb(
    param: Value,
    grad: Value,
    learning_rate: Value,
    moment1: Value,
    moment2: Value,
    beta1_pow: Value,
    beta2_pow: Value,
    master_param: Value | None,
    skip_update: Value | None,
    weight_decay: float = 0.01,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-6,
    always_adapt: bool = False,
    multi_precision: bool = False,
) -> tuple[Value | None, ...]:
    """param − learning_rate·u·‖param‖/‖u‖, for u = m̂/(√v̂ + epsilon) + weight_decay·param with Adam's moments.

    The ratio is 1 if a norm is 0, or with neither a decay nor `always_adapt`. A true skip_update changes nothing.
    `multi_precision` takes master_param for param.
    """
    if skip_update is not None and skip_update.array.any():
        return param, moment1, moment2, beta1_pow, beta2_pow, master_param
    weights, first, second = (
        master(param, master_param, multi_precision),
        decayed(moment1, grad, beta1),
        squares(moment2, grad, beta2),
    )
    one, two = (1 - each.reshape(()) for each in (beta1_pow, beta2_pow))
    update, rate = first / one / (sqrt(second / two) + epsilon) + weight_decay * weights, learning_rate.reshape(())
    if weight_decay > 0 or always_adapt:
        norms = _norm(weights), _norm(update)
        rate = rate * _trusted(norms[0] / norms[1], *norms)
    new = weights - rate * update
    return new, first, second, beta1_pow * beta1, beta2_pow * beta2, new


def _lars_shapes(
    param: Any, learning_rate: Any, master_param: Any, weight_decay_arr: Any, multi_precision: bool
) -> Any:
    if len(weight_decay_arr) != len(param) or (multi_precision and not master_param):
        raise InvalidArgument("each param needs a weight decay, and with multi_precision a master_param")
    shapes = [each.shape for each in param]
    rates = learning_rate if learning_rate and len(learning_rate) == len(param) else [None] * len(param)
    found = dict.fromkeys(("velocity", "grad", "master_param", "param_out", "velocity_out"), shapes)
    return found | {"learning_rate": list(map(single, rates)), "master_param_out": shapes if multi_precision else None}


def _lars_form(decays: tuple[float, ...], *shapes: str, role: Role = Role.CORNER) -> Form:
    return Form({f"param[{at}]": shape for at, shape in enumerate(shapes)}, {"weight_decay_arr": decays}, role)


_LARS = Family(
    _lars_shapes,
    _lars_form((0.25,), "m n", role=Role.MAIN),
    _lars_form((0.0005, 0.0, 0.5), "a b c d", "a", "b", role=Role.VARIANT),
    _lars_form((0.0005,), ""),
)
_LARS_TRAITS: dict[str, Any] = {
    **{"learning_rate": (_WIDE, _RATES), "master_param": _WIDE, "master_param_out": (updates("master_param"), _WIDE)},
    **{"param_out": updates("param"), "velocity": _WIDE, "velocity_out": (updates("velocity"), _WIDE)},
    **{"mu": tries(0.5), "lars_coeff": tries(0.5), "epsilon": tries(0.25), "rescale_grad": tries(0.25)},
}


@kernel(_LARS, REAL, "param_out[] velocity_out[] master_param_out[]", **_LARS_TRAITS)
def lars_momentum(
    param: list[Value],
    velocity: list[Value],
    learning_rate: list[Value],
    grad: list[Value],
    master_param: list[Value] | None,
    weight_decay_arr: Scalars = (0.0005,),
    mu: float = 0.9,
    lars_coeff: float = 0.001,
    epsilon: float = 0.0,
    multi_precision: bool = False,
    rescale_grad: float = 1.0,
) -> tuple[list[Value], ...]:
    """For each tensor, param − velocity_out, where that is mu·velocity + r·(g + decay·param) and g = rescale_grad·grad.

    r is learning_rate, times lars_coeff·‖param‖/(‖g‖ + decay·‖param‖ + epsilon) if the decay and both norms are
    positive. `multi_precision` takes master_param for param.
    """
    weights, moved = master_param if multi_precision and master_param else param, []
    for p, v, rate, g, given in zip(weights, velocity, learning_rate, grad, weight_decay_arr, strict=True):
        g, rate, decay = g * rescale_grad, rate.reshape(()), stored(given, "float32")
        if given > 0:
            norms = _norm(p), _norm(g)
            rate = rate * _trusted(lars_coeff * norms[0] / (norms[1] + decay * norms[0] + epsilon), *norms)
        moved.append(mu * v + rate * (g + decay * p))
    new = [p - v for p, v in zip(weights, moved, strict=True)]
    return new, moved, new


_STATE = {"loss_scaling": "prev_loss_scaling", "out_good_steps": "in_good_steps", "out_bad_steps": "in_bad_steps"}


def _scaling_shapes(xs: Any, **others: Any) -> dict[str, Any]:
    found = {name: single(others[name]) for name in ("found_infinite", *_STATE.values())}
    return found | {out: found[name] for out, name in _STATE.items()} | {"outs": [each.shape for each in xs]}


def _counts(limit: str) -> tuple[Any, ...]:
    def near_it(arguments: Mapping[str, Any]) -> list[int]:
        return [0, max(arguments[limit] - 2, 0), *[arguments[limit] - 1] * 2]

    return Among(near_it), "int32"


# A ratio shows only in a step that reaches its limit, as each of these does.
_AT_THE_LIMIT = {
    "incr_every_n_steps": 1,
    "decr_every_n_nan_or_inf": 1,
    "incr_ratio": 1.1,
    "decr_ratio": 0.8,
    "stop_update": 0,
}
_SCALING = Family(
    _scaling_shapes,
    *(_gradients("m n", "n", role=Role.MAIN), _gradients(""), _gradients(*["1", "2", "3"] * 44)),
    *(Form({"xs[0]": str(size)}, _AT_THE_LIMIT, Role.CORNER) for size in range(1, 17)),
)
_SCALING_TRAITS: dict[str, Any] = {
    **{"found_infinite": ("bool", Among((0, 1))), "prev_loss_scaling": (_WIDE, Among((1, 1.5, 2.0**15, 2.0**127)))},
    **{"in_good_steps": _counts("incr_every_n_steps"), "in_bad_steps": _counts("decr_every_n_nan_or_inf")},
    **{out: (updates(name), _WIDE if out == "loss_scaling" else "int32") for out, name in _STATE.items()},
    **{"outs": updates("xs"), "incr_every_n_steps": tries(1), "decr_every_n_nan_or_inf": tries(1, 300)},
    **{"incr_ratio": tries(1.1), "decr_ratio": tries(0.8), "stop_update": tries(1)},
}


@kernel(_SCALING, REAL, f"outs[] {' '.join(_STATE)}", **_SCALING_TRAITS)
def update_loss_scaling(
    xs: list[Value],
    found_infinite: Value,
    prev_loss_scaling: Value,
    in_good_steps: Value,
    in_bad_steps: Value,
    incr_every_n_steps: int = 1000,
    decr_every_n_nan_or_inf: int = 2,
    incr_ratio: float = 2.0,
    decr_ratio: float = 0.5,
    stop_update: Scalar = 0,
) -> tuple[Any, ...]:
    """outs are xs, or zeros if found_infinite. The step counts as bad or as good, and the other count becomes 0.

    A count that reaches its limit becomes 0 too, and the scale is multiplied by its ratio: to no less than 1, and
    upward only if it stays finite. With `stop_update`, the counts and the scale stay as they are.
    """
    bad = bool(found_infinite.array.any())
    outs, scale = [zeros(x.shape) for x in xs] if bad else xs, prev_loss_scaling
    if stop_update:
        return outs, scale, in_good_steps, in_bad_steps
    counts = (in_good_steps.numbers + 1) * (not bad), (in_bad_steps.numbers + 1) * bad
    if reached := bool(counts[bad] == (decr_every_n_nan_or_inf if bad else incr_every_n_steps)):
        larger = scale * incr_ratio
        scale = (
            maximum(scale * decr_ratio, 1) if bad else where(larger <= arithmetic().accumulator.largest, larger, scale)
        )
    return outs, scale, *(verbatim(np.asarray(each * (not reached), np.int32)) for each in counts)
