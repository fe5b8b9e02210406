"""A Markdown summary, for a pull request or a CI job page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..conformance.bench.regression import Change, Comparison
from ..conformance.gate.gate import Decision
from ..conformance.gate.progress import Progress
from ..conformance.judge.records import Run, Verdict
from . import progress
from .readiness import Readiness, readiness
from .speed import COMPARISON_HEADING, HEADING, comparison_cells, speed_notes, workloads
from .step import step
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
    printable,
    tally,
)

# GitHub drops a job summary over 1 MiB.
_MOST_BYTES = 1_000_000
# In characters.
_LINE, _EVIDENCE = 500, 10_000
_BULLETS, _CHANGES = 50, 500
_BREAKS = {verdict.value for verdict in Verdict if verdict.breaks}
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
    if cell.missing:
        return "missing"
    return ", ".join(f"**{count:,} {word}**" if word in _BREAKS else f"{count:,} {word}" for word, count in cell.parts)


def _ready(cell: Readiness | None) -> str:
    return f"**{cell.score}**" + f": {cell.others}" * bool(cell.others) if cell else ""


def _progress(run: Run, changed: Progress) -> Iterator[str]:
    yield f"## Against the earlier run\n\n{progress.headline(changed)}."
    yield _bullets("Note", list(progress.remarks(run, changed)))
    if found := progress.lines(changed):
        rows = (
            [f"**{line.title}**" if line.tone == "bad" else line.title, *map(_text, line.cells[1:])]
            for line in found[:_CHANGES]
        )
        yield _table(progress.HEADING, rows)
    if more := found[_CHANGES:]:
        yield f"And {len(more):,} more, which `--html` and `--json` have."


def _head(run: Run, decision: Decision) -> Iterator[str]:
    yield f"# phi-run {_text(clipped(run.environment.command, _LINE))}"
    yield f"**{conclusion(decision)}** {tally(run.results)}."
    yield _bullets("Note", decision.reasons)
    yield _bullets("Warning", run.environment.warnings)
    if decision.progress:
        yield from _progress(run, decision.progress)
    else:
        yield _bullets("Note", builds(run))
    for grid in readiness(run):
        rows = ([_text(suite), *(_ready(cells.get(d)) for d in grid.dtypes)] for suite, cells in grid.suites.items())
        yield f"## Kernels that are ready on {_text(grid.backend)}\n\n{_table(['suite', *grid.dtypes], rows)}"


def _bullets(label: str, texts: Sequence[str]) -> str:
    more = [f"and {len(texts) - _BULLETS:,} more"] if len(texts) > _BULLETS else []
    return "\n".join(f"- {label}: {_text(clipped(text, _LINE))}" for text in (*texts[:_BULLETS], *more))


def _failure(group: Group) -> str:
    row = group.example
    picture = "\n".join([*row.picture, PICTURE_KEY]) * bool(row.picture)
    parts = [
        f"### {row.verdict}: {_text(row.kernel)} on {_text(row.backend)}: {_text(group.reason)}",
        f"{_text(group.extent)}. Case {_text(clipped(f'{row.case}, {row.dtype}: {row.message}', _EVIDENCE))}",
        *[_text(group.wrong)] * bool(group.wrong),
        *(_fenced(clipped(text, _EVIDENCE)) for text in (picture, row.detail, row.printed, row.command) if text),
    ]
    return "\n\n".join(parts)


def _failures(run: Run) -> Iterator[str]:
    for heading, found in causes(run.results).items():
        in_full = SHOWN_IN_FULL if heading else len(found)
        yield heading and f"## {_text(heading)}"
        yield from map(_failure, found[:in_full])
        rows = [(g.example.kernel, g.extent, g.example.case, g.example.message) for g in found[in_full:]]
        if rows:
            cells = ([_text(clipped(text, 200)) for text in row] for row in rows)
            yield _table(["also failed", "extent", "case", "message"], cells)


def _compared(comparisons: Sequence[Comparison]) -> Iterator[str]:
    if comparisons:
        rows = (list(map(_text, comparison_cells(each))) for each in comparisons)
        yield f"## Against the baseline\n\n{_table(COMPARISON_HEADING, rows)}"


def _whole(run: Run, comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield _bullets("Note", [*notes(run), *speed_notes(run.results)])
    for matrix in matrices(run):
        yield f"## {_text(matrix.backend)}" + f" ({_text(matrix.proof)})" * bool(matrix.proof)
        rows = ([_text(kernel), *(_cell(cells.get(d)) for d in matrix.dtypes)] for kernel, cells in matrix.rows.items())
        yield _table([matrix.unit, *matrix.dtypes], rows)
    yield from _failures(run)
    if weighted := step(run):
        yield "## The traced step"
        yield _table(weighted.heading, (list(map(_text, row)) for row in weighted.rows))
        yield _bullets("Note", weighted.notes)
    if timed := workloads(run.results):
        yield "## Speed"
        rows = ([_text(cell) for cell in (title, *line.cells)] for title, lines in timed.items() for line in lines)
        yield _table(["workload", *HEADING], rows)
    yield from _compared(comparisons)


def _only_failures(run: Run, comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield "**This summary is cut to fit 1 MiB, and shows only what failed.** `--html` and `--json` have everything."
    failed = sorted({row.kernel for row in run.results if row.verdict.breaks})
    if failed:
        yield f"Kernels that failed ({len(failed):,}): {_text(clipped(', '.join(failed), 20_000))}"
    yield from _compared([each for each in comparisons if each.change is Change.SLOWER][:1000])
    yield from _failures(run)


def to_markdown(run: Run, decision: Decision, comparisons: Sequence[Comparison] = ()) -> str:
    head = list(_head(run, decision))
    sections = [*head, *_whole(run, comparisons)]
    if sum(map(_size, sections)) > _MOST_BYTES:
        sections, room = [], _MOST_BYTES
        for section in (*head, *_only_failures(run, comparisons)):
            if _size(section) <= room:
                sections.append(section)
                room -= _size(section)
    return "\n\n".join(filter(None, sections)) + "\n"


def _size(section: str) -> int:
    return len(section.encode()) + 2
