// Included ahead of a user's file, so that source from Paddle's development branch compiles against a released wheel.
#pragma once

#include "paddle/phi/kernels/full_kernel.h"
#include "paddle/utils/optional.h"

namespace phi {

using paddle::optional;

// Only a DDim matches, since a braced shape would otherwise be ambiguous between this and the wheel's.
template <typename T, typename Context, typename Dims, typename = std::enable_if_t<std::is_same_v<Dims, DDim>>>
void Full(const Context& dev_ctx, const Dims& dims, const Scalar& value, DenseTensor* out) {
  Full<T, Context>(dev_ctx, IntArray(common::vectorize(dims)), value, out);
}

}  // namespace phi

// The wheel has its own glog linked in, which lacks the function that a newer glog's VLOG calls.
#if __has_include(<glog/logging.h>)
#include <glog/logging.h>
#undef VLOG_IS_ON
#define VLOG_IS_ON(level) (FLAGS_v >= (level))
#endif
