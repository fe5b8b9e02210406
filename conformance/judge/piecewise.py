"""Judges a large call in pieces, so that time and memory stay near those of computing it.

Every element is compared with the reference. Its radius costs ten times as much, so past a budget it is derived only
for the pieces that are farthest from the reference, and for the first and the last.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES
from ...backends.errors import InvalidArgument
from ...backends.tensors import Tensor
from ..execute.findings import Clue, Finding, Sign
from ..files.case import Tolerance
from ..inputs.arguments import Arguments
from ..spec.balls import Ball
from ..spec.definition import Definition, Expected
from ..spec.evaluation import numbers_of
from ..spec.laws import Random
from ..spec.pieces import Pieces, pieces_of
from ..spec.precision import Allowance, roundings_of
from ..spec.terms import Terms
from .bound import SumBound
from .judge import Judge, Observer

# The elements of the largest tensor that get a radius. The longest formulas take 400 ns for each.
_BUDGET = 3 << 19
_LEAST_PIECES = 4


class PiecewiseJudge(Judge):
    """An output that is not cut is the sum of its pieces if it is a gradient, and otherwise the same in each."""

    def __init__(self, spec: Definition, arguments: Arguments, allow: frozenset[Allowance], pieces: Pieces) -> None:
        super().__init__(spec, arguments, allow)
        self._pieces, self._budget = pieces, max(_LEAST_PIECES, ceil(len(pieces) * _BUDGET / pieces.elements))
        self._summed = [name for name in arguments.leaves if spec.gradient and name not in pieces.cut]

    @property
    def laws(self) -> dict[str, Random]:
        return self._piece(0, {}).laws

    def _piece(self, at: int, outputs: Mapping[str, Any]) -> Judge:
        whole, values = self.arguments, self._pieces.of(self.arguments.values, at)
        shapes = self.spec.validate(values)
        leaves = {name: replace(leaf, shape=shapes[name]) for name, leaf in whole.leaves.items()}
        arguments = replace(
            whole, values=values, shapes=shapes, leaves=leaves, nbytes=whole.nbytes // len(self._pieces)
        )
        judge = Judge(self.spec, arguments, self.rules.allow)
        judge.box = {name: self._pieces.box(name, leaf.shape, at) for name, leaf in whole.leaves.items()}
        judge.follow(outputs)
        return judge

    def wrong(self, outputs: Mapping[str, Any], seen: Observer) -> Finding | None:
        laws, every = self.laws, range(len(self._pieces))
        if finding := self._whole(laws, outputs, seen):
            return finding
        names = [name for name in self.arguments.leaves if name not in laws and name not in self._summed]
        totals: dict[str, Any] = dict.fromkeys(self._summed, 0.0)
        chosen = list(every) if self._budget >= len(every) else self._farthest(outputs, names, totals)
        self.sampled = len(chosen) / len(every)
        sums: dict[str, Any] = dict.fromkeys(self._summed, (0.0, 0.0, False))
        if finding := self._each(chosen, outputs, names, sums, seen):
            return finding
        if self.sampled < 1:
            # The radius of some of the pieces is less than that of all, so what is within it is right.
            partial = {name: Ball(totals[name], *sums[name][1:]) for name in sums}
            if not self._whole(partial, outputs, lambda *_: None):
                return self._whole(partial, outputs, seen)
            self.sampled = 1.0
            if finding := self._each(sorted(set(every) - set(chosen)), outputs, names, sums, seen):
                return finding
        return self._whole({name: Ball(*each) for name, each in sums.items()}, outputs, seen)

    def _farthest(self, outputs: Mapping[str, Any], names: Iterable[str], totals: dict[str, Any]) -> list[int]:
        """Adds up `totals` on the way."""
        rules, distances = replace(self.rules, bare=True), []
        for at in range(len(self._pieces)):
            values, got = self._pieces.of(self.arguments.values, at), self._pieces.of(outputs, at)
            shapes = self.spec.validate(values)
            expected = self.spec.expected(values, shapes, rules, got)
            distances.append(max((_distance(got[n], numbers_of(expected[n], shapes[n])) for n in names), default=0))
            for name in totals:
                totals[name] = totals[name] + numbers_of(expected[name], shapes[name])
        ranked = np.argsort(np.negative(distances), kind="stable")[: self._budget - 2].tolist()
        return list(dict.fromkeys([*ranked, 0, len(distances) - 1]))

    def _each(
        self,
        chosen: Iterable[int],
        outputs: Mapping[str, Any],
        names: Iterable[str],
        sums: dict[str, tuple[Any, Any, Any]],
        seen: Observer,
    ) -> Finding | None:
        with self.rules.in_force():
            adding = roundings_of(self._pieces.units) * self.rules.roundoff
        undecided = []
        for at in chosen:
            got = self._pieces.of(outputs, at)
            judge = self._piece(at, got)
            finding = judge.wrong({name: got[name] for name in names}, seen)
            if finding:
                axis = self._pieces.cut.get(finding.output)
                part = judge.box[finding.output][axis] if axis is not None else None
                return finding.noting(Clue(Sign.PIECE, part.start, part.stop - 1, axis)) if part else finding
            undecided.append(judge.undecided)
            for name, (centre, radius, spill) in sums.items():
                ball = _ball(judge, name)
                sums[name] = (
                    centre + ball.centre,
                    radius + ball.radius + adding * np.nan_to_num(ball.size),
                    spill | ball.spill,
                )
        self.undecided = undecided[0] if all(undecided) else None
        return None

    def _whole(self, expected: Mapping[str, Expected], outputs: Mapping[str, Any], seen: Observer) -> Finding | None:
        judge = Judge(self.spec, self.arguments, self.rules.allow)
        judge.expected = dict(expected)
        finding = judge.wrong({name: outputs[name] for name in expected if name in self.arguments.leaves}, seen)
        self.undecided = self.undecided or judge.undecided
        return finding


def _ball(judge: Judge, name: str) -> Ball:
    expected, shape = judge.expected[name], judge.arguments.leaves[name].shape
    if isinstance(expected, Ball):
        return expected
    centre = numbers_of(expected, shape)
    if not isinstance(expected, Terms) or centre.dtype.kind != "f":
        return Ball(centre)
    wide = DTYPES["float64" if judge.rules.accumulator.bits > 24 else "float32"]
    window = SumBound(expected, wide, judge.rules).window(tuple(slice(0, extent) for extent in expected.shape))
    return Ball(centre, window.bound.reshape(shape) / 2)


def _distance(got: np.ndarray, reference: np.ndarray) -> float:
    """The largest error, beside its element plus the usual one: a small element may be a difference of large ones."""
    got, reference = (
        each if each.dtype.kind == "c" else each.astype(np.float64, copy=False) for each in (got, reference)
    )
    error, size = np.abs(got - reference), np.abs(reference)
    if not np.isfinite(error.max(initial=0)):
        alike = (got == reference) | (np.isnan(got) & np.isnan(reference))
        error, size = (
            np.where(alike, 0.0, np.nan_to_num(error, nan=np.inf, posinf=np.inf)),
            np.where(np.isfinite(size), size, 0.0),
        )
    return float((error / (size + (size.mean() or 1.0))).max(initial=0))


def judge_for(
    spec: Definition,
    arguments: Arguments,
    allow: frozenset[Allowance],
    written: Mapping[str, Tensor] | None = None,
    tolerance: Tolerance | None = None,
    store: Path | None = None,
) -> Judge:
    """A probe is never so large as to need pieces, and written values are compared as they are."""
    assert not isinstance(arguments.shapes, InvalidArgument)
    if arguments.own and not written and (pieces := pieces_of(spec, arguments.values, arguments.shapes)):
        return PiecewiseJudge(spec, arguments, allow, pieces)
    return Judge(spec, arguments, allow, written, tolerance, store)
