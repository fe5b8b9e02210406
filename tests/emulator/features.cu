// Right kernels, written with the libraries and idioms that real ones use. Each takes n = 1,024 floats and gives n.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <cudnn.h>
#include <mma.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

#define KERNEL(name, blocks, threads)                                                                     \
  __global__ void name##_kernel(float* out, const float* x);                                              \
  extern "C" void name(float* out, const float* x) { name##_kernel<<<blocks, threads>>>(out, x); }        \
  __global__ void name##_kernel(float* out, const float* x)

constexpr int n = 1024;

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL(block_scan, 4, 256) {
  __shared__ cub::BlockScan<float, 256>::TempStorage storage;
  cub::BlockScan<float, 256>(storage).InclusiveSum(x[index()], out[index()]);
}

KERNEL(block_reduce, 4, 256) {
  __shared__ cub::BlockReduce<float, 256>::TempStorage storage;
  __shared__ float total;
  const float sum = cub::BlockReduce<float, 256>(storage).Sum(x[index()]);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  out[index()] = total;
}

KERNEL(tile_reduce, 4, 256) {
  out[index()] = cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), x[index()], cg::plus<float>());
}

KERNEL(large_tile_reduce, 4, 256) {
  __shared__ float sums[256];
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  sums[threadIdx.x] = cg::reduce(tile, x[index()], cg::plus<float>());
  tile.sync();
  out[index()] = sums[threadIdx.x ^ 64];
}

extern "C" void waits_for_pinned_memory(float* out, const float* x) {
  float *pinned, copy[n];
  cudaMallocHost(&pinned, sizeof copy);
  cudaMemcpyAsync(pinned, x, sizeof copy, cudaMemcpyDeviceToHost);
  cudaStreamSynchronize(nullptr);
  memcpy(copy, pinned, sizeof copy);
  cudaMemcpy(out, copy, sizeof copy, cudaMemcpyHostToDevice);
  cudaFreeHost(pinned);
}

extern "C" void reads_pinned_memory_too_soon(const float* x, float* out) {
  float* pinned;
  cudaMallocHost(&pinned, sizeof(float));
  cudaMemcpyAsync(pinned, x, sizeof(float), cudaMemcpyDeviceToHost);
  const float first = *pinned;
  cudaMemcpy(out, &first, sizeof first, cudaMemcpyHostToDevice);
}

extern "C" void thrust_sort(float* out, const float* x) {
  cudaMemcpy(out, x, n * sizeof(float), cudaMemcpyDeviceToDevice);
  thrust::sort(thrust::device, out, out + n);
}

extern "C" void thrust_scan(float* out, const float* x) { thrust::inclusive_scan(thrust::device, x, x + n, out); }

__constant__ float kWeights[4] = {1, 2, 3, 4};

__device__ __noinline__ float weighted(const float* values, int at) { return values[at] * kWeights[at]; }

KERNEL(calls_with_local_memory, 4, 256) {
  float own[4];
  for (int at = 0; at < 4; ++at) own[at] = x[index() ^ at];
  out[index()] = weighted(own, index() % 4);
}

KERNEL(narrow_formats, 4, 256) {
  const __half2 halves = __hmul2(__float2half2_rn(x[index()]), __floats2half2_rn(2, 3));
  out[index()] = float(__nv_fp8_e4m3(x[index()])) + __high2float(halves) + float(__nv_bfloat16(x[index()]) * __nv_bfloat16(4));
}

KERNEL(pipelined_reversal, 4, 256) {
  __shared__ float tile[256];
  __pipeline_memcpy_async(&tile[threadIdx.x], &x[index()], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[index()] = tile[255 - threadIdx.x];
}

KERNEL(tensor_core_squares, 4, 32) {
  __shared__ alignas(32) __half tile[256];
  for (int at = threadIdx.x; at < 256; at += 32) tile[at] = x[256 * blockIdx.x + at];
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0);
  wmma::load_matrix_sync(a, tile, 16), wmma::load_matrix_sync(b, tile, 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out + 256 * blockIdx.x, c, 16, wmma::mem_row_major);
}

extern "C" void cublas_squares(float* out, const float* x) {
  cublasHandle_t handle;
  const float one = 1, zero = 0;
  cublasCreate(&handle);
  cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 16, 16, 16, &one, x, 16, 256, x, 16, 256, &zero, out, 16, 256, 4);
  cublasDestroy(handle);
}

extern "C" void cublas_row_sums(float* out, const float* x) {
  cublasHandle_t handle;
  const float one = 1, zero = 0;
  cublasCreate(&handle);
  cudaMemset(out, 0, n * sizeof(float));
  cublasSgemv(handle, CUBLAS_OP_T, 32, 32, &one, x, 32, x, 1, &zero, out, 2);
}

extern "C" void cudnn_softmax(float* out, const float* x) {
  cudnnHandle_t handle;
  cudnnCreate(&handle);
  cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, x, nullptr, x, x, nullptr, out);
}

__device__ unsigned finished;

// The last block to finish reads what the others have published.
KERNEL(last_block_adds, 4, 256) {
  __shared__ bool last;
  out[index()] = x[index()];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  __syncthreads();
  for (int at = threadIdx.x + 256; last && at < n; at += 256) out[threadIdx.x] += out[at];
}

// The last element is read by threads that then drop it, while its owner writes it.
KERNEL(clamped_reads, 1, 96) {
  for (int at = threadIdx.x; at < n; at += 96) out[at] = x[at];
  __syncthreads();
  for (int at = threadIdx.x; at < n + 32; at += 96) {
    float value;
    asm volatile("ld.global.f32 %0, [%1];" : "=f"(value) : "l"(out + min(at, n - 1)));
    if (at < n) out[at] = 2 * value;
  }
}

KERNEL(returns_before_a_barrier, 4, 270) {
  __shared__ float tile[256];
  if (threadIdx.x >= 256) return;
  tile[threadIdx.x] = x[256 * blockIdx.x + threadIdx.x];
  __syncthreads();
  out[256 * blockIdx.x + threadIdx.x] = tile[255 - threadIdx.x];
}

// Threads run out of turns at different times.
KERNEL(barrier_in_a_strided_loop, 3, 100) {
  __shared__ float tile[100];
  for (int at = index(); at < n; at += 300) {
    tile[threadIdx.x] = x[at];
    __syncthreads();
    out[at] = tile[threadIdx.x ^ 1];
    __syncthreads();
  }
}

// Lanes past the eighth read what nothing wrote, and their sums are not used.
KERNEL(drops_unwritten_sums, 128, 32) {
  __shared__ float tile[32];
  if (threadIdx.x < 8) tile[threadIdx.x] = x[8 * blockIdx.x + threadIdx.x];
  __syncwarp();
  float sum = tile[threadIdx.x];
  for (int step = 4; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x < 8) out[8 * blockIdx.x + threadIdx.x] = sum;
}

typedef unsigned long long count_t;

extern "C" {
int echo(bool flag, short small, count_t count, const double scale, cudaStream_t stream) { return flag + small + count * scale; }
}

void mangled() {}
