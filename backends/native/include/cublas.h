// What a stand-in for cuBLAS's header cannot guess: the products that the emulator computes, and two structures.
#pragma once
#pragma GCC system_header

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

#include <cstdint>

struct cublasLtMatmulAlgo_t {
  uint64_t data[8];
};

struct cublasLtMatmulHeuristicResult_t {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
};

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasSetStream cublasSetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2
#define cublasCgemm cublasCgemm_v2
#define cublasZgemm cublasZgemm_v2
#define cublasSgemv cublasSgemv_v2
#define cublasDgemv cublasDgemv_v2
#define cublasCgemv cublasCgemv_v2
#define cublasZgemv cublasZgemv_v2

// Any other argument is an int or a pointer, which `...` passes as it should. A stride has 64 bits.
#define PHI_RUN_STRIDED                                                                                               \
  void*, int, int, int, int, int, const void*, const void*, int, long long, const void*, int, long long, const void*, \
      void*, int, long long, int

extern "C" {
cublasStatus_t cublasCreate_v2(...), cublasDestroy_v2(...), cublasSetStream_v2(...), cublasSetPointerMode_v2(...);
cublasStatus_t cublasSgemm_v2(...), cublasDgemm_v2(...), cublasCgemm_v2(...), cublasZgemm_v2(...);
cublasStatus_t cublasSgemv_v2(...), cublasDgemv_v2(...), cublasCgemv_v2(...), cublasZgemv_v2(...);
cublasStatus_t cublasHgemmStridedBatched(PHI_RUN_STRIDED), cublasSgemmStridedBatched(PHI_RUN_STRIDED);
cublasStatus_t cublasDgemmStridedBatched(PHI_RUN_STRIDED), cublasCgemmStridedBatched(PHI_RUN_STRIDED);
cublasStatus_t cublasZgemmStridedBatched(PHI_RUN_STRIDED);
cublasStatus_t cublasGemmStridedBatchedEx(void*, int, int, int, int, int, const void*, const void*, int, int, long long,
                                          const void*, int, int, long long, const void*, void*, int, int, long long,
                                          int, int, int);
}

#undef PHI_RUN_STRIDED
