"""TorchDevice keeps the contract of Device."""

import numpy as np
import pytest
import torch

from phi_run.backends import Unavailable, Unsupported, pack
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.torch import TorchDevice

DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


@pytest.fixture(params=DEVICES)
def device(request):
    return TorchDevice(request.param)


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (2, 3)])
@pytest.mark.parametrize("dtype", DTYPES.values(), ids=DTYPES)
def test_a_view_is_those_bytes_of_its_buffer(device, dtype, shape):
    data = np.arange(1, np.prod(shape) + 1).astype(dtype).reshape(shape)
    band = np.full(64, 0xA5, np.uint8)
    buffer = device.upload(np.concatenate([band, np.zeros(data.nbytes, np.uint8), band]))
    if dtype.name == "int4":
        # A kernel gets it as bytes, which any device can store.
        assert device.storable(["int4"]) == ("int4",)
        for make in (lambda: device.upload(data), lambda: device.view(buffer, 64, shape, dtype)):
            with pytest.raises(Unsupported, match="has no tensors of int4"):
                make()
        data = pack(data)
        shape, dtype = data.shape, data.dtype
        buffer = device.upload(np.concatenate([band, np.zeros(data.nbytes, np.uint8), band]))
    view = device.view(buffer, 64, shape, dtype)
    assert device.holds(view) and view.is_contiguous() and device.numpy_dtype(view.dtype) == dtype

    view.copy_(device.upload(data))
    assert device.download(buffer).tobytes() == band.tobytes() + data.tobytes() + band.tobytes()
    back = device.download(view)
    assert (back.shape, back.dtype, back.tobytes()) == (shape, dtype, data.tobytes())
    if data.size:
        start = device.span(buffer)[0] + 64
        assert device.span(view) == (start, start + data.nbytes)


def test_strides_are_in_bytes_and_write_refills_in_place(device):
    buffer = device.upload(np.zeros(48, np.uint8))
    view = device.view(buffer, 8, (2, 3, 2), np.dtype("float32"), (4, 16, 0))
    data = np.arange(12, dtype="float32").view(np.uint8)
    device.write(buffer, data)
    assert (device.download(view) == np.ndarray((2, 3, 2), "float32", data, 8, (4, 16, 0))).all()
    assert device.span(view) == (buffer.data_ptr() + 8, buffer.data_ptr() + 48)


@pytest.mark.parametrize(("offset", "strides"), [(8, (-4,)), (2, (4,)), (0, (6,))])
def test_views_that_torch_lacks_are_unsupported(device, offset, strides):
    with pytest.raises(Unsupported):
        device.view(device.upload(np.zeros(32, np.uint8)), offset, (2,), np.dtype("float32"), strides)


def test_a_read_only_array_is_never_shared(device):
    data = np.ones(3)
    data.flags.writeable = False
    device.upload(data).zero_()
    assert data.all()


@pytest.mark.parametrize("shape", [(), (3, 0), (2048, 2048)])
@pytest.mark.parametrize("dtype", [torch.bfloat16, DTYPES["bfloat16"]])
def test_empty_takes_either_kind_of_dtype(device, shape, dtype):
    array = device.empty(shape, dtype)
    assert (array.shape, array.dtype) == (shape, torch.bfloat16)


def test_download_resolves_lazy_views(device):
    tensor = device.upload(np.array([1 + 2j])).requires_grad_().conj()
    assert device.download(tensor) == 1 - 2j


def test_only_dense_tensors_on_the_device_are_held(device):
    for value in (np.ones(1), torch.ones(1, device="meta"), device.upload(np.ones(1)).to_sparse()):
        assert not device.holds(value)


def test_time_runs_the_work_once(device):
    copy, copies = device.copier(1024), []
    assert device.time(lambda: copies.append(copy())) > 0
    assert [each.numel() for each in copies] == [1024]


@pytest.mark.parametrize("name", ["gpu", "meta", "cuda:99"])
def test_an_unknown_device_lists_the_known_ones(name):
    with pytest.raises(Unavailable, match=f"no device '{name}' here; it has cpu"):
        TorchDevice(name)
