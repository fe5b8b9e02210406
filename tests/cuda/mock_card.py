"""A mock of an H100's driver, so that the path that runs on a GPU runs here.

Everything above the driver is real: CudaDevice, numba-cuda's arrays, dispatcher and argument marshalling, NVVM and
the assembler. Device memory is host memory. A launch runs the kernel's own LLVM, compiled for this CPU, with each
thread a fiber. That checks types, intrinsics and indexing at the card's launch sizes; it says nothing of the code
that NVVM emits, of races between blocks, or of speed.
"""

import ctypes
import warnings
from functools import cache
from types import SimpleNamespace

import numpy as np
from cuda import core
from cuda.bindings import driver as binding
from host_kernel import HostKernel
from numba.cuda import codegen, dispatcher
from numba.cuda.cudadrv import driver

MULTIPROCESSORS = 132
MEMORY = 2**34
#: What a launch or a copy within the card takes, by its events. Nothing else takes any time.
MILLISECONDS = 2

_for_this_cpu = cache(HostKernel)


class Card:
    """The driver's entry points that numba-cuda calls, under their own names."""

    def __init__(self):
        self.blocks = {}
        self.allocations = self.transfers = 0
        self.room = MEMORY
        self.current = 0
        self.clock = 0
        self.events = {}
        #: The code library of each launch so far.
        self.launched = []

    def cuDeviceGetCount(self):
        return 1

    def cuDeviceGetAttribute(self, attribute, device):
        return {"CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT": MULTIPROCESSORS}[attribute.name]

    def cuCtxGetCurrent(self):
        return binding.CUcontext(self.current)

    def cuCtxPushCurrent(self, context):
        self.current = int(context)

    def cuCtxGetDevice(self):
        return 0

    def cuCtxSynchronize(self):
        pass

    def cuMemGetInfo(self):
        return MEMORY, MEMORY

    def cuMemAlloc(self, size):
        assert size > 0
        if size > self.room:
            raise driver.CudaAPIError(binding.CUresult.CUDA_ERROR_OUT_OF_MEMORY, "out of memory")
        block = np.full(size + 256, 0xFF, np.uint8)
        address = block.ctypes.data + -block.ctypes.data % 256
        self.blocks[address] = block, size
        self.allocations += 1
        self.room -= size
        return binding.CUdeviceptr(address)

    def cuMemFree(self, pointer):
        self.room += self.blocks.pop(int(pointer))[1]

    def _inside(self, address, size):
        assert any(low <= address and address + size <= low + n for low, (_, n) in reversed(list(self.blocks.items())))
        return address

    def cuMemcpyHtoD(self, target, source, size):
        self.transfers += 1
        ctypes.memmove(self._inside(target, size), source, size)

    def cuMemcpyDtoH(self, target, source, size):
        self.transfers += 1
        ctypes.memmove(target, self._inside(source, size), size)

    def cuMemcpyDtoD(self, target, source, size):
        self.clock += MILLISECONDS
        ctypes.memmove(self._inside(target, size), self._inside(source, size), size)

    def cuEventCreate(self, flags):
        self.events[len(self.events) + 1] = None
        return binding.CUevent(len(self.events))

    def cuEventDestroy(self, event):
        pass

    def cuEventRecord(self, event, stream):
        self.events[event] = self.clock

    def cuEventElapsedTime(self, start, end):
        return self.events[end] - self.events[start]

    def launch(self, stream, config, kernel, *arguments):
        assert stream == 0
        assert config.grid[1:] == config.block[1:] == (1, 1)
        assert 0 < config.grid[0] < 2**31 and 0 < config.block[0] <= 1024 and config.shmem_size <= 48 * 1024
        self.launched.append(kernel)
        self.clock += MILLISECONDS
        _for_this_cpu(kernel).run(config.grid[0], config.block[0], config.shmem_size, arguments)


def install():
    """Put a Card under numba-cuda, for the rest of this process."""
    card = Card()
    vars(driver.driver).update(is_initialized=True, initialization_error=None)
    vars(driver.driver).update({name: getattr(card, name) for name in vars(Card) if name.startswith("cu")})
    driver._logger = driver.make_logger()
    driver.ExperimentalDevice = lambda number: SimpleNamespace(
        device_id=0,
        compute_capability=(9, 0),
        name="Mock H100",
        uuid="0",
        set_current=lambda: None,
        context=SimpleNamespace(handle=binding.CUcontext(1)),
    )
    core.Stream = driver.ExperimentalStream = SimpleNamespace(from_handle=int)
    core.launch = dispatcher.launch = card.launch

    def load_module(library):
        library.get_cubin()
        return SimpleNamespace(kernel=library, module=SimpleNamespace(initialized=True))

    codegen.CUDACodeLibrary.get_cufunc = load_module
    warnings.filterwarnings("ignore", message=".*row_stack")
    return card
