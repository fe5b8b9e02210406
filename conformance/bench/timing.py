"""Timing one kernel in the process that holds it."""

import gc
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median
from time import perf_counter, process_time, thread_time

import numpy as np

from ...backends.device import Device
from ...backends.tensors import nbytes_of
from ..claims.findings import Cause, Finding, Sign
from ..judge.records import Look, Timing
from ..judge.trial import Trial
from .audit import Audit
from .pace import HELPED, Yardsticks, timed, waits
from .rig import Rig
from .roofline import UNCACHED_BYTES, bandwidth, beyond_reach, peak
from .shirking import inspect
from .workloads import least_read

# A sample is the median of the calls that fit in this time, each timed alone, since its values change in between.
_SAMPLE_SECONDS, _MOST_CALLS = 1e-3, 64
# Asking whether a shorter call waited for a CPU would disturb it. The median leaves out the few that did.
_SHORT_SECONDS, _LEAST_SHORT_CALLS = 1e-4, 5
_WARMED_BELOW_SECONDS = 0.02
# A kernel reuses earlier work if even its best time on wholly new values is this many times its usual one, and longer
# by these seconds. Writing the values alone slows an honest one, by way of the caches.
_REMEMBERS, _REMEMBERS_SECONDS = 3, 1e-5
# A look is contended if a thread of a threaded kernel waited for a CPU for this share of it. One busy process beside
# two threads on two cores makes it a third, and times are then 2 to 100 times too long.
_CONTENDED = 0.2
# glibc keeps freed blocks up to the largest that it has seen, below 32 MiB. Freeing one of this size first makes a
# row's page faults the same for every backend, whatever ran before it.
_KEPT_BYTES = (32 << 20) - (64 << 10)
# A virtual machine's free pages may have gone back to its host, and cost six times as much on their first use. Threaded
# kernels met such pages for their first 1.7 GB of outputs, on a 2-core EPYC guest.
_PAGED_BYTES, _PAGED_IN_BYTES = 8 << 20, 4 << 30


class Stopwatch:
    """Times a kernel that passed its trial, unless `shirked` says why not. No two calls get the same values."""

    def __init__(self, trial: Trial, cold: bool, look: int = 0) -> None:
        self._trial, self._device = trial, trial.backend.device
        self._evict = _evictor(self._device) if cold else None
        self._yardsticks = Yardsticks(trial.arguments.nbytes)
        #: The usual samples, and those in which every value was new for each call.
        self._samples: list[float] = []
        self._renewed: list[float] = []
        self._helped = self._ever_helped = self._disturbed = False
        self._spent = self._waited = 0.0
        self._written = sum(map(nbytes_of, (trial.outputs or {}).values()))
        np.empty(_KEPT_BYTES, np.uint8)
        self._rig = Rig(trial, look)
        self._audit = Audit(self._rig)
        with trial.watch():
            self._inspection = inspect(self._rig)
        self.shirked = self._inspection.finding
        self._seconds = _SHORT_SECONDS
        if not self.shirked:
            self._sample(renew=True)

    def _sample(self, renew: bool) -> float:
        """Seconds for one call. Before each, every value changes if `renew`, and otherwise one."""
        rig, times, short = self._rig, [], self._seconds < _SHORT_SECONDS
        least = _LEAST_SHORT_CALLS if short and not self._evict else 1
        start, others = perf_counter(), process_time() - thread_time()
        gc.disable()
        try:
            with self._trial.watch():
                while len(times) < least or (len(times) < _MOST_CALLS and perf_counter() - start < _SAMPLE_SECONDS):
                    rig.load(rig.variation.renewed()) if renew else rig.edit()
                    if self._evict:
                        self._evict()
                    times.append(self._device.time(rig.call) if short else timed(self._device, rig.call))
                    self._disturbed = self._audit.consider(times[-1])
        finally:
            gc.enable()
        self._helped |= process_time() - thread_time() - others > HELPED * max(sum(times), _SAMPLE_SECONDS)
        self._ever_helped |= self._helped
        self._seconds = max(median(times), 1e-9)
        return self._seconds

    def page_in(self, seconds: float) -> None:
        """Call a kernel with large outputs, for at most `seconds`, until it gets pages that were used before."""
        nbytes, deadline = self._written, perf_counter() + seconds
        for _ in range(_PAGED_IN_BYTES // nbytes if nbytes >= _PAGED_BYTES and not self._device.exclusive else 0):
            if perf_counter() + self._seconds > deadline:
                break
            self._sample(renew=False)

    def samples(self, seconds: float) -> list[float]:
        """About `seconds` of samples, after one on all new values that warms what another backend's turn evicted."""
        warmed = not self._evict and self._seconds < _WARMED_BELOW_SECONDS
        if not self._rig.captures:
            with self._trial.watch():
                self._rig.prepare()
        if warmed:
            self._renewed.append(self._sample(renew=True))
            if self._disturbed:
                self._sample(renew=False)
        samples, self._helped = [], False
        start, before = perf_counter(), waits()
        for _ in range(max(1, min(4, int(seconds / max(self._seconds, _SAMPLE_SECONDS))))):
            samples.append(self._sample(renew=not warmed))
            if not self._device.exclusive:
                self._yardsticks.time_arithmetic()
            if self._disturbed:
                # The audit's copy of the outputs has cooled the caches.
                break
        self._spent += perf_counter() - start
        if self._helped:
            self._waited += max((now - before.get(thread, 0) for thread, now in waits().items()), default=0)
        if not self._disturbed:
            with self._trial.watch():
                self._rig.finish(fetch=False)
        if not self._device.exclusive:
            self._yardsticks.time_copy()
        self._samples += samples
        return samples

    @property
    def _remembers(self) -> bool:
        return min(self._renewed, default=0) > _REMEMBERS * median(self._samples) + _REMEMBERS_SECONDS

    def measured(self, timing: Timing, with_roofline: bool) -> Timing:
        """`timing`, which says what the work is, with all the samples so far as its one look."""
        samples = self._renewed if self._remembers else self._samples
        look = Look(len(samples), *self._yardsticks.medians(), self._waited > _CONTENDED * self._spent)
        timing = replace(
            timing,
            median_s=median(samples),
            samples_s=tuple(samples),
            pace_compute_s=look.loop_s,
            pace_memory_s=look.copy_s,
            looks=(look,),
            prepare_s=median(self._rig.preparing or [0.0]),
            finish_s=median(self._rig.finishing or [0.0]),
            remembers=self._remembers,
        )
        if not with_roofline:
            return timing
        return replace(
            timing,
            roofline_bytes_per_s=bandwidth(self._device, timing.threads, timing.bytes, self._written, timing.cold),
            roofline_flops_per_s=0.0 if self._device.exclusive else peak(self._trial.arguments.dtype),
        )

    def fault(self, timing: Timing) -> Finding | None:
        """Why the `measured` timing is not that of a right kernel."""
        if finding := self._audit.fault():
            return finding
        if self._inspection.only_copies and timing.finish_s > timing.median_s:
            return Finding.of(Cause.TIMING, Sign.ONLY_COPIES)
        assert self._trial.judge is not None
        written = self._inspection.written
        read = least_read(self._trial.judge, written, timing.flops)
        cores = (os.cpu_count() or 1) if self._ever_helped else 1
        if rate := beyond_reach(None if self._rig.on_host else self._device, cores, read, written, timing.median_s):
            facts = timing.median_s * 1e6, read + written, (read + written) / timing.median_s / 1e9, rate / 1e9
            return Finding.of(Cause.TIMING, Sign.UNREACHABLE, *facts)
        return None


def _evictor(device: Device) -> Callable[[], object] | None:
    """A device without a copier of its own that is not exclusive lives in host memory."""
    if (copy := device.copier(UNCACHED_BYTES)) or device.exclusive:
        return copy
    return partial(np.copyto, *np.ones((2, UNCACHED_BYTES), np.uint8))
