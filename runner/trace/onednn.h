// What the tracer needs of Paddle's oneDNN support. The wheel lacks headers that Paddle's own for this include, so the
// functions are declared here. They are weak, since a build without oneDNN has none, and never gets here.
#pragma once

#include "arguments.h"

#define FROM_PADDLE __attribute__((weak, visibility("default")))

namespace phi {
class OneDNNContext {
 public:
  FROM_PADDLE bool HasDnnAttr(const std::string&) const;
  FROM_PADDLE const Attribute& GetDnnAttr(const std::string&) const;
};

namespace funcs {
FROM_PADDLE void TransDataLayoutFromOneDNN(DataLayout, DataLayout, const DenseTensor&, DenseTensor*, Place, bool);
}
}  // namespace phi

// oneDNN stores channels last or in blocks. A tensor that only inherited its label has no such description.
inline bool is_onednn(const Dense& array) {
  return array.layout() == phi::DataLayout::ONEDNN && array.storage_properties_initialized();
}

inline Dense row_major(const Dense& array) {
  Dense copy;
  phi::funcs::TransDataLayoutFromOneDNN(array.layout(), phi::DataLayout::NCHW, array, &copy, phi::CPUPlace(), true);
  return copy;
}

// oneDNN's batch_norm is told through its context to apply a ReLU as well.
inline bool fuses_relu(const phi::DeviceContext& device) {
  auto& context = reinterpret_cast<const phi::OneDNNContext&>(device);
  return context.HasDnnAttr("fuse_with_relu") && paddle::get<bool>(context.GetDnnAttr("fuse_with_relu"));
}
