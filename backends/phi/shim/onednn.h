// oneDNN's kernels take tensors that carry a description of their layout, and some attributes through their context.
// The wheel lacks headers that Paddle's own for this include, so the functions are declared here. They are weak, since
// a build without oneDNN has none, and never gets here.
#pragma once

#include <map>

#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/device_context.h"
#include "paddle/phi/core/kernel_factory.h"
#include "paddle/phi/core/attribute.h"

#define FROM_PADDLE __attribute__((weak, visibility("default")))

namespace phi {
class OneDNNContext {
 public:
  FROM_PADDLE bool HasDnnAttr(const std::string&) const;
  FROM_PADDLE const Attribute& GetDnnAttr(const std::string&) const;
  FROM_PADDLE void SetDnnAttr(const std::string&, Attribute);
  FROM_PADDLE void ClearDnnAttr();
  FROM_PADDLE void SetInputsName(const std::map<std::string, std::vector<std::string>>&);
  FROM_PADDLE void ResetBlobMap(void*);
};

namespace funcs {
FROM_PADDLE void TransDataLayoutFromOneDNN(DataLayout, DataLayout, const DenseTensor&, DenseTensor*, Place, bool);
}
}  // namespace phi

// oneDNN stores channels last or in blocks. A tensor that only inherited its label has no such description.
inline bool is_onednn(const phi::DenseTensor& array) {
  return array.layout() == phi::DataLayout::ONEDNN && array.storage_properties_initialized();
}

inline phi::DenseTensor row_major(const phi::DenseTensor& array) {
  phi::DenseTensor copy;
  phi::funcs::TransDataLayoutFromOneDNN(array.layout(), phi::DataLayout::NCHW, array, &copy, phi::CPUPlace(), true);
  return copy;
}

// The same memory with oneDNN's description of it, as the executor makes it.
inline phi::DenseTensor described(const phi::DeviceContext& device, const phi::DenseTensor& array) {
  using Transfer = void (*)(const phi::DeviceContext&, const phi::DenseTensor&, int, int, phi::DenseTensor*);
  const phi::KernelKey key(phi::Backend::CPU, phi::DataLayout::ALL_LAYOUT, array.dtype());
  const auto& kernel = phi::KernelFactory::Instance().SelectKernel("transfer_layout", key);
  phi::DenseTensor same;
  const int from = static_cast<int>(phi::DataLayout::NCHW), to = static_cast<int>(phi::DataLayout::ONEDNN);
  kernel.GetVariadicKernelFn<Transfer>()(device, array, from, to, &same);
  return same;
}
