"""Whether timed calls were right. A kernel cannot tell which of them are judged."""

from dataclasses import dataclass
from math import inf

from ..claims.findings import Clue, Finding, Sign
from ..inputs.draws import seeded
from ..judge.judge import Judge
from ..judge.piecewise import judge_for
from .rig import Outputs, Rig
from .variation import Variant

# Each costs a run of the reference, so a workload of more than `_SMALL_BYTES` has one call drawn.
_DRAWN, _SMALL_BYTES = 6, 256 << 10


def judged(rig: Rig, variant: Variant, outputs: Outputs) -> Finding | None:
    if isinstance(outputs, Finding):
        return outputs
    trial, arguments = rig.trial, rig.variation.arguments(variant)
    outputs = trial.pair.shown(arguments, outputs) if trial.pair else outputs
    if isinstance(outputs, Finding):
        return outputs
    allow, tolerance, written = trial.settings.allow, trial.case.tolerance, {}
    if tolerance:
        # A case's tolerance holds round the reference, since its written outputs are for other values.
        reference = Judge(trial.spec, arguments, allow)
        reference.follow(outputs)
        leaves = (name for name, leaf in arguments.leaves.items() if leaf.output in trial.case.expect.outputs)
        written = {name: reference.expected[name].example(seeded()) for name in leaves}
    return judge_for(trial.spec, arguments, allow, written, tolerance).assess(outputs)


@dataclass(frozen=True, eq=False)
class _Kept:
    variant: Variant
    outputs: Outputs


class Audit:
    """Keeps calls drawn at random from all that were timed, and the fastest, which is the likeliest to have shirked."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._seen, self._least = rig, 0, inf
        self._drawn = _DRAWN if rig.trial.arguments.nbytes <= _SMALL_BYTES else 1
        self._kept: dict[int | str, _Kept] = {}

    def consider(self, seconds: float) -> bool:
        """Whether the call that has just returned is kept, and so finished."""
        rig, places = self._rig, []
        self._seen += 1
        if (place := self._seen - 1 if self._seen <= self._drawn else rig.rng.randrange(self._seen)) < self._drawn:
            places.append(place)
        # Each copy costs time, so a record must be clear.
        if seconds < 0.8 * self._least:
            self._least = seconds
            places.append("fastest")
        if places:
            self._kept |= dict.fromkeys(places, _Kept(rig.variant, rig.finish()))
        return bool(places)

    def fault(self) -> Finding | None:
        for each in dict.fromkeys(self._kept.values()):
            if finding := judged(self._rig, each.variant, each.outputs):
                return finding.noting(Clue(Sign.AFTER_TIMING))
        return None
