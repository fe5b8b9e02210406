// Layer norm as a PHI kernel for a GPU. Check it, with or without one: phi-run check --backend layer_norm_kernel.cu
#include "paddle/phi/kernels/layer_norm_kernel.h"

#include "paddle/phi/backends/gpu/gpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

namespace phi {

constexpr int kMostThreads = 256, kMostBlocks = 4096;

// Every thread of the block gets the sum.
template <typename Sum>
__device__ Sum BlockSum(Sum value) {
  __shared__ Sum of_warps[kMostThreads / 32];
  for (int step = 16; step; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  value = 0;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) value += of_warps[warp];
  // The next call writes there again.
  __syncthreads();
  return value;
}

// A block for each row. The variance takes a second pass, since the mean of the squares would cancel.
template <typename T, typename P>
__global__ void Normalise(const T* x, const P* scale, const P* bias, float epsilon, int64_t rows, int64_t columns,
                          T* out, float* means, float* variances) {
  for (int64_t row = blockIdx.x; row < rows; row += gridDim.x) {
    const T* line = x + row * columns;
    float sum = 0, squares = 0;
    for (int64_t at = threadIdx.x; at < columns; at += blockDim.x) sum += float(line[at]);
    const float mean = BlockSum(sum) / columns;
    for (int64_t at = threadIdx.x; at < columns; at += blockDim.x) {
      const float deviation = float(line[at]) - mean;
      squares += deviation * deviation;
    }
    const float variance = BlockSum(squares) / columns, factor = rsqrtf(variance + epsilon);
    if (threadIdx.x == 0) means[row] = mean, variances[row] = variance;
    for (int64_t at = threadIdx.x; at < columns; at += blockDim.x) {
      const float normal = (float(line[at]) - mean) * factor;
      out[row * columns + at] = T(normal * (scale ? float(scale[at]) : 1) + (bias ? float(bias[at]) : 0));
    }
  }
}

template <typename T, typename Context>
void LayerNormKernel(const Context& dev_ctx,
                     const DenseTensor& x,
                     const paddle::optional<DenseTensor>& scale,
                     const paddle::optional<DenseTensor>& bias,
                     float epsilon,
                     int begin_norm_axis,
                     DenseTensor* out,
                     DenseTensor* mean,
                     DenseTensor* variance) {
  T* result = dev_ctx.template Alloc<T>(out);
  float *means = dev_ctx.template Alloc<float>(mean), *variances = dev_ctx.template Alloc<float>(variance);
  const int64_t rows = mean->numel();
  // A GPU refuses a launch of no blocks.
  if (rows == 0) return;
  const int64_t columns = x.numel() / rows;
  const int blocks = std::min<int64_t>(rows, kMostBlocks), threads = columns > 1024 ? kMostThreads : 32;
  auto launch = [&](auto parameter) {
    using P = decltype(parameter);
    Normalise<<<blocks, threads, 0, dev_ctx.stream()>>>(x.data<T>(), scale ? scale->data<P>() : nullptr,
                                                        bias ? bias->data<P>() : nullptr, epsilon, rows, columns,
                                                        result, means, variances);
  };
  // Under AMP, scale and bias stay float32 while x is half.
  const DataType parameters = scale ? scale->dtype() : bias ? bias->dtype() : x.dtype();
  parameters == DataType::FLOAT32 ? launch(float()) : launch(T());
}

}  // namespace phi

PD_REGISTER_KERNEL(layer_norm, GPU, ALL_LAYOUT, phi::LayerNormKernel, float, phi::float16, phi::bfloat16) {}
