"""What several calls on the same arguments say about a fault: poison that stayed, a stale result, a race."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..claims.findings import Clue, Finding, Sign
from ..execute.arena import POISONS
from ..execute.returned import flatten, owner
from ..execute.subject import Call
from ..inputs.footprint import LEAN_BYTES
from ..spec.lineage import shape_of


def explained(calls: Sequence[Call], wrong: Call, stale: Mapping[str, Any] | None) -> Finding:
    """The finding of the `wrong` call, with what the others add. `stale` are the outputs for the values before."""
    finding = wrong.finding
    assert finding is not None
    unwritten = _unwritten(calls, finding)
    if unwritten and finding.mismatch:
        return replace(finding, clues=(unwritten, finding.clues[0]))
    clues = (*filter(None, [unwritten]), *finding.clues, *_explanations(calls, wrong, stale))
    return replace(finding, clues=clues, flaky=not all(call.finding for call in calls))


def identical(left: Mapping[str, Any] | None, right: Mapping[str, Any] | None) -> bool:
    if left is None or right is None or any(shape_of(left[name]) != shape_of(right[name]) for name in left):
        return False
    mine, theirs = flatten(left), flatten(right)
    return mine.keys() == theirs.keys() and all(
        (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()
        for a, b in zip(mine.values(), theirs.values(), strict=True)
    )


def _unwritten(calls: Sequence[Call], finding: Finding) -> Clue | None:
    """Name an element that held the poison after every wrong call."""
    wrong = [(call.poison, flatten(call.outputs)) for call in calls if call.finding and call.outputs is not None]
    for name, first in wrong[0][1].items():
        if name.partition(".")[0] != finding.output:
            continue
        # With one poison, a value narrower than 4 bytes could match by chance.
        if len({poison for poison, _ in wrong}) < 2 and (first.itemsize < 4 or len(calls) > 1):
            continue
        if first.nbytes > LEAN_BYTES or any(
            name not in arrays or arrays[name].shape != first.shape for _, arrays in wrong
        ):
            continue
        kept = np.ones(first.size, bool)
        for poison, arrays in wrong:
            words = arrays[name].reshape(-1, 1).view(f"u{min(arrays[name].itemsize, 8)}")
            for column in words.T:
                kept &= column == int.from_bytes(bytes([poison]) * words.itemsize)
        if kept.any():
            index = [int(at) for at in np.unravel_index(np.argmax(kept), first.shape)]
            where = f"{name}{index or ''}"
            return Clue(Sign.UNWRITTEN_MANY, where, kept.sum() - 1) if kept.sum() > 1 else Clue(Sign.UNWRITTEN, where)
    return None


def _explanations(calls: Sequence[Call], last: Call, stale: Mapping[str, Any] | None) -> Iterator[Clue]:
    mismatch = last.finding.mismatch if last.finding else None
    if mismatch and stale is not None and last.outputs is not None:
        name = owner(mismatch.output)
        if identical({name: last.outputs[name]}, {name: stale[name]}):
            yield Clue(Sign.STALE, name)
    by_poison = [[call.outputs for call in calls if call.poison == poison] for poison in POISONS]
    steady = all(len(group) > 1 and all(identical(each, group[0]) for each in group) for group in by_poison)
    if steady and not identical(by_poison[0][0], by_poison[1][0]):
        yield Clue(Sign.UNINITIALISED)
    wrong = sum(call.finding is not None for call in calls)
    if wrong < len(calls):
        yield Clue(Sign.FLAKY, wrong, len(calls))
