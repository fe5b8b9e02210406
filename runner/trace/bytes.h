// A dense tensor's values as bytes on the host, wherever and however Paddle keeps them.
#pragma once

#include "onednn.h"
#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/core/tensor_utils.h"

// A gradient gets some inputs without their memory, for their shapes alone. Those have no bytes.
class Bytes {
 public:
  std::string_view all;
  // Where the first element is among them.
  int64_t first = 0;
  bool strided = false;

  explicit Bytes(const Dense& given) {
    if (!given.initialized() || given.numel() <= 0) return;
    const bool blocked = is_onednn(given);
    if (blocked) plain_ = row_major(given);
    const Dense& array = blocked ? plain_ : given;
    // A kernel may resize a tensor and leave its strides as they were.
    strided = !blocked && array.strides().size() == array.dims().size() && !array.meta().is_contiguous();
    const int64_t width = phi::SizeOf(array.dtype());
    int64_t low = 0, high = strided ? 1 : array.numel();
    for (int axis = 0; strided && axis < array.dims().size(); ++axis) {
      (array.strides()[axis] < 0 ? low : high) += array.strides()[axis] * (array.dims()[axis] - 1);
    }
    const int64_t start = array.meta().offset + low * width, size = (high - low) * width;
    if (start < 0 || static_cast<size_t>(start + size) > array.Holder()->size()) return;
    all = {static_cast<const char*>(array.Holder()->ptr()) + start, static_cast<size_t>(size)};
    first = -low * width;
    if (array.place() != phi::CPUPlace()) {
      // The kernel may only have been queued, and no other form of Copy reaches every place.
      const auto& device = *phi::DeviceContextPool::Instance().Get(array.place());
      const auto span = std::make_shared<phi::Allocation>(const_cast<char*>(all.data()), size, array.place());
      device.Wait();
      phi::Copy(device, Dense(span, {phi::DataType::UINT8, {size}}), phi::CPUPlace(), true, &copy_);
      all = {static_cast<const char*>(copy_.data()), static_cast<size_t>(size)};
    }
  }

  Bytes(const Bytes&) = delete;

  // Equal for equal bytes.
  using Key = std::pair<size_t, size_t>;
  Key key() const { return {std::hash<std::string_view>{}(all), all.size()}; }

 private:
  Dense plain_, copy_;
};
