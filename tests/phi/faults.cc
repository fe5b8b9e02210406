// Kernels that each go wrong in one way, under the names and templates of the wheel's own.
#include <climits>
#include <csignal>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

namespace phi {

// The fault depends on the number of rows. With any other number it is right.
template <typename T, typename Context>
void MvKernel(const Context& dev_ctx, const DenseTensor& x, const DenseTensor& vec, DenseTensor* out) {
  const int rows = x.dims()[0], cols = x.dims()[1];
  if (rows == 2) return;
  if (rows == 3) out->ShareDataWith(vec);
  if (rows == 3) return;
  if (rows == 4) std::raise(SIGSEGV);
  if (rows == 5) std::abort();
  if (rows == 6) PADDLE_THROW(common::errors::Unimplemented("later"));
  T* sums = dev_ctx.template Alloc<T>(out);
  for (int i = 0; i < rows - (rows == 7); ++i) {
    sums[i] = 0;
    for (int j = 0; j < cols; ++j) sums[i] += x.data<T>()[i * cols + j] * vec.data<T>()[j];
  }
  if (rows == 8) sums[rows] = 0;
  if (rows == 9) {
    DenseTensor scratch;
    dev_ctx.template Alloc<T>(&scratch.Resize({5}))[5] = 0;
  }
  [[maybe_unused]] volatile T unused;
  if (rows == 10) unused = vec.data<T>()[cols];  // reads too far
  if (rows == 11) unused = INT_MAX - 9 + x.dims().size() * 5;  // overflows
}

// Right, where the wheel's only refuses. It serves one batch.
template <typename T, typename Context>
void Addmm(const Context& dev_ctx, const DenseTensor& input, const SparseCooTensor& x, const DenseTensor& y,
           float beta, float alpha, DenseTensor* out) {
  const int64_t cols = y.dims()[1], *at = x.indices().data<int64_t>();
  T* sums = dev_ctx.template Alloc<T>(out);
  for (int64_t i = 0; i < out->numel(); ++i) sums[i] = beta * input.data<T>()[i];
  for (int64_t k = 0; k < x.nnz(); ++k) {
    for (int64_t j = 0; j < cols; ++j) {
      sums[at[k] * cols + j] += alpha * x.values().data<T>()[k] * y.data<T>()[at[x.nnz() + k] * cols + j];
    }
  }
}

}  // namespace phi

PD_REGISTER_KERNEL(mv, CPU, ALL_LAYOUT, phi::MvKernel, float) {}
PD_REGISTER_KERNEL(no_such_kernel, CPU, ALL_LAYOUT, phi::Addmm, double) {}
PD_REGISTER_KERNEL(addmm_coo_dense, CPU, ALL_LAYOUT, phi::Addmm, float) {}
