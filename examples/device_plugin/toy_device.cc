// A Paddle device plugin named `toy`, with two cards and two kernels. The Makefile beside it builds it.
//
// It runs on the host, but is as strict as a real device: the host cannot read its memory, and the work on its stream
// is not done until something waits for it.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "paddle/common/enforce.h"
#include "paddle/phi/backends/device_ext.h"
#include "paddle/phi/capi/all.h"

namespace {

constexpr size_t kCards = 2, kMemoryBytes = size_t{4} << 30;

int card = 0;
std::vector<std::function<void()>> stream;

// Between an address of the device and the host's own for the same byte. The host has no memory with this bit set.
template <typename T>
T* Flip(T* address) {
  return address ? reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) ^ uintptr_t{1} << 54) : nullptr;
}

C_Status Wait() {
  for (const auto& work : std::exchange(stream, {})) work();
  return C_SUCCESS;
}

const auto succeed = [](auto...) { return C_SUCCESS; };
const auto wait = [](auto...) { return Wait(); };

template <bool to_device, bool from_device>
C_Status Copy(const C_Device, void* to, const void* from, size_t size) {
  std::memcpy(to_device ? Flip(to) : to, from_device ? Flip(from) : from, size);
  return C_SUCCESS;
}

C_Status Allocate(const C_Device, void** memory, size_t size) {
  if (posix_memalign(memory, 512, size)) return C_FAILED;
  *memory = Flip(*memory);
  return C_SUCCESS;
}

C_Status Free(const C_Device, void* memory, size_t) {
  Wait();
  std::free(Flip(memory));
  return C_SUCCESS;
}

template <typename T, typename Value>
C_Status Answer(T* answer, Value value) {
  *answer = value;
  return C_SUCCESS;
}

template <typename T>
void Mv(const phi::Context& dev_ctx, const phi::DenseTensor& x, const phi::DenseTensor& vec, phi::DenseTensor* out) {
  const int64_t rows = x.dims()[0], cols = x.dims()[1];
  const T *matrix = Flip(x.data<T>()), *vector = Flip(vec.data<T>());
  T* sums = Flip(dev_ctx.template Alloc<T>(out));
  stream.push_back([=] {
    for (int64_t i = 0; i < rows; ++i) {
      double sum = 0;
      for (int64_t j = 0; j < cols; ++j) sum += matrix[i * cols + j] * vector[j];
      sums[i] = sum;
    }
  });
}

template <typename T>
void MvGrad(const phi::Context& dev_ctx,
            const phi::DenseTensor& x,
            const phi::DenseTensor& vec,
            const phi::DenseTensor& out_grad,
            phi::DenseTensor* x_grad,
            phi::DenseTensor* vec_grad) {
  // Paddle checks mv's shapes before it calls a kernel, but not mv_grad's.
  const auto shape = x.dims();
  if (shape.size() != 2 || vec.dims() != std::vector{shape[1]} || out_grad.dims() != std::vector{shape[0]}) {
    PADDLE_THROW(common::errors::InvalidArgument("x must be [m, n], vec [n] and out_grad [m]"));
  }
  const int64_t rows = shape[0], cols = shape[1];
  const T *matrix = Flip(x.data<T>()), *vector = Flip(vec.data<T>()), *dout = Flip(out_grad.data<T>());
  T* dx = x_grad ? Flip(dev_ctx.template Alloc<T>(x_grad)) : nullptr;
  T* dvec = vec_grad ? Flip(dev_ctx.template Alloc<T>(vec_grad)) : nullptr;
  stream.push_back([=] {
    for (int64_t j = 0; j < cols; ++j) {
      double sum = 0;
      for (int64_t i = 0; i < rows; ++i) {
        if (dx) dx[i * cols + j] = dout[i] * vector[j];
        sum += matrix[i * cols + j] * dout[i];
      }
      if (dvec) dvec[j] = sum;
    }
  });
}

}  // namespace

// Paddle calls this in each library that it finds in CUSTOM_DEVICE_ROOT.
void InitPlugin(CustomRuntimeParams* params) {
  PADDLE_CUSTOM_RUNTIME_CHECK_VERSION(params);
  params->device_type = const_cast<char*>("toy");
  params->sub_device_type = const_cast<char*>("v1");

  C_DeviceInterface& toy = *params->interface;
  toy = {};
  toy.get_device_count = [](size_t* count) { return Answer(count, kCards); };
  toy.get_device_list = [](size_t* ids) {
    for (size_t id = 0; id < kCards; ++id) ids[id] = id;
    return C_SUCCESS;
  };
  toy.get_device = [](const C_Device device) { return Answer(&device->id, card); };
  toy.set_device = [](const C_Device device) { return Answer(&card, device->id); };
  toy.synchronize_device = wait;

  // All streams and events are one.
  toy.create_stream = [](const C_Device, C_Stream* made) { return Answer(made, reinterpret_cast<C_Stream>(&stream)); };
  toy.destroy_stream = succeed;
  toy.synchronize_stream = wait;
  toy.create_event = succeed;
  toy.destroy_event = succeed;
  toy.synchronize_event = wait;
  toy.record_event = toy.stream_wait_event = succeed;

  toy.device_memory_allocate = Allocate;
  toy.device_memory_deallocate = Free;
  // These do not wait for the stream.
  toy.memory_copy_h2d = Copy<true, false>;
  toy.memory_copy_d2h = Copy<false, true>;
  toy.memory_copy_d2d = Copy<true, true>;
  toy.device_min_chunk_size = [](const C_Device, size_t* size) { return Answer(size, 64); };
  toy.device_memory_stats = [](const C_Device, size_t* total, size_t* free) {
    return Answer(total, *free = kMemoryBytes);
  };
}

PD_BUILD_PHI_KERNEL(mv, toy, ALL_LAYOUT, Mv, float, double) {}
PD_BUILD_PHI_KERNEL(mv_grad, toy, ALL_LAYOUT, MvGrad, float, double) {}
