from math import inf, nan

import paddle


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def grad(f, x, dtype="float32"):
    x = tensor(x, dtype)
    return paddle.grad(f(x), x)[0].tolist()


# %% long-sums
tenths, y = paddle.full([1_000_000, 4], 0.1), tensor([1, 1, 1, 1])
print(round(paddle.grad(tenths + y, y, tenths)[0][0].item()))  # 100958, not 100000
print(round(paddle.grad(paddle.mv(tenths, y), y)[0][0].item()))  # 100958, not 100000

# %% argmax-nan
print(paddle.argmax(tensor([1, nan, 2])).item())  # 2, not 1

# %% argmax-rank-7
paddle.argmax(paddle.ones([2] * 7), axis=0)  # raises ValueError: ranks are greater than 6

# %% max-norm-nan
print(paddle.linalg.vector_norm(tensor([1, nan, 2]), inf, axis=0).item())  # 2.0, not nan

# %% p-norm-order
print(paddle.linalg.vector_norm(tensor([1000], "float64"), 3, axis=0).item())  # 1000.000205867171, not 1000.0

# %% p-norm-rank-0
print(paddle.linalg.vector_norm(tensor(-3), 3, axis=0).item())  # 0.0, not 3.0

# %% logsumexp-infinity
print(paddle.logsumexp(tensor([[-inf, -inf], [1, inf]]), axis=1).tolist())  # [nan, nan], not [-inf, inf]

# %% logsumexp-rank-5
paddle.logsumexp(paddle.ones([2] * 5), axis=1)  # raises ValueError: should be less or equal than 4

# %% logcumsumexp-not-finite
print(paddle.logcumsumexp(tensor([-inf, 1])).tolist())  # [-3.4028234663852886e+38, 1.0], not [-inf, 1.0]
print(paddle.logcumsumexp(tensor([1, inf, inf])).tolist())  # [1.0, inf, nan], not [1.0, inf, inf]
print(paddle.logcumsumexp(tensor([1, nan])).tolist())  # [1.0, 1.6931471824645996], not [1.0, nan]

# %% prod-grad-divides
# ProdGradFunctor in reduce_functor.h multiplies the product by 1/x.
print(grad(paddle.prod, [2, 0, 4]))  # [0.0, nan, 0.0], not [0.0, 8.0, 0.0]
print(grad(paddle.prod, [2, 3, 4], "int32"))  # [0, 0, 0], not [12, 8, 6]

# %% complex-prod-grad
print(grad(paddle.prod, [2, 1j], "complex64")[0])  # 1j, not -1j

# %% complex-frobenius
# FrobeniusNormFunctor in reduce_functor.h sums x², and not |x|².
print(f"{paddle.linalg.matrix_norm(tensor([[3j, 4]], 'complex64')).item():.3f}")  # 2.646+0.000j, not 5.000

# %% frobenius-grad-small
# FrobeniusNormGradFunctor in reduce_functor.h adds 1e-12 to the norm.
print(round(grad(paddle.linalg.matrix_norm, [[1e-12]], "float64")[0][0], 3))  # 0.5, not 1.0

# %% mean-integers
print(paddle.mean(tensor([2**24 + 1] * 2, "int32")).item())  # 16777216, not 16777217

# %% mean-all-bfloat16
print(paddle._C_ops.mean_all(paddle.ones([1024], "bfloat16")).item())  # 0.25, not 1.0

# %% mean-all-grad-bfloat16
import ctypes

x = tensor([0] * 257, "bfloat16")
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
print(paddle.grad(paddle._C_ops.mean_all(x), x)[0][-1].item())  # nan, not 0.00389

# %% sum-cast
print(paddle.sum(tensor([0.75, 0.75], "float16"), dtype="int64").item())  # 1, not 0

# %% sum-empty-dtype
print(paddle.sum(tensor([]), dtype="float64").dtype)  # paddle.float32, not paddle.float64

# %% exclusive-of-one
print(paddle._C_ops.cumsum(tensor([5]), 0, False, True, False).item())  # 5.0, not 0.0
print(paddle._C_ops.logcumsumexp(tensor([5]), 0, False, True, False).item())  # 5.0, not -inf

# %% cumprod-exclusive-rank-0
print(paddle._C_ops.cumprod(tensor(3), 0, True, False).item())  # 3.0, not 1.0

# %% cumprod-rank-0
paddle.cumprod(tensor(3), -1)  # raises ValueError: should be larger than the opposite rank

# %% max-grad-rank-5
import ctypes

x = paddle.arange(32.0).reshape([2] * 5)
x.stop_gradient = False
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
print(paddle.grad(x.max(axis=[1, 2]), x)[0].sum().item())  # nan, not 8.0

# %% max-grad-slow
import signal

signal.alarm(2)
grad(lambda x: x.max(axis=0), paddle.ones([200_000, 2]))  # dies with SIGALRM

# %% cumprod-grad-slow
import signal

signal.alarm(2)
grad(lambda x: x.cumprod(0), paddle.ones([10_000]))  # dies with SIGALRM
