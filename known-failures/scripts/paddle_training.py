import os

import paddle
import paddle.nn.functional as F
from paddle import inf, nan

paddle.disable_signal_handler()


def leaf(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def constant(layer, value=0.5):
    for each in layer.parameters():
        each.set_value(paddle.full_like(each, value))
    return layer


def shown(tensor):
    return [round(each, 3) + 0 for each in tensor.flatten().tolist()]


# %% master-param-unread
param, master, one = paddle.ones([1]), paddle.full([1], 5.0), paddle.ones([1])
paddle._C_ops.adagrad_(param, one, paddle.zeros([1]), one, master, 0.0, True)
print(param.item())  # 0.0, not 4.0

# %% infinite-square
p = paddle.create_parameter([64], "float32", default_initializer=paddle.nn.initializer.Constant(1))
(p * 1e30).sum().backward()
paddle.optimizer.Adagrad(0.5, parameters=[p]).step()
print(p[0].isnan().item())  # True, not False

# %% radam-empty
p, g, *state = (paddle.zeros([0]) for _ in range(7))
paddle._C_ops.radam_(p, g, paddle.ones([1]), *state, None, 0.9, 0.999, 1e-8, False)  # dies with SIGSEGV

# %% lamb-empty
p, g, m, v = (paddle.zeros([0]) for _ in range(4))
rate, beta1, beta2 = (paddle.full([1], 0.5) for _ in range(3))
paddle._C_ops.lamb_(p, g, rate, m, v, beta1, beta2, None, None, 0.0, 0.5, 0.5, 1e-6, False, False)
print(beta1.item())  # 0.5, not 0.25

# %% rnn-grad-padded
# One step, alone and then padded to two.
grads = []
for steps in (1, 2):
    layer = constant(paddle.nn.SimpleRNN(1, 1, direction="bidirect"), 0.25)
    layer(paddle.ones([1, steps, 1]), paddle.ones([2, 1, 1]), paddle.to_tensor([1]))[0].sum().backward()
    grads += shown(layer.weight_hh_l0_reverse.grad)
print(grads)  # [0.42, 0.0], not [0.42, 0.42]

# %% gru-grad-padded
grads = []
for steps in (1, 2):
    x, layer = leaf([[[1.0]] * steps]), constant(paddle.nn.GRU(1, 1, direction="bidirect"))
    layer(x, paddle.ones([2, 1, 1]), paddle.to_tensor([1]))[0].sum().backward()
    grads += shown(x.grad[0, 0])
print(grads)  # [0.016, -0.036], not [0.016, 0.016]

# %% gru-grad-closed
x = leaf([[[-300.0]]])
constant(paddle.nn.GRU(1, 1))(x)[0].sum().backward()
print(x.grad.item())  # nan, not 0.0

# %% rnn-grad-frozen
layer = paddle.nn.LSTM(1, 1)
for each in layer.parameters():
    each.stop_gradient = True
layer(leaf([[[1.0]]]))[0].sum().backward()  # raises ValueError: nullptr

# %% ctc-floor
one = paddle.ones([1], "int64")
print(
    round(F.ctc_loss(paddle.to_tensor([[[200.0, 0.0]]]), paddle.ones([1, 1], "int32"), one, one).item())
)  # 87, not 200

# %% rnnt-no-labels
label, one = paddle.zeros([1, 0], "int32"), paddle.ones([1], "int32")
F.rnnt_loss(paddle.zeros([1, 1, 1, 2]), label, one, one - 1)  # raises RuntimeError: Error in get_workspace_size

# %% viterbi-masked
potentials = paddle.to_tensor([[[-inf, 1.0], [2.0, 0.0]]])
print(
    paddle.text.viterbi_decode(potentials, paddle.zeros([2, 2]), paddle.to_tensor([2]), False)[0].item()
)  # 1.0, not 3.0

# %% logit-zero
x = leaf([0.0, 0.0])
F.binary_cross_entropy_with_logits(x, paddle.to_tensor([0.0, 1.0]), reduction="sum").backward()
print(x.grad.tolist())  # [-0.5, -1.5], not [0.5, -0.5]

# %% logit-minus-inf
x = leaf([-inf])
F.binary_cross_entropy_with_logits(x, paddle.zeros([1]), pos_weight=paddle.ones([1])).backward()
print(x.grad.item())  # nan, not 0.0

# %% logits-all-ignored
x, ignored = leaf([1.0]), paddle.full([1], -100.0)
loss = paddle._C_ops.sigmoid_cross_entropy_with_logits(x, ignored, None, True, -100)
loss.backward()
print(loss.item(), x.grad.item())  # nan nan, not 0.0 0.0

# %% kldiv-empty
print(paddle._C_ops.kldiv_loss(paddle.zeros([0]), paddle.zeros([0]), "sum", False).item())  # nan, not 0.0

# %% instance-norm-grad-frozen
weight = leaf([1.0])
F.instance_norm(leaf([[[0.0, 2.0]]]), weight=weight, bias=paddle.zeros([1]))[0, 0, 1].backward()
print(weight.grad is None or shown(weight.grad))  # True, not [1.0]

# %% instance-norm-grad-input
y = paddle.nn.InstanceNorm1D(1)(paddle.ones([1, 1, 2]))
y.sum().backward()  # raises ValueError: can't be nullptr

# %% double-grad-empty
x = leaf(paddle.zeros([0, 1, 2]))
y = F.instance_norm(x, weight=leaf([1.0]), bias=leaf([0.0]))
paddle.grad(y.sum(), x, create_graph=True)[0].sum().backward()  # dies with SIGFPE

# %% batch-norm-double-grad-test
x = leaf([[1.0], [3.0]])
y = F.batch_norm(x, paddle.zeros([1]), paddle.ones([1]), leaf([1.0]), leaf([0.0]), training=False)
paddle.grad((y**3).sum(), x, create_graph=True)[0].sum().backward()  # raises ValueError: CANNOT be used in train

# %% prelu-grad-alpha-only
paddle.nn.PReLU()(paddle.to_tensor([-1.0])).backward()  # dies with SIGSEGV

# %% maxout-not-finite
print(
    F.maxout(paddle.to_tensor([nan, 1.0, -inf, -inf]).reshape([1, 4, 1, 1]), 2).isfinite().all().item()
)  # True, not False

# %% bilinear-empty
# MKL prints a complaint of its own.
stdout = os.dup(1)
os.dup2(2, 1)
[paddle.full([3, 5], 7.0) for _ in range(9)]
out = F.bilinear(paddle.zeros([3, 0]), paddle.ones([3, 5]), paddle.zeros([1, 0, 5]))
os.write(stdout, f"{(out == 0).all().item()}\n".encode())  # False, not True

# %% softmax-mask-nan
x = paddle.to_tensor([[[[nan, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]]]])
print(paddle.incubate.softmax_mask_fuse(x, paddle.zeros_like(x)).isnan().any().item())  # False, not True

# %% upper-triangle
x = paddle.zeros([1, 1, 32, 32])
paddle.incubate.softmax_mask_fuse_upper_triangle(x)  # raises NotImplementedError: only supports GPU

# %% lrn-empty
paddle._legacy_C_ops.lrn(paddle.zeros([3, 0, 2, 2]))  # dies with SIGSEGV or SIGFPE

# %% spectral-norm-grad
# out[1, 1] is 1/3 here, and falls as weight[0, 0] rises.
weight = leaf([[3.0, 0.0], [0.0, 1.0]])
paddle.nn.SpectralNorm([2, 2], power_iters=30)(weight)[1, 1].backward()
print(shown(weight.grad))  # [0.0, 0.0, 0.0, 0.333], not [-0.111, 0.0, 0.0, 0.333]

# %% send-grad-unwanted
edges = paddle.to_tensor([0])
paddle.geometric.send_uv(leaf([[1.0]]), paddle.ones([1, 1]), edges, edges).backward()  # raises ValueError: nullptr

# %% send-uv-grad-ranks
x, y, edges = leaf([[1.0, 1.0]] * 2), leaf([[[1.0, 1.0]]] * 2), paddle.to_tensor([0, 1, 1])
paddle._C_ops.send_uv(x, y, edges, edges, "ADD").sum().backward()
print(shown(x.grad))  # [2.0, 4.0, 0.0, 0.0], not [1.0, 1.0, 2.0, 2.0]

# %% send-ue-max-nan
x, y, sources = paddle.to_tensor([[1.0], [nan]]), paddle.zeros([2, 1]), paddle.to_tensor([0, 1])
print(paddle.geometric.send_ue_recv(x, y, sources, sources * 0, "add", "max")[0].item())  # 1.0, not nan

# %% ctc-no-labels
one = paddle.ones([1], "int64")
F.ctc_loss(paddle.zeros([1, 1, 2]), paddle.zeros([1, 0], "int32"), one, one - 1)  # dies with SIGFPE

# %% quantize-empty
paddle._C_ops.fake_quantize_abs_max(paddle.zeros([0]), 8, 1)  # dies with SIGSEGV

# %% scaled-lookup-half
weight = leaf([[1.0]], "bfloat16")
F.embedding(paddle.zeros([1024], "int64"), weight, scale_grad_by_freq=True).sum().backward()
print(weight.grad.item())  # 0.25, not 1.0

# %% channels-empty
paddle._C_ops.fake_channel_wise_dequantize_max_abs(
    paddle.zeros([0, 2]), [paddle.ones([2])], [8], 1, 1
)  # dies with SIGFPE

# %% send-grad-unwanted-empty
edges = paddle.zeros([0], "int64")
paddle.geometric.send_uv(leaf([[1.0]]), paddle.ones([1, 1]), edges, edges).sum().backward()  # dies with SIGSEGV

# %% viterbi-nan
potentials = paddle.full([1, 2, 2], nan)
path = paddle.text.viterbi_decode(potentials, paddle.zeros([2, 2]), paddle.to_tensor([2]), False)[1]
print(all(tag in (0, 1) for tag in path[0].tolist()))  # False, not True

# %% batch-norm-double-grad-empty
x = leaf(paddle.zeros([2, 0]))
y = F.batch_norm(x, paddle.zeros([0]), paddle.ones([0]), leaf([]), leaf([]), training=True)
paddle.grad((y**3).sum(), x, create_graph=True)[0].sum().backward()  # dies with SIGFPE
