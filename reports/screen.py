"""The terminal. Output is plain when it is piped or NO_COLOR is set, and text is never read as markup."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..conformance.judge.records import Verdict
from .summary import one_line, printable

STYLES = {
    Verdict.PASS: "green",
    Verdict.UNIMPLEMENTED: "cyan",
    Verdict.SKIP: "dim",
    Verdict.XFAIL: "yellow",
    Verdict.ERROR: "bold magenta",
    **{verdict: "bold red" for verdict in Verdict if verdict.breaks},
}
_PLAIN_PROGRESS_SECONDS = 10

#: Text, or text and its style.
Piece = str | tuple[str, str]


def _console(stderr: bool = False) -> Console:
    styled = (sys.stderr if stderr else sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    return Console(stderr=stderr, force_terminal=styled, color_system="auto" if styled else None, soft_wrap=True)


class Screen:
    def __init__(self, stderr: bool = False) -> None:
        self._console = _console(stderr)

    def line(self, *pieces: Piece) -> None:
        self._console.print(Text.assemble(*(_piece(piece, printable) for piece in pieces)))

    def block(self, text: str, indent: int = 4, style: str = "") -> None:
        for line in printable(text.rstrip("\n")).split("\n") if text else ():
            self.line((" " * indent + line, style))

    def table(self, rows: Sequence[Sequence[Piece]], right: Sequence[int] = (), gap: int = 2, indent: int = 0) -> None:
        """The first row is the heading. Nothing is wrapped or cut, so a table can be copied and searched."""
        cells = [[_piece(piece, one_line) for piece in row] for row in rows]
        widths = [max(cell_len(row[at][0]) for row in cells) for at in range(len(cells[0]))]
        for number, row in enumerate(cells):
            line = Text(" " * indent)
            for at, (text, style) in enumerate(row):
                padding = " " * (widths[at] - cell_len(text))
                line.append(padding * (at in right)).append(text, style if number else "bold")
                line.append(padding * (at not in right) + " " * gap)
            line.rstrip()
            self._console.print(line)


def _piece(piece: Piece, clean: Callable[[object], str]) -> tuple[str, str]:
    return (clean(piece), "") if isinstance(piece, str) else (clean(piece[0]), piece[1])


def verdict_piece(verdict: Verdict) -> Piece:
    return verdict.value.upper() if verdict.breaks else verdict.value, STYLES[verdict]


@contextmanager
def progress(total: int, live: bool = True) -> Iterator[Callable[[bool], None]]:
    """Yields a function to call with whether each finished row failed. It draws on stderr: a bar, or rare lines."""
    console, done, failed, shown = _console(stderr=True), 0, 0, time.monotonic()
    bar = None
    if console.is_terminal and live:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn(), "{task.description}")
        bar = Progress(*columns, console=console, transient=True, refresh_per_second=4)
        bar.add_task("", total=total)
        bar.start()

    def advance(breaks: bool) -> None:
        nonlocal done, failed, shown
        done, failed = done + 1, failed + breaks
        if bar:
            bar.update(bar.task_ids[0], completed=done, description=f"{failed} failed" if failed else "")
        elif time.monotonic() - shown > _PLAIN_PROGRESS_SECONDS:
            shown = time.monotonic()
            print(f"{done}/{total} done, {failed} failed", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()
