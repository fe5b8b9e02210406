from math import inf, nan

import paddle
import paddle.nn.functional as F


def tensor(values, dtype="float32"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def grad(f, x, dout=1, dtype="float32"):
    x = tensor(x, dtype)
    out = f(x)
    (dx,) = paddle.grad(out, x, paddle.to_tensor(dout, dtype).expand(out.shape))
    return (dx.astype("float32") if dtype == "bfloat16" else dx).tolist()


# %% relu-nan
# ReluCPUFunctor in activation_functor.h gives 0 unless x > 0.
print(F.relu(tensor([nan])).item())  # 0.0, not nan

# %% flat-slope
# ReluGradFunctor in activation_functor.h multiplies dout by a mask.
print(grad(F.relu, [-2], dout=inf))  # [nan], not [0.0]
print(grad(F.relu6, [7], dout=inf))  # [nan], not [0.0]
print(grad(F.hardtanh, [2], dout=inf))  # [nan], not [0.0]
print(grad(F.hardsigmoid, [4], dout=inf))  # [nan], not [0.0]
print(grad(F.thresholded_relu, [0], dout=inf))  # [nan], not [0.0]
print(grad(F.hardshrink, [0], dout=inf))  # [nan], not [0.0]
print(grad(F.softshrink, [0], dout=inf))  # [nan], not [0.0]

# %% unchosen-operand
print(grad(lambda x: paddle.maximum(x, tensor([1])), [-2], dout=inf))  # [nan], not [0.0]
print(grad(lambda x: paddle.fmin(x, tensor([1])), [2], dout=inf))  # [nan], not [0.0]
print(grad(lambda y: paddle.heaviside(tensor([-2]), y), [1], dout=inf))  # [nan], not [0.0]

# %% rounding-grad
# ZeroGradFunctor in activation_functor.h multiplies by 0.
print(grad(paddle.ceil, [0.5], dout=inf))  # [nan], not [0.0]
print(grad(paddle.floor, [0.5], dout=inf))  # [nan], not [0.0]
print(grad(paddle.round, [0.5], dout=inf))  # [nan], not [0.0]

# %% unchosen-piece
# Their functors in activation_functor.h multiply each piece by a mask.
print(F.thresholded_relu(tensor([-inf])).item())  # nan, not 0.0
print(F.softshrink(tensor([inf])).item())  # nan, not inf
print(grad(F.hardswish, [inf]))  # [nan], not [1.0]

# %% erfinv-outside
print(paddle.erfinv(tensor([2])).item())  # inf, not nan

# %% erfinv-near-zero
print(paddle.erfinv(tensor([1e-8])).item())  # 0.0, not 8.86e-09

# %% abs-grad
# AbsGradFunctor in complex_functors.h takes the sign as x/|x|.
print(grad(paddle.abs, [inf]))  # [nan], not [1.0]

# %% sqrt-infinity
print(paddle.sqrt(tensor([inf] * 64))[0].item())  # nan, not inf

# %% sqrt-negative-subnormal
print(paddle.sqrt(tensor([-1e-40] * 64))[0].item())  # inf, not nan
print(paddle.rsqrt(tensor([-1e-40] * 64))[0].item())  # -inf, not nan

# %% logsigmoid-minus-infinity
# LogSigmoidFunctor in activation_functor.h subtracts max(-x, 0) from -x.
print(F.log_sigmoid(tensor([-inf])).item())  # nan, not -inf
print(grad(F.log_sigmoid, [-inf]))  # [nan], not [1.0]

# %% pow-sign
print(paddle.pow(tensor([-inf] * 64), 5)[0].item())  # inf, not -inf
print(paddle.pow(tensor([-0.0] * 64), -1)[0].item())  # inf, not -inf

# %% digamma-grad-infinity
print(grad(paddle.digamma, [inf]))  # [nan], not [0.0]

# %% digamma-grad-hangs
import signal

signal.alarm(2)
grad(paddle.digamma, [-1e15 - 0.5], dtype="float64")  # dies with SIGALRM

# %% digamma-grad-negative
print(round(grad(paddle.digamma, [-174.25])[0], 3))  # -0.006, not 19.733
print(grad(paddle.digamma, [-9.181957]))  # [inf], not [33.6]

# %% celu-grad-overflow
# CELUGradFunctor in activation_functor.h computes exp(x) where x > 0 too, and multiplies it by 0.
print(grad(F.celu, [1000]))  # [nan], not [1.0]

# %% silu-grad-overflow
# SiluGradFunctor in activation_functor.h forms x·exp(-x), which overflows even where exp(-x) does not.
print(grad(F.silu, [-86]))  # [-inf], not [-3.8e-36]
print(grad(F.silu, [-86], dtype="complex64"))  # [(nan+nanj)], not [(-3.8e-36+0j)]

# %% complex-logsigmoid-grad
# LogSigmoidGradFunctor in activation_functor.h computes exp(-x)/(1 + exp(-x)).
print(grad(F.log_sigmoid, [-1000], dtype="complex64"))  # [(nan+nanj)], not [(1+0j)]

# %% square-overflows
# AsinhGradFunctor and AcoshGradFunctor in activation_functor.h square x.
print(grad(paddle.asinh, [1e30] * 64)[0])  # nan, not 1e-30
print(grad(paddle.acosh, [1e30] * 64)[0])  # nan, not 1e-30

# %% complex-pow-grad
y = tensor([3 + 1j], "complex64")
print(f"{grad(lambda x: x**y, [1 + 2j], dout=3 + 1j, dtype='complex64')[0]:.2f}")  # -14.33+8.22j, not -16.40-2.02j

# %% complex-softsign-grad
print(f"{grad(F.softsign, [1 + 2j], dout=3 + 1j, dtype='complex64')[0]:.3f}")  # 0.884+0.010j, not 0.714-0.118j

# %% complex-acosh-grad
# AcoshGradFunctor in activation_functor.h divides by sqrt(x² - 1), and not by sqrt(x - 1)·sqrt(x + 1).
print(f"{grad(paddle.acosh, [-1 + 2j], dtype='complex64')[0]:.3f}")  # 0.161-0.388j, not -0.161+0.388j

# %% mish-grad-threshold
# Above the threshold softplus is x, but MishGradFunctor in activation_functor.h takes 1 - exp(-x) for its slope.
print(round(grad(lambda x: paddle._C_ops.mish(x, 2.5), [3])[0], 4))  # 1.0232, not 1.0247

# %% equal-within-1e-15
# EqualFunctor in compare_functors.h tests |x - y| < 1e-15.
print(paddle.equal(tensor([1e-16]), tensor([0])).item())  # True, not False

# %% subnormal-tie
ones = paddle.ones([16], "bfloat16")
print(grad(lambda y: paddle.maximum(ones, y), [1], dout=2.0**-133, dtype="bfloat16"))  # [0.0], not [7.3e-40]

# %% bfloat16-products
x, dout = paddle.to_tensor([1.0078125, 1], "bfloat16"), [1.0078125, -1.015625]
print(grad(lambda y: x * y, [1], dout, "bfloat16"))  # [0.0], not [6.103515625e-05]

# %% bfloat16-pow-grad
x = tensor([2.6875], "bfloat16")
print(grad(lambda y: x**y, [1.75], 1.6875, "bfloat16"))  # [9.375], not [9.4375]

# %% bfloat16-remainder-grad
x, y, dout = (tensor(each, "bfloat16") for each in ([2, 10.1875], [1.3125], [5.8125, 12.125]))
print(paddle._C_ops.remainder_grad(x, y, dout)[1].item())  # -91.0, not -90.5

# %% half-scale
print(round(paddle.scale(tensor([1], "bfloat16"), 0.3, -0.25).item(), 4))  # 0.0508, not 0.05

# %% float16-erf-grad
print(round(grad(paddle.erf, [0.3125], dout=0.75, dtype="float16")[0], 4))  # 0.7666, not 0.7676

# %% complex128-exp
# The exp of complex<double> in eigen/extensions.h calls expf, cosf and sinf.
print(paddle.exp(tensor([1], "complex128")).item().real)  # 2.7182817459106445, not 2.718281828459045

# %% selu-grad-float64
# SeluGradFunctor in selu_kernel_impl.h multiplies alpha and scale in float32.
x = tensor([-2], "float64")
out, scale, alpha = F.selu(x, 1 + 2**-20, 1 + 2**-20), 1 + 2**-20, 1 + 2**-20
print(f"{paddle.grad(out, x)[0].item() - (out.item() + scale * alpha):.1e}")  # -9.1e-13, not 0.0e+00

# %% pow-factor
# PowFunctor in activation_functor.h keeps its factor in a float.
print(paddle.pow(tensor([7], "float64"), 0.3).item())  # 1.792790004108448, not 1.792789962520997

# %% complex-near-zero
# Expm1 and Log1p in activation_functor.h compute exp(x) - 1 and log(1 + x).
print(paddle.expm1(tensor([1e-18], "complex128")).item())  # 0j, not (1e-18+0j)
print(paddle.log1p(tensor([1e-18], "complex128")).item())  # 0j, not (1e-18+0j)

# %% float16-underflow
print(tensor([6.2297e-24]).astype("float16").item())  # 0.00011491775512695312, not 0.0
print(paddle.exp(tensor([-53.375], "float16")).item())  # 0.00012177228927612305, not 0.0

# %% fmax-integers
# FMaxFunctor in elementwise_functor.h converts int32 to float, and int64 to double.
print(paddle.fmax(tensor([2**24 + 1], "int32"), tensor([0], "int32")).item())  # 16777216, not 16777217

# %% int64-through-float64
x, one = tensor([2**53 + 1], "int64"), tensor([1], "int64")
print(paddle.trunc(x).item())  # 9007199254740992, not 9007199254740993
print(paddle.copysign(x, one).item())  # 9007199254740992, not 9007199254740993
print(paddle.pow(17 * one, 13 * one).item())  # 9904578032905938, not 9904578032905937

# %% float8-nan
print(tensor([nan]).astype("float8_e4m3fn").astype("float32").item())  # 448.0, not nan

# %% float8-edge
print(tensor([470, 480]).astype("float8_e4m3fn").astype("float32").tolist())  # [nan, 448.0], not [448.0, 448.0]
print(tensor([62000, 66000]).astype("float8_e5m2").astype("float32").tolist())  # [inf, 57344.0], not [57344.0, 57344.0]

# %% full-like-int64
print(paddle.full_like(tensor([0], "int64"), 2**53 + 1).item())  # 9007199254740992, not 9007199254740993

# %% pow-grad-lowest-exponent
y = tensor([-(2**31)], "int32")
print(grad(lambda x: x**y, [3], dtype="int32"))  # [-2147483648], not [0]

# %% copysign-grad-lowest
y = tensor([3], "int8")
print(grad(lambda x: paddle.copysign(x, y), [-128], dout=3, dtype="int8"))  # [3], not [-3]

# %% lerp-rank-7
x = paddle.ones([1] * 7)
paddle.lerp(x, x, 0.25)  # raises ValueError: must be less than or equal to 6

# %% sqrt-subnormal
print(paddle.sqrt(tensor([1e-40] * 64))[0].item())  # 0.0, not 1e-20
print(paddle.rsqrt(tensor([1e-40] * 64))[0].item())  # inf, not 1e+20

# %% erfinv-near-one
print(paddle.erfinv(tensor([0.99999994])).item())  # inf, not 3.8325
