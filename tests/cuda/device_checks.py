"""CudaDevice on the mock card. test_device.py runs these in a process of their own, since the mock stays in place."""

import ctypes
from importlib import import_module

import mock_card
import numpy as np
import pytest

from phi_run.backends import Backend, Unavailable
from phi_run.backends.cuda import CudaDevice, load
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.protocol import Context
from phi_run.conformance.bench.roofline import bandwidth
from phi_run.conformance.bench.timing import Stopwatch
from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.judge.records import Timing, Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

card = mock_card.install()
cuda = import_module("numba.cuda")
KEPT_BLOCKS = import_module("phi_run.backends.cuda.memory").KEPT_BLOCKS


@pytest.fixture
def device():
    return CudaDevice()


def trial(backend, kernel="mv", shape=(5, 3)):
    check_backend(backend, SPECS)
    return Trial(backend, SPECS[kernel], Case(kernel, "mock", {"x": Generated(shape)}), "float32", Settings())


@cuda.jit
def plain_mv(x, vec, out, rows):
    row = cuda.grid(1)
    if row < rows:
        total = np.float32(0)
        for column in range(x.shape[1]):
            total += x[min(row, x.shape[0] - 1), column] * vec[column]
        out[row] = total


def users_backend(device, extra_rows=0, strided=False):
    backend = Backend("mine", device=device)

    @backend.kernel("mv", dtypes=["float32"], strided=strided)
    def mv(ctx, x, vec):
        out = ctx.empty(x.shape[0], x.dtype)
        plain_mv[128, 32](x, vec, out, x.shape[0] + extra_rows)
        return out

    return backend


def test_it_is_the_card_and_not_the_simulator(device):
    assert (device.name, device.simulated, device.exclusive) == ("Mock H100", False, True)


@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3, 5)])
@pytest.mark.parametrize("dtype", DTYPES.values(), ids=list(DTYPES))
def test_tensors_come_back_as_they_went(device, shape, dtype):
    host = np.random.default_rng(0).integers(0, 2, shape).astype(dtype)
    back = device.download(device.upload(host))
    assert (back.shape, back.dtype, back.tobytes()) == (shape, dtype, host.tobytes())


@pytest.mark.parametrize("strided", [False, True])
def test_a_users_kernel_passes_with_its_output_guarded(device, strided):
    outcome = trial(users_backend(device, strided=strided)).run()
    assert (outcome.verdict, outcome.unguarded) == (Verdict.PASS, ()), outcome


def test_a_guard_band_in_device_memory_shows_an_overrun(device):
    finding = trial(users_backend(device, extra_rows=1)).run().finding
    assert finding.cause is Cause.MEMORY
    assert "4 bytes past out" in message(finding)


def test_an_exact_device_allocates_no_bands(monkeypatch):
    sizes, allocate = [], import_module("phi_run.backends.cuda.memory").GpuMemory.empty
    monkeypatch.setattr(
        "phi_run.backends.cuda.memory.GpuMemory.empty", lambda *given: sizes.append(given[-1]) or allocate(*given)
    )
    assert trial(users_backend(load("exact").device)).run().verdict is Verdict.PASS
    assert set(sizes) == {4 * 5 * 3, 4 * 3, 4 * 5}


def test_a_missing_nvrtc_makes_the_device_unavailable(monkeypatch):
    monkeypatch.setattr("numba.cuda.cudadrv.nvrtc.get_supported_ccs", lambda: ctypes.CDLL("no-such-nvrtc.so"))
    with pytest.raises(Unavailable, match="NVRTC library was not found"):
        CudaDevice()


def test_poison_in_device_memory_shows_a_missed_tail(device):
    assert "out[4] was never written" in message(trial(users_backend(device, extra_rows=-1)).run().finding)


def test_an_error_of_the_device_lands_on_its_own_case(device, monkeypatch):
    monkeypatch.setattr(card, "error", mock_card.ILLEGAL_ADDRESS)
    finding = trial(users_backend(device)).run().finding
    assert "ILLEGAL_ADDRESS" in message(finding)
    assert finding.taints


def test_timing_is_by_events_with_no_allocation_or_transfer(monkeypatch):
    held = trial(load(""), "mv_grad", (9, 8))
    assert held.run().verdict is Verdict.PASS
    stopwatch, time, counts = Stopwatch(held, cold=False), held.backend.device.time, []

    def counted(work):
        before = card.allocations, card.transfers
        seconds = time(work)
        counts.append((card.allocations, card.transfers) == before)
        return seconds

    monkeypatch.setattr(held.backend.device, "time", counted)
    assert stopwatch.samples(0) == pytest.approx([mock_card.MILLISECONDS / 1000])
    assert counts and all(counts)
    assert stopwatch.fault(stopwatch.measured(Timing(0.0, (), 1, {}), with_roofline=False)) is None


def test_the_roofline_is_a_copy_within_the_device(device, monkeypatch):
    monkeypatch.setattr("phi_run.conformance.bench.roofline.UNCACHED_BYTES", 1000)
    assert bandwidth(device, 1, 64, 32, cold=False) == pytest.approx(2000 / (mock_card.MILLISECONDS / 1000))


def test_a_block_is_lent_again_only_when_its_last_view_is_gone(device):
    buffer = device.empty(96, np.uint8)
    address, view = device.address(buffer), device.view(buffer, 16, (4,), np.dtype(np.float32))
    del buffer
    other = device.empty(96, np.uint8)
    assert device.address(other) != address == device.address(view) - 16
    del view
    assert device.address(device.empty(96, np.uint8)) == address


def test_idle_blocks_go_back_to_the_driver(device):
    before = len(card.blocks)
    for size in range(1, 3 * KEPT_BLOCKS):
        device.empty(size, np.uint8)
    assert len(card.blocks) - before < 2 * KEPT_BLOCKS


def test_a_full_card_gives_up_idle_blocks_before_it_refuses(device, monkeypatch):
    device.empty(60 << 20, np.uint8)
    monkeypatch.setattr(card, "room", 0)
    assert device.empty(50 << 20, np.uint8).size == 50 << 20
    with pytest.raises(MemoryError, match="no room"):
        device.empty(1 << 30, np.uint8)


def test_a_replayed_program_follows_its_arrays_and_their_alignment():
    backend, rng = load(""), np.random.default_rng(0)
    check_backend(backend, SPECS)
    device, single = backend.device, np.dtype(np.float32)
    ctx = Context({"out": (3,)}, ["out"], device.empty, 1)
    held = []
    for offset in (0, 16, 4, 0):
        x, vec = rng.integers(-9, 9, (3, 8)).astype(single), rng.integers(-9, 9, 8).astype(single)
        placed = device.view(device.empty(256, np.uint8), offset, x.shape, single)
        device.write(placed, x)
        out = backend.kernels["mv", "float32"].function(ctx, x=placed, vec=device.upload(vec))
        held.append((placed, out, x @ vec))
    assert all((device.download(out) == expected).all() for _, out, expected in held)
    first, second, shifted, last = card.launched[-4:]
    assert first is second is last is not shifted
