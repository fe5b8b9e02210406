import paddle
from paddle.incubate.nn.functional import fused_layer_norm, fused_rms_norm
from paddle.nn.quant import weight_quantize

paddle.disable_signal_handler()

x, weight = paddle.ones([2, 16]), paddle.ones([16])
INT8 = {"quant_scale": 0.5, "quant_max_bound": 127, "quant_min_bound": -127}

# %% rms-norm-avx-512
# On a CPU without AVX-512.
fused_rms_norm(x, weight, None, 1e-5, 1)  # dies with SIGILL

# %% layer-norm-avx-512
# On a CPU without AVX-512.
fused_layer_norm(x, weight, weight, 1e-5, begin_norm_axis=1)  # dies with SIGILL

# %% rms-norm-quantised
fused_rms_norm(x, weight, None, 1e-5, 1, **INT8)  # raises OSError: NOT supported quant int8

# %% layer-norm-quantised
fused_layer_norm(x, weight, weight, 1e-5, begin_norm_axis=1, **INT8)  # raises OSError: NOT supported quant int8

# %% llm-int8-arch-70
# For this arch the kernel swaps the extents of its codes before it transposes them. A tall matrix corrupts the heap.
codes = 127 - 254 * (paddle.arange(64 * 80).reshape([64, 80]) % 3 == 0).astype("int32")
out, _ = weight_quantize(codes.astype("float16"), "llm.int8", arch=70)
print(bool((out.numpy() == codes.numpy().T).all()))  # False, not True
