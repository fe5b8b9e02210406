"""Optimizers, each in one pass that is bound by memory."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from ..protocol import Context
from .jit import Loop, Mixed, Sums, Values, share
from .lanes import Lanes, formula, where
from .threads import split
from .vectors import FAR_BYTES, LANES, draw, put

Array = np.ndarray
Velocities: TypeAlias = Annotated[Any, lambda elements: elements[2]]


def _fresh(ctx: Context, *likes: Array | None) -> list[Any]:
    return [None if each is None else ctx.empty(each.shape, each.dtype) for each in likes]


def _wanted(ctx: Context, names: str, *outputs: Any) -> tuple[Any, ...]:
    return tuple(each if ctx.wants(name) else None for name, each in zip(names.split(), outputs, strict=True))


def adamw(ctx: Context, param: Array, grad: Array, moment1: Array, moment2: Array, **others: Any) -> Any:
    if others["amsgrad"] or (others["skip_update"] is not None and others["skip_update"][0]):
        return NotImplemented
    master = others["master_param"] if others["multi_precision"] else None
    betas, powers = (others["beta1"], others["beta2"]), (others["beta1_pow"], others["beta2_pow"])
    rate, correction = others["learning_rate"].flat[0] * others["lr_ratio"], np.sqrt(1 - powers[1][0])
    factors = rate * others["coeff"], rate * correction / (1 - powers[0][0]), others["epsilon"] * correction
    out, first, second, weights = outputs = _fresh(ctx, param, moment1, moment2, master)
    team, sizes = split(ctx.threads, 7 * moment1.nbytes), (param.size, moment1.nbytes >= FAR_BYTES // 2)
    numbers = map(float, (*betas, 1 - betas[0], 1 - betas[1], *factors))
    loop = _adamw[param.dtype, grad.dtype]
    loop(*team, *outputs, param, moment1, moment2, master, grad, *sizes, others["with_decay"], *numbers)
    powers = (each * (1 if others["use_global_beta_pow"] else beta) for each, beta in zip(powers, betas, strict=True))
    names = "param_out moment1_out moment2_out moment2_max_out beta1_pow_out beta2_pow_out master_param_outs"
    return _wanted(ctx, names, out, first, second, None, *powers, weights)


def adam(ctx: Context, **arguments: Any) -> Any:
    return adamw(ctx, **arguments, lr_ratio=1.0, coeff=0.0, with_decay=False)


def momentum(ctx: Context, param: Array, grad: Array, velocity: Array, learning_rate: Array, **others: Any) -> Any:
    master = others["master_param"] if others["multi_precision"] else None
    # In place, so that each line is written while it is in the cache.
    outputs = [
        each if each is None or each.flags.writeable else _fresh(ctx, each)[0] for each in (param, velocity, master)
    ]
    team = split(ctx.threads, 5 * velocity.nbytes)
    switches = others["use_nesterov"], others["regularization_method"] == "l2_decay"
    numbers = map(float, (learning_rate.flat[0], others["mu"], others["regularization_coeff"], others["rescale_grad"]))
    loop = _momentum[param.dtype, grad.dtype, velocity.dtype]
    loop(*team, *outputs, param, velocity, master, grad, param.size, *switches, *numbers)
    return _wanted(ctx, "param_out velocity_out master_param_out", *outputs)


@formula
def _average(old: Lanes, kept: Lanes, new: Lanes, taken: Lanes) -> Lanes:
    return kept * old + taken * new


@formula
def _adam_step(
    weight: Lanes, first: Lanes, second: Lanes, decays: Lanes, decay: Lanes, rate: Lanes, floor: Lanes
) -> Lanes:
    return where(decays, weight - decay * weight, weight) - rate * (first / (second.sqrt() + floor))


@Loop
def _adamw(
    task: int,
    tasks: int,
    out: Values,
    first_out: Sums,
    second_out: Sums,
    master_out: Sums,
    param: Values,
    firsts: Sums,
    seconds: Sums,
    master: Sums,
    grad: Mixed,
    size: int,
    far: bool,
    decays: bool,
    beta1: float,
    beta2: float,
    rest1: float,
    rest2: float,
    decay: float,
    rate: float,
    floor: float,
) -> None:
    start, stop = share(task, tasks, (size + LANES - 1) // LANES)
    for at in range(start * LANES, stop * LANES, LANES):
        left = size - at
        slope, weight = draw(grad, at, left), draw(master, at, left) if master else draw(param, at, left)
        first = _average(draw(firsts, at, left), beta1, slope, rest1)
        second = _average(draw(seconds, at, left), beta2, slope * slope, rest2)
        weight = _adam_step(weight, first, second, decays, decay, rate, floor)
        put(first_out, at, left, first, far)
        put(second_out, at, left, second, far)
        put(out, at, left, weight, far)
        if master:
            put(master_out, at, left, weight, far)


@formula
def _momentum_step(weight: Lanes, slope: Lanes, velocity: Lanes, *settings: Lanes) -> tuple[Lanes, Lanes]:
    nesterov, decays, rate, mu, decay, rescale = settings
    slope = where(decays, slope * rescale + decay * weight, slope * rescale)
    velocity = mu * velocity + slope
    return weight - rate * where(nesterov, slope + mu * velocity, velocity), velocity


@Loop
def _momentum(
    task: int,
    tasks: int,
    out: Values,
    velocity_out: Velocities,
    master_out: Sums,
    param: Values,
    velocities: Velocities,
    master: Sums,
    grad: Mixed,
    size: int,
    nesterov: bool,
    decays: bool,
    rate: float,
    mu: float,
    decay: float,
    rescale: float,
) -> None:
    start, stop = share(task, tasks, (size + LANES - 1) // LANES)
    for at in range(start * LANES, stop * LANES, LANES):
        left = size - at
        slope, weight = draw(grad, at, left), draw(master, at, left) if master else draw(param, at, left)
        weight, velocity = _momentum_step(
            weight, slope, draw(velocities, at, left), nesterov, decays, rate, mu, decay, rescale
        )
        put(velocity_out, at, left, velocity, False)
        put(out, at, left, weight, False)
        if master:
            put(master_out, at, left, weight, False)
