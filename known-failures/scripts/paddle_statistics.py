import signal
from math import inf, nan

import paddle
from paddle import _C_ops

paddle.disable_signal_handler()


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def grad(f, x, dtype="float32"):
    x = tensor(x, dtype)
    return paddle.grad(3 * f(x), x)[0].tolist()


# %% searchsorted-minus-infinity
print(paddle.searchsorted(tensor([1, 2]), tensor([-inf])).tolist())  # [2], not [0]

# %% searchsorted-infinity
print(paddle.searchsorted(tensor([1, inf]), tensor([inf])).tolist())  # [2], not [1]

# %% bincount-empty
print(paddle.bincount(paddle.zeros([0], "int64"), paddle.zeros([0]), 2).dtype)  # paddle.int64, not paddle.float32

# %% histogram-empty
print(paddle.histogram(paddle.zeros([0]), 2, 0, 1).dtype)  # paddle.float32, not paddle.int64

# %% rank-0-grad
print(grad(lambda x: paddle.kthvalue(x, 1)[0], 5))  # 1.0, not 3.0
print(grad(lambda x: paddle.mode(x)[0], 5))  # 1.0, not 3.0

# %% mode-rank-0
paddle.mode(tensor(5), 0, keepdim=True)  # raises ValueError: should be greater than 0

# %% cummax-grad-rank-0
grad(lambda x: paddle.cummax(x, 0)[0], 5)  # raises IndexError: of scatter cpu kernel

# %% cummax-grad-last-of-rank-0
grad(lambda x: paddle.cummax(x, -1)[0], 5)  # dies with SIGSEGV

# %% median-places
print(_C_ops.median(tensor([[1, 2], [nan, 4]]), [1], False, "avg")[1][0].tolist())  # [0, 0], not [0, 1]

# %% unique-negative-axis
paddle.unique(paddle.ones([3, 4]), axis=-2)  # dies with SIGSEGV or SIGABRT

# %% unique-empty
_C_ops.unique(paddle.ones([3, 0]), False, False, False, [0], paddle.int64)  # dies with SIGFPE

# %% unique-consecutive-empty
_C_ops.unique_consecutive(paddle.ones([0, 4]), False, False, [0], paddle.int64)  # dies with SIGSEGV

# %% unique-nan
print(paddle.unique(tensor([1, nan]), return_counts=True)[1].tolist())  # [1, 0], not [1, 1]

# %% unique-nan-slices
print(paddle.unique(tensor([[1], [nan], [1]]), axis=0).shape[0])  # 3, not 2

# %% var-no-freedom
print(_C_ops.var(tensor([1, 2]), [], False, True, 3.0).item())  # 0.0, not inf

# %% var-grad-rank-9
grad(
    lambda x: _C_ops.var(x, [0], False, True, 1.0), paddle.ones([2] * 9)
)  # raises ValueError: rank should be less than 8

# %% std-overflow
print(_C_ops.std(tensor([[1e30] * 16, [-1e30] * 16]), [0], False, True, 1.0)[0].item())  # nan, not inf

# %% nansum-empty
print(paddle.nansum(paddle.ones([0, 2]), 0, "float64").dtype)  # paddle.float32, not paddle.float64

# %% dist-order
print(paddle.dist(tensor([1000], "float64"), tensor([0], "float64"), 3).item())  # 1000.000205867171, not 1000.0

# %% dist-nan
print(paddle.dist(tensor([1, nan, 2]), tensor([0]), inf).item())  # 2.0, not nan

# %% norm-overflow
print(_C_ops.norm(paddle.full([16, 1], 1e30), 1, 1e-10, False)[1][0].item())  # nan, not inf

# %% renorm-negative-axis
_C_ops.renorm(paddle.ones([3, 4]), 2.0, -1, 1.0)  # dies with SIGABRT or SIGSEGV

# %% gammaln-grad
print(round(grad(paddle.gammaln, 1, "float64") / 3, 14))  # -0.5772156649016, not -0.57721566490153

# %% polygamma-infinity
print(paddle.polygamma(tensor(inf), 1).item())  # nan, not 0.0

# %% polygamma-hangs
signal.alarm(2)
paddle.polygamma(tensor(-1e15 + 0.5, "float64"), 1)  # dies with SIGALRM

# %% gammaincc-infinity
print(paddle.gammaincc(tensor([1]), tensor([inf])).item())  # nan, not 0.0

# %% gammaincc-large
print(paddle.gammaincc(tensor([1e10]), tensor([1.0001e10])).item())  # inf, not 0.0

# %% gammaincc-grad-overflow
print(round(grad(lambda y: paddle.gammaincc(paddle.full([1], 300.0), y), [300])[0], 3))  # nan, not -0.069

# %% gammaincc-subnormal
print(round(paddle.gammaincc(tensor([1e-45]), tensor([0.4263545])).item()))  # -1, not 0

# %% polygamma-underflow
print(f"{paddle.polygamma(tensor(2e11), 3).item():.2g}")  # 0, not 2.5e-34

# %% nansum-cast
print(_C_ops.nansum(tensor([0.5, 0.5], "float16"), [], paddle.int32, False).item())  # 1, not 0
