"""A C kernel on host arrays: phi-run check --backend examples/c_kernel/with_ctypes.py"""

from library import mv_grad_f32

from phi_run.backends import Backend

backend = Backend("c")


@backend.kernel("mv_grad", dtypes=["float32"])
def mv_grad(ctx, x, vec, out_grad):
    x_grad = ctx.empty(x.shape, x.dtype) if ctx.wants("x_grad") else None
    vec_grad = ctx.empty(vec.shape, x.dtype) if ctx.wants("vec_grad") else None
    pointers = [None if array is None else array.ctypes.data for array in (x, vec, out_grad, x_grad, vec_grad)]
    mv_grad_f32(*x.shape, *pointers)
    return x_grad, vec_grad
