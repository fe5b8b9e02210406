from math import nan

import paddle


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


# %% repeated-indices-half
x, index = tensor([[1]], "bfloat16"), paddle.zeros([1024], "int64")
print(paddle.grad(paddle.nn.functional.embedding(index, x), x)[0].item())  # 256.0, not 1024.0
print(paddle.grad(paddle.gather(x, index), x)[0].item())  # 256.0, not 1024.0
print(paddle.grad(paddle.index_select(x, index), x)[0].item())  # 256.0, not 1024.0

# %% gather-grad-rank-0
x = tensor(paddle.ones([2, 2, 2]))
out = paddle.gather(x, paddle.to_tensor(1), axis=1)
dout = tensor([[1, 2], [3, 4]])
print(
    paddle.grad(out, x, dout)[0].flatten().astype("int32").tolist()
)  # [0, 1, 0, 2, 0, 0, 0, 0], not [0, 0, 1, 2, 0, 0, 3, 4]

# %% index-select-grad-negative
x = tensor([1, 2, 3])
out = paddle.index_select(x, paddle.to_tensor([-1]))  # [3.0]
print(paddle.grad(out, x)[0][2].item())  # 0.0, not 1.0

# %% take-along-axis-negative
x, index = tensor([[1, 2], [3, 4]]), paddle.to_tensor([[1], [0]])
print(paddle._C_ops.take_along_axis(x, index, -1).tolist())  # [[1.0], [3.0]], not [[2.0], [3.0]]

# %% split-negative
x = tensor([[1, 2], [3, 4]])
print(paddle._C_ops.split(x, [1, 1], -1)[0].tolist())  # [[1.0], [2.0]], not [[1.0], [3.0]]
paddle._C_ops.split_with_num(x, 2, -1)  # raises ValueError: Invalid DDim index

# %% segment-no-rows
paddle.disable_signal_handler()
paddle.geometric.segment_sum(paddle.ones([0, 4]), paddle.zeros([0], "int64"))  # dies with SIGSEGV

# %% segment-max-nan
print(paddle.geometric.segment_max(tensor([[1], [nan], [2]]), paddle.zeros([3], "int64")).item())  # 2.0, not nan

# %% segment-sum-float16
ones, ids = paddle.ones([4096, 1], "float16"), paddle.zeros([4096], "int64")
print(paddle.geometric.segment_sum(ones, ids).item())  # 2048.0, not 4096.0

# %% segment-mean-grad-float16
x = tensor(paddle.ones([2049, 1]), "float16")
out = paddle.geometric.segment_mean(x, paddle.zeros([2049], "int64"))
print(paddle.grad(out, x, paddle.full([1, 1], 2048, "float16"))[0][0].item())  # 1.0, not 0.99951171875

# %% send-max-nan
sources, targets = paddle.arange(3), paddle.zeros([3], "int64")
print(paddle.geometric.send_u_recv(tensor([[1], [nan], [2]]), sources, targets, "max")[0].item())  # 2.0, not nan

# %% set-value-rank-0
x = paddle.to_tensor(1)
paddle._C_ops.set_value(x, [], [], [], [], [], [], [1], [7])  # raises ValueError: should be less than 7
