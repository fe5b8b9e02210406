"""What every format shows of a run: the verdict matrix, the failures in groups, and the notes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..backends.dtypes import DTYPES, FORMATS
from ..conformance.claims.findings import Cause
from ..conformance.files.case import EVERY_CASE
from ..conformance.gate.gate import Decision, Exit
from ..conformance.gate.idle import called
from ..conformance.judge.profile import wrong_spans
from ..conformance.judge.records import Result, Run, Verdict
from .arithmetic import arithmetic_notes
from .coverage import sentence

# A cell's verdict is the first of these that any of its rows has.
_GRAVEST = (
    Verdict.CRASH,
    Verdict.TIMEOUT,
    *(verdict for verdict in Verdict if verdict.breaks),
    Verdict.ERROR,
    Verdict.XFAIL,
    Verdict.UNIMPLEMENTED,
    Verdict.PASS,
    Verdict.SKIP,
)
_REASONS_SHOWN, _SPANS_SHOWN = 4, 6
#: In characters.
_HEADING = 200
#: A kernel that declines this share of its cases in some dtype is named.
_HIGH_SHARE = 0.25
PICTURE_KEY = "pattern: last axis across, others down;  o stored  - missing  + extra  * both  . empty"
#: Past this many kernels, a report has a line for each family, and its failures by cause.
_MANY_KERNELS = 20
#: Suites that were run whole have a line for each kernel up to this many, as many as a model launches.
_MODEL_KERNELS = 100
#: The kernels of one cause that such a report shows with all their evidence.
SHOWN_IN_FULL = 3


def printable(text: object) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal or break XML."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)


def one_line(text: object) -> str:
    return printable(text).replace("\n", "\\n")


def clipped(text: str, most: int) -> str:
    """Both ends are kept, since a traceback's cause is its last line."""
    return text if len(text) <= most else f"{text[: most * 3 // 4]} ... {text[-(most // 4) :]}"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def spans_text(spans: Sequence[Sequence[str]]) -> str:
    texts = [f"at {span[0]}" if span[0] == span[-1] else f"from {span[0]} to {span[-1]}" for span in spans]
    return ", ".join(texts[:_SPANS_SHOWN]) + ", and elsewhere" * (len(texts) > _SPANS_SHOWN)


@dataclass(frozen=True)
class Cell:
    verdict: Verdict
    counts: Mapping[Verdict, int]
    #: The backend lacks the kernel in this dtype.
    missing: bool = False
    #: How many of the cell's kernels it lacks. Their skips are not in `counts`.
    lacking: int = 0

    @property
    def parts(self) -> list[tuple[str, int]]:
        """Every count, from the gravest."""
        found = [(each.value, self.counts[each]) for each in dict.fromkeys(_GRAVEST) if self.counts.get(each)]
        return found + [("missing", self.lacking)] * bool(self.lacking)

    @property
    def partial(self) -> bool:
        return self.verdict is Verdict.PASS and (Verdict.SKIP in self.counts or self.lacking > 0)


@dataclass(frozen=True)
class Matrix:
    backend: str
    #: Where the results were obtained.
    proof: str
    dtypes: Sequence[str]
    rows: Mapping[str, Mapping[str, Cell]]
    #: What a row is: "kernel" or "family".
    unit: str


@dataclass(frozen=True)
class Group:
    """The failures of one kernel on one backend with one cause: as a rule, one bug."""

    #: The smallest.
    example: Result
    rows: Sequence[Result]

    @property
    def extent(self) -> str:
        cases, dtypes = len({(row.file, row.case) for row in self.rows}), ordered(row.dtype for row in self.rows)
        outputs = sorted({row.mismatch.output for row in self.rows if row.mismatch})
        where = f" in {', '.join(outputs)}" if outputs else ""
        return f"{counted(len(self.rows), 'result')}{where}, {counted(cases, 'case')}; {', '.join(dtypes)}"

    @property
    def reason(self) -> str:
        """Short enough for a heading."""
        row = self.example
        return clipped(row.message.strip().partition("\n")[0], _HEADING) or str(row.cause or "no reason given")

    @property
    def wrong(self) -> str:
        """The inputs at which its sweeps failed, in the widest dtype that has any."""
        swept = [row for row in self.rows if row.bands]
        dtype = max((row.dtype for row in swept), default="")
        spans = wrong_spans(band for row in swept if row.dtype == dtype for band in row.bands)
        return f"in {dtype}, wrong {spans_text(spans)}" if spans else ""

    @property
    def others(self) -> list[Result]:
        """A few more rows whose messages say something else."""
        seen, found = {self.example.diagnosis}, []
        for row in self.rows:
            if row.diagnosis not in seen and row.diagnosis:
                seen.add(row.diagnosis)
                found.append(row)
        return found[:2]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def short_dtype(dtype: str) -> str:
    """So that twelve columns fit a terminal."""
    return FORMATS[dtype].aliases[0] if dtype in FORMATS else dtype


def ordered(dtypes: Iterable[str]) -> list[str]:
    present = dict.fromkeys(dtypes)
    return [dtype for dtype in DTYPES if dtype in present] + [dtype for dtype in present if dtype not in DTYPES]


def has_many_kernels(results: Iterable[Result]) -> bool:
    return len({row.kernel for row in results}) > _MANY_KERNELS


def _families(results: Iterable[Result]) -> dict[tuple[str, str], str]:
    """The title of the line that holds each backend's kernel. A row that never reached a worker may name no family."""
    family: dict[tuple[str, str], str] = {}
    for row in results:
        family[row.backend, row.kernel] = row.family or family.get((row.backend, row.kernel), row.kernel)
    sizes = Counter((backend, name) for (backend, _), name in family.items())
    return {
        (backend, kernel): f"{name} ({sizes[backend, name]})" if sizes[backend, name] > 1 else kernel
        for (backend, kernel), name in family.items()
    }


def matrices(run: Run, fold: bool = True) -> Iterator[Matrix]:
    asked = {kernel: dtypes for suite in run.environment.suites.values() for kernel, dtypes in suite.items()}
    fold = fold and has_many_kernels(run.results) and not 0 < len(asked) <= _MODEL_KERNELS
    titles = _families(run.results) if fold else {}
    cells: dict[str, dict[str, dict[str, list[Result]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for row in run.results:
        # One skip stands for all the dtypes of an absent kernel.
        for dtype in asked.get(row.kernel, [row.dtype]) if row.cause is Cause.ABSENT else [row.dtype]:
            cells[row.backend][titles.get((row.backend, row.kernel), row.kernel)][dtype].append(row)
    simulated = {row.backend for row in run.results if row.simulated}
    for backend, kernels in cells.items():
        device = run.environment.devices.get(backend, "")
        proof = (
            f"simulated on {device or 'the host'}, not run on hardware"
            if backend in simulated
            else device and f"run on {device}"
        )
        rows = {kernel: {dtype: _cell(rows) for dtype, rows in kernels[kernel].items()} for kernel in sorted(kernels)}
        yield Matrix(
            backend,
            proof,
            ordered(dtype for row in rows.values() for dtype in row),
            rows,
            "family" if titles else "kernel",
        )


def _cell(rows: Sequence[Result]) -> Cell:
    # A refusal by the shared shape check says nothing of the kernel.
    telling = {row.verdict for row in rows if row.cause is not Cause.REFUSED} or {Verdict.PASS}
    counts = Counter(row.verdict for row in rows if not _is_missing(row))
    lacking = len({row.kernel for row in rows if _is_missing(row)})
    return Cell(next(each for each in _GRAVEST if each in telling), counts, not counts, lacking)


def _is_missing(row: Result) -> bool:
    return row.verdict is Verdict.SKIP and (row.case == EVERY_CASE or row.cause is Cause.ABSENT)


def groups(results: Iterable[Result]) -> list[Group]:
    found: dict[tuple[str, str, Cause | None], list[Result]] = defaultdict(list)
    for row in results:
        if row.verdict.breaks and row.cause is not Cause.BAD_CASE:
            found[row.backend, row.kernel, row.cause].append(row)
    result = []
    for _, rows in sorted(found.items(), key=lambda item: tuple(map(str, item[0]))):
        rows.sort(key=lambda row: (row.case_bytes, row.key))
        # The smallest row with the most usual diagnosis, in a dtype that people read easily.
        usual = Counter(row.diagnosis for row in rows if row.diagnosis).most_common(1)
        alike = [row for row in rows if not usual or row.diagnosis == usual[0][0]]
        if all(row.bands for row in rows):
            # At the edge of a wrong range the error is small, and suggests a mild cause.
            alike = sorted(rows, key=lambda row: -(row.worst_ulps or 0))
        result.append(Group(next((row for row in alike if row.dtype == "float32"), alike[0]), rows))
    return result


def causes(results: Sequence[Result]) -> dict[str, list[Group]]:
    """The groups under a heading for each backend and cause; in a run of few kernels, all under none."""
    if not has_many_kernels(results):
        return {"": groups(results)}
    found: dict[tuple[str, str], list[Group]] = defaultdict(list)
    for group in groups(results):
        found[group.example.backend, group.example.cause or group.example.verdict].append(group)
    return {
        # A line that starts with "error:" says that the request was wrong.
        f"{'exception' if cause is Cause.ERROR else cause}: {counted(len(alike), 'kernel')} failed on {backend}": alike
        for (backend, cause), alike in sorted(found.items())
    }


def tally(results: Sequence[Result]) -> str:
    counts = Counter(row.verdict for row in results)
    return f"{counted(len(results), 'result')}: " + ", ".join(f"{counts[v]:,} {v}" for v in Verdict if counts[v])


def mostly_declined(rows: Sequence[Result]) -> Iterator[str]:
    offered: Counter[tuple[str, str, str]] = Counter()
    declined: Counter[tuple[str, str, str]] = Counter()
    for row in (row for row in rows if called(row) or row.cause is Cause.DECLINED):
        offered[row.backend, row.kernel, row.dtype] += 1
        declined[row.backend, row.kernel, row.dtype] += row.cause is Cause.DECLINED
    # Of each kernel, the dtype with the highest share.
    worst = {key[:2]: key for key in sorted(offered, key=lambda key: (declined[key] / offered[key], key))}
    high = [key for key in worst.values() if declined[key] >= _HIGH_SHARE * offered[key]]
    high.sort(key=lambda key: -declined[key] / offered[key])
    for key in high[:_REASONS_SHOWN]:
        backend, kernel, dtype = key
        share = f"{declined[key]:,} of {counted(offered[key], 'case')} ({declined[key] / offered[key]:.0%})"
        yield f"{kernel} on {backend} declined {share} in {dtype}, which were therefore not checked"
    if rest := [kernel for _, kernel, _ in high[_REASONS_SHOWN:]]:
        yield f"these also declined {_HIGH_SHARE:.0%} of their cases or more: {clipped(', '.join(rest), 400)}"


def builds(run: Run) -> list[str]:
    return [f"{backend}: build {build}" for backend, build in run.environment.builds.items()]


def notes(run: Run) -> Iterator[str]:
    yield from run.environment.notes
    yield from map(sentence, run.environment.coverage)
    rows = run.results
    # A row of a search stands for any number of cases.
    yield from mostly_declined(rows if run.environment.command == "check" else ())
    if stubs := sorted({row.kernel for row in rows if row.verdict is Verdict.UNIMPLEMENTED}):
        yield f"these raised the Unimplemented that is expected, and computed nothing: {clipped(', '.join(stubs), 400)}"
    for verdict, reason_of in ((Verdict.SKIP, lambda row: row.message), (Verdict.XFAIL, lambda row: row.reason)):
        reasons: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for row in (row for row in rows if row.verdict is verdict):
            reasons[row.backend, *(w for w in reason_of(row).split() if w.isalpha())].append(reason_of(row))
        common = sorted(reasons.items(), key=lambda item: -len(item[1]))
        for (backend, *_), texts in common[:_REASONS_SHOWN]:
            more = " (and the like)" if len(set(texts)) > 1 else ""
            yield f"{len(texts):,} {verdict} on {backend}: {texts[0][:200] or 'no reason given'}{more}"
        if rest := sum(len(texts) for _, texts in common[_REASONS_SHOWN:]):
            yield f"{rest:,} {verdict} for other reasons, which --json lists"
    unguarded: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        unguarded[row.backend].update(f"{row.kernel} {name}" for name in row.unguarded)
    for backend, names in ((backend, sorted(names)) for backend, names in unguarded.items() if names):
        shown = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
        advice = "a kernel that takes ctx can get guarded ones from ctx.empty"
        yield f"{backend} allocates {shown} itself, so those outputs were not guarded; {advice}"
    if printed := sum(bool(row.printed) for row in rows if not row.verdict.breaks):
        yield f"kernels printed text in {counted(printed, 'result')} that did not fail; --json keeps it"
    yield from arithmetic_notes(rows)
    if run.environment.allow:
        yield f"the bound was widened by --allow {', '.join(run.environment.allow)}"
    if shard := run.environment.shard:
        yield f"this is shard {shard[0]}/{shard[1]}; `phi-run report` merges the shards and finds stale known failures"


def conclusion(decision: Decision) -> str:
    if decision.progress and decision.progress.regressions and decision.exit is Exit.BREAKS:
        return "Regressed."
    if decision.progress and decision.exit is Exit.HOLDS:
        return "No regression."
    return {Exit.HOLDS: "Passed.", Exit.BREAKS: "Failed."}.get(decision.exit, "No verdict.")
