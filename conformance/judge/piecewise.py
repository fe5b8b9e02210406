"""Judges a large call in pieces, so that its memory stays near that of its tensors. Every element gets its bound."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES
from ...backends.errors import InvalidArgument
from ...backends.tensors import Tensor
from ..claims.bounded import Bounded
from ..claims.claim import Claim
from ..claims.findings import Clue, Finding, Sign
from ..claims.parts import Tolerance
from ..inputs.arguments import Arguments
from ..numerics.allowances import Allowed
from ..numerics.arithmetic import Origin
from ..numerics.balls import Ball
from ..numerics.bound import SumBound
from ..spec.definition import Definition
from ..spec.pieces import Pieces, pieces_of
from .judge import Judge, Observer, unobserved
from .screening import ScreeningJudge, judge_of_part

# A smaller probe is judged whole, since Python's own time is then most of the cost.
_SCREENED = 1 << 14


class PiecewiseJudge(Judge):
    """An output that is not cut is the sum of its pieces if it is a gradient, and otherwise the same in each."""

    def __init__(self, spec: Definition, arguments: Arguments, allow: Allowed, pieces: Pieces) -> None:
        super().__init__(spec, arguments, allow)
        self._pieces = pieces
        self._summed = [name for name in arguments.leaves if spec.gradient and name not in pieces.cut]

    @property
    def indivisible(self) -> dict[str, Claim]:
        return self._piece(0, {}).indivisible

    @property
    def leaves_a_choice(self) -> bool:
        return self._piece(0, {}).leaves_a_choice

    def _piece(self, at: int, outputs: Mapping[str, Any]) -> Judge:
        box = {name: self._pieces.box(name, leaf.shape, at) for name, leaf in self.arguments.leaves.items()}
        judge = judge_of_part(self, self._pieces.of(self.arguments.values, at), len(self._pieces), box)
        judge.guesses = self.guesses
        judge.follow(outputs)
        return judge

    def wrong(self, outputs: Mapping[str, Any], seen: Observer) -> Finding | None:
        laws = self.indivisible
        if finding := self._whole(laws, outputs, seen):
            return finding
        names = [name for name in self.arguments.leaves if name not in laws and name not in self._summed]
        sums: dict[str, Any] = dict.fromkeys(self._summed, (0.0, 0.0, False))
        if finding := self._each(outputs, names, sums, seen):
            return finding
        return self._whole({name: Bounded(Ball(*each)) for name, each in sums.items()}, outputs, seen)

    def _each(
        self,
        outputs: Mapping[str, Any],
        names: Iterable[str],
        sums: dict[str, tuple[Any, Any, Any]],
        seen: Observer,
    ) -> Finding | None:
        adding = self.rules.roundings(self._pieces.units) * max(self.rules.roundoff, self.rules.running.roundoff)
        adding += self.rules.half.roundoff if self.rules.half else 0
        undecided, reach = [], dict.fromkeys(sums, 0.0)
        for at in range(len(self._pieces)):
            got = self._pieces.of(outputs, at)
            judge = self._piece(at, got)
            got = {name: got[name] for name in names}
            # Once a piece has shown that the bound decides, one that is within a narrower bound needs no more.
            narrow = None if sums or seen is not unobserved or all(undecided) else judge.narrowed()
            if narrow and narrow.admits(got):
                continue
            finding = judge.wrong(got, seen)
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
                reach[name] = np.fmax(reach[name], np.nan_to_num(np.abs(sums[name][0]), posinf=0))
        for name, (centre, radius, spill) in sums.items():
            sums[name] = centre, radius + self._carried(np.size(centre)) * reach[name], spill
        self.undecided = undecided[0] if all(undecided) else None
        return None

    def _carried(self, elements: int) -> float:
        """The share of the running total by which a kernel errs, if it adds each term of a unit to that total.

        The terms of one piece may all round the same way. A radius is half of the bound.
        """
        largest = max(each.size for each in self.arguments.values.values() if isinstance(each, np.ndarray))
        count = largest // max(elements, 1)
        if count <= self._pieces.units or self.rules.origin is not Origin.ANY:
            return 0.0
        return count * min(1, 4 / len(self._pieces) ** 0.5) * self.rules.roundoff / 2

    def _whole(self, expected: Mapping[str, Claim], outputs: Mapping[str, Any], seen: Observer) -> Finding | None:
        claims = {name: each for name, each in expected.items() if name in self.arguments.leaves}
        judge = Judge(self.spec, self.arguments, self.allow, claims=claims)
        finding = judge.wrong({name: outputs[name] for name in claims}, seen)
        self.undecided = self.undecided or judge.undecided
        return finding


def _ball(judge: Judge, name: str) -> Ball:
    claim, shape = judge.expected[name], judge.arguments.leaves[name].shape
    assert isinstance(claim, Bounded)
    if isinstance(claim.stated, Ball):
        return claim.stated
    centre, expected = claim.example(), claim.terms
    if expected is None or centre.dtype.kind != "f" or not centre.size:
        return Ball(centre)
    wide = DTYPES["float64" if judge.rules.accumulator.bits > 24 else "float32"]
    window = SumBound(expected, wide, judge.rules).window(tuple(slice(0, extent) for extent in expected.shape))
    # Sums of no terms share one bound.
    return Ball(centre, (window.bound.reshape(shape) if np.ndim(window.bound) else np.full(shape, window.bound)) / 2)


def judge_for(
    spec: Definition,
    arguments: Arguments,
    allow: Allowed,
    written: Mapping[str, Tensor] | None = None,
    tolerance: Tolerance | None = None,
    store: Path | None = None,
) -> Judge:
    """Written values are compared as they are."""
    assert not isinstance(arguments.shapes, InvalidArgument)
    if arguments.own and not written and (pieces := pieces_of(spec, arguments.values, arguments.shapes)):
        return PiecewiseJudge(spec, arguments, allow, pieces)
    screened = not (arguments.own or written or spec.returned or spec.polynomial)
    if screened and (pieces := pieces_of(spec, arguments.values, arguments.shapes, _SCREENED)):
        return ScreeningJudge(spec, arguments, allow, pieces)
    return Judge(spec, arguments, allow, written, tolerance, store)
