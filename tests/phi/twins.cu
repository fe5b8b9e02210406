// Kernels with no device code, which call what another file or the wheel defines.
#include "paddle/phi/backends/gpu/gpu_context.h"
#include "paddle/phi/core/kernel_registry.h"
#include "paddle/phi/kernels/funcs/blas/blas.h"
#include "paddle/phi/kernels/funcs/math_function.h"
#include "paddle/phi/kernels/scale_kernel.h"

namespace phi::twins {

void Elsewhere(const GPUContext& dev_ctx);

template <typename T, typename Context>
void Scale(const Context& dev_ctx, const DenseTensor& x, const Scalar& scale, const Scalar& bias, bool after,
           DenseTensor* out) {
  ScaleKernel<T, Context>(dev_ctx, x, scale, bias, after, out);
}

template <typename T, typename Context>
void Mv(const Context& dev_ctx, const DenseTensor& x, const DenseTensor& vec, DenseTensor* out) {
  const int rows = x.dims()[0], columns = x.dims()[1];
  T* result = dev_ctx.template Alloc<T>(out);
  auto blas = funcs::GetBlas<Context, T>(dev_ctx);
  if (rows == 2) blas.AXPY(1, T(1), x.data<T>(), result);
  if (rows == 3) Elsewhere(dev_ctx);
  funcs::SetConstant<Context, T>()(dev_ctx, out, T(1));
  // With 4 rows it adds to the ones.
  blas.GEMV(false, rows, columns, T(1), x.data<T>(), vec.data<T>(), T(rows == 4), result);
}

}  // namespace phi::twins

PD_REGISTER_KERNEL(scale, GPU, ALL_LAYOUT, phi::twins::Scale, float) {}
PD_REGISTER_KERNEL(mv, GPU, ALL_LAYOUT, phi::twins::Mv, float) {}
