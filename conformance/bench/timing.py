"""Timing one kernel in the process that holds it, and the roofline of its device."""

import gc
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from time import perf_counter
from typing import Any

import numpy as np

from ...backends.device import HOST, Device
from ...backends.tensors import map_arrays, nbytes_of
from ..execute.findings import Finding
from ..execute.returned import by_name
from ..execute.subject import context
from ..judge.trial import Trial, identical
from .pace import Pace

# Calls are batched until a sample lasts this long, which puts the clock's own cost below a thousandth.
_SAMPLE_SECONDS = 1e-3
_WARMED_BELOW_SECONDS = 0.02
# Larger than the last-level cache of an H100 (50 MB), and than one core's share of any CPU's.
_UNCACHED_BYTES = 256 << 20
_PEAK_ORDER = 768
# glibc keeps freed blocks up to the largest that it has seen, below 32 MiB. Freeing one of this size first makes a
# row's page faults the same for every backend, whatever ran before it.
_KEPT_BYTES = (32 << 20) - (64 << 10)
# A virtual machine's free pages may have gone back to its host, and cost six times as much on their first use. Threaded
# kernels met such pages for their first 1.7 GB of outputs, on a 2-core EPYC guest.
_PAGED_BYTES, _PAGED_IN_BYTES = 8 << 20, 4 << 30


class Stopwatch:
    """Times a kernel that passed its trial. Conversions, preparation and restoring in-place inputs are untimed."""

    def __init__(self, trial: Trial, cold: bool) -> None:
        self._trial, self._device = trial, trial.backend.device
        signature, threads = trial.spec.signature, trial.settings.threads
        self._ctx = context(
            signature, trial.arguments, np.empty if self._device is HOST else self._device.empty, threads
        )
        self._values = dict(trial.arguments.values)
        self._evict = _copier(self._device, 1) if cold else None
        self._returned: Any = None
        self._batch = 1
        self.pace = Pace(trial.arguments.nbytes)
        np.empty(_KEPT_BYTES, np.uint8)
        self._prepare(signature.input_names)
        self._seconds = self.sample()
        while not (cold or trial.kernel.inplace) and self._seconds * self._batch < _SAMPLE_SECONDS:
            self._batch = ceil(1.2 * _SAMPLE_SECONDS / max(self._seconds, 1e-7))
            self._seconds = self.sample()

    def _prepare(self, names: Any) -> None:
        for name in names:
            saved = self._trial.arguments.values[name]
            self._values[name] = map_arrays(lambda array: self._device.upload(array.copy()), saved)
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
                return max(self._device.time(self._calls), 1e-9) / self._batch
        finally:
            gc.enable()

    def page_in(self, seconds: float) -> None:
        """Call a kernel with large outputs, for at most `seconds`, until it gets pages that were used before."""
        nbytes = sum(map(nbytes_of, (self._trial.outputs or {}).values()))
        deadline = perf_counter() + seconds
        for _ in range(_PAGED_IN_BYTES // nbytes if nbytes >= _PAGED_BYTES and not self._device.exclusive else 0):
            if perf_counter() + self._seconds > deadline:
                break
            self._seconds = self.sample()

    def samples(self, seconds: float) -> list[float]:
        """About `seconds` of samples, after one that warms what another backend's turn has evicted."""
        if not self._evict and self._seconds < _WARMED_BELOW_SECONDS:
            self.sample()
        count = max(1, min(4, int(seconds / (self._seconds * self._batch))))
        samples = [self.sample() for _ in range(count)]
        if not self._device.exclusive:
            self.pace.take()
        return samples

    def fault(self) -> Finding | None:
        """Judge what the last timed call returned."""
        trial, finish = self._trial, self._trial.kernel.finish
        returned = finish(self._returned) if finish else self._returned
        outputs = by_name(returned, trial.spec.signature.output_names, trial.arguments.wanted, self._device)
        if isinstance(outputs, Finding):
            return outputs
        fetched = {name: map_arrays(self._device.download, tensor) for name, tensor in outputs.items()}
        assert trial.judge is not None
        return None if identical(fetched, trial.outputs) else trial.judge.assess(fetched)


def _copier(device: Device, threads: int) -> Callable[[], object] | None:
    """A device without a copier of its own that is not exclusive lives in host memory."""
    if (copy := device.copier(_UNCACHED_BYTES)) or device.exclusive:
        return copy
    source, target = (np.array_split(np.ones(_UNCACHED_BYTES, np.uint8), threads) for _ in range(2))

    def copy_on_host() -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(np.copyto, target, source))

    return copy_on_host


def roofline(device: Device, threads: int) -> tuple[float, dict[int, float]]:
    """Bytes read and written a second by a large copy and, on the host, BLAS's operations a second by item size."""
    copy = _copier(device, threads)
    bandwidth = 2 * _UNCACHED_BYTES / min(device.time(copy) for _ in range(6)) if copy else 0.0
    peaks = {}
    for dtype in () if device.exclusive else (np.dtype(np.float32), np.dtype(np.float64)):
        matrix = np.ones((_PEAK_ORDER, _PEAK_ORDER), dtype)
        peaks[dtype.itemsize] = 2 * _PEAK_ORDER**3 / min(HOST.time(lambda m=matrix: m @ m) for _ in range(6))
    return bandwidth, peaks
