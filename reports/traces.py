"""What `trace` found, and what `judge` makes of a trace, in the terminal."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..conformance.files.case import Case
from ..conformance.files.coverage import NO_DTYPE, NO_SPECIFICATION, SO_FAR, Gap
from ..conformance.gate.gate import Decision, Exit
from ..conformance.judge.records import Result, Verdict
from ..conformance.numerics.limits import size_text
from .screen import Screen, verdict_piece
from .summary import conclusion, one_line
from .verdicts import show_decision, show_evidence

STOPPED = "judge stopped at the first wrong call; --keep-going judges the rest"
_LINES_SHOWN = 5


@dataclass(frozen=True)
class Ending:
    """How the traced program ended. For PaddleAPITest's lines: how many were tried, and by reason, those not used."""

    exit: Exit = Exit.HOLDS
    text: str = ""
    lines: int = 0
    unused: Mapping[str, Sequence[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Values:
    folder: Path
    launches: int
    nbytes: int


@dataclass
class TraceSummary:
    source: str
    out: Path
    ending: Ending
    #: Launches by kernel and dtype, and those that have no case, by kernel, dtype and reason.
    launched: Counter[tuple[str, str]]
    left_out: Counter[tuple[str, str, str]]
    cases: Sequence[Case]
    values: Values | None = None
    #: The launches of those cases whose values were asked for, and not kept.
    unsaved: Sequence[Gap] = ()
    #: The files of --load of which no kernel was launched.
    idle: Sequence[Path] = ()

    @property
    def shortfalls(self) -> Iterator[str]:
        yield from (f"no kernel of {path} was launched, so nothing in it is judged" for path in self.idle)
        if self.ending.text.endswith(SO_FAR):
            yield f"{self.source}: {self.ending.text}"

    @property
    def exit(self) -> Exit:
        return self.ending.exit if self.cases or self.ending.exit is Exit.INTERRUPTED else Exit.WRONG_REQUEST


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{('es' if noun.endswith('ch') else 's') * (count != 1)}"


def _counted(gaps: Iterable[Gap]) -> str:
    """Kernels with their launches: "add (3), relu (1)"."""
    counts = Counter[str]()
    for gap in gaps:
        counts[gap.kernel] += gap.launches
    return ", ".join(f"{kernel} ({count:,})" for kernel, count in counts.items())


def _by_reason(gaps: Iterable[Gap]) -> dict[str, list[Gap]]:
    found = defaultdict(list)
    for gap in gaps:
        found[gap.reason].append(gap)
    return found


def gap_lines(gaps: Iterable[Gap], fate: str) -> Iterator[str]:
    """A line for each reason, which counts the launches and names their kernels."""
    for reason, alike in _by_reason(gaps).items():
        yield f"{_many(sum(gap.launches for gap in alike), 'launch')} {fate}: {_counted(alike)}: {reason}"


def unspecified_text(gaps: Iterable[Gap]) -> str:
    named = [gap if gap.reason == NO_SPECIFICATION else replace(gap, kernel=_in_dtype(gap)) for gap in gaps]
    return f"No specification, so not judged: {_counted(named)}." if named else ""


def _in_dtype(gap: Gap) -> str:
    return f"{gap.kernel} in {gap.reason.removeprefix(NO_DTYPE)}"


def _remarks(summary: TraceSummary) -> Iterator[str]:
    ending = summary.ending
    if ending.lines:
        yield f"{ending.lines - sum(map(len, ending.unused.values())):,} of {_many(ending.lines, 'line')} used"
    for reason, lines in ending.unused.items():
        some = ", ".join(map(str, lines[:_LINES_SHOWN])) + ", ..." * (len(lines) > _LINES_SHOWN)
        yield f"{_many(len(lines), 'line')} skipped: {reason} (line {some})"
    left_out = (Gap(kernel, count, reason) for (kernel, _, reason), count in summary.left_out.items())
    for reason, gaps in _by_reason(left_out).items():
        yield f"left out, {reason}: {_counted(gaps)}"
    for kernel, names in dict.fromkeys((case.kernel, case.unrecovered) for case in summary.cases if case.unrecovered):
        yield f"marked as unrecovered, and skipped until it is filled in: {', '.join(names)} of {kernel}"
    yield from gap_lines(summary.unsaved, "without values")
    yield from summary.shortfalls
    if ending.text and not ending.text.endswith(SO_FAR):
        yield f"{summary.source}: {ending.text}"


def heading(summary: TraceSummary) -> list[str]:
    """The comment that starts the case file."""
    return [f"Traced from {summary.source}", *_remarks(summary)]


def show_trace(screen: Screen, summary: TraceSummary) -> None:
    cases, dtypes, launches = Counter(case.kernel for case in summary.cases), defaultdict(list), Counter[str]()
    for (kernel, dtype), count in summary.launched.items():
        dtypes[kernel].append(dtype)
        launches[kernel] += count
    rows = [[name, f"{n:,}", str(cases[name] or "none"), " ".join(dtypes[name])] for name, n in launches.most_common()]
    if rows:
        screen.table([["kernel", "launches", "cases", "dtypes"], *rows], right=(1, 2))
        screen.line()
    for remark in _remarks(summary):
        screen.line((one_line(remark), "yellow"))
    if not summary.cases:
        what = "no kernel that has a specification" if launches else "no Paddle kernel"
        Screen(stderr=True).line(("error: ", "bold red"), f"{summary.source} launched {what}, so nothing was written")
        return
    counted = sum(case.count for case in summary.cases)
    if values := summary.values:
        share = f"{values.launches:,} of {_many(counted, 'launch')}"
        screen.line(f"values of {share}, {size_text(values.nbytes)}, are in {values.folder}")
    extent = (
        f"{_many(launches.total(), 'launch')} of {_many(len(launches), 'kernel')}, {len(cases):,} of them specified"
    )
    screen.line((f"{extent}: {_many(len(summary.cases), 'case')} in {summary.out}", "bold"))
    screen.line(("next: ", "dim"), shlex.join(["phi-run", "judge" if values else "check", str(summary.out)]))


def show_judged(
    screen: Screen, judged: Sequence[Result], decision: Decision, gaps: Sequence[Gap], listed: Sequence[Gap], scope: str
) -> None:
    """`judged` has a row for each launch, in order. Each wrong kernel is shown at its first launch.

    `scope` says what the verdict does not cover.
    """
    wrong: dict[str, list[Result]] = defaultdict(list)
    for row in (row for row in judged if row.verdict.breaks):
        wrong[row.kernel].append(row)
    for at, (row, *more) in enumerate(wrong.values()):
        title = f" {'later' if at else 'first'} wrong call: launch {row.launch}, {row.kernel}"
        screen.line(verdict_piece(row.verdict), (one_line(title), "bold"), f" (and {len(more):,} more)" * bool(more))
        screen.line(one_line(f"  {row.case}, {row.dtype}: {row.message}"))
        show_evidence(screen, row)
        screen.line()
    excused = Counter((row.kernel, row.reason) for row in judged if row.verdict is Verdict.XFAIL)
    for (kernel, reason), count in excused.items():
        screen.line((one_line(f"{_many(count, 'launch')} of {kernel} failed as known: {reason}"), "yellow"))
    skipped = Counter((row.kernel, row.message) for row in judged if row.verdict is Verdict.SKIP)
    for (kernel, reason), count in skipped.items():
        screen.line((one_line(f"{_many(count, 'launch')} of {kernel} skipped as listed: {reason}"), "yellow"))
    for line in gap_lines(listed, "skipped as listed"):
        screen.line((one_line(line), "yellow"))
    if decision.exit is Exit.BREAKS:
        for line in gap_lines((gap for gap in gaps if gap.reason != STOPPED), "not judged"):
            screen.line((one_line(line), "yellow"))
    show_decision(decision)
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in Counter(row.verdict for row in judged).items())
    counts = f"{_many(len(judged), 'launch')} judged{f': {verdicts}' * bool(judged)}. "
    counts += f"{sum(gap.launches for gap in gaps):,} not judged. " * bool(gaps)
    style = "bold green" if decision.exit is Exit.HOLDS else "bold red"
    verdict = "Incomplete." if decision.exit is Exit.WRONG_REQUEST else conclusion(decision)
    screen.line(counts, one_line(f"{scope} ") * bool(scope), (verdict, style))
