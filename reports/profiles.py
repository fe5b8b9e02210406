"""Error against input: the worst of each kernel in a line, and plots of it for the terminal and the page."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..conformance.judge.profile import NAN_COLUMN, column_of, merged, worst_of, wrong_spans
from ..conformance.judge.records import Band, Result
from .screen import Piece, Screen
from .summary import has_many_kernels, ordered, spans_text

#: The rows of a plot, in ulps. Each holds the errors from the one below up to its own.
LEVELS = {"0": 0, "0.5": 0.5, "1": 1, "4": 4, "16": 16, "100": 100, "1e4": 1e4, "1e6": 1e6, "more": math.inf}
_MARKED = ("1e9", "16", "4", "1", "0.1", "1e-4")
#: Inputs, by the column of their band.
TICKS = {int(column_of(np.array(float(x)))): x for x in (*_MARKED, *(f"-{x}" for x in _MARKED), "0", "nan")}


@dataclass(frozen=True)
class Profile:
    """All that a run tried of one kernel, in one mode, on one backend and in one dtype."""

    backend: str
    dtype: str
    tried: int
    bands: Sequence[Band]

    @property
    def worst(self) -> Band:
        return worst_of(self.bands)

    @property
    def wrong(self) -> str:
        return spans_text(wrong_spans(self.bands))

    @property
    def text(self) -> str:
        worst = self.worst
        bound = f", bound {worst.bound:.3g}" if worst.ulps > 1 else ""
        return f"{worst.ulps:.3g} at {worst.input}{bound}" if worst.ulps else "exact"


def profiles(results: Iterable[Result]) -> dict[str, list[Profile]]:
    """By kernel and mode."""
    rows: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for row in (row for row in results if row.bands):
        rows[f"{row.kernel} {row.case.partition(',')[2]}".strip(), row.backend, row.dtype].append(row)
    found: dict[str, list[Profile]] = defaultdict(list)
    for (title, backend, dtype), alike in sorted(rows.items()):
        bands = merged(band for row in alike for band in row.bands)
        found[title].append(Profile(backend, dtype, sum(row.tried for row in alike), bands))
    return found


def height(ulps: float) -> float:
    """In rows. The scale is logarithmic between two levels."""
    steps = np.log([0.125, *list(LEVELS.values())[1:-1], 1e12])
    return float(np.interp(math.log(ulps if ulps > 0 else 0.125), steps, range(len(LEVELS))))


def show_worst(screen: Screen, results: Sequence[Result]) -> None:
    found = profiles(results)
    if has_many_kernels(results):
        swept = {title: each for title, each in found.items() if any(p.dtype == "float32" for p in each)}
        if len(swept) < len(found):
            screen.line(("--html and --json have each kernel's worst error over all 16-bit values\n", "dim"))
        found = swept
    for backend in dict.fromkeys(each.backend for alike in found.values() for each in alike):
        rows = {title: {p.dtype: _cell(p) for p in alike if p.backend == backend} for title, alike in found.items()}
        dtypes = ordered(dtype for row in rows.values() for dtype in row)
        lines = [[title, *(row.get(dtype, "-") for dtype in dtypes)] for title, row in rows.items() if row]
        screen.table([[f"worst ulps on {backend}", *dtypes], *lines], gap=3)
        screen.line()


def _cell(profile: Profile) -> Piece:
    whole = profile.tried == 1 << (16 if profile.dtype.endswith("16") else 32)
    return profile.text + f" (of {profile.tried:,} values)" * (not whole), "red" if profile.wrong else ""


def show_plot(screen: Screen, title: str, row: Result) -> None:
    profile = Profile(row.backend, row.dtype, row.tried, row.bands)
    screen.line((title, "bold"), f" ulps against input: {'worst ' * bool(profile.worst.ulps)}{profile.text}")
    marks: dict[tuple[int, int], Piece] = {}
    for band in row.bands:
        marks[math.ceil(height(band.bound)), band.column] = "-", "dim"
        marks[math.ceil(height(band.ulps)), band.column] = ("#", "bold red") if band.wrong else ("*", "green")
    for level, name in reversed(list(enumerate(LEVELS))[: 1 + max(level for level, _ in marks)]):
        last = max((column for at, column in marks if at == level), default=-1)
        screen.line(f"{name:>5} |", *(marks.get((level, column), " ") for column in range(last + 1)))
    screen.line(" " * 6, "+", "".join("'" if column in TICKS else "-" for column in range(NAN_COLUMN + 1)))
    screen.line("".join(_labels()))
    if profile.wrong:
        screen.line((f"  wrong {profile.wrong}", "red"))


def _labels() -> Iterator[str]:
    used = 0
    for column, label in sorted(TICKS.items()):
        start = max(7 + column - len(label) // 2, used + 1)
        yield " " * (start - used) + label
        used = start + len(label)
