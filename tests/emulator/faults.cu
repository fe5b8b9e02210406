// mv, with a fault of each class. A comment names the line that each must be reported at.
#include <cstdint>

enum Fault {
  kNone, kReadsPast, kWritesBefore, kOverrunsShared, kOverrunsLocal, kMisaligned, kWritesInput, kReadsUnwrittenShared,
  kAddsToOutput, kBranchesOnUnwritten, kRacesInWarp, kRacesInBlock, kRacesInGrid, kReadsRacingResult, kSkipsBarrier,
  kReturnsEarly, kHalvesUnderBranch, kSkipsShuffle, kSkipsWait, kEmptyLaunch, kOversizedBlock, kOversizedGrid, kTooMuchShared, kSignedOffset,
  kUnsignedOffset, kNarrowCounter, kNarrowCount, kCappedGrid, kZeroesWhatOthersAdd, kNarrowScope,
  kUsesFreed, kFreesTwice, kClearsTooMuch,
};

constexpr int kThreads = 64, kMostBlocks = 6;

__device__ float tally;

template <int fault>
__global__ void row_sums(float* out, float* x, const float* vec, int64_t rows, int64_t columns) {
  __shared__ double partial[kThreads + 1], warps[2];
  const int tid = threadIdx.x;
  if (fault == kZeroesWhatOthersAdd && blockIdx.x + tid == 0) tally = 0;
  if (fault == kZeroesWhatOthersAdd && tid == 0) atomicAdd(&tally, 1);  // kZeroesWhatOthersAdd
  if (fault == kNarrowScope) atomicAdd_block(&tally, 1);  // kNarrowScope
  if (fault == kReturnsEarly) {
    if (tid > 40) return;
    __syncthreads();  // kReturnsEarly
  }
  if (fault == kHalvesUnderBranch) {
    for (int half = blockDim.x / 2; half; half /= 2) {
      if (tid < half) __syncthreads();  // kHalvesUnderBranch
    }
    if (tid) return;
  }
  for (int64_t row = blockIdx.x; row < rows; row += gridDim.x) {
    float* line = x + row * columns;
    if (fault == kSignedOffset) line = x + int(row * columns);
    if (fault == kUnsignedOffset) line = x + unsigned(row * columns);
    double sum = 0;
    int unused;
    for (int64_t at = tid; at < columns + (fault == kReadsPast); at += kThreads) {
      sum += double(line[at]) * vec[min(at, columns - 1)];  // kReadsPast kSignedOffset kUnsignedOffset kNarrowCount kCappedGrid kUsesFreed
    }
    for (unsigned at = tid; fault == kNarrowCounter && at < rows * columns; at += 1 << 20) {  // kNarrowCounter
      sum += __int_as_float(__float_as_int(x[at]) == 0x12345678);
    }
    if (fault == kMisaligned && columns > 1) asm volatile("ld.v2.b32 {_, %0}, [%1];" : "=r"(unused) : "l"(line));  // kMisaligned
    if (fault == kWritesInput && tid < columns) line[tid] = 0;  // kWritesInput
    if (fault == kOverrunsLocal) {
      volatile float own[4];
      own[tid % 5 * 64] = 1;  // kOverrunsLocal
    }
    if (fault != kReadsUnwrittenShared || tid < columns) partial[tid + 2 * (fault == kOverrunsShared)] = sum;  // kOverrunsShared
    if (fault == kSkipsWait && columns) {
      const auto to = unsigned(__cvta_generic_to_shared(&partial[tid]));
      asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(vec) : "memory");
    }
    if (fault != kRacesInWarp) __syncwarp();
    sum = partial[tid ^ 1];  // kRacesInWarp kReadsUnwrittenShared kSkipsWait
    if (fault == kBranchesOnUnwritten && partial[kThreads] > 1e9) asm volatile("mov.b64 %0, 0;\nmembar.cta;" : "=d"(sum));  // kBranchesOnUnwritten
    for (int step = 16; step; step /= 2) {
      if (fault != kSkipsShuffle || tid % 32 < 16) sum += __shfl_down_sync(~0u, sum, step);  // kSkipsShuffle
    }
    if (tid % 32 == 0) warps[tid / 32] = sum;
    if (fault != kRacesInBlock && (fault != kSkipsBarrier || tid < 48)) __syncthreads();  // kSkipsBarrier
    if (tid == 0) {
      const float total = warps[0] + warps[1];  // kRacesInBlock
      if (fault == kWritesBefore) out[row - 1] = total;  // kWritesBefore
      if (fault == kRacesInGrid) out[0] = total;  // kRacesInGrid
      if (fault == kAddsToOutput) atomicAdd(&out[row], total);  // kAddsToOutput
      else out[row] = total + (fault == kReadsRacingResult && row == 1 ? out[0] - x[0] * vec[0] : 0);  // kReadsRacingResult
    }
    __syncthreads();
  }
}

template <int fault = kNone>
void launch(int wanted, float* out, float* x, const float* vec, int64_t rows, int64_t columns) {
  if constexpr (fault < kClearsTooMuch) {
    if (wanted != fault) return launch<fault + 1>(wanted, out, x, vec, rows, columns);
  }
  if (fault == kClearsTooMuch) cudaMemset(out, 0, (rows + 1) * sizeof(float));  // kClearsTooMuch
  if (fault == kNarrowCount && columns) rows = unsigned(rows * columns) / columns;
  if (fault == kCappedGrid) rows = min(rows, int64_t(65535));
  if (fault == kUsesFreed || fault == kFreesTwice) cudaMalloc(&x, rows * columns * sizeof(float)), cudaFree(x);
  if (fault == kFreesTwice) cudaFree(x);  // kFreesTwice
  if (!rows && fault != kEmptyLaunch) return;
  const dim3 grid(min(rows, int64_t(kMostBlocks)), fault == kOversizedGrid ? 65536 : 1);
  const int threads = fault == kOversizedBlock ? 2048 : kThreads, shared = fault == kTooMuchShared ? 48 << 10 : 0;
  row_sums<fault><<<grid, threads, shared>>>(out, x, vec, rows, columns);  // kEmptyLaunch kOversizedBlock kOversizedGrid kTooMuchShared
}

extern "C" void mv(int fault, float* out, float* x, const float* vec, int64_t rows, int64_t columns) {
  launch(fault, out, x, vec, rows, columns);
}
