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
  context.SetZeroAllocator(&allocator);
  context.SetHostAllocator(&allocator);
  context.SetHostZeroAllocator(&allocator);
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

// %% tanh-triple-neither
#include "paddle/phi/kernels/activation_grad_kernel.h"
int main() {
  phi::DenseTensor half = single(0.5f), ddx = single(INFINITY), d_out, d_dout, d_ddx;
  phi::TanhTripleGradKernel<float>(context, half, half, ddx, paddle::none, paddle::none, &d_out.Resize({1}),
                                   &d_dout.Resize({1}), &d_ddx.Resize({1}));
  std::cout << std::isnan(*d_ddx.data<float>()) << "\n";  // 1, not 0
}

// %% divide-double-grad-without-dx
#include "paddle/phi/kernels/elementwise_divide_grad_kernel.h"
int main() {
  phi::DenseTensor one = single(1.0f), ddout;
  phi::DivideDoubleGradKernel<float>(context, one, one, one, paddle::none, paddle::none, one, -1, nullptr, nullptr,
                                     &ddout.Resize({1}));  // dies with SIGSEGV
}

// %% subtract-double-grad-neither
#include "paddle/phi/kernels/elementwise_subtract_grad_kernel.h"
int main() {
  phi::DenseTensor y = single(0.0f), dout, ddout;
  context.Alloc<float>(&dout.Resize({2, 5, 3}));
  context.Alloc<float>(&y.Resize({2, 1, 3}));
  phi::SubtractDoubleGradKernel<float>(context, y, dout, paddle::none, paddle::none, 1,
                                       &ddout.Resize({2, 5, 3}));  // dies with SIGABRT
}

// %% send-count-no-features
#include "paddle/phi/kernels/send_u_recv_kernel.h"
int main() {
  phi::DenseTensor x = single(0.0f), index = single(int64_t{0}), out, count;
  phi::SendURecvKernel<float>(context, x.Resize({1, 0}), index, index, "MEAN", phi::IntArray({0}), &out.Resize({1, 0}),
                              &count.Resize({1}));
  std::cout << *count.data<int>() << "\n";  // 0, not 1
}

// %% einsum-infer-empty
#include "paddle/phi/kernels/einsum_kernel.h"
int main() {
  phi::DenseTensor empty = single(0.0f), out;
  empty.Resize({0});
  phi::EinsumInferKernel<float>(context, {&empty}, "i->i", &out.Resize({0}));  // dies with SIGFPE
}

// %% matmul-second-absent
#include "paddle/phi/kernels/matmul_grad_kernel.h"
int main() {
  phi::DenseTensor x = single(1.0f), y = single(1.0f), ddout;
  phi::MatmulDoubleGradKernel<float>(context, x, y, x, paddle::none, paddle::none, false, false, nullptr, nullptr,
                                     &ddout.Resize({1}));
  std::cout << ddout.initialized() << "\n";  // 0, not 1
  std::fill_n(context.Alloc<float>(&y.Resize({2, 1, 1})), 2, 1.0f);
  phi::MatmulDoubleGradKernel<float>(context, x.Resize({1, 1, 1}), y, y, paddle::none, y, false, false, nullptr,
                                     nullptr, &ddout.Resize({2, 1, 1}));
  std::cout << *ddout.data<float>() << "\n";  // -nan, not 1
}

// %% matmul-second-empty
#include "paddle/phi/kernels/matmul_grad_kernel.h"
int main() {
  phi::DenseTensor one = single(1.0f), x, dout, dx, dy, ddout;
  context.Alloc<float>(&x.Resize({3, 0, 2, 5}));
  context.Alloc<float>(&dout.Resize({3, 0, 2, 2}));
  bool raised = false;
  try {
    phi::MatmulDoubleGradKernel<float>(context, x, x, dout, x, x, false, true, &dx.Resize(x.dims()),
                                       &dy.Resize(x.dims()), &ddout.Resize(dout.dims()));
  } catch (const std::exception&) {
    raised = true;
  }
  std::cout << raised << "\n";  // 1, not 0
}
