"""`diff` and `judge` in the terminal."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from ..conformance.judge.accuracy import Accuracy, Worst
from ..conformance.judge.diff import OutputDiff, State
from ..conformance.judge.records import Result, Verdict
from .profiles import show_plot
from .screen import Piece, Screen, verdict_piece
from .summary import one_line
from .verdicts import show_evidence

_MARKS = {State.EQUAL: (".", "dim"), State.ROUNDING: ("~", "yellow"), State.WRONG: ("#", "bold red")}
# A dump that errs this many times more than the worst honest order is worth a look, even within the bound.
_SUSPICIOUS = 8


def _letter(side: int) -> str:
    return ascii_uppercase[side % 26] + "'" * (side // 26)


def _label(side: int, row: Result) -> str:
    return one_line(f"{_letter(side)} ({row.backend}, {row.dtype}{', simulated' * row.simulated})")


def _error_text(worst: Worst) -> str:
    share = f"{worst.share:.0%} of" if worst.share < 10 else f"{worst.share:.3g} times"
    bound = f"{share} the bound" if worst.share < float("inf") else "past the bound"
    off = f"; {worst.off} wrong" if worst.off else ""
    return f"error {worst.absolute:.3g}, {worst.ulps:.3g} ulp, {bound}{off}"


def show_diff(screen: Screen, rows: Sequence[Result], outputs: Sequence[OutputDiff]) -> None:
    screen.line((f"{rows[0].kernel}: ", "bold"), " against ".join(_label(side, row) for side, row in enumerate(rows)))
    for output in outputs:
        _show_output(screen, output)
    if any(output.worst and output.grid.size for output in outputs):
        screen.line(("map: last axis across, others down;  . equal  ~ within rounding  # wrong", "dim"))
    for side, row in ((side, row) for side, row in enumerate(rows) if row.bands):
        show_plot(screen, _letter(side), row)
    if any(row.bands for row in rows):
        screen.line(("plot: the worst in each range of inputs;  * within the bound  # wrong  - the bound", "dim"))
    for side, row in enumerate(rows):
        if row.verdict is not Verdict.PASS:
            state = " is wrong" if row.verdict is Verdict.FAIL else ""
            screen.line(verdict_piece(row.verdict), f" {_label(side, row)}{state}: {one_line(row.message)}")
            show_evidence(screen, row)
    right = [_letter(side) for side, row in enumerate(rows) if row.verdict is Verdict.PASS]
    if len(right) == len(rows):
        screen.line(
            (f"{'Both' if len(rows) == 2 else 'All'} sides are within rounding of the reference.", "bold green")
        )
    elif right:
        screen.line(f"{' and '.join(right)} {'is' if len(right) == 1 else 'are'} within rounding of the reference.")


def _show_output(screen: Screen, output: OutputDiff) -> None:
    state = (
        f"{output.differing} elements differ, by up to {output.largest_difference:.3g}"
        if output.differing
        else "identical"
    )
    screen.line((output.name, "bold"), f" {list(output.shape)}: {state if len(output.errors) > 1 else 'one side only'}")
    for side, worst in output.errors.items():
        screen.line((f"  {_letter(side)}: {_error_text(worst)}", "red" if worst.off else ""))
    if not output.worst:
        return
    # Rounding noise gets one example, so that a right result fits a screen.
    worst = output.worst if output.worst[0].state is State.WRONG else output.worst[:1]
    for element in worst:
        sides = ", ".join(f"{_letter(side)} {_number(value)}" for side, value in element.got.items())
        there = "" if element.input is None else f" at {_number(element.input)}"
        screen.line(f"  worst {list(element.index)}{there}: {sides}, reference {_number(element.reference)}")
    for marks in output.grid:
        screen.line("  |", *(_MARKS[State(mark)] for mark in marks), "|")


def _number(value: float) -> str:
    return f"{value:.9g}" if isinstance(value, float) else str(value)


def show_dump(screen: Screen, row: Result, accuracies: Sequence[Accuracy]) -> None:
    screen.line((f"{row.kernel}, {row.dtype}", "bold"))
    for each in accuracies:
        screen.line((each.output, "bold"), f": largest {_error_text(each.worst)}; the bound is up to {each.bound:.3g}")
        if each.typical:
            heading: list[Piece] = [f"rms error, {each.sampled} elements", *each.typical]
            screen.table([heading, ["", *(f"{value:.3g}" for value in each.typical.values())]], indent=2)
            honest = max(value for whose, value in each.typical.items() if whose != "dump")
            if not each.worst.off and each.typical["dump"] > _SUSPICIOUS * honest > 0:
                times = each.typical["dump"] / honest
                screen.line(
                    (f"  within the worst-case bound, but {times:.0f} times the error of any honest order", "yellow")
                )
    screen.line(
        "verdict: ", verdict_piece(row.verdict), ", " + (one_line(row.message) or "within the bound of the reference")
    )
    show_evidence(screen, row)


def _finite(fields: Mapping[str, float]) -> dict[str, float | str]:
    """JSON has no infinity."""
    return {name: value if math.isfinite(value) else str(value) for name, value in fields.items()}


def diff_section(rows: Sequence[Result], outputs: Sequence[OutputDiff]) -> list[dict[str, Any]]:
    """What saved results hold of a diff, beside its rows."""
    return [
        {
            "output": output.name,
            **_finite({"differing": output.differing, "largest_difference": output.largest_difference}),
            "errors": [
                {"backend": rows[side].backend, "dtype": rows[side].dtype, **_finite(vars(worst))}
                for side, worst in output.errors.items()
            ],
        }
        for output in outputs
    ]


def dump_section(accuracies: Sequence[Accuracy]) -> list[dict[str, Any]]:
    return [{"output": each.output, **_finite(vars(each.worst)), "rms": _finite(each.typical)} for each in accuracies]
