import ctypes

import paddle


def gradient(view, count):
    x = paddle.zeros([count])
    x.stop_gradient = False
    out = view(x)
    return paddle.grad(out, x, paddle.ones_like(out))[0].tolist()


# %% as-strided-overlap
print(gradient(lambda x: paddle.as_strided(x, [2, 2], [1, 1]), 3))  # [1.0, 1.0, 1.0], not [1.0, 2.0, 1.0]

# %% unfold-overlap
print(gradient(lambda x: paddle.unfold(x, 0, 2, 1), 3))  # [1.0, 1.0, 1.0], not [1.0, 2.0, 1.0]

# %% unfold-gaps
M_PERTURB = -6
ctypes.CDLL(None).mallopt(M_PERTURB, 1)
print(gradient(lambda x: paddle.unfold(x, 0, 3, 2), 1000)[-1] == 0)  # False, not True

# %% view-empty
paddle.view(paddle.zeros([0, 4]), [4, 0])  # raises RuntimeError: cannot reshape tensor of 0 elements

# %% view-rank-0
paddle.view(paddle.zeros([]), [1, 1])  # raises ValueError: can not be viewed

# %% view-dtype-empty
paddle.view(paddle.zeros([3, 0]), "int64")  # raises ValueError: to view float32 as int64
