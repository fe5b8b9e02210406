// Included ahead of a .cu file. CUDA 13 dropped parts of CUB that PHI's headers use, and Thrust has their like.
#pragma once

#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ >= 13
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/util_type.cuh>
#include <cuda/functional>
#include <cuda/std/functional>

#include "paddle/phi/common/bfloat16.h"
#include "paddle/phi/common/float16.h"

// CUB now asks this of the keys that it sorts.
#define PHI_RUN_FLOATING(T)                                  \
  template <>                                                \
  inline constexpr bool cuda::is_floating_point_v<T> = true; \
  template <>                                                \
  class cuda::std::numeric_limits<T> : public ::std::numeric_limits<T> {};
PHI_RUN_FLOATING(phi::dtype::float16)
PHI_RUN_FLOATING(phi::dtype::bfloat16)
#undef PHI_RUN_FLOATING

CUB_NAMESPACE_BEGIN

template <typename Value, typename Function, typename Iterator, typename = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<Function, Iterator, Value, Value>;

template <typename Value, typename = ptrdiff_t>
using CountingInputIterator = thrust::counting_iterator<Value>;

template <typename Value, typename = ptrdiff_t>
using ConstantInputIterator = thrust::constant_iterator<Value>;

using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;

template <Category category, bool primitive, bool, typename Bits, typename T>
using BaseTraitsOfCub2 = BaseTraits<category, primitive, Bits, T>;

__device__ inline unsigned LaneId() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

CUB_NAMESPACE_END

#define BaseTraits BaseTraitsOfCub2
#endif
