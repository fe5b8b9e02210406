"""What changed between an earlier run and a later one, result by result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ...backends.errors import UsageError
from ..claims.findings import Cause
from ..inputs.design.found import FOUND
from ..judge.records import Result, Run, Verdict
from .idle import called
from .known.matching import Known, failures_of

#: These cost more than one call's result, so a case that was only wrong has got worse.
_GRAVE = frozenset({Cause.CRASH, Cause.TIMEOUT, Cause.MEMORY})
_COMMANDS = ("check", "judge")


class Kind(StrEnum):
    BROKEN = "broken"
    REMOVED = "removed"
    FIXED = "fixed"
    ADDED = "added"


@dataclass(frozen=True)
class Change:
    kind: Kind
    #: The later result, or the earlier one if there is no later.
    row: Result
    old: Result | None
    new: Result | None
    regression: bool = False


@dataclass(frozen=True)
class Progress:
    changes: Sequence[Change]
    #: Results of the later run that failed in the earlier one too.
    still_failing: Sequence[Result]
    still_passing: int
    #: Results that the other run did not select, or did not reach.
    only_old: Sequence[Result]
    only_new: Sequence[Result]
    #: Results of the later run that say nothing of their kernel.
    unjudged: Sequence[Result]
    #: The earlier run's builds, under the later one's labels.
    old_builds: Mapping[str, str]
    #: The ways in which the two runs differ, other than in the backend's code.
    caveats: Sequence[str]

    @property
    def regressions(self) -> list[Change]:
        return [each for each in self.changes if each.regression]


def is_wrong(row: Result) -> bool:
    return row.verdict.breaks or row.verdict is Verdict.XFAIL


def _is_unjudged(row: Result) -> bool:
    return row.verdict is Verdict.ERROR or row.cause in (Cause.BAD_CASE, Cause.NO_ROOM)


def compare(old: Run, new: Run) -> Progress:
    """Raises UsageError if the two cannot be compared."""
    for command in (run.environment.command for run in (old, new)):
        if command not in _COMMANDS:
            hint = "; compare times with `phi-run bench --baseline`" * (command == "bench")
            raise UsageError(f"--against compares results of check or judge, and these are of {command}{hint}")
    labels = _paired(_labels(old), _labels(new))
    earlier = [replace(row, backend=labels.get(row.backend, row.backend)) for row in old.results]
    had, has = _Registered(old, labels), _Registered(new, {})
    known = Known(new.environment.known_failures)
    sound = {(row.backend, row.kernel) for row in earlier if called(row)}
    sound -= {(row.backend, row.kernel) for row in earlier if row.case.startswith(FOUND) and is_wrong(row)}
    changes, failing, passing, only_old, only_new, unjudged = [], [], 0, [], [], []
    for before, now in _pairs(earlier, new.results):
        ran = before if before and called(before) and not _is_unjudged(before) else None
        if now and _is_unjudged(now):
            unjudged.append(now)
        elif now and called(now) and ran:
            if change := _changed(ran, now, known):
                changes.append(change)
            elif is_wrong(now):
                failing.append(now)
            else:
                passing += 1
        elif now and called(now):
            if (before and not _is_unjudged(before)) or had.lacks(now):
                changes.append(Change(Kind.ADDED, now, before, now))
            elif now.case.startswith(FOUND) and now.verdict.breaks and (now.backend, now.kernel) in sound:
                # A new path brings its own calls.
                changes.append(Change(Kind.BROKEN, now, None, now, True))
            else:
                only_new.append(now)
        elif ran and (now or has.lacks(ran)):
            excused = now.cause is Cause.LISTED if now else known.skipped(ran) is not None
            changes.append(Change(Kind.REMOVED, now or ran, ran, now, not (is_wrong(ran) or excused)))
        elif ran and not ran.case.startswith(FOUND):
            only_old.append(ran)
    builds = {labels.get(label, label): build for label, build in old.environment.builds.items()}
    return Progress(changes, failing, passing, only_old, only_new, unjudged, builds, list(_caveats(old, new, labels)))


def _changed(old: Result, new: Result, known: Known) -> Change | None:
    if not is_wrong(new):
        return Change(Kind.FIXED, new, old, new) if is_wrong(old) else None
    if not is_wrong(old):
        return Change(Kind.BROKEN, new, old, new, new.verdict.breaks)
    was_grave, is_grave = (any(each.cause in _GRAVE for each in failures_of(row)) for row in (old, new))
    # The later run's list decides, so that removing an entry, or the whole list, breaks nothing.
    if new.verdict.breaks and ((is_grave and not was_grave) or known.expects(old)):
        return Change(Kind.BROKEN, new, old, new, True)
    return None


def _labels(run: Run) -> list[str]:
    return list(dict.fromkeys([*run.environment.devices, *(row.backend for row in run.results)]))


def _paired(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """The later label of a backend that was renamed, by its earlier one."""
    gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
    if gone and come and len(gone) + len(come) > 2:
        raise UsageError(
            f"cannot tell which of {', '.join(gone)} became which of {', '.join(come)}; compare one backend at a time"
        )
    return dict(zip(gone, come, strict=False))


def _pairs(old: Sequence[Result], new: Sequence[Result]) -> Iterator[tuple[Result | None, Result | None]]:
    """A case file may have moved, so its path counts only where two files have a case of one name."""

    def name(row: Result) -> tuple[str, ...]:
        return row.backend, row.kernel, row.case, row.dtype

    shared = {key for rows in (old, new) for key, count in Counter(map(name, rows)).items() if count > 1}
    before, now = ({(*name(row), row.file * (name(row) in shared)): row for row in rows} for rows in (old, new))
    return ((before.get(key), now.get(key)) for key in sorted(before.keys() | now.keys()))


class _Registered:
    """What a run knew its backends to have, selected or not. It tells a kernel that is gone from one left out."""

    def __init__(self, run: Run, labels: Mapping[str, str]) -> None:
        self._pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for each in run.environment.selected:
            kernels = (*each.ran.items(), *each.left.items())
            self._pairs[labels.get(each.backend, each.backend)].update(
                (kernel, dtype) for kernel, dtypes in kernels for dtype in dtypes.split()
            )
        # Without that record only the rows can tell, and only if they are all there.
        for row in () if run.shortfall else run.results:
            pairs = self._pairs[labels.get(row.backend, row.backend)]
            pairs.update([(row.kernel, row.dtype)] * called(row))

    def lacks(self, row: Result) -> bool:
        return row.backend in self._pairs and (row.kernel, row.dtype) not in self._pairs[row.backend]


def _caveats(old: Run, new: Run, labels: Mapping[str, str]) -> Iterator[str]:
    before, now = old.environment, new.environment
    yield from (f"{label} is compared with {was} of the earlier run" for was, label in labels.items())
    if before.seed != now.seed:
        yield f"--seed went from {before.seed} to {now.seed}, so a change may be due to other inputs"
    if before.allow != now.allow:
        yield f"--allow went from {_words(before.allow)} to {_words(now.allow)}, so a change may be due to the bound"
    for name, was in before.versions.items():
        if name in ("phi-run", "paddle", "torch") and now.versions.get(name, was) != was:
            yield f"{name} went from {was} to {now.versions[name]}"
    if old.shortfall:
        yield "the earlier run stopped early, so it lacks results"


def _words(names: Iterable[str]) -> str:
    return ",".join(names) or "none"
