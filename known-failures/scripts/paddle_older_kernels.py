import numpy as np
import paddle
from paddle.base import core
from paddle.base.proto import framework_pb2 as proto

paddle.disable_signal_handler()

KINDS = {bool: (proto.BOOLEAN, "b"), int: (proto.INT, "i"), float: (proto.FLOAT, "f"), str: (proto.STRING, "s")}
KINDS[list] = proto.INTS, "ints"


def run(operator, inputs, outputs, **attrs):
    """The outputs of one operator of the old static graph. Each starts with the elements that it is given."""
    scope, op = core.Scope(), proto.OpDesc(type=operator)
    for side, tensors in ((op.inputs, inputs), (op.outputs, outputs)):
        for name, value in tensors.items():
            array = value if isinstance(value, np.ndarray) else np.array(value, "float32")
            scope.var(name).get_tensor().set(array, paddle.CPUPlace())
            side.add(parameter=name, arguments=[name])
    for name, value in attrs.items():
        op.attrs.add(name=name, type=KINDS[type(value)][0], **{KINDS[type(value)][1]: value})
    core.Operator.create(op.SerializeToString()).run(scope, paddle.CPUPlace())
    return [np.array(scope.var(name).get_tensor()).tolist() for name in outputs]


def zeros(*shape):
    return np.zeros(shape, "float32")


# %% all-raw-empty
inputs, attrs = {"X": np.zeros(0, bool)}, {"dim": [0], "keep_dim": False, "reduce_all": True}
print(*run("reduce_all", inputs, {"Out": np.array(False)}, **attrs))  # False, not True
print(*run("reduce_any", inputs, {"Out": np.array(True)}, **attrs))  # True, not False

# %% expand-grad-empty
inputs = {"X": zeros(3, 0, 2, 5), "Out@GRAD": zeros(3, 0, 2, 5)}
run("expand_grad", inputs, {"X@GRAD": zeros(3, 0, 2, 5)}, expand_times=[1, 2, 1, 1])  # dies with SIGFPE

# %% batch-size-like-empty
out = paddle._C_ops.full_batch_size_like(paddle.zeros([0, 3]), [-1, 4], paddle.float32, 1.0, 0, 0, paddle.CPUPlace())
print(out.shape[1])  # 3, not 4

# %% legacy-matmul-grad-one
# LegacyMatmulGradKernel in matmul_grad_kernel_impl.h scales both gradients, wanted or not.
inputs = {"X": [[1]], "Y": [[1]], "Out@GRAD": [[1]]}
attrs = {"transpose_X": False, "transpose_Y": False, "alpha": 2.0}
run("matmul_grad", inputs, {"Y@GRAD": [[0]]}, **attrs)  # raises ValueError: tensor shall not be nullptr

# %% linear-grad-empty
x, weight, bias = paddle.zeros([0, 2]), paddle.zeros([2, 2]), paddle.zeros([2])
weight.stop_gradient = False
paddle.grad(paddle._C_ops.linear_v2(x, weight, bias, False), weight)  # raises ValueError: tensor shall not be nullptr


# %% merged-master-param
def one(value):
    return [paddle.to_tensor([value])]


def state():
    return one(0.0), one(0.0), None, one(0.9), one(0.999), one(5.0)


merged, fused, moved = one(1.0), one(1.0), one(1.0)
paddle._C_ops.merged_adam_(merged, one(0.0), one(0.5), *state(), 0.9, 0.999, 1e-8, True, False, False)
paddle._C_ops.fused_adam_(
    fused, one(0.0), *one(0.5), *state(), None, 0.9, 0.999, 1e-8, 64, 0.0, False, True, False, False
)
paddle._C_ops.merged_momentum_(moved, one(0.0), one(0.0), one(0.5), one(5.0), 0.9, True, [], [], True, 1.0)
print(merged[0].item(), fused[0].item(), moved[0].item())  # 1.0 1.0 1.0, not 5.0 5.0 5.0

# %% merged-momentum-rescale
param, grad, velocity, rate = ([paddle.to_tensor([value])] for value in (1.0, 1.0, 0.0, 0.5))
paddle._C_ops.merged_momentum_(param, grad, velocity, rate, None, 0.0, True, [], [], False, 0.25)
print(param[0].item())  # 0.5, not 0.875

# %% merged-adam-infinite-moment
param, grad, moment1, moment2 = ([paddle.full([16], value)] for value in (1.0, 0.0, 0.0, float("inf")))
rate, beta1_pow, beta2_pow = ([paddle.to_tensor([0.5])] for _ in range(3))
state = moment1, moment2, None, beta1_pow, beta2_pow, None
paddle._C_ops.merged_adam_(param, grad, rate, *state, 0.9, 0.999, 1e-8, False, False, False)
print(param[0][8].item())  # nan, not 1.0

# %% batch-norm-subnormal-scale
x, mean, variance, scale = (paddle.to_tensor(each) for each in ([[2.0**100]], [0.0], [2.0**20], [2.0**-140]))
y = paddle._C_ops.batch_norm(x, mean, variance, scale, mean, True, 0.9, 0.0, "NCHW", False, False)[0]
print(y.item() * 2**50)  # 0.0, not 1.0

# %% transfer-layout-empty
run("transfer_layout", {"X": zeros(3, 4, 0, 5)}, {"Out": [0]}, src_layout=2, dst_layout=1)  # dies with SIGFPE

# %% fused-elementwise-plain
# The kernels in legacy/cpu/fused_elementwise_kernel.cc mark every attribute but axis as unused.
x = paddle.to_tensor([-1.0])
print(paddle._C_ops.fused_elementwise_add(x, x, -1, "abs", 0.0, 0.0, 3.0, [], 1.0, 1.0, 1.0).item())  # -2.0, not 6.0

# %% pow-complex-factor
print(round(paddle._C_ops.pow(paddle.to_tensor([2 + 0j]), 1j).item().imag, 3))  # 0.0, not 0.639
