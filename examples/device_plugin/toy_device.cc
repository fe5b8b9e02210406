// A Paddle device plugin named `toy`, on host memory, with two kernels. The Makefile beside it builds it.
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "paddle/common/enforce.h"
#include "paddle/phi/backends/device_ext.h"
#include "paddle/phi/capi/all.h"

namespace {

constexpr size_t kMemoryBytes = size_t{4} << 30;

// All work is done by the time a call returns, so streams, events and waiting have nothing to do.
const auto succeed = [](auto...) { return C_SUCCESS; };

C_Status Copy(const C_Device, void* to, const void* from, size_t size) {
  std::memcpy(to, from, size);
  return C_SUCCESS;
}

C_Status Allocate(const C_Device, void** memory, size_t size) {
  *memory = std::malloc(size);
  return *memory ? C_SUCCESS : C_FAILED;
}

C_Status Free(const C_Device, void* memory, size_t) {
  std::free(memory);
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
  const T *matrix = x.data<T>(), *vector = vec.data<T>();
  T* sums = dev_ctx.template Alloc<T>(out);
  for (int64_t i = 0; i < rows; ++i) {
    double sum = 0;
    for (int64_t j = 0; j < cols; ++j) sum += matrix[i * cols + j] * vector[j];
    sums[i] = sum;
  }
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
  const T *matrix = x.data<T>(), *vector = vec.data<T>(), *dout = out_grad.data<T>();
  T* dx = x_grad ? dev_ctx.template Alloc<T>(x_grad) : nullptr;
  T* dvec = vec_grad ? dev_ctx.template Alloc<T>(vec_grad) : nullptr;
  for (int64_t j = 0; j < cols; ++j) {
    double sum = 0;
    for (int64_t i = 0; i < rows; ++i) {
      if (dx) dx[i * cols + j] = dout[i] * vector[j];
      sum += matrix[i * cols + j] * dout[i];
    }
    if (dvec) dvec[j] = sum;
  }
}

}  // namespace

// Paddle calls this in each library that it finds in CUSTOM_DEVICE_ROOT.
void InitPlugin(CustomRuntimeParams* params) {
  PADDLE_CUSTOM_RUNTIME_CHECK_VERSION(params);
  params->device_type = const_cast<char*>("toy");
  params->sub_device_type = const_cast<char*>("v1");

  C_DeviceInterface& toy = *params->interface;
  toy = {};
  toy.get_device_count = [](size_t* count) { return Answer(count, 1); };
  toy.get_device_list = [](size_t* ids) { return Answer(ids, 0); };
  toy.get_device = [](const C_Device device) { return Answer(&device->id, 0); };
  toy.set_device = toy.synchronize_device = succeed;

  toy.create_stream = succeed;
  toy.destroy_stream = toy.synchronize_stream = succeed;
  toy.create_event = succeed;
  toy.destroy_event = toy.synchronize_event = succeed;
  toy.record_event = toy.stream_wait_event = succeed;

  toy.device_memory_allocate = Allocate;
  toy.device_memory_deallocate = Free;
  toy.memory_copy_h2d = toy.memory_copy_d2h = toy.memory_copy_d2d = Copy;
  toy.device_min_chunk_size = [](const C_Device, size_t* size) { return Answer(size, 64); };
  toy.device_memory_stats = [](const C_Device, size_t* total, size_t* free) {
    return Answer(total, *free = kMemoryBytes);
  };
}

PD_BUILD_PHI_KERNEL(mv, toy, ALL_LAYOUT, Mv, float, double) {}
PD_BUILD_PHI_KERNEL(mv_grad, toy, ALL_LAYOUT, MvGrad, float, double) {}
