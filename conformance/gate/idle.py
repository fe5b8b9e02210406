"""Finds what a run was asked to check and did not, so that it cannot pass for having been checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..claims.findings import Cause
from ..inputs.scope import matches
from ..judge.records import Result, Run, Trivial, Verdict

#: From the call that shows the least of a kernel to an ordinary one.
_WORTH = (*Trivial, None)
_ONLY = {Trivial.INVALID: "refused invalid arguments", Trivial.EMPTY: "computed empty cases"}
_ONLY |= {Trivial.SINGLE: "computed cases of at most one element"}
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Gap:
    """A kernel that went unchecked."""

    backend: str
    kernel: str
    #: Empty for all.
    dtypes: tuple[str, ...]
    why: str


def called(row: Result) -> bool:
    return row.verdict is not Verdict.SKIP and row.cause is not Cause.REFUSED


def nothing_ran(run: Run) -> str | None:
    """Why no kernel was called, if none was. A shard may be empty, or hold only invalid arguments."""
    rows = run.results
    if any(map(called, rows)):
        return None
    refused = {(row.kernel, row.file, row.case) for row in rows if row.cause is Cause.REFUSED}
    if rows and all((row.kernel, row.file, row.case) in refused for row in rows):
        why = "every case has invalid arguments, which only a Backend(validates=True) is given"
        return None if run.environment.shard else f"nothing ran: no kernel was called, since {why}"
    if run.environment.shard and not rows:
        return None
    return "nothing ran: every case that would call a kernel was skipped"


def _by_kernel(run: Run) -> dict[str, dict[str, list[Result]]]:
    """By backend. No shard can tell what went unchecked, but their merger can."""
    if run.environment.shard or run.shortfall:
        return {}
    found: dict[str, dict[str, list[Result]]] = {backend: {} for backend in run.environment.devices}
    for row in run.results:
        found.setdefault(row.backend, {}).setdefault(row.kernel, []).append(row)
    return found


def _by_dtype(rows: Iterable[Result]) -> dict[str, list[Result]]:
    found: dict[str, list[Result]] = defaultdict(list)
    for row in rows:
        found[row.dtype].append(row)
    return found


def is_hollow(rows: Sequence[Result]) -> bool:
    """Whether a call was skipped that would have shown more of the kernel than any that was made."""
    taken = max((_WORTH.index(row.trivial) for row in rows if called(row)), default=-1)
    return any(_WORTH.index(row.trivial) > taken for row in _passed_over(rows))


def _passed_over(rows: Sequence[Result]) -> list[Result]:
    """Beside a call, a skip without a cause is not of a missing dtype, but of a case that would not fit or the like."""
    causes = (Cause.DECLINED, None) if any(map(called, rows)) else (Cause.DECLINED,)
    return [row for row in rows if row.verdict is Verdict.SKIP and row.cause in causes]


def hollow(run: Run) -> Iterator[Gap]:
    """Each registered kernel and dtype that declined all its real work."""
    command = run.environment.command
    for backend, kernels in _by_kernel(run).items() if command in ("check", "fuzz") else ():
        for kernel, rows in kernels.items():
            # A short search may draw only a case or two in one dtype.
            if command == "fuzz" and not is_hollow(rows):
                continue
            if found := {dtype: each for dtype, each in _by_dtype(rows).items() if is_hollow(each)}:
                yield Gap(backend, kernel, tuple(found), _why_hollow(next(iter(found.values()))))


def _why_hollow(rows: Sequence[Result]) -> str:
    best = max((row.trivial for row in rows if called(row)), key=_WORTH.index, default=None)
    declined = max(_passed_over(rows), key=lambda row: _WORTH.index(row.trivial))
    did = f"only {_ONLY[best]}, and the others were skipped" if best else "declined every case"
    return f"it {did}: {declined.message}"


def hollow_reasons(run: Run) -> Iterator[str]:
    for gap in hollow(run):
        yield f"{gap.kernel} is registered on {gap.backend} for {', '.join(gap.dtypes)}, but {gap.why}"


def missing(run: Run) -> Iterator[Gap]:
    """Each kernel and dtype that the request named, and that neither ran nor has an excuse."""
    failed = {(gap.backend, gap.kernel, dtype) for gap in hollow(run) for dtype in gap.dtypes}
    for backend, kernels in _by_kernel(run).items():
        for kernel, named in run.environment.required.get(backend, {}).items():
            rows = kernels.get(kernel, [])
            if rows and not _accounted_for(rows):
                yield Gap(backend, kernel, (), _why(rows))
                continue
            found = _by_dtype(rows)
            for dtype in (dtype for dtype in named if dtype in found and (backend, kernel, dtype) not in failed):
                if not _ran_or_listed(found[dtype]):
                    yield Gap(backend, kernel, (dtype,), _why(found[dtype]))


def _is_listed(rows: Sequence[Result]) -> bool:
    return {row.cause for row in rows} - {Cause.REFUSED} == {Cause.LISTED}


def _ran_or_listed(rows: Sequence[Result]) -> bool:
    return (any(map(called, rows)) and not is_hollow(rows)) or _is_listed(rows)


def _accounted_for(rows: Sequence[Result]) -> bool:
    """Whether one kernel was called, or would have been but for a known-failures entry."""
    if any(map(called, rows)):
        return True
    excused = any(map(_is_listed, _by_dtype(rows).values()))
    return excused and not any(row.cause in (Cause.ABSENT, Cause.DECLINED) for row in rows)


def idle(run: Run) -> Iterator[str]:
    """Each backend, side of a diff, and named glob, kernel or dtype that ran nothing."""
    environment = run.environment
    if environment.command in ("diff", "kernel"):
        for row in (row for row in run.results if not called(row)):
            where = f"the side ({row.backend}, {row.dtype})" if environment.command == "diff" else ""
            yield f"nothing ran on {where or f'{row.backend} in {row.dtype}'}: {row.message}"
        return
    gaps = list(missing(run))
    for backend, kernels in _by_kernel(run).items():
        if not any(map(_accounted_for, kernels.values())):
            yield f"nothing ran on {backend}: {_why(row for rows in kernels.values() for row in rows)}"
            continue
        yield from _missing_reasons([gap for gap in gaps if gap.backend == backend])
        for glob in environment.named.get(backend, ()):
            named = [rows for kernel, rows in kernels.items() if matches(kernel, glob)]
            if named and glob not in environment.required.get(backend, ()) and not any(map(_accounted_for, named)):
                yield f"nothing of {glob} ran on {backend}: {_why(row for rows in named for row in rows)}"


def _missing_reasons(gaps: Iterable[Gap]) -> Iterator[str]:
    """A suite may lack a hundred kernels for one reason, which is said once."""
    alike: dict[tuple[str, tuple[str, ...], str], list[str]] = defaultdict(list)
    for gap in gaps:
        alike[gap.backend, gap.dtypes, gap.why].append(gap.kernel)
    for (backend, dtypes, why), kernels in alike.items():
        more = len(kernels) - _NAMES_SHOWN
        names = ", ".join(sorted(kernels)[:_NAMES_SHOWN]) + f" and {more} more kernels" * (more > 0)
        yield f"nothing of {names} ran on {backend}{' in ' * bool(dtypes)}{', '.join(dtypes)}: {why}"


def _why(rows: Iterable[Result]) -> str:
    skips = (row for row in rows if row.verdict is Verdict.SKIP and row.cause is not Cause.LISTED)
    return next((row.message for row in skips), "no selected case calls a kernel")
