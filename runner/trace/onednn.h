// What oneDNN's kernels are told through their context, and not by an argument.
#pragma once

#include "../../backends/phi/shim/onednn.h"
#include "arguments.h"

// batch_norm may apply a ReLU as well.
inline bool fuses_relu(const phi::DeviceContext& device) {
  auto& context = reinterpret_cast<const phi::OneDNNContext&>(device);
  return context.HasDnnAttr("fuse_with_relu") && paddle::get<bool>(context.GetDnnAttr("fuse_with_relu"));
}

// A constant of a convolution's activation.
inline float fused_constant(const phi::DeviceContext& device, const char* name) {
  auto& context = reinterpret_cast<const phi::OneDNNContext&>(device);
  return context.HasDnnAttr(name) ? paddle::get<float>(context.GetDnnAttr(name)) : 0;
}
