"""What `trace` found, and what `judge` makes of a trace, in the terminal."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..conformance.files.case import Case
from ..conformance.judge.gate import Decision, Exit
from ..conformance.judge.records import Result, Verdict
from ..conformance.spec.limits import size_text
from .screen import Screen, verdict_piece
from .summary import conclusion, one_line
from .verdicts import show_decision, show_evidence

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
    #: Launches by kernel and dtype, and those that have no case, by kernel and reason.
    launched: Counter[tuple[str, str]]
    left_out: Counter[tuple[str, str]]
    cases: Sequence[Case]
    most_bytes: int
    values: Values | None = None

    @property
    def exit(self) -> Exit:
        return self.ending.exit if self.cases or self.ending.exit is Exit.INTERRUPTED else Exit.WRONG_REQUEST


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{('es' if noun.endswith('ch') else 's') * (count != 1)}"


def _remarks(summary: TraceSummary) -> Iterator[str]:
    ending, by_reason = summary.ending, defaultdict(list)
    if ending.lines:
        yield f"{ending.lines - sum(map(len, ending.unused.values())):,} of {_many(ending.lines, 'line')} used"
    for reason, lines in ending.unused.items():
        some = ", ".join(map(str, lines[:_LINES_SHOWN])) + ", ..." * (len(lines) > _LINES_SHOWN)
        yield f"{_many(len(lines), 'line')} skipped: {reason} (line {some})"
    for (kernel, reason), count in summary.left_out.items():
        by_reason[reason].append(f"{kernel} ({count:,})")
    for reason, kernels in by_reason.items():
        yield f"left out, {reason}: {', '.join(kernels)}"
    for kernel, names in dict.fromkeys((case.kernel, case.unrecovered) for case in summary.cases if case.unrecovered):
        yield f"marked as unrecovered, and skipped until it is filled in: {', '.join(names)} of {kernel}"
    if ending.text:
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
    if summary.most_bytes and (values.launches if values else 0) < counted and summary.ending.exit is Exit.HOLDS:
        advice = "raise --max-size, or trace less with --skip and --steps"
        screen.line((f"not all values fit in {size_text(summary.most_bytes)}: {advice}", "yellow"))
    extent = (
        f"{_many(launches.total(), 'launch')} of {_many(len(launches), 'kernel')}, {len(cases):,} of them specified"
    )
    screen.line((f"{extent}: {_many(len(summary.cases), 'case')} in {summary.out}", "bold"))
    screen.line(("next: ", "dim"), shlex.join(["phi-run", "judge" if values else "check", str(summary.out)]))


def show_judged(screen: Screen, judged: Sequence[Result], decision: Decision) -> None:
    """`judged` has a row for each launch, in order. Each wrong kernel is shown at its first launch."""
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
    for (kernel, message), count in skipped.items():
        screen.line((one_line(f"{_many(count, 'launch')} of {kernel} could not be judged: {message}"), "dim"))
    if judged and (unseen := judged[-1].launch - judged[0].launch + 1 - len(judged)):
        screen.line((f"{_many(unseen, 'launch')} between them had no specification or no saved values", "dim"))
    show_decision(decision)
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in Counter(row.verdict for row in judged).items())
    style = "bold green" if decision.exit is Exit.HOLDS else "bold red"
    screen.line(f"{_many(len(judged), 'launch')} judged: {verdicts}. " * bool(judged), (conclusion(decision), style))
