from math import inf, nan

import paddle


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def ones(*shape, dtype="float32"):
    return tensor(paddle.ones(shape), dtype)


# %% range-drifts
print(round(paddle.arange(0, 65536, 1.1, "float32")[-1].item()))  # 65574, not 65536
print(round(paddle.range(0, 65536, 1.1, "float32")[-1].item()))  # 65574, not 65536

# %% shard-index-overflows
print(paddle.shard_index(paddle.to_tensor([[2**31 - 2]]), 2**31 - 1, 3, 2).item())  # -1, not 715827880

# %% broadcast-one-tensor
x = ones(2)
paddle.broadcast_tensors([x])[0].sum().backward()  # raises ValueError: Expected at least 2 input tensors

# %% strided-slice-decrease
slicing = "axes", [0], "starts", [1], "ends", [2], "strides", [1], "infer_flags", [1], "decrease_axis", [0]
out = paddle._legacy_C_ops.strided_slice(ones(3, 4), None, None, None, None, None, None, *slicing)
out.sum().backward()  # raises ValueError: Input dimension size should be equal to

# %% fill-diagonal-negative
x = paddle.zeros([2, 2])
paddle._C_ops.fill_diagonal_tensor(x, paddle.ones([1, 2]), 0, -2, -1)  # raises ValueError: should be 4 x 0

# %% fill-diagonal-no-batch
paddle.disable_signal_handler()
paddle.ones([0, 4, 2, 5]).fill_diagonal_tensor(paddle.ones([0, 4, 2]), 0, 2, 3)  # dies with SIGSEGV

# %% fill-diagonal-outside
paddle._C_ops.fill_diagonal_tensor(paddle.ones([2, 2]), paddle.ones([1, 0]), 3, 0, 1)  # raises ValueError: The dims

# %% set-value-grad-empty
x, value, dout = ones(0, 64) * 1, ones(64), paddle.ones([0, 64])
x[::2] = value
# Memory that was just freed, and is not zeros.
freed = [paddle.ones([64]) for _ in range(64)]
del freed
print(bool(paddle.grad(x, value, dout)[0].any()))  # True, not False

# %% masked-fill-grad-values
value = tensor([5, 6])
out = paddle.masked_fill(ones(3, 2), paddle.ones([3, 1], "bool"), value)
print(paddle.grad(out, value)[0].tolist())  # [1.0, 1.0], not [3.0, 3.0]

# %% multiplex-grad-no-rows
paddle.disable_signal_handler()
paddle.multiplex([ones(0, 2), ones(0, 2)], paddle.zeros([0, 1], "int32")).sum().backward()  # dies with SIGFPE

# %% empty-value-grad-alone
index, value = paddle.zeros([0], "int64"), ones(0, 2)
paddle.index_add(paddle.ones([0, 2]), index, 0, value).sum().backward()  # raises ValueError: shall not be nullptr

# %% index-reversed-view
paddle.disable_signal_handler()
paddle.ones([3, 4])[::-1, paddle.to_tensor([1, 0])]  # dies with SIGSEGV

# %% index-put-no-indices
x, index = paddle.ones([3, 4]), paddle.zeros([0], "int64")
x[index, index] = 2.0  # raises ValueError: p_index is nullptr

# %% index-put-grad-element-size
x, value = ones(3, dtype="float64") * 1, tensor([7, 8], "float64")
x[paddle.to_tensor([2, 0])] = value
print(paddle.grad(x, value, tensor([1, 2, 3], "float64"))[0].tolist() == [3, 1])  # False, not True

# %% put-along-axis-negative
x, index = paddle.zeros([2, 2]), paddle.to_tensor([[1], [0]])
out = paddle._C_ops.put_along_axis(x, index, paddle.ones([2, 1]), -1, "assign", True)
print(out.tolist()[0])  # [1.0, 0.0], not [0.0, 1.0]

# %% put-along-axis-nan
print(paddle.put_along_axis(tensor([1]), paddle.to_tensor([0]), tensor([nan]), 0, "amax").item())  # 1.0, not nan

# %% put-along-axis-grad-negative
x = ones(2, 2)
out = paddle.put_along_axis(x, paddle.to_tensor([[0], [-1]]), 5.0, 1)
print(paddle.grad(out, x)[0].flatten().tolist())  # [0.0, 0.0, 1.0, 1.0], not [0.0, 1.0, 1.0, 0.0]

# %% put-along-axis-grad-divides
x = tensor([0])
print(paddle.grad(paddle.put_along_axis(x, paddle.to_tensor([0]), tensor([3]), 0, "mul"), x)[0].item())  # nan, not 3.0

# %% put-along-axis-grad-ties
value = tensor([1])
out = paddle.put_along_axis(tensor([1]), paddle.to_tensor([0]), value, 0, "amax", include_self=False)
print(paddle.grad(out, value)[0].item())  # 0.5, not 1.0

# %% put-along-axis-grad-shape
value = ones(3)
out = paddle.put_along_axis(ones(2), paddle.to_tensor([0]), value, 0, "add", broadcast=False)
print(list(paddle.grad(out, value)[0].shape))  # [1], not [3]

# %% half-sums
index, x, value = paddle.zeros([4096], "int64"), ones(1, dtype="float16"), ones(4096, dtype="float16")
print(paddle.index_add(paddle.zeros([1], "float16"), index, 0, value).item())  # 2048.0, not 4096.0
print(paddle.index_put(paddle.zeros([1], "float16"), (index,), value, True).item())  # 2048.0, not 4096.0
print(paddle.grad(x[index], x, value)[0].item())  # 2048.0, not 4096.0
x = ones(1, dtype="bfloat16")
print(paddle.grad(paddle.repeat_interleave(x, 1024, 0), x)[0].item())  # 256.0, not 1024.0
value = ones(1, dtype="float16")
out = paddle.masked_fill(ones(4096, dtype="float16"), paddle.ones([4096], "bool"), value)
print(paddle.grad(out, value)[0].item())  # 2048.0, not 4096.0
dout = paddle.to_tensor([1, 2048, 1], "float16")
out = ones(3, dtype="float16") * 1
print(paddle.grad(paddle.broadcast_tensors([value, out]), value, [dout, dout])[0].item())  # 2048.0, not 2050.0
out = paddle.ones([4097], "float16")
out[1:] = value
print(paddle.grad(out, value)[0].item())  # 2048.0, not 4096.0

# %% assign-value-bool
out = paddle.zeros([1], "bool")
paddle._C_ops.assign_value_(out, [1], paddle.bool, [0.5], paddle.CPUPlace())
print(out.item())  # False, not True

# %% close-to-infinity
print(paddle.isclose(tensor([1]), tensor([inf])).item())  # True, not False
print(paddle.allclose(tensor([1]), tensor([inf])).item())  # True, not False

# %% close-slack
print(paddle.isclose(tensor([1e-16]), tensor([-1e-20]), 0.0, 0.0).item())  # True, not False
print(paddle.allclose(tensor([1e-16]), tensor([-1e-20]), 0.0, 0.0).item())  # True, not False

# %% close-complex-nan
print(paddle.isclose(tensor([nan], "complex64"), tensor([1], "complex64")).item())  # True, not False

# %% equal-all-slack
print(paddle.equal_all(tensor([1e-16]), tensor([0])).item())  # True, not False

# %% accuracy-no-rows
out, indices = paddle.zeros([0, 1]), paddle.zeros([0, 1], "int64")
# Memory that was just freed, and is not zeros.
freed = [paddle.ones([], "int32") for _ in range(64)]
del freed
print(any(each.item() for each in paddle._C_ops.accuracy(out, indices, indices)[1:]))  # True, not False

# %% reduce-as-dtype
x = paddle.ones([2], "int32")
print(paddle.reduce_as(x, x).dtype == paddle.reduce_as(x, x[:1]).dtype)  # False, not True
