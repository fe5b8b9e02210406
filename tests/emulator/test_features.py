"""Right kernels give their results and raise no alarm; and CudaLibrary's calls."""

from functools import cache

import numpy as np
import pytest

from phi_run.backends import Unsupported
from phi_run.backends.cuda import CudaLibrary
from phi_run.backends.errors import Unsettled, UsageError

pytestmark = pytest.mark.usefixtures("cuda_extra")
X = np.random.default_rng(1).integers(-8, 9, 1024).astype(np.float32)
BLOCKS, TILES, AT = X.reshape(4, 256), X.reshape(4, 16, 16), np.arange(1024)
EIGHTS = X.reshape(-1, 8).sum(1).repeat(8)
RESULTS = {
    "block_scan": BLOCKS.cumsum(1),
    "block_reduce": BLOCKS.sum(1).repeat(256),
    "tile_reduce": EIGHTS,
    "large_tile_reduce": X.reshape(-1, 128).sum(1).repeat(128),
    "waits_for_pinned_memory": X,
    "thrust_sort": np.sort(X),
    "thrust_scan": X.cumsum(),
    "calls_with_local_memory": X[AT ^ AT % 4] * (AT % 4 + 1),
    "narrow_formats": 8 * X,
    "pipelined_reversal": BLOCKS[:, ::-1],
    "tensor_core_squares": TILES @ TILES,
    "cublas_squares": TILES @ TILES,
    "cublas_row_sums": np.pad(np.c_[X.reshape(32, 32) @ X[:32], np.zeros(32)].reshape(-1), (0, 960)),
    "last_block_adds": np.r_[BLOCKS.sum(0), X[256:]],
    "clamped_reads": 2 * X,
    "returns_before_a_barrier": BLOCKS[:, ::-1],
    "barrier_in_a_strided_loop": X[AT ^ 1],
    "drops_unwritten_sums": EIGHTS,
}


@cache
def library(*flags):
    return CudaLibrary("features.cu", flags=flags, emulated=True)


@pytest.mark.parametrize("flags", [(), pytest.param(("-arch=compute_90",), marks=pytest.mark.sweep)])
@pytest.mark.parametrize("name", RESULTS)
def test_a_right_kernel(name, flags):
    built = library(*flags)
    device = built.device
    x, out = device.upload(X), device.empty(X.shape, X.dtype)
    for swapped, again in ((False, False), (True, name == "clamped_reads")):
        device.begin(False, swapped, again)
        device.lend("x", x, written=True, writable=False)
        device.lend("out", out, written=False, writable=True)
        getattr(built, name)(out, x)
        if name == "clamped_reads" and not again:
            with pytest.raises(Unsettled):
                device.end({"out": out})
        else:
            device.end({"out": out})
        np.testing.assert_array_equal(device.download(out), RESULTS[name].reshape(-1))


def test_pinned_memory_holds_poison_until_the_host_waits():
    device = library().device
    library().reads_pinned_memory_too_soon(device.upload(X), out := device.upload(X))
    assert np.isnan(device.download(out)[0])


def test_a_call_into_another_vendor_library_is_a_skip_that_names_it():
    array = library().device.upload(X)
    with pytest.raises(Unsupported, match="it calls cudnnSoftmaxForward of cuDNN, which the emulator lacks"):
        library().cudnn_softmax(array, array)


def test_arguments_take_the_types_of_the_prototype():
    assert library().echo(True, np.int64(-3), 2**40, 2.0**-36, None) == 14


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda built: built.echo(True, 40_000, 0, 0, None), Unsupported, "short small, which cannot hold 40,000"),
        (lambda built: built.echo(True, 1.5, 0, 0, None), TypeError, "short small, but was given a float"),
        (lambda built: built.block_scan(X, X), TypeError, "out, but was given a ndarray"),
        (lambda built: built.block_scan(None), TypeError, "was given 1 arguments"),
        (lambda built: built.block_scam, AttributeError, "did you mean 'block_scan'"),
        (lambda built: built.mangled, AttributeError, 'declare it as extern "C" void mangled'),
        (lambda built: CudaLibrary("absent.cu"), UsageError, "there is no CUDA file"),
    ],
)
def test_a_wrong_call_says_why(call, error, words):
    with pytest.raises(error, match=words):
        call(library())


@pytest.mark.sweep
def test_a_build_follows_its_headers_and_flags(write, monkeypatch, caplog):
    header = write("odd name #1/base.h", "#define BASE 10\n")
    source = write("odd name #1/f.cu", '#include "base.h"\nextern "C" int f() { return BASE + EXTRA; }\n')
    monkeypatch.setenv("NVCCFLAGS", "-DEXTRA=1")
    assert CudaLibrary(source).f() == 11
    caplog.clear()
    assert CudaLibrary(source).f() == 11 and not caplog.records
    header.write_text("#define BASE 20\n")
    assert CudaLibrary(source).f() == 21
    monkeypatch.delenv("NVCCFLAGS")
    with pytest.raises(UsageError, match=r'f.cu\(2\): error: identifier "EXTRA" is undefined'):
        CudaLibrary(source)
    with pytest.raises(UsageError, match=r"nvcc gives its arguments to a shell, .* has a \$"):
        CudaLibrary(write("$(touch run).cu", ""))
