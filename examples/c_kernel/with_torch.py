"""Raw pointers from the torch device: phi-run check --backend examples/c_kernel/with_torch.py

For a CUDA kernel, say TorchDevice("cuda") and load a library built by nvcc whose entry point launches it. The pointers
are then device pointers, with poison and guard bands in device memory.
"""

from library import mv_grad_f32

from phi_run.backends import Backend
from phi_run.backends.torch import TorchDevice

backend = Backend("pointers", device=TorchDevice("cpu"))


@backend.kernel("mv_grad", dtypes=["float32"])
def mv_grad(ctx, x, vec, out_grad):
    outputs = [ctx.empty(ctx.shape(name), x.dtype) if ctx.wants(name) else None for name in ("x_grad", "vec_grad")]
    # An empty tensor's pointer may be NULL too, which is harmless here: nothing of it is written.
    mv_grad_f32(*x.shape, *(None if tensor is None else tensor.data_ptr() for tensor in (x, vec, out_grad, *outputs)))
    return tuple(outputs)
