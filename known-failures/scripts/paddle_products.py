from math import nan

import paddle

paddle.disable_signal_handler()


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def ones(*shape):
    return tensor(paddle.ones(shape))


def second(x, y, **flags):
    """The gradients of matmul's gradients."""
    out = paddle.matmul(x, y, **flags)
    up = ones(*out.shape)
    return paddle.grad(paddle.grad(out, [x, y], up, create_graph=True), [x, y, up])


# %% bmm-empty
x, y = paddle.ones([1, 64, 0]), paddle.ones([1, 0, 64])
for _ in range(8):
    paddle.full([1, 64, 64], 7.0)
print(bool(paddle.bmm(x, y).any()))  # True, not False

# %% addmm-empty
print(paddle.addmm(tensor([[nan]]), ones(1, 0), ones(0, 1), beta=0).item())  # nan, not 0.0

# %% addmm-grad-vector
paddle.addmm(paddle.ones([2]), ones(2, 2), ones(2, 2)).backward()  # dies with SIGSEGV

# %% addmm-grad-empty
paddle.addmm(ones(2, 2), ones(2, 0), paddle.ones([0, 2])).backward()  # dies with SIGSEGV

# %% baddbmm-empty
paddle.baddbmm(ones(2, 2, 2), ones(2, 2, 0), ones(2, 0, 2))  # raises RuntimeError: has not been initialized

# %% baddbmm-grad-shape
rows = ones(2, 3)
print(list(paddle.grad(paddle.baddbmm(rows, ones(2, 1, 1), ones(2, 1, 3)), rows)[0].shape))  # [2, 1, 3], not [2, 3]

# %% baddbmm-grad-matrix
paddle.baddbmm(paddle.ones([2, 3]), ones(2, 1, 1), ones(2, 1, 3)).backward()  # dies with SIGSEGV

# %% cross-grad-of-one
paddle.cross(ones(3), paddle.ones([3])).backward()  # dies with SIGSEGV

# %% einsum-grad-conjugate
x = tensor([1j], "complex64")
print(paddle.grad(paddle.einsum("i->i", x), x, tensor([1j], "complex64"))[0].imag().item())  # -1.0, not 1.0

# %% matmul-second-conjugate
x, y, up = (tensor([[each]], "complex64") for each in (1, 1, 1))
[dx] = paddle.grad(paddle.matmul(x, y), x, up, create_graph=True)
print(paddle.grad(dx, y, tensor([[1j]], "complex64"))[0].imag().item())  # 1.0, not -1.0

# %% matmul-second-vector
second(ones(3), ones(4, 2, 3), transpose_x=True, transpose_y=True)  # raises RuntimeError: dimension is out of bound

# %% half-sums
print(paddle.trace(paddle.eye(2100, dtype="float16")).item())  # 2048.0, not 2100.0

# %% kron-grad-half
x, y, up = (tensor(each, "float16") for each in ([1], [1025, 1024], [1025 / 1024, -1026 / 1024]))
print(paddle.grad(paddle.kron(x, y), x, up)[0].item())  # 0.0, not 0.0009765625

# %% matmul-second-broadcast
second(ones(3, 1, 2, 4), ones(5, 4, 2))  # raises ValueError: dimension size should be equal to 2

# %% einsum-after-diagonal
paddle.einsum("iij->ji", ones(2, 2, 3))  # raises ValueError: should be in the range

# %% einsum-grad-broadcast
paddle.einsum("ij,jk->ik", ones(7, 1), ones(11, 9)).backward()  # raises RuntimeError: dimension is out of bound
