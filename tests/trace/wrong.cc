// gelu_grad with the slope of the sigmoid approximation, whatever `approximate` says: up to 3% off.
#include <cmath>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

template <typename T, typename Context>
void Slope(const Context& ctx, const phi::DenseTensor& x, const phi::DenseTensor& dout, bool, phi::DenseTensor* dx) {
  T* out = ctx.template Alloc<T>(dx);
  for (int64_t at = 0; at < x.numel(); ++at) {
    const T scaled = 1.702f * x.data<T>()[at], gate = 1 / (1 + std::exp(-scaled));
    out[at] = dout.data<T>()[at] * gate * (1 + scaled * (1 - gate));
  }
}

PD_REGISTER_KERNEL(gelu_grad, CPU, ALL_LAYOUT, Slope, float) {}
