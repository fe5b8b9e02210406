"""The search of one backend, in a worker of its own, beside the run that judges."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ...backends.errors import UsageError
from ...backends.names import compiled_file, is_file
from ...backends.scouting.sights import Line
from ...conformance.files.case import LARGE, Case, Series
from ...conformance.gate.coverage import countable
from ...conformance.gate.idle import called
from ...conformance.gate.known import Known
from ...conformance.inputs.instances import usual_dtype
from ...conformance.inputs.probes import designed
from ...conformance.inputs.suite import Rows, refusals, written_cases
from ...conformance.judge.records import Covered, Result, Verdict
from ..workers.executor import Job
from ..workers.glimpses import Glimpse
from ..workers.messages import Lines, Look
from ..workers.session import Session, Target
from .explorer import Explorer
from .finds import LARGEST, Finds

# A larger probe is left to the run itself, since the search finds any path that needs its size.
_REPLAYED = 1 << 15


def has_source(flag: str) -> bool:
    """Whether phi-run builds or imports the user's own code for this backend."""
    named = compiled_file(flag)
    return named.paths[0].suffix != ".so" if named else is_file(flag)


def holds_a_device(target: Target) -> bool:
    """A scout emulates a CUDA file, but would open a Python backend's device a second time."""
    return target.description.exclusive and target.flag.endswith(".py")


class Scout:
    def __init__(self, session: Session, target: Target, known: Known) -> None:
        self._session, self._target, self._known = session, target, known
        named = compiled_file(target.flag)
        # A sanitizer's comparisons are not the kernel's.
        plain = replace(named, sanitizers=()).flag if named and named.sanitizers else target.flag
        self.worker = session.open(plain, scouting=True)
        #: Why it gave up.
        self.failure = ""
        self._glimpses: dict[tuple[str, ...], tuple[frozenset[Line], str]] = {}
        self._distinct: dict[frozenset[Line], frozenset[Line]] = {}
        self._lines: set[Line] = set()
        self._loaded: set[Line] = set()

    def look(self, case: Case, dtype: str, most: int) -> Glimpse | None:
        job = Job(case, dtype, self._session.settings)
        if self._known.skipped(outline := self._target.outline(job)) or self.failure:
            return None
        try:
            request = Look(replace(job, orders=self._known.orders(outline)), most)
            reply = self.worker.run(request)
        except UsageError as error:
            self.failure = str(error)
            return None
        return Glimpse(elements=1, raised=reply.result.message, costly=True) if reply.taints else reply.glimpse

    def explorer(self, kernel: str, rows: Rows, searching: bool = True) -> Explorer:
        """One that has replayed these rows of the kernel, and searched on from them."""
        signatures, registered = self._session.signatures, self._target.description.kernels
        rows = [(case, [each for each in dtypes if (kernel, each) in registered]) for case, dtypes in rows]
        dtypes = list(dict.fromkeys(dtype for _, dtypes in rows for dtype in dtypes))
        explorer = Explorer(
            Finds(signatures[kernel], self.look), sorted(dtypes, key=lambda each: each != usual_dtype(dtypes))
        )
        design = signatures.designs([kernel])[kernel] if searching and dtypes else ()
        calls, starts = {case.name: call for call, case in designed(signatures[kernel], design)}, []
        # An empty call is the likeliest to crash, and after a few crashes the rest are left out.
        for case, dtypes in sorted(rows, key=lambda row: row[0].name.startswith("empty")):
            for dtype in () if case.series is Series.OVERFLOW or LARGE in case.tags else dtypes:
                if glimpse := explorer.finds.replay(case, dtype, _REPLAYED if searching else LARGEST):
                    self._remember(case, dtype, glimpse)
                    starts += [(calls[case.name], dtype, glimpse)] if case.name in calls else []
        if searching and explorer.dtypes:
            explorer.explore(starts)
        return explorer

    def search(self, planned: Rows, searching: bool) -> Iterator[Rows]:
        """For each kernel, the rows to add to those that are planned."""
        by_kernel, signatures = defaultdict(list), self._session.signatures
        for case, dtypes in planned:
            by_kernel[case.kernel].append((case, dtypes))
        for kernel, rows in by_kernel.items():
            found = self.explorer(kernel, rows, searching).finds.found.values()
            backends = refusals(written_cases(signatures[kernel], signatures))
            for seen in found:
                self._remember(seen.case, seen.dtype, seen.glimpse)
            yield [(replace(seen.case, backends=backends), [seen.dtype]) for seen in found]
        try:
            self._lines, self._loaded = (set(), set()) if self.failure else self.worker.ask(Lines())
        except UsageError as error:
            self.failure = str(error)
        self.worker.stop()

    def _remember(self, case: Case, dtype: str, glimpse: Glimpse) -> None:
        lines = frozenset(glimpse.sight.lines)
        self._glimpses[self._target.key(case, dtype)] = self._distinct.setdefault(lines, lines), glimpse.raised

    def coverage(self, rows: Mapping[tuple[str, ...], Result]) -> Iterator[Covered]:
        """A line has run only if a call that ran it was judged, here or in another shard."""
        judged = {lines for key, (lines, _) in self._glimpses.items() if key not in rows or called(rows[key])}
        ran, by_file = self._loaded.union(*judged), defaultdict(set)
        for path, number in self._lines | ran:
            by_file[path].add(number)
        for path, numbers in sorted(by_file.items()):
            source, done = Path(path).read_bytes(), {number for number in numbers if (path, number) in ran}
            if kept := countable(source.decode(errors="replace"), numbers, done):
                lines = tuple(sorted(kept & done)), tuple(sorted(kept - done))
                yield Covered(self._target.label, _shown(path), Covered.digest_of(source), *lines)

    def warnings(self, rows: Mapping[tuple[str, ...], Result]) -> Iterator[str]:
        label, passed = self._target.label, {key for key, row in rows.items() if row.verdict is Verdict.PASS}
        if self.failure:
            yield f"{label} was not searched, since its instrumented build failed: {self.failure}"
        failed = {rows[key].kernel: raised for key, (_, raised) in self._glimpses.items() if raised and key in passed}
        for kernel, raised in failed.items():
            yield f"{kernel} on {label} was searched only in part, since its instrumented build failed: {raised}"


def _shown(path: str) -> str:
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd().resolve()) else path
