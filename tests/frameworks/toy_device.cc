// A Paddle plugin device on host memory, as a porter would start one. It has two kernels: mv is right in float32,
// and drops the last column in float64.
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "paddle/phi/backends/custom/fake_cpu_device.h"
#include "paddle/phi/capi/all.h"

void InitPlugin(CustomRuntimeParams *params) {
  InitFakeCPUDevice(params);
  params->device_type = const_cast<char *>("toy");
  // The header's own allocator stops at 1 MiB.
  params->interface->device_memory_allocate = [](const C_Device, void **memory, size_t size) {
    *memory = malloc(size);
    return *memory ? C_SUCCESS : C_FAILED;
  };
}

template <typename T>
void Mv(const phi::Context &ctx, const phi::DenseTensor &x, const phi::DenseTensor &vec, phi::DenseTensor *out) {
  const int64_t m = x.dims()[0], n = x.dims()[1], summed = sizeof(T) == 8 ? n - 1 : n;
  T *sums = ctx.template Alloc<T>(out);
  for (int64_t row = 0; row < m; ++row) {
    sums[row] = 0;
    for (int64_t col = 0; col < summed; ++col) sums[row] += x.data<T>()[row * n + col] * vec.data<T>()[col];
  }
}

PD_BUILD_PHI_KERNEL(mv, toy, ALL_LAYOUT, Mv, float, double) {}
