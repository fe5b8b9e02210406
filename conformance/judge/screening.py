"""Passes a large probe that is right, a piece at a time, so that the reference's temporaries stay in the cache.

Each piece meets a narrow bound, and the rows that are outside it meet their real one. It never fails a call: where a
doubt is left, the whole call is judged.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ..claims.claim import Claim
from ..inputs.arguments import Arguments
from ..numerics.allowances import Allowed
from ..numerics.balls import Ball
from ..numerics.bound import BallBound
from ..numerics.glance import floor_of, surely_right
from ..numerics.terms import Block, blocks
from ..spec.definition import Definition
from ..spec.pieces import Pieces
from .judge import Judge

# Where most of a piece is in doubt, the call is likely to fail. One of so few pieces then goes straight to be judged.
_FEW_PIECES = 4


def judge_of_part(whole: Judge, values: Mapping[str, Any], parts: int, box: Mapping[str, Block] | None = None) -> Judge:
    """For the arguments of one of so many parts of a call."""
    arguments, shapes = whole.arguments, whole.spec.validate(values)
    leaves = {name: replace(leaf, shape=shapes[name]) for name, leaf in arguments.leaves.items()}
    arguments = replace(arguments, values=values, shapes=shapes, leaves=leaves, nbytes=arguments.nbytes // parts)
    return Judge(whole.spec, arguments, whole.allow, box=box or {})


class ScreeningJudge(Judge):
    """An output that is not cut is the sum of its pieces if it is a gradient, and otherwise the same in each."""

    def __init__(self, spec: Definition, arguments: Arguments, allow: Allowed, pieces: Pieces) -> None:
        super().__init__(spec, arguments, allow)
        self._pieces = pieces
        self._summed = [name for name in arguments.leaves if spec.gradient and name not in pieces.cut]
        self._passed = False

    @property
    def indivisible(self) -> dict[str, Claim]:
        return {} if self._passed else super().indivisible

    def _is_surely_right(self, outputs: Mapping[str, Any]) -> bool:
        pieces, sums = self._pieces, {}
        if len(pieces) > 1 and not all(is_floating(outputs[name].dtype) for name in self._summed):
            return super()._is_surely_right(outputs)
        for at in range(len(pieces)):
            judge = judge_of_part(self, pieces.of(self.arguments.values, at), len(pieces))
            narrow, got = judge.narrowed() or judge, pieces.of(outputs, at)
            for name in self._summed if len(pieces) > 1 else ():
                del got[name]
                for part in narrow.parts(name):
                    centre, rest, slack, *_ = floor_of(part.bound, tuple(slice(0, n) for n in part.bound.shape))
                    so_far = sums.get((name, part.suffix), (0.0, 0.0))
                    sums[name, part.suffix] = so_far[0] + (centre + rest), so_far[1] + slack
            if not (narrow.admits(got) or self._admits_the_rest(narrow, got)):
                return False
        for (name, suffix), (centre, slack) in sums.items():
            got = (np.imag if suffix == ".imag" else np.real)(outputs[name]).reshape(centre.shape)
            bound = BallBound(Ball(centre, np.where(np.isfinite(slack), slack / 2, 0.0)), got.dtype, self.rules)
            if not all(surely_right(got[block], bound, block).all() for block in blocks(got.shape)):
                return False
        self._passed = True
        return True

    def _admits_the_rest(self, narrow: Judge, got: Mapping[str, Any]) -> bool:
        """Whether the units of a piece in which anything is outside the narrow bound are within the real one."""
        if not all(map(narrow.parts, got)) or any(name in got for name in self._summed):
            return False
        cut, values = self._pieces.cut, narrow.arguments.values
        doubted = np.zeros(self._pieces.units_in(values), bool)
        for name, array in got.items():
            for wrong in (part.wrong(array).reshape(array.shape) for part in narrow.parts(name)):
                by_unit = np.moveaxis(wrong, cut[name], 0).reshape(len(doubted), -1) if name in cut else wrong.ravel()
                doubted |= by_unit.any(-1)
        if doubted.mean() > 0.5 and len(self._pieces) <= _FEW_PIECES:
            return False
        values, got = (self._pieces.picked(each, doubted) for each in (values, got))
        return judge_of_part(self, values, len(self._pieces)).admits(got)
