"""Finds what a request named and yet did not check, so that it cannot pass for having been checked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..execute.findings import Cause
from ..inputs.scope import matches
from .records import Result, Run, Verdict


def _called(row: Result) -> bool:
    return row.verdict is not Verdict.SKIP and row.cause is not Cause.REFUSED


def nothing_ran(run: Run) -> str | None:
    """Why no kernel was called, if none was. A shard may be empty, or hold only invalid arguments."""
    rows = run.results
    if any(map(_called, rows)):
        return None
    refused = {(row.kernel, row.file, row.case) for row in rows if row.cause is Cause.REFUSED}
    if rows and all((row.kernel, row.file, row.case) in refused for row in rows):
        why = "every case has invalid arguments, which only a Backend(validates=True) is given"
        return None if run.environment.shard else f"nothing ran: no kernel was called, since {why}"
    if run.environment.shard and not rows:
        return None
    return "nothing ran: every case that would call a kernel was skipped"


def idle(run: Run) -> Iterator[str]:
    """Each backend, named kernel or side of a diff that ran nothing. No shard can tell, but their merger can."""
    environment = run.environment
    if environment.shard:
        return
    if environment.command == "diff":
        for row in (row for row in run.results if not _called(row)):
            yield f"nothing ran on the side ({row.backend}, {row.dtype}): {row.message}"
        return
    found: dict[str, dict[str, list[Result]]] = {backend: defaultdict(list) for backend in environment.devices}
    for row in run.results:
        found.setdefault(row.backend, defaultdict(list))[row.kernel].append(row)
    for backend, kernels in found.items():
        if not any(map(_accounted_for, kernels.values())):
            yield f"nothing ran on {backend}: {_why(list(kernels.values()))}"
            continue
        for glob in environment.named.get(backend, ()):
            named = [rows for kernel, rows in kernels.items() if matches(kernel, glob)]
            if named and not any(map(_accounted_for, named)):
                yield f"nothing of {glob} ran on {backend}: {_why(named)}"


def _accounted_for(rows: Sequence[Result]) -> bool:
    """Whether one kernel was called, or would have been but for a known-failures entry."""
    causes = {row.cause for row in rows}
    return any(map(_called, rows)) or (Cause.LISTED in causes and Cause.ABSENT not in causes)


def _why(kernels: Sequence[Sequence[Result]]) -> str:
    skips = (row for rows in kernels for row in rows if row.verdict is Verdict.SKIP and row.cause is not Cause.LISTED)
    return next((row.message for row in skips), "no selected case calls a kernel")
