// A stand-in for the CUDA runtime. All work is done at once, so streams and events have nothing to order.
#pragma once

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include "state.h"

#define CALLER __builtin_return_address(0)

namespace gpu {

struct Configuration {
  dim3 grid, block;
  size_t shared;
  const void* caller;
};

inline thread_local std::vector<Configuration> configurations;
inline thread_local const void* launch_site = nullptr;

inline cudaError_t launch(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared,
                          const void* caller) {
  runtime().attempt(std::exchange(launch_site, nullptr) ?: caller, [&] {
    const auto found = runtime().kernels.find(function);
    if (found == runtime().kernels.end()) runtime().host_fault("launch", "what is launched is no kernel");
    runtime().launch(found->second, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, arguments);
  });
  return cudaSuccess;
}

inline cudaError_t copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t size, size_t rows,
                        cudaMemcpyKind kind, const void* caller) {
  const bool within = kind == cudaMemcpyDeviceToDevice, down = kind == cudaMemcpyDeviceToHost;
  runtime().attempt(caller, [&] {
    for (size_t row = 0; row < rows; ++row) {
      runtime().copy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, size,
                     within || kind == cudaMemcpyHostToDevice, within || down);
    }
  });
  // Host code goes on with what it copied, and zeros do it the least harm.
  if (runtime().stop && down && rows == 1 && size < 1 << 20) std::memset(to, 0, size);
  return cudaSuccess;
}

inline cudaError_t fill(void* to, size_t pitch, int byte, size_t size, size_t rows, const void* caller) {
  runtime().attempt(caller, [&] {
    for (size_t row = 0; row < rows; ++row) runtime().fill(static_cast<char*>(to) + row * pitch, byte, size);
  });
  return cudaSuccess;
}

// The host may write to memory that is `mapped` for it, unseen.
inline cudaError_t allocate(void** pointer, size_t size, bool mapped) {
  const std::lock_guard lock(runtime().mutex);
  Region* region = size ? runtime().memory.allocate(size, "a scratch buffer") : nullptr;
  if (region && mapped) region->states.clear();
  *pointer = region ? region->data : nullptr;
  return region || !size ? cudaSuccess : cudaErrorMemoryAllocation;
}

inline cudaError_t release(void* pointer, const void* caller) {
  const std::lock_guard lock(runtime().mutex);
  runtime().deliver();
  if (!pointer || runtime().memory.release(Word(pointer))) return cudaSuccess;
  runtime().attempt(caller, [&] {
    runtime().host_fault("free", text("it frees an address ", runtime().memory.nowhere(Word(pointer))));
  });
  return cudaSuccess;
}

// Until the host waits or queues more work, pinned memory holds poison.
inline cudaError_t copy_later(void* to, const void* from, size_t size, cudaMemcpyKind kind, const void* caller) {
  copy(to, 0, from, 0, size, 1, kind, caller);
  if (kind != cudaMemcpyDeviceToHost || runtime().stop || !runtime().memory.holding(Word(to))) return cudaSuccess;
  runtime().awaited.assign(static_cast<char*>(to), static_cast<char*>(to) + size);
  std::memset(runtime().awaited_at = to, 0xFF, size);
  return cudaSuccess;
}

inline char* symbol_address(const void* symbol) {
  Word address = 0;
  runtime().attempt(nullptr, [&] {
    const auto found = runtime().symbols.find(symbol);
    if (found == runtime().symbols.end()) runtime().host_fault("symbol", "a symbol is no variable of the device");
    address = found->second.first->address_of(found->second.second);
  });
  return reinterpret_cast<char*>(address);
}

template <typename Use>
cudaError_t with_program(const void* function, Use use) {
  if (!runtime().kernels.count(function)) return cudaErrorInvalidDeviceFunction;
  runtime().attempt(nullptr, [&] { use(runtime().kernels.at(function).program()); });
  return cudaSuccess;
}

inline cudaDeviceProp properties() {
  cudaDeviceProp all{};
  std::strcpy(all.name, "the GPU emulator");
  all.major = runtime().target() / 10, all.minor = runtime().target() % 10;
  all.totalGlobalMem = size_t(80) << 30, all.totalConstMem = 64 << 10, all.l2CacheSize = 40 << 20;
  all.sharedMemPerBlock = kUsualShared, all.sharedMemPerBlockOptin = most_shared(runtime().target());
  all.reservedSharedMemPerBlock = 1024, all.sharedMemPerMultiprocessor = all.sharedMemPerBlockOptin + 1024;
  all.regsPerBlock = all.regsPerMultiprocessor = 65536, all.warpSize = kWarp;
  all.maxThreadsPerBlock = all.maxThreadsDim[0] = all.maxThreadsDim[1] = 1024, all.maxThreadsDim[2] = 64;
  all.maxGridSize[0] = INT_MAX, all.maxGridSize[1] = all.maxGridSize[2] = 65535;
  all.multiProcessorCount = kMultiprocessors, all.maxThreadsPerMultiProcessor = 2048,
  all.maxBlocksPerMultiProcessor = 32;
  all.unifiedAddressing = all.managedMemory = all.memoryPoolsSupported = 1;
  return all;
}

inline Module* load(std::string_view source) {
  const std::lock_guard lock(runtime().mutex);
  try {
    return &runtime().modules.emplace_back(std::string(source), runtime().memory);
  } catch (const Stop& stop) {
    return unreadable = stop.words, nullptr;
  }
}

// The text of the newest PTX in a fat binary that is not compressed.
inline Module* load_fat_binary(const char* wrapper) {
  const auto field = [](const char* at, int size) {
    return Bytes::element(reinterpret_cast<const uint8_t*>(at), size);
  };
  const char *header = reinterpret_cast<const char*>(field(wrapper + 8, 8)), *entry = header + field(header + 6, 2);
  std::string_view source;
  for (const char* end = entry + field(header + 8, 8); entry < end;
       entry += field(entry + 4, 4) + field(entry + 8, 8)) {
    const char* payload = entry + field(entry + 4, 4);
    if (field(entry, 2) == 1) source = {payload, strnlen(payload, field(entry + 8, 8))};
  }
  return load(source);
}

}  // namespace gpu

using gpu::runtime;

// What the code that nvcc writes calls.

EXPORT void* __cudaRegisterFatBinary(const char* wrapper) { return gpu::load_fat_binary(wrapper); }
EXPORT void __cudaRegisterFatBinaryEnd(void*) {}
EXPORT void __cudaUnregisterFatBinary(void*) {}
EXPORT char __cudaInitModule(void*) { return 1; }

EXPORT void __cudaRegisterFunction(gpu::Module* module, const void* function, char*, const char* name) {
  runtime().kernels[function] = {module, name};
}

EXPORT void __cudaRegisterVar(gpu::Module* module, const void* symbol, char*, const char* name) {
  runtime().symbols[symbol] = {module, name};
}

EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t) {
  return gpu::configurations.push_back({grid, block, shared, CALLER}), 0;
}

EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, cudaStream_t* stream) {
  const gpu::Configuration& last = gpu::configurations.back();
  *grid = last.grid, *block = last.block, *shared = last.shared, *stream = nullptr, gpu::launch_site = last.caller;
  return gpu::configurations.pop_back(), cudaSuccess;
}

EXPORT cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  return *kernel = function, cudaSuccess;
}

EXPORT cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                      cudaStream_t) {
  return gpu::launch(kernel, grid, block, arguments, shared, CALLER);
}

// PTX that no host code registers. Runtimes before 12.8 do not declare these, so they go by their symbols alone.

EXPORT int load_library(gpu::Module** module, const char* source) asm("cudaLibraryLoadData");
EXPORT int kernel_of_library(const void** kernel, gpu::Module* module, const char* name) asm("cudaLibraryGetKernel");

int load_library(gpu::Module** module, const char* source) { return *module = gpu::load(source), 0; }

int kernel_of_library(const void** kernel, gpu::Module* module, const char* name) {
  runtime().kernels[*kernel = new char] = {module, name};
  return 0;
}

// Each function of the API, with the statements before it succeeds or with what it returns.
#define DOES(name, parameters, ...) \
  cudaError_t name parameters {     \
    __VA_ARGS__;                    \
    return cudaSuccess;             \
  }
#define GIVES(name, parameters, ...) \
  cudaError_t name parameters { return __VA_ARGS__; }

GIVES(cudaLaunchKernel, (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t),
      gpu::launch(kernel, grid, block, arguments, shared, CALLER))
GIVES(cudaLaunchKernelExC, (const cudaLaunchConfig_t* how, const void* kernel, void** arguments),
      gpu::launch(kernel, how->gridDim, how->blockDim, arguments, how->dynamicSmemBytes, CALLER))

GIVES(cudaMalloc, (void** pointer, size_t size), gpu::allocate(pointer, size, false))
GIVES(cudaMallocAsync, (void** pointer, size_t size, cudaStream_t), gpu::allocate(pointer, size, false))
GIVES(cudaMallocManaged, (void** pointer, size_t size, unsigned), gpu::allocate(pointer, size, true))
GIVES(cudaMallocHost, (void** pointer, size_t size), gpu::allocate(pointer, size, true))
GIVES(cudaHostAlloc, (void** pointer, size_t size, unsigned), gpu::allocate(pointer, size, true))
GIVES(cudaFree, (void* pointer), gpu::release(pointer, CALLER))
GIVES(cudaFreeAsync, (void* pointer, cudaStream_t), gpu::release(pointer, CALLER))
GIVES(cudaFreeHost, (void* pointer), gpu::release(pointer, CALLER))
DOES(cudaDeviceGetDefaultMemPool, (cudaMemPool_t * pool, int), *pool = nullptr)
DOES(cudaMemPoolSetAttribute, (cudaMemPool_t, cudaMemPoolAttr, void*))
DOES(cudaHostGetDevicePointer, (void** mapped, void* pointer, unsigned), *mapped = pointer)
DOES(cudaMemGetInfo, (size_t * free, size_t* total), *free = *total = gpu::properties().totalGlobalMem)

GIVES(cudaMemcpy, (void* to, const void* from, size_t size, cudaMemcpyKind kind),
      gpu::copy(to, 0, from, 0, size, 1, kind, CALLER))
GIVES(cudaMemcpyAsync, (void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t),
      gpu::copy_later(to, from, size, kind, CALLER))
GIVES(cudaMemcpy2D, (void* to, size_t a, const void* from, size_t b, size_t size, size_t rows, cudaMemcpyKind kind),
      gpu::copy(to, a, from, b, size, rows, kind, CALLER))
GIVES(cudaMemcpy2DAsync,
      (void* to, size_t a, const void* from, size_t b, size_t size, size_t rows, cudaMemcpyKind kind, cudaStream_t),
      gpu::copy(to, a, from, b, size, rows, kind, CALLER))
GIVES(cudaMemcpyToSymbol, (const void* to, const void* from, size_t size, size_t at, cudaMemcpyKind kind),
      gpu::copy(gpu::symbol_address(to) + at, 0, from, 0, size, 1, kind, CALLER))
GIVES(cudaMemcpyToSymbolAsync,
      (const void* to, const void* from, size_t size, size_t at, cudaMemcpyKind kind, cudaStream_t),
      gpu::copy(gpu::symbol_address(to) + at, 0, from, 0, size, 1, kind, CALLER))
GIVES(cudaMemcpyFromSymbol, (void* to, const void* from, size_t size, size_t at, cudaMemcpyKind kind),
      gpu::copy(to, 0, gpu::symbol_address(from) + at, 0, size, 1, kind, CALLER))
DOES(cudaGetSymbolAddress, (void** address, const void* symbol), *address = gpu::symbol_address(symbol))
GIVES(cudaMemset, (void* to, int byte, size_t size), gpu::fill(to, 0, byte, size, 1, CALLER))
GIVES(cudaMemsetAsync, (void* to, int byte, size_t size, cudaStream_t), gpu::fill(to, 0, byte, size, 1, CALLER))
GIVES(cudaMemset2DAsync, (void* to, size_t pitch, int byte, size_t size, size_t rows, cudaStream_t),
      gpu::fill(to, pitch, byte, size, rows, CALLER))
DOES(cudaPointerGetAttributes, (cudaPointerAttributes * found, const void* pointer), *found = {},
     found->type = runtime().memory.holding(gpu::Word(pointer)) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered)

DOES(cudaGetLastError, ())
DOES(cudaPeekAtLastError, ())
DOES(cudaDeviceSynchronize, (), runtime().deliver())
DOES(cudaStreamSynchronize, (cudaStream_t), runtime().deliver())
DOES(cudaStreamQuery, (cudaStream_t), runtime().deliver())
DOES(cudaStreamCreate, (cudaStream_t * stream), *stream = nullptr)
DOES(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned), *stream = nullptr)
DOES(cudaStreamCreateWithPriority, (cudaStream_t * stream, unsigned, int), *stream = nullptr)
DOES(cudaStreamDestroy, (cudaStream_t))
DOES(cudaStreamWaitEvent, (cudaStream_t, cudaEvent_t, unsigned))
DOES(cudaStreamIsCapturing, (cudaStream_t, cudaStreamCaptureStatus* status), *status = cudaStreamCaptureStatusNone)
DOES(cudaEventCreate, (cudaEvent_t * event), *event = nullptr)
DOES(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned), *event = nullptr)
DOES(cudaEventRecord, (cudaEvent_t, cudaStream_t))
DOES(cudaEventSynchronize, (cudaEvent_t), runtime().deliver())
DOES(cudaEventElapsedTime, (float* milliseconds, cudaEvent_t, cudaEvent_t), *milliseconds = 0)
DOES(cudaEventQuery, (cudaEvent_t), runtime().deliver())
DOES(cudaEventDestroy, (cudaEvent_t))
const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid value";
}
const char* cudaGetErrorString(cudaError_t error) { return error ? cudaGetErrorName(error) : "no error"; }

DOES(cudaGetDeviceCount, (int* count), *count = 1)
DOES(cudaGetDevice, (int* device), *device = 0)
GIVES(cudaSetDevice, (int device), device ? cudaErrorInvalidDevice : cudaSuccess)
DOES(cudaRuntimeGetVersion, (int* version), *version = CUDART_VERSION)
DOES(cudaDriverGetVersion, (int* version), *version = CUDART_VERSION)
DOES(cudaGetDeviceProperties, (cudaDeviceProp * all, int), *all = gpu::properties())
DOES(cudaFuncSetCacheConfig, (const void*, cudaFuncCache))
DOES(cudaDeviceSetCacheConfig, (cudaFuncCache))

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  const cudaDeviceProp all = gpu::properties();
  const std::map<cudaDeviceAttr, size_t> known = {
      {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
      {cudaDevAttrWarpSize, all.warpSize},
      {cudaDevAttrMaxBlockDimX, all.maxThreadsDim[0]},
      {cudaDevAttrMaxGridDimX, all.maxGridSize[0]},
      {cudaDevAttrMaxBlockDimY, all.maxThreadsDim[1]},
      {cudaDevAttrMaxGridDimY, all.maxGridSize[1]},
      {cudaDevAttrMaxBlockDimZ, all.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimZ, all.maxGridSize[2]},
      {cudaDevAttrComputeCapabilityMajor, all.major},
      {cudaDevAttrComputeCapabilityMinor, all.minor},
      {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
      {cudaDevAttrL2CacheSize, all.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, all.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, all.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, all.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, all.sharedMemPerMultiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, all.reservedSharedMemPerBlock},
      {cudaDevAttrMaxRegistersPerBlock, all.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, all.regsPerBlock},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrMemoryPoolsSupported, 1},
      {cudaDevAttrCooperativeLaunch, 0},
  };
  *value = known.count(attribute) ? known.at(attribute) : 1;
  runtime().attempt(nullptr, [&] {
    if (!known.count(attribute)) gpu::refuse(gpu::text("the emulator lacks the device attribute ", int(attribute)));
  });
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* all, const void* function) {
  *all = {};
  all->ptxVersion = all->binaryVersion = runtime().target(), all->numRegs = 32, all->maxThreadsPerBlock = 1024;
  return gpu::with_program(function, [&](const gpu::Program& program) {
    all->ptxVersion = all->binaryVersion = program.module->target;
    all->sharedSizeBytes = program.static_shared(), all->localSizeBytes = program.local_bytes;
    all->maxThreadsPerBlock = program.entry->most_threads ?: 1024;
    all->maxDynamicSharedSizeBytes = program.opted_in ?: gpu::kUsualShared - program.static_shared();
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  bool fits = true;
  const cudaError_t error = gpu::with_program(function, [&](gpu::Program& program) {
    if ((fits = program.static_shared() + value <= gpu::most_shared(program.module->target))) program.opted_in = value;
  });
  return fits ? error : cudaErrorInvalidValue;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                                   size_t shared, unsigned) {
  *blocks = 1;
  return gpu::with_program(function, [&](const gpu::Program& program) {
    const size_t by_memory = gpu::properties().sharedMemPerMultiprocessor / (program.static_shared() + shared + 1024);
    *blocks = std::min<size_t>({32, size_t(2048 / std::max(threads, 1)), by_memory});
  });
}

GIVES(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, const void* function, int threads, size_t shared),
      cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, 0))

#undef DOES
#undef GIVES
