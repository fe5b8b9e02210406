import paddle
import paddle.nn.functional as F


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def second(f, x, dout=1, ddx=1, dtype="float32"):
    """The gradients of f's gradient, for x and for dout."""
    x, dout = tensor([x], dtype), tensor([dout], dtype)
    (dx,) = paddle.grad(f(x), x, dout, create_graph=True)
    found = paddle.grad(dx, [x, dout], tensor([ddx], dtype), allow_unused=True)
    return [None if each is None else each.item() for each in found]


# %% add-rank-9
# AddDoubleGradImpl in elementwise_grad_kernel_impl.h gives a lone operand to expand, which stops at rank 8.
x, y, dout = paddle.ones([2] * 9), tensor([1, 1]), paddle.ones([2] * 9)
dout.stop_gradient = False
(dy,) = paddle.grad(x + y, y, dout, create_graph=True)
paddle.grad(dy, dout)  # raises ValueError: must be less than or equal to 8

# %% abs-integers
print(second(paddle.abs, 2**30, ddx=4, dtype="int32")[1])  # 0, not 4

# %% elu-overflow
# ELUGradGradFunctor in activation_functor.h computes exp(x) where x > 0 too, and multiplies it by 0.
print(second(F.elu, 1000))  # [nan, nan], not [0.0, 1.0]
print(second(F.celu, 1000))  # [nan, nan], not [0.0, 1.0]

# %% pow-vanishing
print(second(lambda x: x**0, 0))  # [nan, nan], not [0.0, 0.0]

# %% pow-integers-hang
import signal

signal.alarm(2)
second(lambda x: paddle.pow(x, 0), 2, dtype="int32")  # dies with SIGALRM

# %% conjugates
print(second(paddle.square, 1 + 2j, ddx=1j, dtype="complex64")[0])  # 2j, not -2j

# %% pow-without-dx
x, dout = tensor([2]), tensor([1])
(dx,) = paddle.grad(x**3, x, dout, create_graph=True)
paddle.grad(dx, dout)  # raises RuntimeError: DX can not be nullptr
