// What oneDNN's kernels are told through their context, and not by an argument.
#pragma once

#include "../../backends/phi/shim/onednn.h"
#include "arguments.h"

template <typename T>
T told_by(const phi::DeviceContext& device, const char* name, T usual) {
  auto& context = reinterpret_cast<const phi::OneDNNContext&>(device);
  const T* found = context.HasDnnAttr(name) ? paddle::get_if<T>(&context.GetDnnAttr(name)) : nullptr;
  return found ? *found : usual;
}
