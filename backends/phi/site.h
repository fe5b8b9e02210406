// A device that a library brings with it, where Paddle's pool has none.
#pragma once

#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/device_context.h"

struct Site {
  phi::DeviceContext* device;
  // The holder of memory that the harness gives.
  phi::Allocation* (*hold)(void* data, size_t size);
  // Paddle's own context of the CPU, which the shim sets.
  phi::DeviceContext* host;
};
