"""A run's results in the terminal."""

import textwrap
from collections.abc import Sequence

from ..backends.dtypes import FORMATS
from ..conformance.gate.gate import Decision, Exit
from ..conformance.judge.records import Result, Run, Verdict
from .profiles import show_worst
from .readiness import readiness
from .screen import STYLES, Piece, Screen, verdict_piece
from .summary import PICTURE_KEY, SHOWN_IN_FULL, Cell, Group, causes, conclusion, matrices, notes, one_line, tally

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


def short_dtype(dtype: str) -> str:
    """So that twelve columns fit a terminal."""
    return FORMATS[dtype].aliases[0] if dtype in FORMATS else dtype


def _cell(cell: Cell | None) -> Piece:
    if cell is None:
        return "-", "dim"
    if cell.missing:
        return "missing", "yellow"
    return _SHORT_VERDICTS.get(cell.verdict, cell.verdict.value) + "*" * cell.partial, STYLES[cell.verdict]


def show_readiness(screen: Screen, run: Run) -> None:
    for heading, found in readiness(run).items():
        screen.line((one_line(heading), "bold"))
        for each in found:
            screen.line((f"  {one_line(each.headline)}", "green" if each.whole else "yellow"))
        screen.line()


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
    show_matrices(screen, run)
    show_worst(screen, run.results)
    show_failures(screen, run.results)
    for note in notes(run):
        screen.line((one_line(note), "dim"))
    for warning in run.environment.warnings[:_REASONS_SHOWN]:
        screen.line((one_line(f"warning: {warning}"), "yellow"))
    if (more := len(run.environment.warnings) - _REASONS_SHOWN) > 0:
        screen.line((f"and {more} more warnings, which --json lists", "yellow"))
    show_decision(decision)
    style = "bold green" if decision.exit is Exit.HOLDS else "bold red"
    screen.line(f"{tally(run.results)}. " if run.results else "", (conclusion(decision), style))
