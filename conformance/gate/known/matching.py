"""Which failures an entry excuses. A row is an xfail only if all that was wrong in all its calls is excused."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ...claims.findings import Cause
from ...inputs.scope import matches
from ...inputs.when import when
from ...judge.records import Failure, KnownFailure, Orders, Result, Verdict
from .ranges import within

GLOBS = ("kernel", "case", "dtype", "backend")
_FAILED_AS = {Cause.CRASH: Verdict.CRASH, Cause.TIMEOUT: Verdict.TIMEOUT, Cause.UNDECIDED: Verdict.UNDECIDED}
_BEYOND = "; not excused by "


def listed(globs: str | tuple[str, ...]) -> tuple[str, ...]:
    return (globs,) if isinstance(globs, str) else globs


def among(name: str, globs: str | tuple[str, ...]) -> bool:
    return any(matches(name, each) for each in listed(globs))


def is_excusable(row: Result) -> bool:
    return (row.verdict.breaks or row.verdict is Verdict.XFAIL) and row.cause is not Cause.BAD_CASE


def failures_of(row: Result) -> tuple[Failure, ...]:
    """A row that an earlier release saved, or that was blamed for damage, has one, of which little is known."""
    if row.failures or not is_excusable(row):
        return row.failures
    output = row.mismatch.output.partition("[")[0] if row.mismatch else ""
    return (Failure(row.cause or Cause.ERROR, row.message.partition(_BEYOND)[0], output, mismatch=row.mismatch),)


def aspects(failure: Failure) -> list[Failure]:
    """One for each way in which the values are wrong, since each may be another defect's."""
    sized = [replace(failure, kinds=())] * (failure.error is not None)
    return [*sized, *(replace(failure, error=None, kinds=(kind,)) for kind in failure.kinds)] or [failure]


def selects(entry: KnownFailure, failure: Failure) -> bool:
    return not entry.when or when(entry.when).holds(failure.facts)


def objection(entry: KnownFailure, row: Result, aspect: Failure) -> str:
    """Why an entry that selects the call does not excuse this; nothing if it does."""
    if entry.cause and aspect.cause not in listed(entry.cause):
        return f"the cause is {aspect.cause}"
    if entry.output and not (aspect.output and among(aspect.output, entry.output)):
        return f"the output is {aspect.output or 'not known'}"
    if entry.message not in aspect.message:
        return f"the message lacks {entry.message!r}"
    sized = entry.error is not None or entry.kinds
    if aspect.cause is not Cause.VALUES:
        return f"the cause is {aspect.cause}" if (sized or entry.inputs) and not entry.cause else ""
    if entry.inputs and not within(row, entry.inputs):
        return "it is wrong at other inputs"
    if sized and aspect.kinds:
        return "" if aspect.kinds[0] in entry.kinds else f"the error is `{aspect.kinds[0]}`"
    if sized and aspect.error is None:
        return "the size of the error is not known"
    if sized and aspect.error is not None and (entry.error is None or aspect.error > entry.error):
        return f"the error is {aspect.error:g}"
    return ""


class Known:
    """Entries indexed by kernel and case, so that a long list costs no more for each row than a short one."""

    def __init__(self, entries: Sequence[KnownFailure], survey: bool = False) -> None:
        """With `survey`, rows keep the facts of all their calls, from which a list is written."""
        self.entries, self._survey = entries, survey
        self.skips = any(entry.skip for entry in entries)
        #: Whether `orders` can have anything in it.
        self.instructs = survey or any(entry.when or entry.isolate for entry in entries)
        self._index = cache(self._indexed)

    def _indexed(self, kernel: str, dtype: str, backend: str) -> dict[str | None, list[KnownFailure]]:
        """By the name of the case. None has those with a pattern."""
        found = defaultdict(list)
        for entry in self.entries:
            if among(kernel, entry.kernel) and among(dtype, entry.dtype) and among(backend, entry.backend):
                cases = listed(entry.case)
                for case in [None] if any(map(glob.has_magic, cases)) else cases:
                    found[case].append(entry)
        return found

    def naming(self, row: Result) -> list[KnownFailure]:
        """The entries whose globs match the row."""
        index = self._index(row.kernel, row.dtype, row.backend)
        named = (*index.get(row.case, ()), *(entry for entry in index.get(None, ()) if among(row.case, entry.case)))
        return [entry for entry in named if not among(row.case, entry.unless)]

    def orders(self, row: Result) -> Orders:
        """What the worker must know of the list to make this row."""
        entries = [entry for entry in self.naming(row) if entry.when or entry.isolate]
        whens = tuple(dict.fromkeys(entry.when for entry in entries if entry.when))
        skips = {entry.when: _why(entry) for entry in entries if entry.skip}
        isolates = {entry.when or "true": _why(entry) for entry in entries if entry.isolate and entry.when not in skips}
        return Orders(whens, tuple((skips | isolates).items()), self._survey, isolates=tuple(isolates))

    def excuses(self, row: Result) -> Iterator[tuple[Failure, Failure, list[KnownFailure]]]:
        """Each aspect of each of the row's failures, with the entries that excuse it."""
        named = self.naming(row)
        for failure in failures_of(row):
            selecting = [entry for entry in named if selects(entry, failure)]
            for aspect in aspects(failure):
                yield failure, aspect, [entry for entry in selecting if not objection(entry, row, aspect)]

    def expects(self, row: Result) -> bool:
        return is_excusable(row) and all(entries for *_, entries in self.excuses(row))

    def skipped(self, row: Result) -> Result | None:
        """The row as a listed skip, if none of it must be run."""
        skips = (entry for entry in self.naming(row) if entry.skip) if self.skips else ()
        failures = row.failures or [Failure(Cause.ERROR, "")]
        entry = next((entry for entry in skips if all(selects(entry, each) for each in failures)), None)
        return entry and Result(
            *(row.kernel, row.case, row.backend, row.dtype, Verdict.SKIP, _why(entry), Cause.LISTED),
            file=row.file,
            simulated=row.simulated,
        )

    def applied(self, row: Result) -> Result:
        """The row with the verdict that these entries give it, whatever entries it met before.

        It shows the first failure that they do not excuse.
        """
        if row.verdict is not Verdict.ERROR and (skipped := self.skipped(row)):
            return skipped
        if not is_excusable(row):
            return row
        excuses = list(self.excuses(row))
        for failure, aspect, entries in excuses:
            if not entries:
                near = [entry for entry in self.naming(row) if selects(entry, failure)]
                near.sort(key=lambda entry: not objection(entry, row, aspect).startswith("the error"))
                note = f"{_BEYOND}{near[0].where}, since {objection(near[0], row, aspect)}" if near else ""
                return _showing(row, failure, note)
        reasons = dict.fromkeys(filter(None, (entries[0].reason for *_, entries in excuses)))
        return replace(_showing(row, excuses[0][0]), verdict=Verdict.XFAIL, reason="; ".join(reasons))


def _why(entry: KnownFailure) -> str:
    return entry.reason or f"listed at {entry.where}"


def _showing(row: Result, failure: Failure, note: str = "") -> Result:
    message = row.message.partition(_BEYOND)[0]
    if not message.startswith(failure.message):
        shown = {"mismatch": failure.mismatch, "diagnosis": failure.diagnosis, "detail": "", "picture": ()}
        row, message = replace(row, cause=failure.cause, **shown), failure.message
    verdict = _FAILED_AS.get(failure.cause, Verdict.FAIL) if row.cause or not row.verdict.breaks else row.verdict
    return replace(row, verdict=verdict, message=message + note, reason="")
