"""The searches of a `check`. Each runs while its backend's usual cases do."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat
from typing import Self

from ...backends.errors import UsageError
from ...conformance.gate.known import Known
from ...conformance.inputs.suite import Rows
from ...conformance.judge.records import Environment, Result
from ..workers.session import Session, Target
from .scout import Scout, has_source, holds_a_device


def scouted(planned: Mapping[Target, Rows], share: slice, forced: bool, measured: bool) -> dict[Target, Rows]:
    """The backends that get a scout, each with all the rows of the kernels that are this shard's to search."""
    found = {}
    for target, rows in planned.items():
        if has_source(target.flag) or (forced and target.flag.startswith("cpu") and target.flag != "cpu:numpy"):
            kernels = set(sorted({case.kernel for case, _ in rows} & target.kernels)[share])
            found[target] = [(case, dtypes) for case, dtypes in rows if case.kernel in kernels]
    if (forced or measured) and not found:
        raise UsageError("--search, --lcov and --min-coverage need a backend's source: a .py, .cc or .cu file")
    return {target: rows for target, rows in found.items() if rows}


class Searches:
    """A context manager. Unless `searching`, it adds no call, and only finds the lines that the planned ones run."""

    def __init__(self, session: Session, known: Known, planned: Mapping[Target, Rows], searching: bool) -> None:
        self._planned, self._searching = planned, searching
        self._scouts = {target: Scout(session, target, known) for target in planned}
        self._pool = ThreadPoolExecutor(1)
        self._coming: dict[Target, Iterator[Rows]] = {}
        #: For each search that has ended, the count of its rows.
        self._done: dict[Target, int] = {}

    def __enter__(self) -> Self:
        for target, scout in self._scouts.items():
            self._coming[target] = search = scout.search(self._planned[target], self._searching)
            if not holds_a_device(target):
                turns = range(len({case.kernel for case, _ in self._planned[target]}) + 1)
                self._coming[target] = self._pool.map(next, [search for _ in turns], repeat([]))
        return self

    def __exit__(self, *_: object) -> None:
        for scout in self._scouts.values():
            scout.worker.close()
        self._pool.shutdown(cancel_futures=True)

    def found(self, target: Target) -> Iterator[Rows]:
        """Each kernel's, as its search ends."""
        if target not in self._scouts:
            return
        count, coming = 0, self._coming[target]
        if holds_a_device(target):
            target.worker.stop()
            coming = list(coming)
        for rows in coming:
            count += len(rows)
            yield rows
        self._done[target] = count

    def added_to(self, environment: Environment, rows: Mapping[tuple[str, ...], Result]) -> Environment:
        scouts = [self._scouts[target] for target in self._done]
        return replace(
            environment,
            planned=environment.planned + sum(self._done.values()),
            coverage=tuple(each for scout in scouts if not scout.failure for each in scout.coverage(rows)),
            warnings=(*environment.warnings, *(each for scout in scouts for each in scout.warnings(rows))),
        )
