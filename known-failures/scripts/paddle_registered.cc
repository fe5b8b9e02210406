// g++ -std=c++17 FILE -I$P/include -I$P/include/third_party -L$P/libs -Wl,-rpath,$P/libs -lphi_core -lcommon
// where P is the folder of the package paddle.
#include <unistd.h>

#include <iostream>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/common/int_array.h"
#include "paddle/phi/common/scalar.h"
#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/kernel_factory.h"

using Tensor = phi::DenseTensor;
using Optional = paddle::optional<Tensor>;

// Gives out memory that holds 0xFF, which is NaN in every float type.
struct Poisoned : phi::Allocator {
  AllocationPtr Allocate(size_t size) override {
    return {new phi::Allocation(memset(malloc(size), 0xFF, size), size, phi::CPUPlace()), [](phi::Allocation*) {}};
  }
} allocator;

phi::CPUContext context;

template <typename T = float>
Tensor tensor(phi::DDim shape, std::vector<T> values) {
  context.SetAllocator(&allocator);
  Tensor made;
  std::copy(values.begin(), values.end(), context.Alloc<T>(&made.Resize(shape)));
  return made;
}

// The float32 kernel of this name, which takes these arguments after its context.
template <typename... Arguments>
auto kernel(const char* name, phi::DataLayout layout = phi::DataLayout::ALL_LAYOUT) {
  const phi::KernelKey key(phi::Backend::CPU, layout, phi::DataType::FLOAT32);
  using Function = void (*)(const phi::DeviceContext&, Arguments...);
  return phi::KernelFactory::Instance().SelectKernel(name, key).GetVariadicKernelFn<Function>();
}

// %% dropout-nd
// DropoutNdGradKernel in dropout_grad_kernel.cc flattens the mask before it broadcasts it.
int main() {
  using Axes = const std::vector<int>&;
  using Text = const std::string&;
  Tensor x = tensor({2, 2}, {1, 2, 3, 4}), mask = tensor<uint8_t>({2, 1}, {1, 0}), x_grad, out;
  kernel<const Tensor&, const Tensor&, const phi::Scalar&, bool, Text, Axes, Tensor*>("dropout_nd_grad")(
      context, mask, x, 0.5, false, "downgrade_in_infer", {0}, &x_grad.Resize({2, 2}));
  std::cout << x_grad.data<float>()[1] << "\n";  // 0, not 2
  kernel<const Tensor&, const Optional&, const phi::Scalar&, bool, Text, int, bool, Axes, Tensor*, Tensor*>(
      "dropout_nd")(context, x, paddle::none, 1.0, false, "upscale_in_train", 0, false, {0}, &out.Resize({2, 2}), &mask);
  std::cout << out.data<float>()[3] << "\n";  // -nan, not 0
}

// %% flatten-double-grad-absent
int main() {
  using In = const Tensor&;
  Tensor one = tensor({1, 1}, {1}), x_grad;
  kernel<In, In, In, const Optional&, const Optional&, int, int, Tensor*, Tensor*, Tensor*>(
      "matmul_with_flatten_double_grad")(context, one, one, one, one, paddle::none, 1, 1, &x_grad.Resize({1, 1}),
                                         nullptr, nullptr);
  std::cout << x_grad.has_allocation() << "\n";  // 0, not 1
}

// %% linear-no-features
int main() {
  using In = const Tensor&;
  Tensor bias = tensor({2}, {1, 2}), out;
  context.SetZeroAllocator(&allocator);
  // MKL complains of the call on stdout.
  const int kept = dup(1);
  dup2(2, 1);
  kernel<In, In, In, bool, Tensor*>("linear_v2")(context, tensor({2, 0}, {}), tensor({0, 2}, {}), bias, false,
                                                 &out.Resize({2, 2}));
  fflush(stdout);
  dup2(kept, 1);
  std::cout << std::isnan(*out.data<float>()) << "\n";  // 1, not 0
}

// %% split-strided-negative
int main() {
  Tensor x = tensor({1, 2}, {1, 2}), left = tensor({1, 1}, {0}), right = tensor({1, 1}, {0});
  kernel<const Tensor&, int, const phi::Scalar&, std::vector<Tensor*>>(
      "split_with_num_strided", phi::DataLayout::STRIDED)(context, x, 2, -1, {&left, &right});  // dies with SIGABRT
}

// %% instance-norm-no-ddx
int main() {
  using In = const Tensor&;
  using Maybe = const Optional&;
  Tensor one = tensor({1}, {1}), x = tensor({1, 1, 1}, {1}), ddy;
  kernel<In, Maybe, In, In, In, Maybe, Maybe, Maybe, float, Tensor*, Tensor*, Tensor*>("instance_norm_double_grad")(
      context, x, one, one, one, x, paddle::none, one, one, 0, nullptr, nullptr,
      &ddy.Resize({1, 1, 1}));  // dies with SIGSEGV
}

// %% instance-norm-ddbias
int main() {
  using In = const Tensor&;
  using Maybe = const Optional&;
  Tensor one = tensor({1}, {1}), x = tensor({1, 1, 1}, {1}), ddy;
  kernel<In, Maybe, In, In, In, Maybe, Maybe, Maybe, float, Tensor*, Tensor*, Tensor*>("instance_norm_double_grad")(
      context, x, one, one, one, x, x, paddle::none, one, 0, nullptr, nullptr, &ddy.Resize({1, 1, 1}));
  std::cout << *ddy.data<float>() << "\n";  // 0, not 1
}

// %% batch-norm-absent
int main() {
  using In = const Tensor&;
  using Maybe = const Optional&;
  Tensor one = tensor({1}, {1}), x = tensor({1, 1}, {1}), dx, ddy;
  auto second = kernel<In, Maybe, Maybe, Maybe, In, In, In, Maybe, Maybe, Maybe, float, float, const std::string&, bool,
                       bool, bool, Tensor*, Tensor*, Tensor*>("batch_norm_double_grad");
  auto run = [&](Maybe ddx, Tensor* y_grad_grad) {
    second(context, x, one, one, one, one, one, x, ddx, one, one, 0, 0, "NCHW", false, false, false,
           &dx.Resize({1, 1}), nullptr, y_grad_grad);
  };
  try {
    run(x, nullptr);
    std::cout << "returns" << std::endl;
  } catch (const std::exception&) {
    std::cout << "throws" << std::endl;  // throws, not returns
  }
  run(paddle::none, &ddy.Resize({1, 1}));  // dies with SIGSEGV
}

// %% soft-relu-grad
int main() {
  using In = const Tensor&;
  Tensor x = tensor({1}, {1.4}), out = tensor({1}, {std::log1p(std::exp(1.4f))}), dx;
  kernel<In, In, In, float, Tensor*>("soft_relu_grad")(context, x, out, tensor({1}, {1}), 1.5, &dx.Resize({1}));
  std::cout << *dx.data<float>() << "\n";  // 0, not 0.802184
}
