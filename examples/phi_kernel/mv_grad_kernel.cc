// The gradient of out = x @ vec, as a PHI kernel. Check it with: phi-run check --backend mv_grad_kernel.cc
#include "paddle/phi/kernels/mv_grad_kernel.h"

#include <vector>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

namespace phi {

template <typename T, typename Context>
void MvGradKernel(const Context& dev_ctx,
                  const DenseTensor& x,
                  const DenseTensor& vec,
                  const DenseTensor& out_grad,
                  DenseTensor* x_grad,
                  DenseTensor* vec_grad) {
  const int64_t rows = x.dims()[0], cols = x.dims()[1];
  const T *matrix = x.data<T>(), *vector = vec.data<T>(), *dout = out_grad.data<T>();

  // A gradient that nobody needs is null.
  if (x_grad) {
    T* dx = dev_ctx.template Alloc<T>(x_grad);
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < cols; ++j) dx[i * cols + j] = dout[i] * vector[j];
    }
  }
  if (vec_grad) {
    // A running sum in float drifts over a long column.
    std::vector<double> sums(cols);
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < cols; ++j) sums[j] += matrix[i * cols + j] * dout[i];
    }
    T* dvec = dev_ctx.template Alloc<T>(vec_grad);
    for (int64_t j = 0; j < cols; ++j) dvec[j] = sums[j];
  }
}

}  // namespace phi

PD_REGISTER_KERNEL(mv_grad, CPU, ALL_LAYOUT, phi::MvGradKernel, float, double) {}
