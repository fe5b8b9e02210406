"""The parent's handle on an executor: in a worker process that may die or hang, or in this process."""

import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing import Pipe
from typing import Any

from ..backends.errors import UsageError
from ..conformance.case import LARGE
from ..conformance.limits import size_text
from ..conformance.machine import free_bytes, resident_bytes
from ..conformance.records import Cause, Finding, Verdict
from ..conformance.trial import Outcome
from . import pulse
from .executor import Executor, Job, Reply

_POLL_SECONDS = 0.02
# Loading a framework or computing a large reference is not the kernel's time, but must end too.
_HARNESS_SECONDS = 900
#: What one call may add to its process, beyond twice what the process held: room for a compiler, not for a blow-up.
_GROWTH_BYTES = 4 << 30
_KEPT_PRINTED, _FLOOD_BYTES = 4000, 256 << 20
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
# Workers that share cores must not spin on them while idle.
_SHARING = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
_STACK = re.compile(r"(Fatal Python error: .*\n+)?Stack \(most recent call first\):\n(?P<frames>(  .*\n)*)(?s:.*)")


@dataclass(frozen=True)
class Conditions:
    """How workers are run."""

    threads: int
    timeout: float
    #: Timing wants each runtime's own idle policy.
    timed: bool = False
    in_process: bool = False


class Lost(Exception):
    """The worker died, or was killed."""

    def __init__(self, message: str, verdict: Verdict = Verdict.CRASH) -> None:
        super().__init__(message)
        self.verdict = verdict


class Stopped(Exception):
    """The run is over, so no worker may start."""


class Worker:
    """Starts its process on demand, and again after it is lost. The old one is always gone first."""

    def __init__(self, name: str | None, conditions: Conditions) -> None:
        self.name, self._conditions = name, conditions
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = self._loaded = False
        #: The jobs that this process has run.
        self.history: list[Job] = []

    def start(self) -> None:
        """Returns at once, so that the backend loads while the parent does other work."""
        with self._lock:
            if self._closed:
                raise Stopped
            if self._process is not None:
                return
            self._connection, theirs = Pipe()
            self._printed = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
            threads = dict.fromkeys(_THREAD_VARIABLES, str(self._conditions.threads))
            with theirs, tempfile.TemporaryFile() as shared:
                shared.truncate(pulse.SIZE)
                self._pulse = pulse.Pulse(shared.fileno())
                self._pulse.beat()
                descriptors = (theirs.fileno(), shared.fileno())
                # -P keeps the user's folder from shadowing modules, and -u unbuffers C's stdio as well as Python's.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-u", "-m", f"{__package__}.worker", *map(str, descriptors)],
                    stdin=subprocess.DEVNULL,
                    stdout=self._printed,
                    stderr=self._printed,
                    pass_fds=descriptors,
                    env=({} if self._conditions.timed else _SHARING) | dict(os.environ) | threads,
                    start_new_session=True,
                )
            self._connection.send(("load", (self.name,)))
            self._loaded = False

    def _signal(self, number: int) -> None:
        if process := self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, number)

    def pause(self) -> None:
        """Stop every thread, so that none spins while another backend is timed."""
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def stop(self) -> None:
        with self._lock:
            self._signal(signal.SIGKILL)
            if self._process is not None:
                self._process.wait()
                self._connection.close()
                self._printed.close()
            self._process, self.history = None, []

    def close(self) -> None:
        """Kill the process for good. Safe from another thread, whose request then ends with Stopped."""
        with self._lock:
            self._closed = True
            self._signal(signal.SIGKILL)
            if self._process is not None:
                self._process.wait()

    def ask(self, method: str, *arguments: Any) -> Any:
        """A request that involves no kernel, so that losing the worker is the backend's failure to load."""
        try:
            return self._request(method, arguments, large=True)
        except Lost as lost:
            printed = self._take_printed()
            self.stop()
            raise UsageError(f"backend {self.name} failed to load: {lost}\n{printed}".rstrip()) from None

    def run(self, method: str, job: Job, *arguments: Any) -> Reply:
        if self._process is None or not self._loaded:
            self.ask("")
        try:
            reply = self._request(method, (job, *arguments), large=LARGE in job.case.tags)
            printed = self._take_printed()
        except Lost as lost:
            printed, stack = _split_stack(self._take_printed())
            finding = Finding(Cause(lost.verdict.value), str(lost), taints=True)
            reply = Reply(job.row(self.name or "", Outcome(lost.verdict, finding, detail=stack)), taints=True)
        self.history.append(job)
        if reply.taints:
            self.stop()
        return replace(reply, result=replace(reply.result, printed=printed)) if printed else reply

    def _request(self, method: str, arguments: tuple[Any, ...], large: bool) -> Any:
        self.start()
        if not self._loaded:
            self._receive(large)
            self._loaded = True
            self._take_printed()
        if not method:
            return None
        self._pulse.beat()
        with suppress(OSError):
            self._connection.send((method, arguments))
        return self._receive(large)

    def _receive(self, large: bool) -> Any:
        process, held = self._process, None
        assert process is not None
        try:
            while not self._connection.poll(_POLL_SECONDS):
                if process.poll() is not None:
                    raise EOFError
                seconds, in_kernel = self._pulse.read()
                resident = resident_bytes(process.pid)
                held = resident if held is None or not in_kernel else held
                self._enforce(seconds, in_kernel, resident, math.inf if large else 3 * held + _GROWTH_BYTES)
            answer = self._connection.recv()
        except (EOFError, OSError):
            if self._closed:
                raise Stopped from None
            with suppress(subprocess.TimeoutExpired):
                process.wait(2)
            raise Lost(_death(process.returncode)) from None
        if isinstance(answer, UsageError):
            if not self._loaded:
                self.stop()
            raise answer
        return answer

    def _enforce(self, seconds: float, in_kernel: bool, resident: int, allowed: float) -> None:
        limit = self._conditions.timeout if in_kernel else max(self._conditions.timeout, _HARNESS_SECONDS)
        if seconds > limit:
            assert self._process is not None
            self._process.send_signal(signal.SIGUSR1)  # The worker prints its stack.
            time.sleep(0.05)
            raise Lost(
                f"{'the kernel' if in_kernel else 'the worker'} ran past the timeout of {limit:g} s", Verdict.TIMEOUT
            )
        if in_kernel and resident > 1 << 30 and (resident > allowed or free_bytes() < 256 << 20):
            raise Lost("the kernel's memory blew up, and its worker was killed with SIGKILL")
        if os.fstat(self._printed.fileno()).st_size > _FLOOD_BYTES:
            raise Lost(
                f"the kernel printed more than {size_text(_FLOOD_BYTES)}, and its worker was killed with SIGKILL"
            )

    def _take_printed(self) -> str:
        descriptor = self._printed.fileno()
        size = os.fstat(descriptor).st_size
        if not size:
            return ""
        if size <= 2 * _KEPT_PRINTED:
            data = os.pread(descriptor, size, 0)
        else:
            gap = f"\n[{size - 2 * _KEPT_PRINTED} bytes left out]\n".encode()
            data = (
                os.pread(descriptor, _KEPT_PRINTED, 0) + gap + os.pread(descriptor, _KEPT_PRINTED, size - _KEPT_PRINTED)
            )
        self._printed.truncate(0)
        self._printed.seek(0)
        return data.decode(errors="replace")


def _death(status: int | None) -> str:
    if status is None:
        return "the kernel closed its worker's connection"
    if status >= 0:
        return f"the worker exited with status {status}"
    name = signal.Signals(-status).name if -status in set(signal.Signals) else f"signal {-status}"
    meaning = "perhaps out of memory" if name == "SIGKILL" else signal.strsignal(-status)
    return f"the worker was killed by {name} ({meaning})"


def _split_stack(printed: str) -> tuple[str, str]:
    """What the kernel printed, and the frames that faulthandler printed after it, down to the harness's own."""
    found = _STACK.search(printed)
    if not found:
        return printed, ""
    frames = re.split(r'  File "[^"]*/(?:conformance/subject|runner/timing)\.py"', found["frames"])[0]
    return printed[: found.start()], f"Stack (most recent call first):\n{frames}".rstrip() if frames else ""


class InProcess(Worker):
    """For a debugger: no isolation, no timeout, and what the kernel prints goes to the terminal."""

    _executor: Executor | None = None

    def start(self) -> None:
        pass

    def ask(self, method: str, *arguments: Any) -> Any:
        if self._executor is None:
            from threadpoolctl import threadpool_limits

            self._executor = Executor(self.name)
            threadpool_limits(self._conditions.threads)
        return getattr(self._executor, method)(*arguments)

    def run(self, method: str, job: Job, *arguments: Any) -> Reply:
        return self.ask(method, job, *arguments)


def open_worker(name: str | None, conditions: Conditions) -> Worker:
    return (InProcess if conditions.in_process else Worker)(name, conditions)
