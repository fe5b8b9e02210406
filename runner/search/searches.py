"""The searches of a `check`. Each runs while its backend's usual cases do."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from ...backends.errors import UsageError
from ...conformance.gate.known import Known
from ...conformance.judge.records import Environment, Result
from ..workers.session import Session, Target
from .scout import Rows, Scout, has_source


def scouted(planned: Mapping[Target, Rows], share: slice, forced: bool, measured: bool) -> dict[Target, Rows]:
    """The backends that get a scout, each with all the rows of the kernels that are this shard's to search."""
    found = {}
    for target, rows in planned.items():
        if has_source(target.flag) or (forced and target.flag.startswith("cpu") and target.flag != "cpu:numpy"):
            kernels = set(sorted({case.kernel for case, _ in rows} & target.kernels)[share])
            found[target] = [(case, dtypes) for case, dtypes in rows if case.kernel in kernels]
    if (forced or measured) and not found:
        raise UsageError("--search, --lcov and --min-coverage need a backend's source: a .py, .cc or .cu file")
    return found


class Searches:
    """A context manager. Unless `searching`, it adds no call, and only finds the lines that the planned ones run."""

    def __init__(self, session: Session, known: Known, planned: Mapping[Target, Rows], searching: bool) -> None:
        self._planned, self._searching = planned, searching
        self._scouts = {target: Scout(session, target, known) for target in planned}
        self._pool = ThreadPoolExecutor(1)
        self._running: dict[Target, Future[Rows]] = {}
        self._done: dict[Target, Rows] = {}

    def __enter__(self) -> Self:
        for target in (each for each in self._scouts if not _holds_a_device(each)):
            self._running[target] = self._pool.submit(self._search, target)
        return self

    def __exit__(self, *_: object) -> None:
        for scout in self._scouts.values():
            scout.worker.close()
        self._pool.shutdown(cancel_futures=True)

    def _search(self, target: Target) -> Rows:
        return self._scouts[target].search(self._planned[target], self._searching)

    def found(self, target: Target) -> Rows:
        """Waits for the search."""
        if target not in self._scouts:
            return []
        if target not in self._running:
            target.worker.stop()
        self._done[target] = self._running[target].result() if target in self._running else self._search(target)
        return self._done[target]

    def added_to(self, environment: Environment, rows: Mapping[tuple[str, ...], Result]) -> Environment:
        scouts = [self._scouts[target] for target in self._done]
        return replace(
            environment,
            planned=environment.planned + sum(map(len, self._done.values())),
            coverage=tuple(each for scout in scouts if not scout.failure for each in scout.coverage(rows)),
            warnings=(*environment.warnings, *(each for scout in scouts for each in scout.warnings(rows))),
        )


def _holds_a_device(target: Target) -> bool:
    """A scout emulates a CUDA file, but would open a Python backend's device a second time."""
    return target.description.exclusive and target.flag.endswith(".py")
