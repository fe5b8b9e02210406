"""Results on the disk as they come: a line for the environment, then a line for each row."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from ..backends.errors import UsageError
from ..backends.folders import cache_folder
from ..conformance.judge.records import Environment, Result
from .files import is_stream, write_atomically
from .saved import journal_line, read_run

SUFFIX = ".partial"
_KEPT_SECONDS = 30 * 24 * 3600
# A shorter run is not worth resuming, so nothing is said of where its results are.
_ANNOUNCED_SECONDS = 10


def partial_of(results: Path) -> Path:
    return Path(f"{results}{SUFFIX}")


def latest(results: Path) -> Path:
    """What the last run that was given this --json saved, which is beside it if that run did not finish."""
    return partial_of(results) if os.path.isfile(partial_of(results)) else results


def results_of(resumed: Path) -> Path | None:
    """Where the run that left this file would have saved its results."""
    return None if resumed.resolve().parent == _cache().resolve() else Path(str(resumed).removesuffix(SUFFIX))


def holds_a_whole_run(results: Path) -> bool:
    with suppress(UsageError):
        return results.is_file() and not read_run(results).shortfall
    return False


def _cache() -> Path:
    return cache_folder("runs")


def _in_the_cache() -> Path:
    folder = _cache()
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                old.unlink()
    with tempfile.NamedTemporaryFile(prefix="check-", suffix=SUFFIX, dir=folder, delete=False) as file:
        return Path(file.name)


class Journal:
    """A context manager. It lies beside `results`, or without them in the cache. `tell` shows the user a line.

    A journal that cannot be written does not stop the run.
    """

    def __init__(self, results: Path | None, environment: Environment, tell: Callable[[str], None]) -> None:
        self._results = None if results is None or is_stream(results) else results
        self._environment, self._tell = replace(environment, unfinished=True), tell
        self._basis = dict(environment.basis)
        self._lock, self._started, self._announced = threading.Lock(), time.monotonic(), False
        self._descriptor: int | None = None
        self.path: Path | None = None

    def start(self, rows: Iterable[Result], resumed: Path | None = None) -> Self:
        """With the rows that are taken over. If the file that held them is in the cache, it is used again."""
        try:
            cached = resumed if resumed and not results_of(resumed) else None
            path = partial_of(self._results) if self._results else cached or _in_the_cache()
            write_atomically(path, b"".join(map(journal_line, (self._environment, *rows))))
            self._descriptor, self.path = os.open(path, os.O_WRONLY | os.O_APPEND), path
        except (OSError, UsageError) as error:
            self._give_up(error)
        return self

    @property
    def name(self) -> Path | None:
        """What --resume takes."""
        return self._results or self.path

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._close()

    def add(self, row: Result, sources: Mapping[str, str]) -> None:
        """From any thread. `sources` is the code that the backend has loaded so far."""
        with self._lock:
            if self._descriptor is None:
                return
            new = {name: each for name, each in sources.items() if name not in self._basis}
            self._basis |= new
            data = (journal_line(new) if new else b"") + journal_line(row)
            try:
                while data:
                    data = data[os.write(self._descriptor, data) :]
            except OSError as error:
                self._give_up(error)
            if not (self._results or self._announced) and time.monotonic() - self._started > _ANNOUNCED_SECONDS:
                self._announced = True
                self._tell(f"results are saved as they come, for --resume {self.path}")

    def discard(self) -> None:
        """For a run that ended. One beside `results` goes when they are written."""
        if self.path and not self._results:
            self.path.unlink(missing_ok=True)

    def _give_up(self, error: Exception) -> None:
        self._close()
        self._tell(f"warning: results are not saved as they come, so --resume may have to repeat some: {error}")

    def _close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        self._descriptor = None
