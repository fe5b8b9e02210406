from math import inf, nan

import paddle
import paddle.nn.functional as F
from paddle.vision import ops

paddle.disable_signal_handler()


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def ones(*shape, dtype="float32"):
    return tensor(paddle.ones(shape, dtype), dtype)


def flat(x):
    return x.astype("float64").flatten().tolist()


def points(indices, values, cells):
    return paddle.sparse.sparse_coo_tensor(indices, paddle.to_tensor(values, "float32")[:, None], [*cells, 1])


ONE_BOX = paddle.to_tensor([1], "int32")

# %% shuffle-channel-float64
# shuffle_channel_kernel.h copies sizeof(int) bytes for each element.
x = tensor([[[[0.1, 0.7]]]], "float64")
print(flat(paddle._C_ops.shuffle_channel(x, 1)) == flat(x))  # False, not True

# %% shuffle-channel-grad
# ShuffleChannelGradOpKernel in shuffle_channel_kernel.h has the loops of the forward kernel.
x = tensor(paddle.arange(6).reshape([1, 6, 1, 1]))
out = paddle._C_ops.shuffle_channel(x, 2)
print(flat(paddle.grad(out, x, out)[0]))  # [0.0, 4.0, 3.0, 2.0, 1.0, 5.0], not [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]

# %% fold-no-channels
paddle._C_ops.fold(ones(1, 0, 1), [1, 1], [1, 1], [1, 1], [0] * 4, [1, 1])  # raises RuntimeError: out of bound

# %% fold-grad-paddings
# FoldGradKernel in fold_grad_kernel_impl.h counts the windows with twice the first two paddings.
dx = paddle._C_ops.fold_grad(ones(1, 2, 3), tensor([[[[5], [7]]]]), [2, 1], [2, 1], [1, 1], [0, 0, 2, 0], [1, 1])
print(flat(dx) == [5, 7, 0, 7, 0, 0])  # False, not True

# %% grid-sample-grad-only-grid
grid = ones(1, 1, 1, 2)
F.grid_sample(paddle.ones([1, 1, 2, 2]), grid, "nearest").backward()  # dies with SIGSEGV

# %% affine-grid-one-cell
# Linspace in affine_grid_kernel.cc divides by one less than the extent.
print(flat(F.affine_grid(tensor([[[0, 0, 1], [0, 0, 2]]]), [1, 1, 1, 1])))  # [nan, nan], not [1.0, 2.0]

# %% affine-channel-empty
paddle._C_ops.affine_channel(ones(0, 1, 1, 1), ones(1), ones(1), "NCHW")  # dies with SIGFPE

# %% affine-channel-grad-one
scale = ones(1)
paddle._C_ops.affine_channel(tensor([[[[7]]]]), scale, paddle.ones([1]), "NCHW").backward()
print(scale.grad is not None and flat(scale.grad) == [7])  # False, not True

# %% prior-box-float64
boxes, _ = ops.prior_box(
    ones(1, 1, 1, 1, dtype="float64"), ones(1, 1, 3, 3, dtype="float64"), [2.0], aspect_ratios=[2.0]
)
print(round(flat(boxes)[4], 12))  # 0.028595487277, not 0.028595479209

# %% roi-align-integers
x, box = paddle.full([1, 1, 4, 4], 8, "int32"), paddle.to_tensor([[0, 0, 2, 2]], "int32")
print(ops.roi_align(x, box, ONE_BOX, 1, aligned=False).item())  # 0, not 8

# %% roi-align-outside
print(ops.roi_align(tensor([[[[inf, 1]]]]), tensor([[8, 8, 9, 9]]), ONE_BOX, 1).item())  # nan, not 0.0

# %% roi-align-grad-small-box
# RoiAlignGradKernel in roi_align_grad_kernel.cc raises the sides to 1 before it looks at `aligned`.
x = tensor([[[[0, 1]]]])
out = ops.roi_align(x, paddle.to_tensor([[0.5, 0, 1, 1]]), ONE_BOX, 1)
print(out.item(), flat(paddle.grad(out, x)[0]))  # 0.25 [0.5, 0.5], not 0.25 [0.75, 0.25]

# %% roi-pool-not-finite
box = tensor([[0, 0, 0, 0]])
print(ops.roi_pool(tensor([[[[nan]]]]), box, ONE_BOX, 1).item())  # -3.4028234663852886e+38, not nan
print(ops.roi_pool(tensor([[[[-inf]]]]), box, ONE_BOX, 1).item())  # -3.4028234663852886e+38, not -inf

# %% deformable-grad-step
# DeformableConvGradKernel in deformable_conv_grad_kernel_impl.h reshapes out_grad where it would have to transpose it.
x, weights = ones(2, 1, 1, 1), tensor([[[[1]]], [[[0]]]])
out = paddle._C_ops.deformable_conv(x, paddle.zeros([2, 2, 1, 1]), weights, None, [1, 1], [0, 0], [1, 1], 1, 1, 2)
print(flat(paddle.grad(out, x, tensor([1, 2, 3, 4]).reshape(out.shape))[0]))  # [1.0, 2.0], not [1.0, 3.0]

# %% deformable-grad-nan
offset = tensor([[[[nan]], [[0]]]])
ops.deform_conv2d(ones(1, 1, 1, 1), offset, ones(1, 1, 1, 1)).backward()  # dies with SIGSEGV

# %% indexed-pool-nan
print(F.max_pool2d(tensor([[[[1, nan]]]]), [1, 2], return_mask=True)[0].item())  # 1.0, not nan

# %% indexed-pool-minus-infinity
out, mask = F.max_pool2d(tensor([[[[-inf]]]]), 1, return_mask=True)
print(out.item(), mask.item())  # -3.4028234663852886e+38 -1, not -inf 0

# %% indexed-pool-grad-no-place
x = tensor([[[[1]], [[-inf]]]])
out, _ = F.max_pool2d(x, 1, return_mask=True)
print(flat(paddle.grad(out, x)[0])[0])  # 2.0, not 1.0

# %% fractional-pool-grad-float16
x, mask = ones(1, 1, 1, 3, dtype="float16"), paddle.zeros([1, 1, 1, 3], "int32")
dout = tensor([[[[2048, 1, 1]]]], "float16")
print(flat(paddle._C_ops.fractional_max_pool2d_grad(x, mask, dout, [1, 3], [0, 0], 0.5, True))[0])  # 2048.0, not 2050.0

# %% lp-pool-float64
# LPPool and LPPoolGrad in pooling.h call powf.
print(F.lp_pool2d(tensor([[[[1, 1]]]], "float64"), 2, [1, 2]).item())  # 1.4142135381698608, not 1.4142135623730951

# %% interp-float64
out = F.interpolate(tensor([[[[0, 1]]]], "float64"), [1, 4], mode="bilinear", align_corners=True)
print(flat(out)[1])  # 0.3333333432674408, not 0.3333333333333333

# %% linear-interp-uint8
out = F.interpolate(
    paddle.to_tensor([[[100, 200]]], "uint8"), [3], mode="linear", align_corners=True, data_format="NCW"
)
print(out.flatten().tolist())  # [100, 100, 200], not [100, 150, 200]

# %% interp-grad-half
x = ones(1, 1, 1, 1, dtype="bfloat16")
print(flat(paddle.grad(F.interpolate(x, [32, 32]), x)[0]))  # [256.0], not [1024.0]

# %% antialias-half
x = tensor([[[[1000, 1000.5], [-1000, -1000]]]], "float16")
half, single = (F.interpolate(each, [1, 1], mode="bilinear", antialias=True) for each in (x, x.astype("float32")))
print(half.item(), single.astype("float16").item())  # 0.0 0.125, not 0.125 0.125

# %% interp-grad-size-and-scale
x, sizes, scale = ones(1, 1, 1, 2), [paddle.to_tensor([n], "int32") for n in (1, 4)], paddle.to_tensor([4.0])
out = paddle._C_ops.nearest_interp(x, None, sizes, scale, "NCHW", -1, -1, -1, [], "nearest", False, 1)
print(flat(paddle.grad(out, x)[0]))  # [4.0, 0.0], not [2.0, 2.0]

# %% interp-grad-size-and-scale-attribute
x, sizes = ones(1, 1, 1, 2), [paddle.to_tensor([n], "int32") for n in (1, 4)]
out = paddle._C_ops.nearest_interp(x, None, sizes, None, "NCHW", -1, -1, -1, [4.0, 4.0], "nearest", False, 1)
print(flat(paddle.grad(out, x)[0]))  # [4.0, 0.0], not [2.0, 2.0]

# %% interp-out-size-and-scale
x, size, scale = tensor([[[0, 1], [2, 3], [4, 5]]]), paddle.to_tensor([3], "int32"), paddle.to_tensor([0.5])
out = paddle._C_ops.linear_interp(x, size, None, scale, "NCHW", -1, -1, -1, [], "linear", False, 1)
print(flat(out[0, 0]))  # [0.0, 2.0, 4.0], not [0.0, 1.0, 1.0]

# %% conv-double-grad-empty
x, weights = ones(0, 1, 1, 1), ones(1, 1, 1, 1)
out = F.conv2d(x, weights)
[dx] = paddle.grad(out, x, create_graph=True)
paddle.grad(dx, weights)  # dies with SIGFPE

# %% conv-transpose-output-padding
x, weights = ones(1, 1, 2, 2), ones(1, 1, 2, 2)
attrs = [1, 1], [0, 0], [1, 1], [], "EXPLICIT", 1, [2, 2], "NCHW"
paddle._C_ops.conv2d_transpose(x, weights, *attrs)  # raises ValueError: are inconsistent

# %% sparse-conv-no-channels
# The output is what its memory held before. The script shows MKL's complaint, which does not vary.
import ctypes
import os

x = paddle.sparse.sparse_coo_tensor([[0]] * 4, paddle.ones([1, 0]), [1, 1, 1, 1, 0])
(read, write), stdout = os.pipe(), os.dup(1)
os.dup2(write, 1)
paddle.sparse.nn.functional.conv3d(x, paddle.ones([1, 1, 1, 0, 1]))
ctypes.CDLL(None).fflush(None)
os.dup2(stdout, 1)
os.close(write)
print(b"MKL ERROR" in os.read(read, 999))  # True, not False

# %% sparse-conv-grad-one
x, weights = points([[0]] * 4, [1], [1, 1, 1, 1]), ones(1, 1, 1, 1, 1)
paddle.sparse.nn.functional.conv3d(x, weights).values().backward()  # dies with SIGSEGV

# %% sparse-conv-subm-dilations
# ResetSubmKernelSizeAndStrides in convolution.h pads by half the window, whatever the dilations.
x = points([[0], [0], [0], [0]], [1], [1, 1, 1, 5])
out = paddle.sparse.nn.functional.subm_conv3d(x, paddle.ones([1, 1, 3, 1, 1]), dilation=[1, 1, 2])
print(list(out.shape))  # [1, 1, 1, 3, 1], not [1, 1, 1, 5, 1]

# %% sparse-windows-int32
# ProductRuleBook in cpu/conv.h numbers the cells in the dtype of the indices.
x = points(paddle.to_tensor([[0], [2047], [0], [0]], "int32"), [1], [1, 2048, 2048, 2048])
print(paddle.sparse.nn.functional.max_pool3d(x, 1).indices().flatten().tolist())  # [0, -1, 0, 0], not [0, 2047, 0, 0]

# %% sparse-pool-nan
x = points([[0, 0], [0, 0], [0, 0], [0, 1]], [nan, 1], [1, 1, 1, 2])
print(paddle.sparse.nn.functional.max_pool3d(x, [1, 1, 2]).values().item())  # 1.0, not nan

# %% sparse-pool-grad-mask
# MaxPoolGrad in pooling.h multiplies out_grad by whether the entry is the largest.
x = points([[0, 0], [0, 0], [0, 0], [0, 1]], [1, 2], [1, 1, 1, 2])
x.stop_gradient = False
(paddle.sparse.nn.functional.max_pool3d(x, [1, 1, 2]).values() * inf).backward()
print(flat(x.grad.values()))  # [nan, inf], not [0.0, inf]

# %% sparse-windows-long-axis
# ProductRuleBook in cpu/conv.h holds the extents in int.
x = points([[0], [0], [0], [2**31]], [1], [1, 1, 1, 2**32 + 1])
print(paddle.sparse.nn.functional.max_pool3d(x, 1).nnz())  # 0, not 1

# %% sparse-batch-norm-one-entry
x, layer = points([[0]] * 4, [5], [1, 1, 1, 1]), paddle.sparse.nn.BatchNorm(1)
x.stop_gradient = False
out = layer(x).values()
out.backward()
print(out.item(), x.grad.values().item(), layer.bias.grad.item())  # 5.0 1.0 0.0, not 0.0 0.0 1.0

# %% sparse-batch-norm-grad-one
x = points([[0, 0], [0, 0], [0, 0], [0, 1]], [1, 2], [1, 1, 1, 2])
paddle.sparse.nn.BatchNorm(1)(x).values().backward()  # dies with SIGSEGV

# %% roi-align-empty-box
print(ops.roi_align(ones(1, 1, 2, 2), tensor([[1, 1, 1, 1]]), ONE_BOX, 1).item())  # nan, not 0.0

# %% fold-paddings
x, attrs = ones(1, 2, 3), ([2, 1], [2, 1], [1, 1], [0, 0, 2, 0], [1, 1])
F.fold(x, *attrs)  # raises ValueError: to match the calculated number

# %% box-coder-variance-float64
prior, code = tensor([[0, 0, 1, 1]], "float64"), tensor([[[1, 0, 0, 0]]], "float64")
print(flat(ops.box_coder(prior, [0.5] * 4, code, "decode_center_size"))[0] == 0.5)  # False, not True
