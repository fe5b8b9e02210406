"""Timed rows: the table that every format shows, and its form in the terminal."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..conformance.bench.regression import NOISY, Change, Comparison, fastest_other, roofline_share, spread, uncertainty
from ..conformance.bench.workloads import SWEEP
from ..conformance.gate.gate import Decision
from ..conformance.judge.records import Environment, Result, Run, Timing
from ..conformance.numerics.limits import size_text
from .screen import Piece, Screen, verdict_piece
from .step import step
from .summary import duration, one_line
from .verdicts import show_decision, show_failures

_BAR = 12
# Where no peak was measured, as in half precision, a row with more operations than this to a byte is shown by those.
_INTENSE = 32
# These time a library, and so have a mean of their own.
_BY_BLAS = ("matmul", "conv")
_CHANGE_STYLES = {Change.FASTER: "green", Change.SLOWER: "bold red", Change.SAME: ""}
HEADING = ("backend", "median", "spread", "rate", "roofline", "vs best other", "untimed")


@dataclass(frozen=True)
class Line:
    row: Result
    #: The fastest other backend's time over this row's.
    speedup: float | None
    #: The fastest time of the workload over this row's.
    length: float

    @property
    def cells(self) -> list[str]:
        """The columns of HEADING."""
        timing = self.row.timing
        if timing is None:
            return [self.row.backend, self.row.verdict.value, "", "", "", "", ""]
        share = roofline_share(timing)
        noisy = " noisy" if uncertainty(timing.samples_s) > NOISY else ""
        return [
            *(
                self.row.backend + " (untuned)" * self.row.untuned,
                duration(timing.median_s),
                f"±{spread(timing.samples_s):.0%}{noisy}",
                _rate(timing),
            ),
            *("" if share is None else f"{share:.0%}", "" if self.speedup is None else f"{self.speedup:.2f}x"),
            untimed(timing),
        ]


def untimed(timing: Timing) -> str:
    """The times of the kernel's hooks, if it has any."""
    hooks = {"prepare": timing.prepare_s, "finish": timing.finish_s}
    return ", ".join(f"{name} {duration(seconds)}" for name, seconds in hooks.items() if seconds)


def _rate(timing: Timing) -> str:
    """In the unit of whichever limit is nearer."""
    peak, bandwidth = timing.roofline_flops_per_s, timing.roofline_bytes_per_s
    if timing.flops * bandwidth > timing.bytes * peak if peak else timing.flops > _INTENSE * timing.bytes:
        return f"{timing.flops / timing.median_s / 1e9:.3g} GFLOP/s"
    return f"{timing.bytes / timing.median_s / 1e9:.3g} GB/s"


def workloads(results: Sequence[Result]) -> dict[str, list[Line]]:
    """Lines by workload title, for the workloads that have a time."""
    others = fastest_other(results)
    found: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, row in enumerate(results):
        found[row.kernel, row.case, row.dtype].append(at)
    titled = {}
    for names, members in found.items():
        times = {at: timing for at in members if (timing := results[at].timing)}
        for threads in dict.fromkeys(timing.threads for timing in times.values()):
            mine = [at for at in members if at not in times or times[at].threads == threads]
            best = min(times[at].median_s for at in mine if at in times)
            titled[f"{' '.join(names)}, {threads} thread{'s' * (threads > 1)}"] = [
                Line(
                    results[at],
                    others[at][1] if at in others else None,
                    best / times[at].median_s if at in times else 0,
                )
                for at in mine
            ]
    return titled


def sweeps(results: Sequence[Result]) -> dict[str, dict[str, list[tuple[int, float]]]]:
    """By kernel and dtype, then by backend: bytes moved and seconds, in order of size."""
    found: dict[str, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    for row in results:
        if row.timing and row.case.startswith(f"{SWEEP}-"):
            found[f"{row.kernel} {row.dtype}"][row.backend].append((row.timing.bytes, row.timing.median_s))
    return {title: {backend: sorted(points) for backend, points in curves.items()} for title, curves in found.items()}


def speed_notes(results: Sequence[Result]) -> Iterator[str]:
    timings = [row.timing for row in results if row.timing]
    if rates := [timing.roofline_bytes_per_s / 1e9 for timing in timings if timing.roofline_bytes_per_s]:
        span = " to ".join(dict.fromkeys(f"{rate:.3g}" for rate in (min(rates), max(rates))))
        yield f"roofline: {span} GB/s, measured in this run at each row's size and thread count"
    ratios: dict[tuple[str, str], list[float]] = defaultdict(list)
    for at, (_, ratio) in fastest_other(results).items():
        ratios[results[at].backend, ", in matmul and conv" * (results[at].family in _BY_BLAS)].append(ratio)
    for (backend, apart), values in (each for each in sorted(ratios.items(), key=lambda e: e[0][1]) if each[1][1:]):
        mean, wins = statistics.geometric_mean(values), sum(value >= 1 for value in values)
        lead = f"{mean:.2f}x the fastest other backend (geometric mean)"
        yield f"{backend}{apart}: {lead}, fastest in {wins} of {len(values)}"
    if hooked := sum(timing.prepare_s + timing.finish_s > timing.median_s for timing in timings):
        yield f"in {hooked} of {len(timings)} rows, prepare and finish take longer than the kernel, and are not counted"
    for row in (row for row in results if row.timing and row.timing.remembers):
        yield f"{row.kernel} {row.case} on {row.backend} is far faster when few values change; timed with all new ones"
    if contended := sum(any(look.contended for look in timing.looks) for timing in timings):
        yield f"the machine is busy: in {contended} of {len(timings)} rows, the kernel's threads had to wait for CPUs"
    if noisy := sum(uncertainty(timing.samples_s) > NOISY for timing in timings):
        yield f"the machine is too noisy: {noisy} of {len(timings)} medians are uncertain by more than {NOISY:.0%}"


def show_speed(screen: Screen, run: Run) -> None:
    results = [row for row in run.results if not row.case.startswith(f"{SWEEP}-")]
    rows: list[list[Piece]] = [["workload", *HEADING, ""]]
    for title, lines in workloads(results).items():
        for at, line in enumerate(lines):
            cells: list[Piece] = list(line.cells)
            if line.row.timing is None:
                cells[1] = verdict_piece(line.row.verdict) if line.row.verdict.breaks else (line.cells[1][:6], "dim")
            bar = "█" * max(1, round(_BAR * line.length)) if line.row.timing and len(lines) > 1 else ""
            rows.append([title.rpartition(",")[0] * (at == 0), *cells, (bar, "green" if line.length == 1 else "blue")])
    if len(rows) > 1:
        screen.table(rows, right=(2, 4, 5, 6))
        screen.line()
    for title, curves in sweeps(run.results).items():
        _show_sweep(screen, title, curves)
    for note in speed_notes(run.results):
        screen.line(one_line(note))
    if weighted := step(run):
        screen.line()
        screen.table([weighted.heading, *weighted.rows], right=range(1, len(weighted.heading)))
        for note in weighted.notes:
            screen.line(one_line(note))


def _show_sweep(screen: Screen, title: str, curves: dict[str, list[tuple[int, float]]]) -> None:
    rows: list[list[Piece]] = [[title, *curves, "fastest"]]
    for size in sorted({size for points in curves.values() for size, _ in points}):
        times = {backend: dict(points)[size] for backend, points in curves.items() if size in dict(points)}
        best = min(times, key=times.__getitem__)
        cells = [(duration(times[name]), "green" * (name == best)) if name in times else "-" for name in curves]
        rows.append([size_text(size), *cells, best])
    screen.table(rows, right=range(1, len(curves) + 1))
    screen.line()


def comparison_cells(each: Comparison) -> list[str]:
    row, now = each.row, each.row.timing
    before = now.median_s if each.change is Change.MISSING and now else each.baseline_s
    return [
        *(f"{row.kernel} {row.case} {row.dtype}", row.backend, duration(before) if before else "-"),
        duration(now.median_s) if now and each.change is not Change.MISSING else "-",
        *(f"{ratio:.2f}" if ratio else "-" for ratio in (each.ratio, each.adjusted)),
        each.change.value,
    ]


COMPARISON_HEADING = ("workload", "backend", "baseline", "now", "time ratio", "adjusted", "verdict")


def show_bench(
    screen: Screen, run: Run, decision: Decision, comparisons: Sequence[Comparison], baseline: Environment | None
) -> None:
    show_speed(screen, run)
    left = [row for row in run.results if not row.timing and not row.verdict.breaks]
    for (backend, verdict, message), count in Counter((row.backend, row.verdict, row.message) for row in left).items():
        hint = " (cpu:full has it)" * (backend == "cpu")
        screen.line((one_line(f"{count} not timed on {backend}, {verdict}: {message}{hint}"), "dim"))
    for note in run.environment.notes:
        screen.line((one_line(note), "dim"))
    show_failures(screen, run.results)
    if comparisons:
        rows: list[Sequence[Piece]] = [COMPARISON_HEADING]
        for each in comparisons:
            *cells, verdict = comparison_cells(each)
            rows.append([*cells, (verdict, _CHANGE_STYLES.get(each.change, "yellow"))])
        screen.line()
        screen.table(rows, right=(2, 3, 4, 5))
        if unclear := [each for each in comparisons if each.change is Change.UNCLEAR]:
            busy = any(each.adjusted is None for each in unclear)
            why = "threads waited for CPUs, now or in the baseline; try --threads 1" if busy else "try more --looks"
            screen.line((f"unclear rows: {why}, a quieter machine, or --against", "yellow"))
        if baseline and any(each.baseline_looks == 1 for each in comparisons):
            screen.line(("warning: the baseline has one look at each row, and may be off; save it again", "yellow"))
    for now, before in (
        ((run.environment.machine, baseline.machine), (run.environment.devices, baseline.devices)) if baseline else ()
    ):
        for name in (name for name in now if name in before and now[name] != before[name]):
            screen.line(
                (
                    one_line(f"warning: the baseline's machine differs: {name} was {before[name]}, and is {now[name]}"),
                    "yellow",
                )
            )
    show_decision(decision)
