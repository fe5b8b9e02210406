"""A worker's process and its channels. It imports no NumPy, so a command can start one before its own imports."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from multiprocessing import Pipe

from . import pulse

DEFAULT_BACKEND = "cpu"
_KEPT_PRINTED, _STACK_BYTES = 4000, 24_000
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
# Workers that share cores must not spin on them while idle.
_SHARING = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
# glibc would hand the judge's temporaries back to the system, and a fifth of a check would go to faulting them in.
_SHARING |= {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
# Enough to expose a race, without each of a large machine's workers starting a thread for every core.
_CHECK_THREADS = 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Conditions:
    """How workers are run."""

    threads: int
    timeout: float
    #: Timing wants each runtime's own idle policy.
    timed: bool = False
    in_process: bool = False
    #: Its backend is instrumented; see backends/scouting.
    scouting: bool = False
    #: Keep OpenBLAS to one thread. Its threads wait for each other in every product, so where workers share the cores,
    #: two of them made a check of attention 2.8 times slower than one.
    serial_blas: bool = False

    @cached_property
    def folder(self) -> str:
        """Where the workers tell one another what they have built; see backends/native/cache.py."""
        folder = tempfile.mkdtemp(prefix="phi-run-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    @classmethod
    def of_flags(cls, threads: int | None, jobs: int | None, timeout: float, timed: bool = False) -> "Conditions":
        most = threads or (cores() if timed else min(cores(), _CHECK_THREADS))
        return cls(most, timeout, timed, jobs == 0, serial_blas=not (timed or threads))


class Process:
    """Starts at once, and loads the backend `name`. It ends with its parent."""

    def __init__(self, name: str | None, conditions: Conditions) -> None:
        self.name, self.conditions = name, conditions
        self.connection, theirs = Pipe()
        self._printed = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        given = dict.fromkeys(THREAD_VARIABLES, str(conditions.threads)) | {"PHI_RUN_FOLDER": conditions.folder}
        if conditions.serial_blas:
            given["OPENBLAS_NUM_THREADS"] = "1"
        given["PHI_RUN_SCOUT"] = "1" * conditions.scouting
        lifeline, self._lifeline = Pipe(duplex=False)
        with theirs, lifeline, tempfile.TemporaryFile() as shared:
            # Written, since a hole in a mapped file on a full disk is a SIGBUS.
            os.write(shared.fileno(), bytes(pulse.SIZE))
            self.pulse = pulse.Pulse(shared.fileno())
            self.pulse.beat()
            descriptors = (theirs.fileno(), shared.fileno(), lifeline.fileno())
            # -P keeps the user's folder from shadowing modules, and -u unbuffers C's stdio as well as Python's.
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", f"{__package__}.serve", *map(str, descriptors), name or ""],
                stdin=subprocess.DEVNULL,
                stdout=self._printed,
                stderr=self._printed,
                pass_fds=descriptors,
                env=({} if conditions.timed else _SHARING) | dict(os.environ) | given | _preloaded(name or ""),
                start_new_session=True,
            )

    def signal_all(self, number: int) -> None:
        """Signal the process and any that it has started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.child.pid, number)

    def kill(self) -> None:
        self.signal_all(signal.SIGKILL)
        self.child.wait()

    def close(self) -> None:
        self.kill()
        self.connection.close()
        self._lifeline.close()
        self._printed.close()

    @property
    def printed_bytes(self) -> int:
        return os.fstat(self._printed.fileno()).st_size

    def take_printed(self, crashed: bool = False) -> str:
        """After a crash more of the end is kept, for the stack that is there."""
        last = _KEPT_PRINTED + _STACK_BYTES * crashed
        descriptor, size = self._printed.fileno(), self.printed_bytes
        if not size:
            return ""
        data = os.pread(descriptor, _KEPT_PRINTED + last, 0)
        if size > len(data):
            gap = f"\n[{size - len(data)} bytes left out]\n".encode()
            data = data[:_KEPT_PRINTED] + gap + os.pread(descriptor, last, size - last)
        self._printed.truncate(0)
        self._printed.seek(0)
        return data.decode(errors="replace")


def _preloaded(name: str) -> dict[str, str]:
    # Only a name with a sanitizer can need the import, which brings NumPy.
    if "address" not in name and "undefined" not in name:
        return {}
    from ...backends.phi.sanitizers import environment

    return environment(name)


def head_start(
    backends: Sequence[str] | None, threads: int | None, jobs: int | None, timeout: float, timed: bool = False
) -> Process | None:
    """The first backend's process, which then imports while its parent does: a third of a short command's time."""
    conditions = Conditions.of_flags(threads, jobs, timeout, timed)
    return None if conditions.in_process else Process(backends[0] if backends else DEFAULT_BACKEND, conditions)
