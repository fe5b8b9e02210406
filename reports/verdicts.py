"""A run's results in the terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from ..conformance.gate.gate import Decision, Exit
from ..conformance.gate.progress import Progress
from ..conformance.judge.records import Result, Run, Verdict
from . import progress
from .profiles import show_worst
from .readiness import Readiness, readiness
from .screen import STYLES, Piece, Screen, verdict_piece
from .summary import (
    PICTURE_KEY,
    SHOWN_IN_FULL,
    Cell,
    Group,
    builds,
    causes,
    clipped,
    conclusion,
    matrices,
    notes,
    one_line,
    short_dtype,
    tally,
)

_SHORT_VERDICTS = {
    Verdict.UNIMPLEMENTED: "unim",
    Verdict.TIMEOUT: "TIME",
    Verdict.FAIL: "FAIL",
    Verdict.CRASH: "CRASH",
    Verdict.UNDECIDED: "UNDEC",
}
_PRINTED_LINES = 12
_REASONS_SHOWN = 20
# The kernels of one cause that get a line each. The rest are only named.
_LISTED = 12
# The kernels with one kind of change that get a line each.
_CHANGES_SHOWN = 30
_TONES = {"bad": "bold red", "doubtful": "yellow", "good": "green"}


def _cell(cell: Cell | None) -> Piece:
    if cell is None:
        return "-", "dim"
    if cell.missing:
        return "missing", "yellow"
    return _SHORT_VERDICTS.get(cell.verdict, cell.verdict.value) + "*" * cell.partial, STYLES[cell.verdict]


def show_readiness(screen: Screen, run: Run) -> None:
    """A suite that was named has every count, and the others share a table."""
    for grid in readiness(run):
        rows: list[list[Piece]] = []
        for suite, cells in grid.suites.items():
            if suite not in run.environment.suites:
                rows.append([suite, *(_score(cells.get(dtype)) for dtype in grid.dtypes)])
                continue
            screen.line((one_line(f"suite {suite} on {grid.backend}"), "bold"))
            for each in cells.values():
                screen.line((f"  {one_line(each.headline)}", "green" if each.whole else "yellow"))
            screen.line()
        if rows:
            screen.line((one_line(f"kernels that are ready on {grid.backend}"), "bold"))
            heading = [short_dtype(dtype) if len(grid.dtypes) > 6 else dtype for dtype in grid.dtypes]
            screen.table([["suite", *heading], *rows], right=range(1, len(heading) + 1))
            screen.line()


def _score(cell: Readiness | None) -> Piece:
    return (cell.fraction, "green" if cell.whole else "yellow") if cell else ("-", "dim")


def show_progress(screen: Screen, run: Run, changed: Progress) -> None:
    """The failures that are new are shown with their evidence, and those of before are only counted."""
    show_failures(screen, [each.row for each in changed.changes if each.row.verdict.breaks and each.new])
    rows: list[list[Piece]] = []
    for title, alike in groupby(progress.lines(changed), lambda line: line.title):
        found = list(alike)
        for line in found[:_CHANGES_SHOWN]:
            _, *cells, example = line.cells
            rows.append([(title, _TONES[line.tone]), *cells, clipped(example, 90)])
        if more := found[_CHANGES_SHOWN:]:
            results = f"{sum(len(line.changes) for line in more):,}"
            rows.append([(title, _TONES[more[0].tone]), f"{len(more):,} more", "", results, "--html lists them"])
    if rows:
        screen.table([progress.HEADING, *rows])
        screen.line()
    for remark in progress.remarks(run, changed):
        screen.line(one_line(remark))


def show_matrices(screen: Screen, run: Run) -> None:
    for matrix in matrices(run):
        screen.line((one_line(matrix.backend), "bold"), f" ({matrix.proof})" if matrix.proof else "")
        heading = [short_dtype(dtype) if len(matrix.dtypes) > 6 else dtype for dtype in matrix.dtypes]
        rows = [[kernel, *(_cell(cells.get(d)) for d in matrix.dtypes)] for kernel, cells in matrix.rows.items()]
        screen.table([[matrix.unit, *heading], *rows], gap=1)
        cells = [cell for cells in matrix.rows.values() for cell in cells.values()]
        legend = ["unim: unimplemented, as expected"] * any(cell.verdict is Verdict.UNIMPLEMENTED for cell in cells)
        legend += ["*: some cases were skipped"] * any(cell.partial for cell in cells)
        screen.block("; ".join(legend), 0, "dim")
        screen.line()


def show_evidence(screen: Screen, row: Result) -> None:
    """All that a row has beyond its message."""
    for marks in row.picture:
        screen.line("  |", *((one_line(mark), "dim" if mark in ".o" else "bold red") for mark in marks), "|")
    screen.block(PICTURE_KEY * bool(row.picture), 2, "dim")
    screen.block(row.detail)
    if row.printed:
        lines = row.printed.rstrip("\n").split("\n")
        screen.line(
            ("  printed:" if len(lines) <= _PRINTED_LINES else f"  printed (last {_PRINTED_LINES} lines):", "dim")
        )
        screen.block("\n".join(line[:300] for line in lines[-_PRINTED_LINES:]))
    if row.command:
        screen.line(("  reproduce: ", "dim"), row.command)


def show_failures(screen: Screen, results: Sequence[Result]) -> None:
    for heading, found in causes(results).items():
        in_full = SHOWN_IN_FULL if heading else len(found)
        screen.block(one_line(heading), 0, "bold red")
        for group in found[:in_full]:
            _show_group(screen, group)
        if found[in_full:]:
            _list_groups(screen, found[in_full:])


def _show_group(screen: Screen, group: Group) -> None:
    row = group.example
    title = one_line(f" {row.kernel} on {row.backend}")
    screen.line(verdict_piece(row.verdict), (title, "bold"), f" ({group.extent})")
    screen.line(one_line(f"  {row.case}, {row.dtype}: {row.message}"))
    for other in group.others:
        screen.line((one_line(f"  also {other.case}, {other.dtype}: {other.message}"), "dim"))
    screen.block(one_line(group.wrong), 2)
    show_evidence(screen, row)
    screen.line()


def _list_groups(screen: Screen, found: Sequence[Group]) -> None:
    rows = [
        [group.example.kernel, f"{len(group.rows):,}", textwrap.shorten(group.example.message, 90)]
        for group in found[:_LISTED]
    ]
    screen.table([["also failed", "results", "for example"], *rows], right=(1,), indent=2)
    if named := ", ".join(one_line(group.example.kernel) for group in found[_LISTED:]):
        screen.block(textwrap.fill(f"and {named}", 110), 2)
    screen.line(("  --kernel NAME shows one of these in full, and --html shows all", "dim"))
    screen.line()


def show_decision(decision: Decision) -> None:
    screen = Screen(stderr=decision.exit is Exit.WRONG_REQUEST)
    for reason in decision.reasons[:_REASONS_SHOWN]:
        screen.line(("error: " * (decision.exit is Exit.WRONG_REQUEST), "bold red"), reason)
    if len(decision.reasons) > _REASONS_SHOWN:
        screen.line(f"and {len(decision.reasons) - _REASONS_SHOWN} more")


def show_run(screen: Screen, run: Run, decision: Decision) -> None:
    show_readiness(screen, run)
    if decision.progress:
        show_progress(screen, run, decision.progress)
    else:
        show_matrices(screen, run)
        show_worst(screen, run.results)
        show_failures(screen, run.results)
        for note in (*builds(run), *notes(run)):
            screen.line((one_line(note), "dim"))
    for warning in run.environment.warnings[:_REASONS_SHOWN]:
        screen.line((one_line(f"warning: {warning}"), "yellow"))
    if (more := len(run.environment.warnings) - _REASONS_SHOWN) > 0:
        screen.line((f"and {more} more warnings, which --json lists", "yellow"))
    show_decision(decision)
    style = "bold green" if decision.exit is Exit.HOLDS else "bold red"
    counts = progress.headline(decision.progress) if decision.progress else run.results and tally(run.results)
    screen.line(f"{counts}. " if counts else "", (conclusion(decision), style))
