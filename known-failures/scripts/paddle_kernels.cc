// g++ -std=c++17 FILE -I$P/include -I$P/include/third_party -L$P/libs -Wl,-rpath,$P/libs -lphi_core -lcommon
// where P is the folder of the package paddle.
#include <iostream>

#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/dense_tensor.h"

// Gives out memory that holds 0xFF, which is NaN in every float type.
struct Poisoned : phi::Allocator {
  AllocationPtr Allocate(size_t size) override {
    return {new phi::Allocation(memset(malloc(size), 0xFF, size), size, phi::CPUPlace()), [](phi::Allocation*) {}};
  }
} allocator;

phi::CPUContext context;

template <typename T>
phi::DenseTensor single(T value) {
  context.SetAllocator(&allocator);
  phi::DenseTensor made;
  *context.Alloc<T>(&made.Resize({1})) = value;
  return made;
}

// %% add-double-grad-neither
// AddDoubleGradImpl in elementwise_grad_kernel_impl.h allocates ddout, and then only clears its own pointer to it.
#include "paddle/phi/kernels/elementwise_add_grad_kernel.h"

int main() {
  phi::DenseTensor y = single(0.0f), ddout;
  phi::AddDoubleGradKernel<float>(context, y, y, paddle::none, paddle::none, -1, &ddout.Resize({1}));
  std::cout << *ddout.data<float>() << "\n";  // -nan, not 0
}

// %% float16-higher-gradients
#include "paddle/phi/kernels/activation_grad_kernel.h"

int main() {
  using half = phi::dtype::float16;
  phi::DenseTensor out = single(half(0.98388671875f)), one = single(half(1.0f)), dout, ddout;
  phi::TanhDoubleGradKernel<half>(context, out, one, one, &dout.Resize({1}), &ddout.Resize({1}));
  std::cout << float(*ddout.data<half>()) << "\n";  // 0.0317383, not 0.0319519
}
