"""A mock of an H100's driver, libcuda.so.1, so that the path that runs on a GPU runs here.

Nothing above the driver's C interface is replaced: CudaDevice, numba-cuda, cuda.core, cuda.bindings, NVVM and the
assembler are the installed ones, so a release that changes any of them fails here. Device memory is host memory. A
launch runs the kernel's own LLVM, compiled for this CPU, with each thread a fiber. That checks types, intrinsics and
indexing at the card's launch sizes; it says nothing of the code that NVVM emits, of races between blocks, or of speed.
"""

import ctypes
import subprocess
import traceback
import warnings
from ctypes import POINTER, c_char_p, c_float, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from host_kernel import HostKernel

MEMORY = 2**34
#: What a launch or a copy within the card takes, by its events. Nothing else takes any time.
MILLISECONDS = 2
OUT_OF_MEMORY, ILLEGAL_ADDRESS = 2, 700

# By CUdevice_attribute: the multiprocessors, and the two parts of the compute capability.
_ATTRIBUTES = {16: 132, 75: 9, 76: 0}
_CONTEXT = 1
_IGNORED = ("cuInit", "cuDevicePrimaryCtxRelease", "cuEventDestroy", "cuLibraryUnload")
_Int, _Handle = POINTER(c_int), POINTER(c_size_t)
_for_this_cpu = cache(HostKernel)


class LaunchConfig(ctypes.Structure):
    _fields_ = (("grid", c_uint * 3), ("block", c_uint * 3), ("shared_bytes", c_uint), ("stream", c_size_t))


class Card:
    """The driver's entry points, with the parameters that cuda.h gives them. Each returns an error code, or None."""

    def __init__(self):
        self.blocks = {}
        self.allocations = self.transfers = 0
        self.room = MEMORY
        #: What synchronising returns.
        self.error = None
        self.contexts = [0]
        self.clock = 0
        self.events = {}
        #: numba-cuda's code libraries, by kernel name, and those that were loaded, by handle.
        self.libraries, self.kernels = {}, {}
        #: The code library of each launch so far.
        self.launched = []

    def cuDriverGetVersion(self, version: _Int):
        version[0] = 13000

    def cuGetErrorName(self, code: c_int, text: POINTER(c_char_p)):
        text[0] = b"an error of the mock card"

    cuGetErrorString = cuGetErrorName

    def cuDeviceGetCount(self, count: _Int):
        count[0] = 1

    def cuDeviceGet(self, device: _Int, number: c_int):
        device[0] = number

    def cuDeviceGetName(self, name: c_void_p, size: c_int, device: c_int):
        ctypes.memmove(name, b"Mock H100\0", 10)

    def cuDeviceGetUuid(self, uuid: c_void_p, device: c_int):
        ctypes.memset(uuid, 0, 16)

    def cuDeviceGetAttribute(self, value: _Int, attribute: c_int, device: c_int):
        value[0] = _ATTRIBUTES[attribute]

    def cuDevicePrimaryCtxRetain(self, context: _Handle, device: c_int):
        context[0] = _CONTEXT

    def cuCtxGetCurrent(self, context: _Handle):
        context[0] = self.contexts[-1]

    def cuCtxSetCurrent(self, context: c_size_t):
        self.contexts[1:] = [context]

    def cuCtxPushCurrent(self, context: c_size_t):
        self.contexts.append(context)

    def cuCtxPopCurrent(self, context: _Handle):
        context[0] = self.contexts.pop()

    def cuCtxGetDevice(self, device: _Int):
        device[0] = 0

    def cuCtxSynchronize(self):
        return self.error

    def cuMemGetInfo(self, free: _Handle, total: _Handle):
        free[0], total[0] = self.room, MEMORY

    def cuMemAlloc(self, address: _Handle, size: c_size_t):
        assert size > 0
        if size > self.room:
            return OUT_OF_MEMORY
        block = np.full(size + 256, 0xFF, np.uint8)
        address[0] = block.ctypes.data + -block.ctypes.data % 256
        self.blocks[address[0]] = block, size
        self.allocations += 1
        self.room -= size
        return None

    def cuMemFree(self, address: c_size_t):
        self.room += self.blocks.pop(address)[1]

    def _inside(self, address, size):
        assert any(low <= address and address + size <= low + n for low, (_, n) in reversed(list(self.blocks.items())))
        return address

    def cuMemcpyHtoD(self, target: c_size_t, source: c_size_t, size: c_size_t):
        self.transfers += 1
        ctypes.memmove(self._inside(target, size), source, size)

    def cuMemcpyDtoH(self, target: c_size_t, source: c_size_t, size: c_size_t):
        self.transfers += 1
        ctypes.memmove(target, self._inside(source, size), size)

    def cuMemcpyDtoD(self, target: c_size_t, source: c_size_t, size: c_size_t):
        self.clock += MILLISECONDS
        ctypes.memmove(self._inside(target, size), self._inside(source, size), size)

    def cuEventCreate(self, event: _Handle, flags: c_uint):
        event[0] = len(self.events) + 1
        self.events[event[0]] = None

    def cuEventRecord(self, event: c_size_t, stream: c_size_t):
        self.events[event] = self.clock

    def cuEventElapsedTime(self, milliseconds: POINTER(c_float), start: c_size_t, end: c_size_t):
        milliseconds[0] = self.events[end] - self.events[start]

    def cuLibraryLoadData(self, library: _Handle, code: c_void_p):
        assert ctypes.string_at(code, 4) == b"\x7fELF"
        library[0] = code

    def cuLibraryGetKernel(self, kernel: _Handle, library: c_size_t, name: c_char_p):
        kernel[0] = len(self.kernels) + 1
        self.kernels[kernel[0]] = self.libraries[name.decode()]

    def cuKernelGetAttribute(self, value: _Int):
        value[0] = 0

    def cuLaunchKernelEx(self, config: POINTER(LaunchConfig), kernel: c_size_t, parameters: _Handle):
        (blocks, *grid), (threads, *block), shared_bytes = config[0].grid, config[0].block, config[0].shared_bytes
        assert config[0].stream == 0 and grid == block == [1, 1]
        assert 0 < blocks < 2**31 and 0 < threads <= 1024 and shared_bytes <= 48 * 1024
        self.launched.append(self.kernels[kernel])
        self.clock += MILLISECONDS
        _for_this_cpu(self.kernels[kernel]).run(blocks, threads, shared_bytes, parameters)


def _as_c_function(method):
    def call(*arguments):
        try:
            return method(*arguments) or 0
        except Exception:
            traceback.print_exc()
            return ILLEGAL_ADDRESS

    return ctypes.CFUNCTYPE(c_int, *method.__annotations__.values())(call)


def _load_driver(card):
    """The dynamic loader gives whoever asks for libcuda.so.1 the library of that name that is already loaded."""
    with TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("mock_driver.c"), Path(folder, "libcuda.so.1")
        subprocess.run(["cc", "-shared", "-fPIC", f"-Wl,-soname,{built.name}", source, "-o", built], check=True)
        driver = ctypes.CDLL(built)
    functions = {name: _as_c_function(getattr(card, name)) for name in vars(Card) if name.startswith("cu")}
    functions |= dict.fromkeys(_IGNORED, driver.succeed)
    look_up = ctypes.CFUNCTYPE(c_void_p, c_char_p)(
        lambda name: ctypes.cast(functions.get(name.decode(), driver.refuse), c_void_p).value
    )
    c_void_p.in_dll(driver, "entry_point").value = ctypes.cast(look_up, c_void_p).value
    return look_up


@cache
def install():
    """Put a Card under NVIDIA's libraries, for the rest of this process. Call it before numba.cuda is imported."""
    card = Card()
    card.driver = _load_driver(card)
    from numba.cuda.codegen import CUDACodeLibrary

    get_cubin = CUDACodeLibrary.get_cubin

    # The driver is given machine code for a GPU, and needs the LLVM that it came from.
    def note_source(library, *arguments, **options):
        card.libraries[library._entry_name] = library
        return get_cubin(library, *arguments, **options)

    CUDACodeLibrary.get_cubin = note_source
    warnings.filterwarnings("ignore", message=".*row_stack")
    return card
