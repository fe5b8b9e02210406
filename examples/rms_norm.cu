// RMS norm as a PHI kernel for a GPU. Check it, with or without one: phi-run check --backend rms_norm.cu
#include "paddle/phi/backends/gpu/gpu_context.h"
#include "paddle/phi/core/kernel_registry.h"

namespace phi {

constexpr int kMostThreads = 256, kMostBlocks = 4096;

// Every thread of the block gets the sum.
__device__ float BlockSum(float value) {
  __shared__ float of_warps[kMostThreads / 32];
  for (int step = 16; step; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  value = 0;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) value += of_warps[warp];
  // The next row writes there again.
  __syncthreads();
  return value;
}

// A block for each row. Memory is the limit, so the row is read twice while it is still in the cache, and written once.
// The squares are summed in float, since in float16 that of 256 already overflows.
template <typename T>
__global__ void Normalise(const T* x, const T* scale, float epsilon, int64_t rows, int64_t columns, T* y,
                          float* invvar) {
  for (int64_t row = blockIdx.x; row < rows; row += gridDim.x) {
    const T* line = x + row * columns;
    float squares = 0;
    for (int64_t at = threadIdx.x; at < columns; at += blockDim.x) squares += float(line[at]) * float(line[at]);
    const float factor = rsqrtf(BlockSum(squares) / columns + epsilon);
    if (threadIdx.x == 0) invvar[row] = factor;
    for (int64_t at = threadIdx.x; at < columns; at += blockDim.x) {
      y[row * columns + at] = T(float(line[at]) * factor * (scale ? float(scale[at]) : 1));
    }
  }
}

template <typename T, typename Context>
void RMSNormFwdKernel(const Context& dev_ctx,
                      const DenseTensor& x,
                      const paddle::optional<DenseTensor>& scale,
                      const std::vector<int64_t>& normalized_shape,
                      double epsilon,
                      DenseTensor* y,
                      DenseTensor* invvar) {
  T* result = dev_ctx.template Alloc<T>(y);
  float* factors = dev_ctx.template Alloc<float>(invvar);
  // A GPU refuses a launch of no blocks.
  if (x.numel() == 0) return;
  const int64_t rows = invvar->numel(), columns = x.numel() / rows;
  const int blocks = std::min<int64_t>(rows, kMostBlocks), threads = columns > 1024 ? kMostThreads : 32;
  Normalise<<<blocks, threads, 0, dev_ctx.stream()>>>(x.data<T>(), scale ? scale->data<T>() : nullptr, float(epsilon),
                                                      rows, columns, result, factors);
}

}  // namespace phi

PD_REGISTER_KERNEL(rms_norm, GPU, ALL_LAYOUT, phi::RMSNormFwdKernel, float, phi::float16, phi::bfloat16) {}
