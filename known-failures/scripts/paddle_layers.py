import ctypes
from math import inf, nan

import paddle
import paddle.nn.functional as F


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


# %% softmax-nan
print(F.softmax(tensor([0, nan] + [0] * 30)).isnan().sum().item())  # 0, not 32

# %% clipped-logits
print(F.log_softmax(tensor([0, -100])).tolist())  # [0.0, -64.0], not [0.0, -100.0]
print(F.cross_entropy(tensor([[0, -100]]), paddle.to_tensor([1])).item())  # 64.0, not 100.0

# %% infinite-loss
# TolerableValue in cross_entropy.h replaces an infinity by 1e20.
print(
    F.cross_entropy(tensor([[0, 1]]), paddle.to_tensor([0]), use_softmax=False).item()
)  # 1.0000000200408773e+20, not inf

# %% log-softmax-grad-slow
import signal

signal.alarm(2)
x = tensor(paddle.ones([500_000, 2]))
paddle.grad(F.log_softmax(x, axis=0), x)  # dies with SIGALRM

# %% nll-loss-ignored
rows = 20_000_000
labels = paddle.full([rows], -100, "int64")
paddle.disable_signal_handler()
F.nll_loss(paddle.ones([rows, 1]), labels)  # dies with SIGSEGV

# %% max-pool-nan
# MaxPool in pooling.h keeps its maximum only if that is greater than the next value.
print(F.max_pool2d(tensor([[[[nan, 1]]]]), [1, 2]).item())  # 1.0, not nan

# %% max-pool-minus-infinity
# MaxPool in pooling.h starts from -FLT_MAX, in float64 too.
print(F.max_pool2d(tensor([[[[-inf]]]]), 1).item())  # -3.4028234663852886e+38, not -inf

# %% max-pool-adaptive
x = tensor([[[[1, 2]]]])
out = paddle._C_ops.pool2d(x, [1, 1], [1, 1], [0, 0], False, True, "NCHW", "max", False, True, "EXPLICIT")
print(out.item())  # 1.0, not 2.0

# %% avg-pool-paddings
x = tensor([[[[3]]]])
print(F.avg_pool2d(x, [3, 1], padding=[0, 2, 0, 0], exclusive=False).item())  # 3.0, not 1.0

# %% avg-pool-grad-float64
x = tensor([[[[1, 1, 1]]]], "float64")
print(paddle.grad(F.avg_pool2d(x, [1, 3]), x)[0].max().item())  # 0.3333333432674408, not 0.3333333333333333

# %% pool-grad-float16
x = tensor([[[[1]]]], "float16")
print(paddle.grad(F.max_pool2d(x, 64, stride=1, padding=63), x)[0].item())  # 2048.0, not 4096.0

# %% dropout-half
paddle.seed(0)
print(F.dropout(paddle.full([64], 1.875, "bfloat16"), 0.1).astype("float32").max().item())  # 2.09375, not 2.078125

# %% dropout-rank-1
x = tensor([4, -8])
F.dropout(x, 0.25, training=False, mode="downscale_in_infer")  # raises ValueError: must be between 0 and 1

# %% layer-norm-grad-scale
x, scale = tensor([[1, 2, 4]]), paddle.full([3], 100.0)
out = F.layer_norm(x, 3, scale)
print(round(paddle.grad(out[0, 0], x)[0][0, 0].item(), 2))  # 0.23, not 22.91

# %% matmul-grad-vector
x, y = tensor([1, 2]), tensor([[1, 0, -1], [2, 1, 3]])
paddle.grad(paddle.matmul(x, y, transpose_x=True), [x, y])  # raises RuntimeError: dimension is out of bound

# %% matmul-grad-broadcast
x, y = tensor(paddle.ones([2, 1, 1, 1])), tensor(paddle.ones([2, 1, 1]))
paddle.grad(x @ y, [x, y])  # raises ValueError: dimension size should be equal to 2

# %% matmul-integers
print(paddle.matmul(tensor([[2**24 + 1, 0]], "int32"), tensor([[1], [1]], "int32")).item())  # 16777216, not 16777217

# %% conv-grad-no-filters
x, weight, dout = paddle.ones([1, 1, 1, 1]), paddle.ones([0, 1, 1, 1]), paddle.ones([1, 0, 1, 1])
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
dx, _ = paddle._C_ops.conv2d_grad(x, weight, dout, [1, 1], [0, 0], "EXPLICIT", [1, 1], 1, "NCHW")
print(dx.item())  # nan, not 0.0

# %% batch-norm-grad-frozen
norm = paddle.nn.BatchNorm1D(1)
norm.weight.stop_gradient = True
norm(tensor([[1], [5]])).sum().backward()
print(norm.bias.grad)  # None, not 2.0

# %% batch-norm-grad-trainable
x, norm = tensor([[1], [5]]), paddle.nn.BatchNorm(1, trainable_statistics=True)
norm.eval()
out = norm(x)
print(round(out.sum().item(), 3), round(paddle.grad(out, x)[0][0].item(), 3))  # 0.0 0.877, not 0.0 0.0

# %% group-norm-far-from-zero
print(round(F.group_norm(tensor([[[10001, 10002]]]), 1).max().item(), 3))  # 158.114, not 1.0

# %% group-norm-grad-no-scale
x = tensor([[[1, 2, 4]]])
print(round(paddle.grad(F.group_norm(x, 1), x)[0].max().item(), 3))  # 0.802, not 0.0

# %% group-norm-grad-zero-scale
scale = tensor([0])
out = F.group_norm(tensor([[[1, 3]]]), 1, weight=scale, bias=tensor([0]))
print(round(paddle.grad(out[0, 0, 1], scale)[0].item(), 3))  # 0.0, not 1.0

# %% group-norm-grad-no-elements
norm = paddle.nn.GroupNorm(1, 1)
norm(tensor(paddle.ones([1, 1, 0]))).sum().backward()
print(norm.weight.grad.item())  # nan, not 0.0

# %% empty-unwanted-gradient
x, weight = paddle.ones([0, 2, 2]), tensor([1, 1])
outs = [x @ weight, paddle.atan2(x, weight), F.layer_norm(x, 2, weight), F.group_norm(x, 1, weight=weight, bias=weight)]
outs.append(F.batch_norm(x, paddle.zeros([2]), paddle.ones([2]), weight, weight, training=True))
refused = 0
for out in outs:
    try:
        paddle.grad(out, weight)
    except ValueError as error:
        refused += "Required tensor shall not be nullptr" in str(error)
print(refused)  # 5, not 0

# %% avg-pool-float16
x = tensor(paddle.full([1, 1, 256, 256], 0.5), "float16")
print(F.adaptive_avg_pool2d(x, 1).item())  # 0.0, not 0.5

# %% batch-norm-one-element
print(F.batch_norm(tensor([[5]]), paddle.zeros([1]), paddle.ones([1]), training=True).item())  # 5.0, not 0.0

# %% batch-norm-infinite-variance
print(F.batch_norm(paddle.ones([2, 64]), paddle.zeros([64]), paddle.full([64], inf))[0, 0].item())  # nan, not 0.0

# %% softmax-rank-0
x = tensor(nan)
print(F.softmax(x).item(), paddle.grad(F.log_softmax(x), x, x.detach())[0].item())  # 1.0 0.0, not nan nan
