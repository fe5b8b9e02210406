"""A Markdown summary, for a pull request or a CI job page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..conformance.bench.regression import Comparison
from ..conformance.judge.gate import Decision
from ..conformance.judge.records import Run
from .speed import COMPARISON_HEADING, HEADING, comparison_cells, speed_notes, workloads
from .summary import Cell, conclusion, groups, matrices, notes, one_line, printable, tally

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# What can start markup in the middle of a line, and the "://", "www." and "@" that GitHub turns into links.
_ACTIVE = re.compile(r"[\\`*\[\]|~$#!@<>&]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def _text(text: object) -> str:
    return _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), one_line(text))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text).rstrip()}\n{fence}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The rows are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [list(map(_text, heading)), ["---"] * len(heading), *rows])


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if cell.verdict.breaks:
        return f"**{cell.counts[cell.verdict]} {cell.verdict}**"
    return cell.verdict.value + " (some skipped)" * cell.partial


def _sections(run: Run, decision: Decision, comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield f"# phi-run {_text(run.environment.command)}"
    yield f"**{conclusion(decision)}** {tally(run.results)}."
    yield "\n".join(f"- Note: {_text(note)}" for note in (*decision.reasons, *notes(run), *speed_notes(run.results)))
    for matrix in matrices(run):
        yield f"## {_text(matrix.backend)}" + f" ({_text(matrix.proof)})" * bool(matrix.proof)
        rows = ([_text(kernel), *(_cell(cells.get(d)) for d in matrix.dtypes)] for kernel, cells in matrix.rows.items())
        yield _table(["kernel", *matrix.dtypes], rows)
    for group in groups(run.results):
        row = group.example
        yield f"### {row.verdict}: {_text(row.kernel)} on {_text(row.backend)}"
        yield f"{_text(group.extent)}. Case {_text(f'{row.case}, {row.dtype}: {row.message}')}"
        yield from (_fenced(text) for text in (row.detail, row.printed, row.command) if text)
    if timed := workloads(run.results):
        yield "## Speed"
        rows = ([_text(cell) for cell in (title, *line.cells)] for title, lines in timed.items() for line in lines)
        yield _table(["workload", *HEADING], rows)
    if comparisons:
        yield "## Against the baseline"
        yield _table(COMPARISON_HEADING, (list(map(_text, comparison_cells(each))) for each in comparisons))


def to_markdown(run: Run, decision: Decision, comparisons: Sequence[Comparison] = ()) -> str:
    return "\n\n".join(filter(None, _sections(run, decision, comparisons))) + "\n"
