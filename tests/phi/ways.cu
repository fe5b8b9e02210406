// Kernels that Paddle may run in several ways. Each is wrong in one of them, or says where its inputs lay.
#include "paddle/phi/backends/gpu/gpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

namespace phi::ways {

__global__ void Rows(const float* x, int64_t down, int64_t across, const float* vec, int64_t step, int columns,
                     float* out) {
  out[blockIdx.x] = 0;
  for (int at = 0; at < columns; ++at) out[blockIdx.x] += x[blockIdx.x * down + at * across] * vec[at * step];
}

// With `spoiled` rows it drops a column, or in the strided kernel takes vec to be contiguous.
template <int spoiled>
void Mv(const GPUContext& dev_ctx, const DenseTensor& x, const DenseTensor& vec, DenseTensor* out) {
  const bool wrong = x.dims()[0] == spoiled, strided = spoiled == 4;
  Rows<<<x.dims()[0], 1>>>(x.data<float>(), x.strides()[0], x.strides()[1], vec.data<float>(),
                           wrong ? 1 : vec.strides()[0], x.dims()[1] - (wrong && !strided), dev_ctx.Alloc<float>(out));
}

#define REGISTERED(name, spoiled)                                                                     \
  template <typename T, typename Context>                                                             \
  void name(const Context& dev_ctx, const DenseTensor& x, const DenseTensor& vec, DenseTensor* out) { \
    Mv<spoiled>(dev_ctx, x, vec, out);                                                                \
  }

REGISTERED(Dnn, 2)
REGISTERED(Plain, 3)
REGISTERED(Strided, 4)

using Tensor = const DenseTensor&;
using Optional = const paddle::optional<DenseTensor>&;
using Out = DenseTensor*;

template <typename T, typename Context>
void Adam(const Context&, Tensor, Tensor, Tensor, Tensor, Tensor, Optional, Tensor beta1_pow, Tensor, Optional,
          Optional, const Scalar&, const Scalar&, const Scalar&, bool, int64_t, bool, bool, bool, Out, Out, Out, Out,
          Out, Out, Out) {
  throw std::runtime_error(beta1_pow.place() == CPUPlace() ? "on the host" : "(Unsupported) on the device");
}

}  // namespace phi::ways

PD_REGISTER_KERNEL(mv, GPUDNN, ALL_LAYOUT, phi::ways::Dnn, float) {}
PD_REGISTER_KERNEL(mv, GPU, ALL_LAYOUT, phi::ways::Plain, float) {}
PD_REGISTER_KERNEL(mv, GPU, STRIDED, phi::ways::Strided, float) {}

PD_REGISTER_KERNEL(adam, GPU, ALL_LAYOUT, phi::ways::Adam, float) {
  kernel->InputAt(6).SetBackend(phi::Backend::ALL_BACKEND);
}
