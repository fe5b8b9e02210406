"""Timing one kernel in the process that holds it."""

import gc
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

from ...backends.device import Device
from ...backends.tensors import map_arrays, nbytes_of
from ..execute.findings import Finding
from ..execute.returned import by_name
from ..execute.subject import context
from ..judge.records import Look, Timing
from ..judge.trial import Trial, identical
from .pace import Yardsticks, timed, waits
from .roofline import UNCACHED_BYTES, bandwidth, peak

# Calls are batched until a sample lasts this long, which puts the clock's own cost below a thousandth.
_SAMPLE_SECONDS = 1e-3
_WARMED_BELOW_SECONDS = 0.02
# A look is contended if a thread of a threaded kernel waited for a CPU for this share of it. One busy process beside
# two threads on two cores makes it a third, and times are then 2 to 100 times too long.
_CONTENDED = 0.2
# glibc keeps freed blocks up to the largest that it has seen, below 32 MiB. Freeing one of this size first makes a
# row's page faults the same for every backend, whatever ran before it.
_KEPT_BYTES = (32 << 20) - (64 << 10)
# A virtual machine's free pages may have gone back to its host, and cost six times as much on their first use. Threaded
# kernels met such pages for their first 1.7 GB of outputs, on a 2-core EPYC guest.
_PAGED_BYTES, _PAGED_IN_BYTES = 8 << 20, 4 << 30
# An output that starts just past an input, modulo a page, made mv_grad 2.8 times slower on a Zen 4, and malloc puts
# neighbours so. Inputs therefore start at another place in their page for each look, whatever the heap's history.
_PAGE, _OFFSET_STEP = 4096, 25 * 64


def _placed(array: np.ndarray, offset: int) -> np.ndarray:
    """A copy that starts `offset` bytes into a page."""
    memory = np.empty(array.nbytes + _PAGE, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, memory, (offset - memory.ctypes.data) % _PAGE)
    copy[...] = array
    return copy


class Stopwatch:
    """Times a kernel that passed its trial. Conversions, preparation and restoring in-place inputs are untimed."""

    def __init__(self, trial: Trial, cold: bool, look: int = 0) -> None:
        self._offset = (_PAGE // 2 + look * _OFFSET_STEP) % _PAGE
        self._trial, self._device = trial, trial.backend.device
        signature, threads = trial.spec.signature, trial.settings.threads
        self._ctx = context(signature, trial.arguments, trial.backend.empty, threads)
        self._values = signature.handed(trial.arguments.values)
        self._evict = _evictor(self._device) if cold else None
        self._returned: Any = None
        self._batch = 1
        self._yardsticks = Yardsticks(trial.arguments.nbytes)
        self._samples: list[float] = []
        self._helped = False
        self._spent = self._waited = 0.0
        self._written = sum(map(nbytes_of, (trial.outputs or {}).values()))
        np.empty(_KEPT_BYTES, np.uint8)
        self._prepare(signature.input_names)
        self._seconds = self.sample()
        while not (cold or trial.kernel.inplace) and self._seconds * self._batch < _SAMPLE_SECONDS:
            self._batch = ceil(1.2 * _SAMPLE_SECONDS / max(self._seconds, 1e-7))
            self._seconds = self.sample()

    def _prepare(self, names: Any) -> None:
        for name in names:
            saved = self._trial.arguments.values[name]
            self._values[name] = map_arrays(
                lambda array: self._trial.backend.upload(_placed(array, self._offset)), saved
            )
        prepare = self._trial.kernel.prepare
        with self._trial.watch():
            self._arguments: Mapping[str, Any] = prepare(self._ctx, **self._values) if prepare else self._values

    def _calls(self) -> None:
        function, ctx, arguments = self._trial.kernel.function, self._ctx, self._arguments
        for _ in range(self._batch - 1):
            function(ctx, **arguments)
        self._returned = function(ctx, **arguments)

    def sample(self) -> float:
        """Seconds for one call."""
        self._returned = None
        if inplace := self._trial.kernel.inplace:
            self._prepare(inplace.values())
        if self._evict:
            self._evict()
        gc.disable()
        try:
            with self._trial.watch():
                seconds, helped = timed(self._device, self._calls)
            self._helped |= helped
            return max(seconds, 1e-9) / self._batch
        finally:
            gc.enable()

    def page_in(self, seconds: float) -> None:
        """Call a kernel with large outputs, for at most `seconds`, until it gets pages that were used before."""
        nbytes, deadline = self._written, perf_counter() + seconds
        for _ in range(_PAGED_IN_BYTES // nbytes if nbytes >= _PAGED_BYTES and not self._device.exclusive else 0):
            if perf_counter() + self._seconds > deadline:
                break
            self._seconds = self.sample()

    def samples(self, seconds: float) -> list[float]:
        """About `seconds` of samples, after one that warms what another backend's turn has evicted."""
        if not self._evict and self._seconds < _WARMED_BELOW_SECONDS:
            self.sample()
        samples, self._helped = [], False
        start, before = perf_counter(), waits()
        for _ in range(max(1, min(4, int(seconds / (self._seconds * self._batch))))):
            samples.append(self.sample())
            if not self._device.exclusive:
                self._yardsticks.time_arithmetic()
        self._spent += perf_counter() - start
        if self._helped:
            self._waited += max((now - before.get(thread, 0) for thread, now in waits().items()), default=0)
        if not self._device.exclusive:
            self._yardsticks.time_copy()
        self._samples += samples
        return samples

    def measured(self, timing: Timing, with_roofline: bool) -> Timing:
        """`timing`, which says what the work is, with all the samples so far as its one look."""
        look = Look(len(self._samples), *self._yardsticks.medians(), self._waited > _CONTENDED * self._spent)
        timing = replace(
            timing,
            median_s=median(self._samples),
            samples_s=tuple(self._samples),
            pace_compute_s=look.loop_s,
            pace_memory_s=look.copy_s,
            looks=(look,),
        )
        if not with_roofline:
            return timing
        return replace(
            timing,
            roofline_bytes_per_s=bandwidth(self._device, timing.threads, timing.bytes, self._written, timing.cold),
            roofline_flops_per_s=0.0 if self._device.exclusive else peak(self._trial.arguments.dtype),
        )

    def fault(self) -> Finding | None:
        """Judge what the last timed call returned."""
        trial, finish = self._trial, self._trial.kernel.finish
        returned = finish(self._returned) if finish else self._returned
        outputs = by_name(returned, trial.spec.signature, trial.arguments, self._device)
        if isinstance(outputs, Finding):
            return outputs
        fetched = {name: map_arrays(self._device.download, tensor) for name, tensor in outputs.items()}
        assert trial.judge is not None
        return None if identical(fetched, trial.outputs) else trial.judge.assess(fetched)


def _evictor(device: Device) -> Callable[[], object] | None:
    """A device without a copier of its own that is not exclusive lives in host memory."""
    if (copy := device.copier(UNCACHED_BYTES)) or device.exclusive:
        return copy
    return partial(np.copyto, *np.ones((2, UNCACHED_BYTES), np.uint8))
