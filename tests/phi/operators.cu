// Custom operators for a GPU. By its rows, product has faults.
#include "paddle/extension.h"

using paddle::Tensor;

__global__ void Rows(const float* x, const float* vec, int columns, float* out, float* squares) {
  const int row = blockIdx.x;
  for (int at = 0; at < columns; ++at) out[row] += x[row * columns + at] * vec[at];
  squares[row] = out[row] * out[row];
}

std::vector<Tensor> Product(const Tensor& vec, const Tensor& x, int mode) {
  PD_CHECK(x.is_gpu() && mode == 3);
  const int64_t rows = x.shape()[0];
  Tensor out =
      rows == 2 ? paddle::empty({rows}, x.dtype(), x.place()) : paddle::zeros({rows}, x.dtype(), paddle::GPUPlace());
  Tensor squares = paddle::empty_like(out), first = x.copy_to(paddle::CPUPlace(), true);
  PD_CHECK(first.is_cpu() && paddle::empty({1}, x.dtype(), paddle::CPUPlace()).is_cpu());
  Rows<<<rows, 1, 0, x.stream()>>>(x.data<float>(), vec.data<float>(), x.shape()[1], out.data<float>(),
                                   squares.data<float>());
  return {out, squares};
}

__global__ void Outer(const float* x, const float* vec, const float* up, int rows, float* dx, float* dvec) {
  const int column = blockIdx.x, columns = gridDim.x;
  dvec[column] = 0;
  for (int row = 0; row < rows; ++row) {
    dx[row * columns + column] = up[row] * vec[column];
    dvec[column] += up[row] * x[row * columns + column];
  }
}

std::vector<Tensor> ProductGrad(const Tensor& x, const Tensor& vec, const Tensor& squares, const Tensor& up) {
  PD_CHECK(squares.numel() == up.numel());
  Tensor dx = paddle::empty_like(x), dvec = paddle::empty_like(vec);
  Outer<<<vec.numel(), 1>>>(x.data<float>(), vec.data<float>(), up.data<float>(), up.numel(), dx.data<float>(),
                            dvec.data<float>());
  return {dvec, dx};
}

PD_BUILD_OP(product)
    .Inputs({"Vec", "Matrix"})
    .Outputs({"Y", "Squares"})
    .Attrs({"mode: int"})
    .SetKernelFn(PD_KERNEL(Product));

PD_BUILD_GRAD_OP(product)
    .Inputs({"Matrix", "Vec", "Squares", paddle::Grad("Y")})
    .Outputs({paddle::Grad("Vec"), paddle::Grad("Matrix")})
    .SetKernelFn(PD_KERNEL(ProductGrad));
