"""The trial of a case that sweeps bit patterns: one call, judged a block at a time, with its error against input."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...backends.dtypes import format_of, is_floating
from ..claims.findings import Clue, Finding, Sign
from ..execute.arena import POISONS
from ..files.case import Expectation
from ..inputs.draws import seeded
from ..numerics.arithmetic import Arithmetic
from ..numerics.terms import BLOCK
from .accuracy import measure
from .explanation import explained
from .judge import Judge
from .profile import bands_of
from .records import Band
from .trial import Trial

_EXPONENT = np.uint64(0x7FF << 52)


@dataclass
class Sweep(Trial):
    bands: list[Band] = field(default_factory=list, init=False)

    @property
    def inputs(self) -> np.ndarray:
        return self.arguments.values[self.spec.signature.input_names[0]]

    def _first_fault(self, expect: Expectation, thorough: bool) -> Finding | None:
        # A kernel in NumPy would warn of each overflow, and of each signalling NaN.
        with np.errstate(all="ignore"):
            call = self._invoke(self.arguments, POISONS[0])
            self._unguarded |= dict.fromkeys(call.unguarded)
            self.judge, self.outputs = Judge(self.spec, self.arguments, self.settings.allow), call.outputs
            if call.outputs is None:
                return call.finding
            self.ledger.note(call.finding)
            for name, leaf in self.arguments.leaves.items():
                if finding := self.ledger.note(leaf.misfit(name, call.outputs[name])):
                    return call.finding or finding
            finding = self._wrong_values({name: call.outputs[name] for name in self.arguments.leaves})
            if call.finding or not finding:
                return call.finding
            # Either poison is among the inputs, so only both can show that an element was never written.
            again = self._invoke(self.arguments, POISONS[1])
            calls = [replace(each, finding=finding) for each in (call, again)]
            return explained(calls, calls[0], None)

    def _wrong_values(self, outputs: Mapping[str, np.ndarray]) -> Finding | None:
        doubtful, off, worst = self._doubtful(outputs), dict.fromkeys(outputs, 0), None
        for at in (doubtful[start : start + BLOCK] for start in range(0, len(doubtful), BLOCK)):
            judge, got = self._judge_of(_quiet(self.inputs[at])), {name: each[at] for name, each in outputs.items()}
            measured = {name: errors for name, (_, errors) in measure(judge, got).items()}
            if not all(map(judge.parts, got)) and (finding := judge.assess(got)):
                return finding
            self.bands += bands_of(self.inputs[at], measured.values())
            if not all(errors.right.all() for errors in measured.values()):
                self.ledger.examine(judge, got)
            for name, errors in ((name, errors) for name, errors in measured.items() if not errors.right.all()):
                off[name.partition(".")[0]] += errors.worst.off
                if worst is None or errors.worst.share > worst[0]:
                    worst = errors.worst.share, judge, got, at
        return worst and self._placed(worst[1].assess(worst[2]), worst[3], off)

    def _placed(self, finding: Finding | None, at: np.ndarray, off: Mapping[str, int]) -> Finding:
        """The finding for the elements `at`, as one for the whole call."""
        assert finding and finding.mismatch
        (inner,) = finding.mismatch.index
        finding = finding.moved(index=(int(at[inner]),), off=off[finding.output], total=self.inputs.size)
        value, *clues = finding.clues
        if not any(clue.sign is Sign.INPUTS for clue in clues):
            clues.insert(0, Clue(Sign.INPUTS, {self.spec.signature.input_names[0]: str(self.inputs[at[inner]])}))
        return replace(finding, clues=(value, *clues))

    def _judge_of(self, x: np.ndarray) -> Judge:
        whole = self.arguments
        arguments = replace(
            whole,
            values={**whole.values, self.spec.signature.input_names[0]: x},
            shapes=dict.fromkeys(whole.leaves, x.shape),
            leaves={name: replace(leaf, shape=x.shape) for name, leaf in whole.leaves.items()},
            nbytes=whole.nbytes * x.size // self.inputs.size,
        )
        return Judge(self.spec, arguments, self.settings.allow)

    def _doubtful(self, outputs: Mapping[str, np.ndarray]) -> np.ndarray:
        """The elements that need their bound."""
        x = self.inputs
        # A second rounding on the way to 16 bits could miss the nearest value.
        if x.size > 2 * BLOCK and all(
            each.dtype == np.float32 or not is_floating(each.dtype) for each in outputs.values()
        ):
            blocks = (slice(start, start + BLOCK) for start in range(0, x.size, BLOCK))
            at = np.flatnonzero(np.concatenate([self._inexact(block, outputs) for block in blocks]))
        else:
            at = np.arange(x.size)
        # IEEE 754 lets any operation answer a signalling NaN with a NaN, also where a quiet one has another answer.
        excused = _bits(x[at]) != _bits(_quiet(x[at]))
        for each in outputs.values():
            excused &= np.isnan(each[at])
        return at[~excused]

    def _inexact(self, block: slice, outputs: Mapping[str, np.ndarray]) -> np.ndarray:
        """Where an output is not the reference rounded, which any bound admits, and where that rounding errs most."""
        x, rules = _quiet(self.inputs[block]), Arithmetic(self.arguments.dtype, allow=self.settings.allow, bare=True)
        values = {**self.arguments.values, self.spec.signature.input_names[0]: x}
        expected, inexact = self.spec.expected(values, dict.fromkeys(outputs, x.shape), rules), np.zeros(x.shape, bool)
        for name, got in ((name, each[block]) for name, each in outputs.items()):
            centre = expected[name].example(seeded())
            if (differs := _bits(got) != _bits(centre.astype(got.dtype))).any():
                inexact |= differs & ~(np.isnan(got) & np.isnan(centre))
            inexact[_worst_rounding(got, centre) if is_floating(got.dtype) else 0] = True
        return inexact


def _worst_rounding(got: np.ndarray, centre: np.ndarray) -> Any:
    if (got == centre).all():
        return 0
    centre = centre.astype(np.float64, copy=False)
    binade = np.maximum((centre.view(np.uint64) & _EXPONENT).view(np.float64), format_of(got.dtype).smallest_normal)
    share = np.abs(got - centre) / binade
    return np.argmax(np.where(share <= format_of(got.dtype).roundoff, share, 0.0))


def _bits(array: np.ndarray) -> np.ndarray:
    return array.view(f"u{array.itemsize}")


def _quiet(x: np.ndarray) -> np.ndarray:
    """With the quiet bit set in each NaN."""
    nan = np.isnan(x) & (format_of(x.dtype).width > 8)
    return np.where(nan, _bits(x) | 1 << format_of(x.dtype).bits - 2, _bits(x)).view(x.dtype) if nan.any() else x
