"""What every format shows of the changes since an earlier run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..conformance.gate.progress import Change, Kind, Progress, is_wrong
from ..conformance.judge.records import Result, Run
from .summary import clipped, counted, ordered, short_dtype

HEADING = ("change", "kernel", "dtypes", "results", "for example")


@dataclass(frozen=True)
class Line:
    """The changes of one kind in one kernel."""

    title: str
    kernel: str
    #: The smallest first.
    changes: Sequence[Change]
    #: How many of the kernel's results failed in both runs.
    still_failing: int

    @property
    def tone(self) -> str:
        """Of three: "bad" fails the comparison, and "doubtful" deserves a look."""
        first = self.changes[0]
        if first.regression:
            return "bad"
        return "good" if first.kind in (Kind.FIXED, Kind.ADDED) and not is_wrong(first.row) else "doubtful"

    @property
    def cells(self) -> list[str]:
        first = self.changes[0]
        dtypes = " ".join(map(short_dtype, ordered(each.row.dtype for each in self.changes)))
        left = f" ({self.still_failing:,} still failing)" * bool(self.still_failing and first.kind is Kind.FIXED)
        example = "" if first.kind is Kind.ADDED and not is_wrong(first.row) else f"{first.row.case}: {story(first)}"
        return [self.title, self.kernel, dtypes, f"{len(self.changes):,}{left}", clipped(example, 200)]


def title(change: Change) -> str:
    if change.kind is Kind.ADDED and is_wrong(change.row):
        return "added, failing" if change.row.verdict.breaks else "added, known failure"
    if change.kind is Kind.REMOVED and change.old and is_wrong(change.old):
        return "removed, was failing"
    return change.kind + ", known failure" * (change.kind in (Kind.BROKEN, Kind.REMOVED) and not change.regression)


def story(change: Change) -> str:
    old, new = change.old, change.new
    was = f"was {old.verdict}, " if old else "was absent, "
    if new is None:
        return f"{was}and the backend no longer has the kernel in {change.row.dtype}"
    message = old.message if old and change.kind is Kind.FIXED else new.message
    if change.kind is Kind.FIXED:
        return was.removesuffix(", ") + f": {message}" * bool(message)
    return f"{was}now {new.verdict}" + f": {message}" * bool(message)


def lines(progress: Progress) -> list[Line]:
    """Regressions come first."""
    found: dict[tuple[bool, int, str, str, str], list[Change]] = defaultdict(list)
    for each in sorted(progress.changes, key=lambda each: (each.row.case_bytes, each.row.key)):
        row = each.row
        found[not each.regression, list(Kind).index(each.kind), title(each), row.backend, row.kernel].append(each)
    failing = Counter((row.backend, row.kernel) for row in progress.still_failing)
    several = len({backend for *_, backend, _ in found}) > 1
    order = sorted(found, key=lambda key: (*key[:2], key[2] == Kind.ADDED, *key[2:]))
    return [Line(key[2], key[4] + f" on {key[3]}" * several, found[key], failing[key[3:]]) for key in order]


def counts(progress: Progress) -> dict[str, int]:
    kinds = Counter(each.kind for each in progress.changes)
    return {kind.value: kinds[kind] for kind in (Kind.FIXED, Kind.BROKEN, Kind.ADDED, Kind.REMOVED)}


def headline(progress: Progress) -> str:
    failing = sum(each.kind is Kind.ADDED and is_wrong(each.row) for each in progress.changes)
    parts = [
        f"{count:,} {kind}" + f" ({failing:,} failing)" * bool(failing and kind == Kind.ADDED)
        for kind, count in counts(progress).items()
    ]
    return (
        f"{', '.join(parts)}; {len(progress.still_failing):,} still failing, {progress.still_passing:,} still passing"
    )


def remarks(run: Run, progress: Progress) -> Iterator[str]:
    for label, build in run.environment.builds.items():
        old = progress.old_builds.get(label)
        was = "the same build" if old == build else f"build {old}" if old else "a build that was not recorded"
        yield f"{label}: build {build}, against {was}"
    yield from progress.caveats
    for side, rows in (("earlier", progress.only_old), ("later", progress.only_new)):
        if rows:
            failing = sum(map(is_wrong, rows))
            extent = counted(len(rows), "result") + f" ({failing:,} failing)" * bool(failing)
            kernels = clipped(", ".join(dict.fromkeys(row.kernel for row in rows)), 200)
            yield f"not compared: {extent} that only the {side} run has, of {kernels}"


def section(progress: Progress) -> dict[str, Any]:
    """For --json."""

    def plain(row: Result) -> dict[str, Any]:
        return {name: getattr(row, name) for name in ("kernel", "case", "backend", "dtype", "file")}

    return {
        **counts(progress),
        "regressions": len(progress.regressions),
        "still_failing": len(progress.still_failing),
        "still_passing": progress.still_passing,
        "only_old": len(progress.only_old),
        "only_new": len(progress.only_new),
        "old_builds": progress.old_builds,
        "caveats": progress.caveats,
        "changes": [
            plain(each.row)
            | {"change": each.kind, "regression": each.regression}
            | {"old": each.old and each.old.verdict, "new": each.new and each.new.verdict}
            for each in progress.changes
        ],
    }
