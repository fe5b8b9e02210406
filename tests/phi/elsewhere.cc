// What twins.cu calls.
#include "paddle/phi/backends/gpu/gpu_context.h"

namespace phi::twins {

void Elsewhere(const GPUContext&) {}

}  // namespace phi::twins
