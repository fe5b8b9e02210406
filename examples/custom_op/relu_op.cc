// A custom operator and its gradient. Check both with: phi-run check --backend relu_op.cc:my_relu=relu
#include "paddle/extension.h"

std::vector<paddle::Tensor> Relu(const paddle::Tensor& x) {
  paddle::Tensor out = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(x.type(), "my_relu", [&] {
    const data_t* given = x.data<data_t>();
    data_t* result = out.data<data_t>();
    for (int64_t at = 0, count = x.numel(); at < count; ++at) result[at] = given[at] < 0 ? 0 : given[at];
  });
  return {out};
}

std::vector<paddle::Tensor> ReluGrad(const paddle::Tensor& x, const paddle::Tensor& out, const paddle::Tensor& dout) {
  paddle::Tensor dx = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(out.type(), "my_relu_grad", [&] {
    const data_t *saved = out.data<data_t>(), *upstream = dout.data<data_t>();
    data_t* result = dx.data<data_t>();
    for (int64_t at = 0, count = x.numel(); at < count; ++at) result[at] = saved[at] > 0 ? upstream[at] : 0;
  });
  return {dx};
}

PD_BUILD_OP(my_relu).Inputs({"X"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(Relu));

PD_BUILD_GRAD_OP(my_relu)
    .Inputs({"X", "Out", paddle::Grad("Out")})
    .Outputs({paddle::Grad("X")})
    .SetKernelFn(PD_KERNEL(ReluGrad));
