"""A gate's results in the terminal."""

from collections.abc import Iterable

from ..conformance.judge.gate import Decision, Exit
from ..conformance.judge.records import Result, Run, Verdict
from .screen import STYLES, Piece, Screen, verdict_piece
from .summary import Cell, conclusion, groups, matrices, notes, one_line, tally

_SHORT_VERDICTS = {Verdict.UNIMPLEMENTED: "unim", Verdict.TIMEOUT: "TIME", Verdict.FAIL: "FAIL", Verdict.CRASH: "CRASH"}
_PRINTED_LINES = 12
_REASONS_SHOWN = 20


def short_dtype(dtype: str) -> str:
    """So that twelve columns fit a terminal."""
    for long, short in (("bfloat", "bf"), ("float", "f"), ("uint", "u"), ("int", "i"), ("complex", "c")):
        dtype = dtype.replace(long, short)
    return dtype


def _cell(cell: Cell | None) -> Piece:
    if cell is None:
        return "-", "dim"
    return _SHORT_VERDICTS.get(cell.verdict, cell.verdict.value) + "*" * cell.partial, STYLES[cell.verdict]


def show_matrices(screen: Screen, run: Run) -> None:
    for matrix in matrices(run):
        screen.line((one_line(matrix.backend), "bold"), f" ({matrix.proof})" if matrix.proof else "")
        heading = [short_dtype(dtype) if len(matrix.dtypes) > 6 else dtype for dtype in matrix.dtypes]
        rows = [[kernel, *(_cell(cells.get(d)) for d in matrix.dtypes)] for kernel, cells in matrix.rows.items()]
        screen.table([["kernel", *heading], *rows], gap=1)
        cells = [cell for cells in matrix.rows.values() for cell in cells.values()]
        legend = ["unim: unimplemented, as expected"] * any(cell.verdict is Verdict.UNIMPLEMENTED for cell in cells)
        legend += ["*: some cases were skipped"] * any(cell.partial for cell in cells)
        screen.block("; ".join(legend), 0, "dim")
        screen.line()


def show_evidence(screen: Screen, row: Result) -> None:
    """All that a row has beyond its message."""
    screen.block(row.detail)
    if row.printed:
        lines = row.printed.rstrip("\n").split("\n")
        screen.line(
            ("  printed:" if len(lines) <= _PRINTED_LINES else f"  printed (last {_PRINTED_LINES} lines):", "dim")
        )
        screen.block("\n".join(line[:300] for line in lines[-_PRINTED_LINES:]))
    if row.command:
        screen.line(("  reproduce: ", "dim"), row.command)


def show_failures(screen: Screen, results: Iterable[Result]) -> None:
    for group in groups(results):
        row = group.example
        title = one_line(f" {row.kernel} on {row.backend}")
        screen.line(verdict_piece(row.verdict), (title, "bold"), f" ({group.extent})")
        screen.line(one_line(f"  {row.case}, {row.dtype}: {row.message}"))
        for other in group.others:
            screen.line((one_line(f"  also {other.case}, {other.dtype}: {other.message}"), "dim"))
        show_evidence(screen, row)
        screen.line()


def show_decision(decision: Decision) -> None:
    screen = Screen(stderr=decision.exit is Exit.WRONG_REQUEST)
    for reason in decision.reasons[:_REASONS_SHOWN]:
        screen.line(("error: " * (decision.exit is Exit.WRONG_REQUEST), "bold red"), reason)
    if len(decision.reasons) > _REASONS_SHOWN:
        screen.line(f"and {len(decision.reasons) - _REASONS_SHOWN} more")


def show_run(screen: Screen, run: Run, decision: Decision) -> None:
    show_matrices(screen, run)
    show_failures(screen, run.results)
    for note in notes(run):
        screen.line((one_line(note), "dim"))
    show_decision(decision)
    style = "bold green" if decision.exit is Exit.HOLDS else "bold red"
    screen.line(f"{tally(run.results)}. " if run.results else "", (conclusion(decision), style))
