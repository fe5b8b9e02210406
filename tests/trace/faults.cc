// Kernels whose faults are not in the values of their outputs.
#include <cmath>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

using phi::DenseTensor;

template <typename T, typename Context>
void SinOverItsInput(const Context& ctx, const DenseTensor& x, DenseTensor* out) {
  T *in = const_cast<T*>(x.data<T>()), *result = ctx.template Alloc<T>(out);
  for (int64_t at = 0; at < x.numel(); ++at) result[at] = in[at] = std::sin(in[at]);
}

template <typename T, typename Context>
void CosInDouble(const Context& ctx, const DenseTensor& x, DenseTensor* out) {
  double* result = ctx.template Alloc<double>(out);
  for (int64_t at = 0; at < x.numel(); ++at) result[at] = std::cos(x.data<T>()[at]);
}

template <typename T, typename Context>
void Idle(const Context&, const DenseTensor&, DenseTensor*) {}

template <typename T, typename Context>
void Unspecified(const Context&, const DenseTensor&, float, float, DenseTensor*) {}

template <typename T, typename Context>
void Raises(const Context&, const DenseTensor&, DenseTensor*) {
  PADDLE_THROW(common::errors::Unimplemented("not yet"));
}

template <typename T, typename Context>
void NoIndices(const Context& ctx, const DenseTensor& x, const phi::Scalar&, int, bool, bool, DenseTensor* out, DenseTensor*) {
  *ctx.template Alloc<T>(out) = std::max(x.data<T>()[0], x.data<T>()[1]);
}

PD_REGISTER_KERNEL(topk, CPU, ALL_LAYOUT, NoIndices, float) {}
PD_REGISTER_KERNEL(sin, CPU, ALL_LAYOUT, SinOverItsInput, float) {}
PD_REGISTER_KERNEL(cos, CPU, ALL_LAYOUT, CosInDouble, float) {}
PD_REGISTER_KERNEL(tan, CPU, ALL_LAYOUT, Idle, float) {}
PD_REGISTER_KERNEL(erf, CPU, ALL_LAYOUT, Raises, float) {}
PD_REGISTER_KERNEL(add_position_encoding, CPU, ALL_LAYOUT, Unspecified, float) {}
