"""Where the outputs of several backends or dtypes differ, on identical inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import prod

import numpy as np

from ...backends.tensors import Shape
from .accuracy import Errors, Worst
from .records import Result

_MAP_ROWS, _MAP_COLUMNS, _WORST_SHOWN = 4, 64, 3


class State(IntEnum):
    EQUAL = 0
    ROUNDING = 1
    WRONG = 2


@dataclass(frozen=True, eq=False)
class Side:
    result: Result
    #: Empty for a side that did not return.
    errors: Mapping[str, Errors]
    #: The one input of a pointwise kernel.
    input: np.ndarray | None = None


@dataclass(frozen=True)
class Element:
    index: Shape
    reference: float
    #: By the side's position.
    got: Mapping[int, float]
    state: State
    input: float | None


@dataclass(frozen=True, eq=False)
class OutputDiff:
    name: str
    shape: Shape
    #: By the side's position.
    errors: Mapping[int, Worst]
    differing: int
    largest_difference: float
    worst: tuple[Element, ...]
    #: The worst State in each cell of a grid over the last axis and all the others.
    grid: np.ndarray


def compare(sides: Sequence[Side]) -> list[OutputDiff]:
    names = dict.fromkeys(name for side in sides for name in side.errors)
    x = next((side.input for side in sides if side.input is not None), None)
    with np.errstate(all="ignore"):
        return [
            _compare(name, {at: s.errors[name] for at, s in enumerate(sides) if name in s.errors}, x) for name in names
        ]


def _compare(name: str, errors: Mapping[int, Errors], x: np.ndarray | None) -> OutputDiff:
    first, *others = errors.values()
    shape = first.got.shape
    state, gap, badness = np.zeros(shape, np.int8), np.zeros(shape), np.zeros(shape)
    for other in others:
        same_kind = other.got.dtype == first.got.dtype and first.got.dtype.kind in "iub"
        mine, theirs = first.got.astype(np.float64), other.got.astype(np.float64)
        differs = first.got != other.got if same_kind else (mine != theirs) & ~(np.isnan(mine) & np.isnan(theirs))
        gap = np.maximum(gap, np.where(differs, np.fmin(np.abs(mine - theirs), np.inf), 0))
        state = np.maximum(state, differs.astype(np.int8))
    differing = int(np.count_nonzero(state))
    for each in errors.values():
        state = np.where(each.right, state, State.WRONG)
        badness = np.maximum(badness, np.where(each.right, 0, np.fmin(each.error, np.inf)))
    candidates = np.flatnonzero(state == max(state.max(initial=0), State.ROUNDING))
    scores = (badness if badness.any() else gap).reshape(-1)[candidates]
    worst = tuple(
        Element(
            tuple(map(int, np.unravel_index(at, shape))),
            first.reference.flat[at].item(),
            {side: each.got.flat[at].item() for side, each in errors.items()},
            State(state.flat[at]),
            None if x is None else float(x.flat[at]),
        )
        for at in candidates[np.argsort(-scores, kind="stable")[:_WORST_SHOWN]]
    )
    summaries = {side: each.worst for side, each in errors.items()}
    return OutputDiff(name, shape, summaries, differing, float(gap.max(initial=0)), worst, _grid(state))


def _grid(state: np.ndarray) -> np.ndarray:
    grid = state.reshape(prod(state.shape[:-1]), prod(state.shape[-1:]))
    # A map of a wrong output earns more rows than one of rounding noise.
    rows = _MAP_ROWS * (2 if (state == State.WRONG).any() else 1)
    for axis, most in enumerate((rows, _MAP_COLUMNS)):
        cells = min(most, grid.shape[axis])
        grid = np.maximum.reduceat(grid, np.arange(cells) * grid.shape[axis] // cells, axis) if grid.size else grid
    return grid
