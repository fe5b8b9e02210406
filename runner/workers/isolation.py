"""The parent's handle on an executor: in a worker process that may die or hang, or in this process."""

import logging
import math
import re
import select
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ...backends.errors import UsageError, is_ours
from ...backends.native import backtrace
from ...backends.phi import sanitizers
from ...conformance.claims.findings import Cause, Finding, Sign
from ...conformance.files.case import LARGE
from ...conformance.inputs.machine import free_bytes, resident_bytes
from ...conformance.judge.records import Verdict
from ...conformance.judge.trial import Outcome
from ...conformance.numerics.limits import size_text
from .apart import joined
from .executor import Executor, Job, Reply
from .faults import our_own
from .messages import Answer, Apart, Check, JobRequest, Recall, Request
from .process import Conditions, Process

_POLL_MILLISECONDS = 20
# Loading a framework or computing a large reference is not the kernel's time, but must end too.
_HARNESS_SECONDS = 900
#: What one call may add to its process, beyond twice what the process held: room for a compiler, not for a blow-up.
_GROWTH_BYTES = 4 << 30
_FLOOD_BYTES = 256 << 20
_FRAME = re.compile(r'  File ".*\n')
_STACK = re.compile(r"(Fatal Python error: .*\n+)?Stack \(most recent call first\):\n(?P<frames>(  .*\n)*)(?s:.*)")


class Lost(Exception):
    """The worker died, or was killed."""

    def __init__(self, message: str, verdict: Verdict = Verdict.CRASH) -> None:
        super().__init__(message)
        self.verdict = verdict


class Stopped(Exception):
    """The run is over, so no worker may start."""


class Worker:
    """Starts its process on demand, and again after it is lost. The old one is always gone first."""

    def __init__(self, name: str | None, conditions: Conditions, started: Process | None = None) -> None:
        self.name, self._conditions, self._process = name, conditions, started
        self._lock = threading.Lock()
        self._closed = self._loaded = False
        #: The jobs that this process has run.
        self.history: list[Job] = []
        #: The code that its kernels have loaded, as it was when first seen.
        self.sources: dict[str, str] = {}

    def start(self) -> None:
        """Returns at once, so that the backend loads while the parent does other work."""
        with self._lock:
            if self._closed:
                raise Stopped
            if self._process is None:
                self._process, self._loaded = Process(self.name, self._conditions), False

    @property
    def _live(self) -> Process:
        assert self._process is not None
        return self._process

    def pause(self) -> None:
        """Stop every thread, so that none spins while another backend is timed."""
        if self._process:
            self._process.signal_all(signal.SIGSTOP)

    def resume(self) -> None:
        if self._process:
            self._process.signal_all(signal.SIGCONT)

    def stop(self) -> None:
        with self._lock:
            if self._process:
                self._process.close()
            self._process, self.history = None, []

    def close(self) -> None:
        """Kill the process for good. Safe from another thread, whose request then ends with Stopped."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()

    def ask(self, request: Request[Answer]) -> Answer:
        """A request that involves no kernel, so that losing the worker is the backend's failure to load."""
        with self._loading():
            self._await_backend()
            return self._exchange(request, large=True)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except Lost as lost:
            printed, stack = _split_stack(self._live.take_printed(crashed=True))
            self.stop()
            raise UsageError(f"backend {self.name} failed to load: {lost}\n{printed}{stack}".rstrip()) from None

    def run(self, request: JobRequest) -> Reply:
        reply, job = self._run(request), request.job
        if not (reply.withheld and isinstance(request, Check)) or reply.result.verdict is Verdict.ERROR:
            return reply
        skips = tuple(each for each in job.orders.skips if each[0] not in job.orders.isolates)
        apart = self._run(Apart(replace(job, orders=replace(job.orders, skips=skips, isolates=()))))
        return replace(reply, result=joined(reply.result, apart.result, reply.withheld, job.orders.isolates))

    def _run(self, request: JobRequest) -> Reply:
        job, forked = request.job, False
        with self._loading():
            self._await_backend()
        try:
            reply = self._exchange(request, large=LARGE in job.case.tags)
            if forked := reply.died is not None:
                raise Lost(_death(reply.died))
            printed = self._live.take_printed()
        except Lost as lost:
            printed, stack = _split_stack(self._live.take_printed(crashed=True))
            message = str(lost)
            if report := sanitizers.report(self.name or "", printed):
                message, stack, printed = report.message, report.stack, report.printed
            finding = Finding.of(Cause(lost.verdict.value), Sign.TOLD, message, taints=True)
            outcome = Outcome(lost.verdict, finding, detail=stack)
            # Any other death may come from damage that a kernel did earlier.
            exhausted = lost.verdict is Verdict.TIMEOUT or self._live.child.returncode == -signal.SIGKILL
            if exhausted and not self._live.pulse.read()[1]:
                outcome = our_own(f"{message}, while no kernel was running", stack)
            reply = Reply(job.row(self.name or "", outcome), taints=not forked)
            if isinstance(request, Check) and outcome.verdict.breaks:
                return self._recalled(Recall(job, outcome, max(1, self._live.pulse.calls)), reply, printed)
        if not isinstance(request, Apart):
            self.history.append(job)
        self.sources = {**reply.sources, **self.sources}
        if reply.taints:
            self.stop()
        return replace(reply, result=replace(reply.result, printed=printed)) if printed else reply

    def _recalled(self, recall: Recall, reply: Reply, printed: str) -> Reply:
        """With the facts of the fatal call, from a new worker, so that no call that passes pays for them."""
        self.history.append(recall.job)
        self.stop()
        row = reply.result
        try:
            self._await_backend()
            found = self._exchange(recall, large=LARGE in recall.job.case.tags).result
            row = found if found.failures and found.message.startswith(row.message) else row
        except Lost:
            self.stop()
        # Before the first call there was none to damage the new worker.
        if recall.call > 1:
            self.stop()
        return replace(reply, result=replace(row, printed=printed))

    def _await_backend(self) -> None:
        self.start()
        if not self._loaded:
            while notice := self._receive(large=True):
                logging.getLogger(__name__).warning(notice)
            self._loaded = True
            self._live.take_printed()

    def _exchange(self, request: Request[Answer], large: bool) -> Answer:
        self._live.pulse.beat()
        with suppress(OSError):
            self._live.connection.send(request)
        return self._receive(large, isinstance(request, Apart))

    def _receive(self, large: bool, apart: bool = False) -> Any:
        process, held = self._live.child, None
        ready = select.poll()
        ready.register(self._live.connection, select.POLLIN)
        try:
            while not ready.poll(_POLL_MILLISECONDS):
                if process.poll() is not None:
                    raise EOFError
                seconds, in_kernel = self._live.pulse.read()
                resident = resident_bytes(self._live.pulse.pid if in_kernel else process.pid)
                held = resident if held is None or not in_kernel else held
                # On a corrupted heap, the judge may hang as well as the kernel.
                allowed = math.inf if large else 3 * held + _GROWTH_BYTES
                self._enforce(seconds, in_kernel or (apart and not large), resident, allowed)
            answer = self._live.connection.recv()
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
            self._live.child.send_signal(signal.SIGUSR1)  # The worker prints its stack.
            time.sleep(0.05)
            raise Lost(
                f"{'the kernel' if in_kernel else 'the worker'} ran past the timeout of {limit:g} s", Verdict.TIMEOUT
            )
        if in_kernel and resident > 1 << 30 and (resident > allowed or free_bytes() < 256 << 20):
            raise Lost("the kernel's memory blew up, and its worker was killed with SIGKILL")
        if self._live.printed_bytes > _FLOOD_BYTES:
            raise Lost(
                f"the kernel printed more than {size_text(_FLOOD_BYTES)}, and its worker was killed with SIGKILL"
            )


def _death(status: int | None) -> str:
    if status is None:
        return "the kernel closed its worker's connection"
    if status >= 0:
        return f"the worker exited with status {status}"
    name = signal.Signals(-status).name if -status in set(signal.Signals) else f"signal {-status}"
    meaning = "perhaps out of memory" if name == "SIGKILL" else signal.strsignal(-status)
    return f"the worker was killed by {name} ({meaning})"


def _split_stack(printed: str) -> tuple[str, str]:
    """What the kernel printed, and the native and Python frames after it, down to the harness's own."""
    printed, native = backtrace.split(printed)
    found = _STACK.search(printed)
    if not found:
        return printed, native
    frames = "".join(takewhile(lambda frame: not is_ours(frame.split('"')[1]), _FRAME.findall(found["frames"])))
    python = f"Stack (most recent call first):\n{frames}".rstrip() if frames else ""
    return printed[: found.start()], "\n".join(filter(None, [native, python]))


class InProcess(Worker):
    """For a debugger: no isolation, no timeout, and what the kernel prints goes to the terminal."""

    _executor: Executor | None = None

    def start(self) -> None:
        pass

    def ask(self, request: Request[Answer]) -> Answer:
        if self._executor is None:
            from threadpoolctl import threadpool_limits

            self._executor = Executor(self.name)
            threadpool_limits(self._conditions.threads)
        return request.served(self._executor)

    def run(self, request: JobRequest) -> Reply:
        reply = self.ask(request)
        self.sources = {**reply.sources, **self.sources}
        return reply


def open_worker(name: str | None, conditions: Conditions, started: Process | None = None) -> Worker:
    return InProcess(name, conditions) if conditions.in_process else Worker(name, conditions, started)
