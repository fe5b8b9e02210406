# Defects of PyTorch 2.13.0 on the CPU. scripts/ reproduces those of the core kernels without phi-run.
- kernel: addmm_coo_dense
  dtype: "*float16"
  reason: COO addmm rounds to the half-precision dtype after every term

- {kernel: addmm_coo_dense, case: beta-0-and-no-entries, reason: &leak "with no entries, COO addmm multiplies input by a beta of 0, so its NaNs leak"}
- {kernel: addmm_coo_dense, case: "nnz-0-special-*beta=0", reason: *leak}

- {kernel: add, case: special-*, dtype: complex*, reason: &parts "complex add multiplies y by 1+0j, so an infinity or NaN in one part makes the other NaN"}
- {kernel: add_double_grad, case: special-*, dtype: complex*, reason: *parts}
- {kernel: add, case: "infinite-*,in=y", dtype: complex*, reason: *parts}
- {kernel: add_double_grad, case: "infinite-*,in=ddy", dtype: complex*, reason: *parts}

# Infinity and overflow
- kernel: [subtract, multiply_double_grad]
  dtype: complex*
  case: [infinite-part, special-*, infinite-*]
  cause: values
  reason: "complex add multiplies y by 1+0j, so an infinity or NaN in one part makes the other NaN"
- kernel: embedding_grad
  dtype: complex*
  case: [infinite-part, special-*, infinite-*]
  cause: values
  reason: "complex add multiplies y by 1+0j, so an infinity or NaN in one part makes the other NaN"
- kernel: copysign_grad
  dtype: "*float*"
  case: [blocks-infinity, special-*, edges-*, infinite-*]
  cause: values
  reason: "at 0, dout is multiplied by 0, so that an infinity or a NaN leaks"
- kernel: elementwise_pow_grad
  dtype: float32
  case: [blocks-infinity, special-*]
  cause: values
  reason: "at 0, dout is multiplied by 0, so that an infinity or a NaN leaks"
- kernel: [sinh, cosh]
  dtype: [bfloat16, float32, float64]
  case: [early-overflow*, edges-*, times-60-*]
  cause: values
  reason: "the vector path overflows where exp does, before the result would"
- {kernel: [sinh, cosh], dtype: bfloat16, case: all-values, inputs: [-89, 89], reason: the same overflow}
- {kernel: lgamma, dtype: bfloat16, case: [early-overflow], reason: &lgamma it overflows just before the result would}
- {kernel: lgamma, dtype: bfloat16, case: all-values, inputs: [[4.0e+36, 4.1e+36]], reason: *lgamma}
- kernel: remainder
  dtype: [bfloat16, float32, float64]
  case: [vast-quotient*, edges-*, "half-subnormal-*,of=y"]
  cause: values
  reason: "the vector path gives NaN where x/y overflows"
- kernel: log1p
  dtype: complex*
  case: [subnormal-parts*, subnormal-*, edges-*]
  cause: values
  reason: "subnormal parts give NaN"

# Lost precision
- kernel: [rsqrt, floor_divide, prod]
  dtype: "*float16"
  unless: [by-value, empty-*, no-elements, outer-axes]
  cause: values
  reason: "each step is rounded to the dtype, as in the cases round*-once"
- kernel: sigmoid_grad
  dtype: float16
  unless: [by-value, empty-*]
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: pow
  dtype: "*float16"
  case: [rounds-once*, "*,factor=*"]
  cause: values
  reason: "factor, or each step of a whole power, is rounded to the dtype"
- kernel: softmax
  dtype: "*float16"
  case: [rounds-once, "*,axis=0*", "*x*x*,axis=1*"]
  cause: values
  reason: "on any axis but the last, exp is rounded to the dtype before the division"
- kernel: dropout
  dtype: "*float16"
  case: "*,p=0.1"
  cause: values
  reason: "1/(1 - p) is rounded to the dtype before the product, as in mode-19x37,p=0.1"
- kernel: [embedding_grad, pool2d_grad]
  dtype: "*float16"
  unless: [empty-*, first-of-a-tie-adds-up, repeats-add-up]
  cause: values
  reason: "repeats are summed in the dtype itself, as in the case rounds-once"
- kernel: layer_norm_grad
  dtype: "*float16"
  unless: empty-*
  cause: values
  reason: "scale_grad and bias_grad are summed in the dtype itself, as in the case two-rows"
- kernel: erf
  dtype: "*float16"
  case: [near-zero, edges-*, "*subnormal-*", positive-*, tail-*, thousandths-*, wide-*]
  cause: values
  reason: "the vector path has only absolute accuracy near 0"
- {kernel: erf, case: all-values, inputs: [[-0.1, 0.1]], reason: the same approximation}
- kernel: digamma_grad
  dtype: float64
  unless: [empty-*, infinite-operand]
  cause: values
  reason: "its series has the terms for float32, as in the case full-precision"
- kernel: digamma_grad
  dtype: float32
  case: [vast-negative, wide-*]
  cause: values
  reason: "it takes sin(πx) of a rounded πx"
- kernel: [conv2d_grad, depthwise_conv2d_grad]
  dtype: "*float16"
  unless: [empty-*, strided, two-channels]
  cause: values
  flaky: true
  reason: "on a CPU without instructions for the dtype it sums in the dtype itself, as in shape-3x4x2x5+*"
- kernel: "*conv2d*"
  dtype: bfloat16
  case: "*subnormal-*"
  cause: values
  flaky: true
  reason: "with bfloat16 instructions, subnormals are flushed: 1e-39 times a filter of 1 is 1e-39"
- kernel: "*conv2d*"
  dtype: bfloat16
  case: [special-*, infinite-*]
  cause: values
  flaky: true
  reason: "with bfloat16 instructions and an odd count of channels, an infinity makes NaN in windows that do not hold it"
- kernel: batch_norm_grad
  dtype: "*float16"
  unless: [empty-*, training]
  cause: values
  reason: "with channels last, x_grad takes sums that were rounded to the dtype, as in shape-2x3x4+4,data_layout=NHWC"
- kernel: log_softmax
  dtype: "*float16"
  case: [two-rows, "*,axis=-1*"]
  cause: values
  reason: "along the last axis, the sum and its logarithm are rounded to the dtype"
- kernel: [group_norm, group_norm_grad]
  case: [far-from-zero, "plus-*,data_layout=NHWC*"]
  dtype: float32
  cause: values
  reason: "with channels last, the variance is E[x²] - E[x]², which cancels"

# Sparse and graph kernels
- kernel: [gather_grad, index_select_grad, "add_c??_c??", "subtract_c??_c??", coo_to_dense*, csr_to_dense, mask_as_*]
  dtype: complex*
  case: [special-*, infinite-*]
  cause: values
  reason: *parts
- kernel: [coo_to_dense_grad, mask_as_coo, mask_as_csr]
  dtype: complex*
  case: signed-zero-*
  cause: values
  reason: "a complex value is multiplied by a mask of 1+0j, so a part that is -0 becomes 0"
- kernel: softmax_coo*
  case: ["empty-3x4x0,axis=0,dense=1", "empty-*x0,axis=0,dense=1"]
  cause: structure
  reason: "where the dense dim is empty, the entries are dropped"
- {kernel: softmax_coo*, case: "vast-53-*,axis=-1", skip: true, reason: "its time follows the rows, and not the entries"}
- {kernel: "log1p_c??", dtype: complex*, case: [subnormal-*, edges-*], cause: values, reason: "subnormal parts give NaN"}
- kernel: pow_c??
  dtype: "*float16"
  case: "*,factor=*"
  cause: values
  reason: "factor, or each step of a whole power, is rounded to the dtype"
- kernel: sinh_c??
  dtype: [bfloat16, float32, float64]
  case: [edges-*, times-60-*]
  cause: values
  reason: "the vector path overflows where exp does, before the result would"
