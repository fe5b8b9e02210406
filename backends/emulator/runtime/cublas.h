// Stand-ins for cuBLAS's gemm and gemv. They compute in float64 and round once.
#pragma once

#include <library_types.h>

#include <complex>

#include "cudart.h"

namespace gpu::blas {

// Column-major, as BLAS has it. `operation` is 0, 1 or 2, for as it is, transposed or adjoint.
struct Matrix {
  const void* data;
  cudaDataType type;
  int64_t leading, stride = 0;
  int operation = 0;
  // `data` points at the address of each matrix of the batch.
  bool listed = false;
};

inline const Type& part_of(cudaDataType type) {
  static const std::map<cudaDataType, const char*> kNames = {
      {CUDA_R_16F, "f16"}, {CUDA_R_16BF, "bf16"}, {CUDA_R_32F, "f32"}, {CUDA_C_32F, "f32"},
      {CUDA_R_64F, "f64"}, {CUDA_C_64F, "f64"},   {CUDA_R_8I, "s8"},   {CUDA_R_32I, "s32"}};
  if (!kNames.count(type)) refuse(text("cuBLAS's stand-in lacks the data type ", int(type)));
  return *type_named(kNames.at(type));
}

using Complex = std::complex<double>;

struct Elements {
  const Type& part;
  int parts, bytes;

  explicit Elements(cudaDataType type)
      : part(part_of(type)), parts(1 + (type == CUDA_C_32F || type == CUDA_C_64F)), bytes(part.bytes()) {}

  Complex get(const void* data, int64_t at) const {
    double found[2] = {};
    for (int side = 0; side < parts; ++side) {
      const Word bits = Bytes::element(static_cast<const uint8_t*>(data) + (at * parts + side) * bytes, bytes);
      found[side] = part.real() ? real_of(part, bits) : int64_t(Extend(part)(bits));
    }
    return {found[0], found[1]};
  }

  void set(const void* data, int64_t at, Complex value) const {
    for (int side = 0; side < parts; ++side) {
      const double each = side ? value.imag() : value.real();
      const Word bits = !part.real() ? int64_t(each) : bytes == 8 ? word(each) : part.format.narrow(each);
      std::memcpy(static_cast<uint8_t*>(const_cast<void*>(data)) + (at * parts + side) * bytes, &bits, bytes);
    }
  }

  // A real number is not multiplied as a complex one, where an infinity would give NaN.
  Complex times(Complex a, Complex b) const { return parts == 1 ? Complex(a.real() * b.real()) : a * b; }
};

// One matrix of a batch, with `rows` and `columns` as it is stored, checked against the device's memory.
inline const void* checked(const Matrix& matrix, int64_t batch, int64_t rows, int64_t columns, bool writes) {
  const Elements elements(matrix.type);
  const int64_t size = elements.bytes * elements.parts;
  const char* data = static_cast<const char*>(matrix.data) + batch * (matrix.listed ? 8 : matrix.stride * size);
  if (matrix.listed) runtime().copy(&data, data, 8, false, true);
  if (matrix.leading < std::max<int64_t>(rows, 1))
    runtime().host_fault("cuBLAS", "a leading dimension given to cuBLAS is too small");
  if (!rows || !columns) return data;
  const Spot spot = *runtime().spot(data, ((columns - 1) * matrix.leading + rows) * size, writes, true);
  for (int64_t column = 0; writes && column < columns; ++column) {
    spot.region->mark(spot.at + column * matrix.leading * size, rows * size, kWritten);
  }
  return data;
}

// op(matrix), with each of its `lines` contiguous: its rows, or else its columns.
inline std::vector<Complex> gathered(const Matrix& matrix, int64_t batch, int64_t lines, int64_t depth, bool rows) {
  const bool across = rows == !matrix.operation;
  const void* data = checked(matrix, batch, across ? lines : depth, across ? depth : lines, false);
  const Elements elements(matrix.type);
  std::vector<Complex> values;
  for (int64_t line = 0; line < lines; ++line) {
    for (int64_t at = 0; at < depth; ++at) {
      const Complex value = elements.get(data, across ? at * matrix.leading + line : line * matrix.leading + at);
      values.push_back(matrix.operation == 2 ? std::conj(value) : value);
    }
  }
  return values;
}

// c = alpha·op(a)·op(b) + beta·c. `scalar` is the type of alpha and beta.
inline int gemm(int64_t m, int64_t n, int64_t k, int64_t batches, const void* alpha, const Matrix& a, const Matrix& b,
                const void* beta, const Matrix& c, cudaDataType scalar, const void* caller) {
  runtime().attempt(caller, [&] {
    if (std::min({m, n, k, batches}) < 0) runtime().host_fault("cuBLAS", "an extent given to cuBLAS is negative");
    if (runtime().memory.sampling) refuse("it calls cuBLAS");
    if (double(m) * n * k * batches > 32.0 * kBudget) refuse(kTooLarge);
    const Elements elements(c.type);
    const Complex scale = Elements(scalar).get(alpha, 0), kept = Elements(scalar).get(beta, 0);
    for (int64_t batch = 0; batch < batches; ++batch) {
      const auto left = gathered(a, batch, m, k, true), right = gathered(b, batch, n, k, false);
      const void* out = checked(c, batch, m, n, true);
      for (int64_t at = 0; at < m * n; ++at) {
        const int64_t row = at % m, column = at / m, place = column * c.leading + row;
        Complex sum = 0;
        for (int64_t term = 0; term < k; ++term) sum += elements.times(left[row * k + term], right[column * k + term]);
        elements.set(out, place,
                     elements.times(scale, sum) + (kept == 0.0 ? 0.0 : elements.times(kept, elements.get(out, place))));
      }
    }
  });
  return 0;
}

// A vector is a matrix of one row, whose leading dimension is its step. With no terms, BLAS leaves y as it is.
inline int gemv(int operation, int m, int n, const void* alpha, const void* a, int lda, const void* x, int x_step,
                const void* beta, void* y, int y_step, cudaDataType type, const void* caller) {
  if (!m || !n) return 0;
  if (operation == 2 && Elements(type).parts == 2)
    runtime().attempt(caller, [] { refuse("cuBLAS's stand-in lacks the adjoint gemv"); });
  return gemm(1, operation ? n : m, operation ? m : n, 1, alpha, {x, type, x_step}, {a, type, lda, 0, !operation}, beta,
              {y, type, y_step}, type, caller);
}

// Of alpha and beta, from a cublasComputeType_t, or from the cudaDataType that older code passes for it.
inline cudaDataType scalar_of(int compute, cudaDataType result) {
  if (result == CUDA_C_32F || result == CUDA_C_64F || compute < 64)
    return compute < 64 ? cudaDataType(compute) : result;
  return compute < 68                     ? CUDA_R_16F
         : compute == 70 || compute == 71 ? CUDA_R_64F
         : compute == 72 || compute == 73 ? CUDA_R_32I
                                          : CUDA_R_32F;
}

}  // namespace gpu::blas

#define SIZES void *, int ta, int tb, int m, int n, int k, const void *alpha

#define TYPED_GEMMS(letter, plain, type)                                                                            \
  EXPORT int plain(SIZES, const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {     \
    return gpu::blas::gemm(m, n, k, 1, alpha, {a, type, lda, 0, ta}, {b, type, ldb, 0, tb}, beta, {c, type, ldc},   \
                           type, CALLER);                                                                           \
  }                                                                                                                 \
  EXPORT int cublas##letter##gemmStridedBatched(SIZES, const void* a, int lda, int64_t sa, const void* b, int ldb,  \
                                                int64_t sb, const void* beta, void* c, int ldc, int64_t sc,         \
                                                int batches) {                                                      \
    return gpu::blas::gemm(m, n, k, batches, alpha, {a, type, lda, sa, ta}, {b, type, ldb, sb, tb}, beta,           \
                           {c, type, ldc, sc}, type, CALLER);                                                       \
  }                                                                                                                 \
  EXPORT int cublas##letter##gemmBatched(SIZES, const void* a, int lda, const void* b, int ldb, const void* beta,   \
                                         void* c, int ldc, int batches) {                                           \
    return gpu::blas::gemm(m, n, k, batches, alpha, {a, type, lda, 0, ta, true}, {b, type, ldb, 0, tb, true}, beta, \
                           {c, type, ldc, 0, 0, true}, type, CALLER);                                               \
  }

#define TYPED(letter, type)                                                                                         \
  TYPED_GEMMS(letter, cublas##letter##gemm_v2, type)                                                                \
  EXPORT int cublas##letter##gemv_v2(void*, int operation, int m, int n, const void* alpha, const void* a, int lda, \
                                     const void* x, int x_step, const void* beta, void* y, int y_step) {            \
    return gpu::blas::gemv(operation, m, n, alpha, a, lda, x, x_step, beta, y, y_step, type, CALLER);               \
  }

TYPED(S, CUDA_R_32F)
TYPED(D, CUDA_R_64F)
TYPED(C, CUDA_C_32F)
TYPED(Z, CUDA_C_64F)
TYPED_GEMMS(H, cublasHgemm, CUDA_R_16F)

EXPORT int cublasGemmStridedBatchedEx(SIZES, const void* a, cudaDataType at, int lda, int64_t sa, const void* b,
                                      cudaDataType bt, int ldb, int64_t sb, const void* beta, void* c, cudaDataType ct,
                                      int ldc, int64_t sc, int batches, int compute) {
  return gpu::blas::gemm(m, n, k, batches, alpha, {a, at, lda, sa, ta}, {b, bt, ldb, sb, tb}, beta, {c, ct, ldc, sc},
                         gpu::blas::scalar_of(compute, ct), CALLER);
}

#define OPERANDS                                                                                               \
  const void *a, cudaDataType at, int lda, const void *b, cudaDataType bt, int ldb, const void *beta, void *c, \
      cudaDataType ct, int ldc

EXPORT int cublasGemmBatchedEx(SIZES, OPERANDS, int batches, int compute) {
  return gpu::blas::gemm(m, n, k, batches, alpha, {a, at, lda, 0, ta, true}, {b, bt, ldb, 0, tb, true}, beta,
                         {c, ct, ldc, 0, 0, true}, gpu::blas::scalar_of(compute, ct), CALLER);
}

EXPORT int cublasGemmEx(SIZES, OPERANDS, int compute) {
  return gpu::blas::gemm(m, n, k, 1, alpha, {a, at, lda, 0, ta}, {b, bt, ldb, 0, tb}, beta, {c, ct, ldc},
                         gpu::blas::scalar_of(compute, ct), CALLER);
}

EXPORT int cublasSgemmEx(SIZES, OPERANDS) {
  return gpu::blas::gemm(m, n, k, 1, alpha, {a, at, lda, 0, ta}, {b, bt, ldb, 0, tb}, beta, {c, ct, ldc}, CUDA_R_32F,
                         CALLER);
}

EXPORT int cublasCreate_v2(void** handle) { return *handle = &runtime(), 0; }
EXPORT int cublasDestroy_v2(void*) { return 0; }
EXPORT int cublasSetStream_v2(void*, void*) { return 0; }
EXPORT int cublasSetMathMode(void*, int) { return 0; }
EXPORT int cublasGetMathMode(void*, int* mode) { return *mode = 0; }
EXPORT int cublasSetPointerMode_v2(void*, int) { return 0; }

#undef OPERANDS
#undef TYPED
#undef TYPED_GEMMS
#undef SIZES
