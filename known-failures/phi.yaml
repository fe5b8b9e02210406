# Defects of the CPU kernels in PaddlePaddle 3.3.1. Each has a smallest case, in its first entry or in its reason:
# `phi-run check --backend phi --kernel KERNEL --case CASE` runs one. An example in a reason gives the right value.

# add_double_grad with an operand absent
- {kernel: add_double_grad, case: neither, reason: &neither "with neither ddx nor ddy, ddout is never written"}
- {kernel: add_double_grad, case: "*,no=ddx+ddy", reason: *neither}

- {kernel: add_double_grad, case: axis-places-lone-*, reason: &lone "a lone operand is expanded without regard to axis"}
- {kernel: add_double_grad, case: "*,axis=*,no=dd?", reason: *lone}

- {kernel: add_double_grad, case: "shape-*x*x*x*x*x*x*x*x*+*x*x*x*x*x*x*x*,no=dd?", reason: a lone operand is expanded by a kernel that stops at rank 8}

# reshape_csr and its gradient
- {kernel: reshape_csr, case: last-batch-empty, reason: &batch "an empty last batch writes past the end of crows"}
- {kernel: reshape_csr*, case: empty-last-thin-*, reason: *batch}

- {kernel: reshape_csr*, case: no-entries, reason: &crows "with no entries, crows is never written"}
- {kernel: reshape_csr*, case: nnz-0-*, reason: *crows}

- {kernel: reshape_csr*, case: unsorted-entries, reason: &unsorted "unsorted columns send entries to the wrong row"}
- {kernel: reshape_csr*, case: shuffled-*, reason: *unsorted}
- {kernel: reshape_csr*, case: "repeated-[0-9i]*", reason: *unsorted}

# Shapes in both sparse reshapes
- {kernel: reshape_c*, case: no-cells, reason: &cells "with no cells, a 0 in shape still copies an extent, and crows is never written"}
- {kernel: reshape_c*, case: "empty-[0-9]*", reason: *cells}

- {kernel: "reshape_c??", case: position-past-int32, reason: &count "-1 is inferred from a 32-bit count of the cells"}
- {kernel: "reshape_c??", case: vast-*x-1, reason: *count}

- {kernel: reshape_coo, case: "vast-3[12]-int64-*", reason: &cut "extents in shape are cut to 32 bits"}
- {kernel: reshape_c*, case: "vast-[56]3-int64-*", reason: *cut}

# Run by --tag large
- {kernel: "*_grad", case: million-tenths*, reason: &running "a running sum in the dtype itself"}
- {kernel: "*_grad", case: many-ones*, reason: *running}

# NaN and infinity in sparse, row-wise and window kernels
- {kernel: relu_csr, case: [special-*, edges-*], reason: "NaN gives 0: relu([nan]) is [nan]"}
- kernel: relu_csr_grad
  case: [special-*, "[em]*,in=all", "infinite-*,in=dout"]
  cause: values
  reason: "dout is multiplied by 0, not blocked: out [0] and dout [inf] give [0]"

- {kernel: softmax, case: "special-*,axis=-1*", dtype: float32, reason: &row "a NaN may not reach the rest of a long row, all of which is NaN"}
- {kernel: softmax, case: "edges-*,axis=-1", dtype: float32, reason: *row}

- {kernel: pool2d, case: "special-*,kernel_size=3x3,*", reason: &lost "max drops a NaN that is not last: the window [nan, 1] gives nan"}
- {kernel: pool2d, case: "edges-*,kernel_size=3x3,*", reason: *lost}
- {kernel: pool2d, case: "masked-*,kernel_size=3x3,*", dtype: [float32, float64], reason: "max starts from the lowest finite value: the window [-inf] gives -inf"}

# Modes that are ignored, or wrong
- {kernel: pool2d*, case: "*,kernel_size=3x3,*,adaptive=True*", reason: &adaptive "max ignores adaptive: [[1, 2]] to 1x1 gives 2"}
- {kernel: pool2d*, case: "*,pooling_type=max,adaptive=True", reason: *adaptive}
- {kernel: pool2d*, case: ["*,paddings=0x2x1x0,pooling_type=avg,exclusive=False", "*=avg,*exclusive=False,padding_algorithm=SAME"], reason: "the divisor takes the top and left paddings for the bottom and right: [[3]] with 2 rows below and a 3x1 window gives 1"}

- {kernel: adamw, case: "mode-1,lr_ratio=*", reason: &ratio "lr_ratio scales the decay, but not the step"}
- {kernel: adamw, case: "*,lr_ratio=*", reason: *ratio}
- {kernel: adamw, case: "*,multi_precision=True*", reason: "master_param is ignored, as in mode-1,multi_precision=True"}

- {kernel: layer_norm_grad, case: "shape-3,*only=x_grad", reason: &scale "without scale_grad, x_grad leaves out scale"}
- {kernel: layer_norm_grad, case: "*,only=x_grad", reason: *scale}
- {kernel: layer_norm_grad, case: "*,only=x_grad+bias_grad", reason: *scale}
- {kernel: layer_norm_grad, case: "empty-*,only=[sb]*", reason: "with an empty x, as in empty-0x4, a null x_grad is allocated"}

# Arithmetic that is too narrow
- {kernel: pool2d_grad, case: "*,pooling_type=avg*", dtype: float64, reason: an average's weight is rounded to float32}
- {kernel: dropout*, case: "*,p=0.1", dtype: "*float16", reason: "1 - p is rounded to the dtype before the division"}
- {kernel: embedding_grad, dtype: "*float16", reason: "repeated ids are summed in the dtype itself, as in tail-17+4x2"}
- {kernel: pool2d_grad, dtype: float16, reason: overlapping windows are summed in the dtype itself}

# NaN, infinity and overflow in pointwise kernels
- kernel: relu
  case: [nan-stays, special-*, edges-*]
  cause: values
  reason: "NaN gives 0"
  script: scripts/paddle_pointwise.py#relu-nan
  reach: public
- kernel: [relu_grad, relu_double_grad, relu6_grad, thresholded_relu_grad, hardtanh_grad, hardsigmoid_grad, hard_shrink_grad, softshrink_grad]
  case: [blocks-infinity, special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "where the slope is 0, dout is multiplied by it, so that an infinity or a NaN leaks"
- kernel: [maximum_grad, minimum_grad, fmax_grad, fmin_grad, heaviside_grad]
  dtype: "*float*"
  case: [blocks-infinity, special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "dout is multiplied by a mask, so that an infinity or a NaN leaks"
- kernel: [ceil_grad, floor_grad, rint_grad, round_grad]
  dtype: ["*float*", complex*]
  case: [blocks-infinity, special-*, infinite-*]
  cause: values
  reason: "the gradient is 0·dout"
- {kernel: [ceil_grad, floor_grad], case: all-values, inputs: [inf, -inf, nan], reason: the gradient is 0·dout}
- kernel: [thresholded_relu, softshrink, hardswish_grad, erfinv]
  case: [infinite-operand, special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "an infinite x gives NaN, or a NaN is lost"
- kernel: [abs_grad, abs_double_grad]
  dtype: [float32, float64]
  case: [infinite-operand, special-*, edges-*, infinite-*, masked-*, subnormal-*]
  cause: values
  reason: "the sign is computed as x/|x|"
- kernel: sqrt
  dtype: float32
  case: [infinite-operand, special-*, edges-*, infinite-*]
  cause: values
  reason: "the vector path is wrong at infinity and at negative subnormals"
- kernel: rsqrt
  dtype: float32
  case: [negative-subnormal, edges-*]
  cause: values
  reason: "a negative subnormal gives -inf, not NaN"
- kernel: [logsigmoid, logsigmoid_grad]
  dtype: [float32, float64]
  case: [minus-infinity, special-*, edges-*, masked-*]
  cause: values
  reason: "-inf gives NaN"
- kernel: pow
  dtype: [float32, float64]
  case: [minus-infinity, special-*, edges-*, masked-*, "ties-*,factor=-1"]
  cause: values
  reason: "an odd power of -inf or of -0 loses its sign"
- kernel: digamma_grad
  case: [infinite-operand, special-*, edges-*, infinite-*]
  cause: values
  reason: "inf gives NaN"
- kernel: digamma_grad
  dtype: float64
  case: edges-*
  skip: true
  reason: "it takes a step for each unit of a negative x, so that x = [-1e15 - 0.5] hangs"
- kernel: [celu_grad, celu_double_grad, elu_double_grad]
  dtype: [float32, float64]
  case: [exp-overflows, special-*, edges-*, infinite-*, masked-*, plus-*, times-*, wide-*]
  cause: values
  reason: "exp overflows on the piece that is not taken, and is multiplied by 0"
- kernel: silu_grad
  dtype: [float32, float64]
  case: [exp-overflows, edges-*, times-60-*, wide-*]
  cause: values
  reason: "exp(-x) overflows, and gives NaN"
- kernel: logsigmoid_grad
  dtype: complex64
  case: [exp-overflows, edges-*, times-60-*, wide-*]
  cause: values
  reason: "exp(-x) overflows, and gives NaN"
- kernel: silu_grad
  dtype: complex64
  case: [exp-overflows-2, edges-*, times-60-*]
  cause: values
  reason: "the square of exp(-x) overflows, and gives NaN"
- kernel: [asinh_grad, acosh_grad]
  dtype: float32
  case: [square-overflows, edges-*]
  cause: values
  reason: "x² overflows, and gives NaN"
- kernel: [pow_double_grad, pow_triple_grad]
  dtype: [float32, float64]
  case: [vanishing-derivative, "edges-*,factor=0", "ties-*,factor=0"]
  cause: values
  reason: "a derivative that is 0 is computed as 0·x^-n, which is NaN near 0"
- kernel: pow_triple_grad
  dtype: [float32, float64]
  case: [vanishing-derivative-2, "edges-*,factor=1", "ties-*,factor=1"]
  cause: values
  reason: "a derivative that is 0 is computed as 0·x^-n, which is NaN near 0"
- kernel: [pow_double_grad, pow_triple_grad]
  dtype: int*
  case: "*,factor=0"
  skip: true
  reason: "an integer is raised to a negative power, which never ends"
- kernel: pow_triple_grad
  dtype: int*
  case: "*,factor=1"
  skip: true
  reason: "an integer is raised to a negative power, which never ends"

# Wrong formulas in pointwise kernels
- kernel: [divide_double_grad, multiply_double_grad, multiply_triple_grad, square_double_grad, log_double_grad, pow_double_grad, pow_triple_grad, abs_double_grad]
  dtype: complex*
  unless: [by-value, empty-*]
  cause: values
  reason: "it does not conjugate, as in the case conjugates"
- kernel: [sigmoid_double_grad, sigmoid_triple_grad, tanh_double_grad, tanh_triple_grad, softplus_double_grad, sin_double_grad, sin_triple_grad, cos_double_grad, cos_triple_grad]
  dtype: complex*
  unless: [by-value, empty-*, from-out]
  cause: values
  reason: "it does not conjugate, as in the case conjugates"
- kernel: elementwise_pow_grad
  dtype: complex*
  unless: [by-value, empty-*]
  cause: values
  reason: "it does not conjugate, as in the case conjugates"
- kernel: softsign_grad
  dtype: complex*
  unless: empty-*
  cause: values
  reason: "the complex gradient is wrong, as in the case conjugates"
- kernel: acosh_grad
  dtype: complex*
  unless: [by-value, empty-*]
  cause: values
  reason: "the sign is wrong left of the imaginary axis, as in the case left-half-plane"
- kernel: mish_grad
  case: [above-threshold, "*,threshold=2.5"]
  cause: values
  reason: "above the threshold, it is not the derivative of mish"
- kernel: [equal, not_equal]
  dtype: [bfloat16, float32, float64, complex*]
  case: [tiny-difference, edges-*, "*subnormal-*", wide-*]
  cause: values
  reason: "numbers within 1e-15 count as equal"
  script: scripts/paddle_pointwise.py#equal-within-1e-15
  reach: public
- kernel: subtract_double_grad
  dtype: float32
  case: [lower-rank-first, shape-0d+*, "shape-?+*", "shape-?x?+?x?x*", "shape-1x3*+*,axis=1*", equal-4+*, "equal-4x4+?x?x*"]
  cause: values
  reason: "where ddx has the lower rank, the result is negated"
- kernel: divide_double_grad
  dtype: float32
  case: [lower-rank-first, "equal-4+4x1x4,axis=1", "shape-3+4x1x2,axis=1"]
  reason: "with an axis and both operands broadcast, an intermediate has the wrong shape"
- kernel: multiply_double_grad
  dtype: float32
  case: [empty-sum, empty-*x1+*x0*, empty-*x1x*+*x0x*]
  cause: values
  reason: "a gradient that sums no terms is never written"
- kernel: multiply_triple_grad
  case: [broadcast, "*+[0-9a-cmn]*"]
  skip: true
  reason: "a broadcast gradient is not summed, but written past its end, which corrupts the heap"
- kernel: [lerp, lerp_grad]
  dtype: float32
  case: [rank-7, shape-*x*x*x*x*x*x*+*]
  cause: error
  reason: "it stops at rank 6"
- kernel: atan2_grad
  dtype: float32
  case: [empty-one-output, "empty-*,only=*"]
  cause: error
  reason: "with empty inputs, a null gradient is allocated"
- kernel: pow_double_grad
  case: [without-dx, "*,only=ddout"]
  cause: error
  reason: "it fails unless dx is asked for"
- kernel: pow_triple_grad
  case: [without-d-x, "*,only=out_d_d*"]
  cause: error
  reason: "it fails unless out_d_x is asked for"
- kernel: dropout
  case: downgrades-in-test
  cause: error
  reason: "in test mode, it refuses rank 1"

# Lost precision in pointwise kernels
- kernel: [maximum_grad, minimum_grad]
  dtype: bfloat16
  case: [subnormal-half, "half-subnormal-*,of=dout"]
  cause: values
  reason: "at a tie, half of a subnormal dout is rounded before the sum"
- kernel: [multiply_grad, multiply_double_grad, multiply_triple_grad, elementwise_pow_grad, remainder_grad]
  dtype: bfloat16
  unless: [by-value, empty-*]
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: scale
  dtype: "*float16"
  unless: [by-value, empty-*]
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: [celu_double_grad, elu_double_grad, leaky_relu_double_grad, softplus_double_grad, tanh_double_grad, tanh_triple_grad, erf_grad, expm1_grad]
  dtype: float16
  unless: [by-value, empty-*, from-out]
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: [log_double_grad, sqrt_double_grad, rsqrt_double_grad, sin_double_grad, cos_double_grad]
  dtype: float16
  unless: [by-value, empty-*]
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: [sin_triple_grad, cos_triple_grad]
  dtype: float16
  unless: empty-*
  cause: values
  reason: "each step is rounded to the dtype, as in the case rounds-once"
- kernel: [exp, sigmoid, silu, silu_grad, logsigmoid, logsigmoid_grad, softplus, softplus_grad, softplus_double_grad]
  dtype: complex128
  unless: empty-*
  cause: values
  reason: "exp is computed in complex64, as in the case full-precision"
- kernel: selu_grad
  dtype: float64
  unless: empty-*
  cause: values
  reason: "it is computed in float32, as in the case full-precision"
- kernel: [pow, pow_grad, pow_double_grad, pow_triple_grad]
  dtype: float64
  case: [full-precision, "*,factor=0.3"]
  cause: values
  reason: "factor is rounded to float32"
- kernel: [pow, pow_grad]
  dtype: complex128
  case: [full-precision, "*,factor=0.3"]
  cause: values
  reason: "factor is rounded to float32"
- kernel: [expm1, log1p]
  dtype: complex*
  unless: [by-value, empty-*, subnormal-parts, subnormal-parts-2]
  cause: values
  reason: "it is exp(x) - 1 or log(1 + x), which cancel, as in the case near-zero"
- kernel: erfinv
  unless: [by-value, empty-*]
  cause: values
  reason: "it goes through (x + 1)/2, which cancels, as in the case near-zero"
- kernel: digamma_grad
  dtype: float32
  case: [far-negative, times-*, wide-*]
  cause: values
  reason: "it loses digits at a negative x"
- kernel: exp
  dtype: float16
  case: [underflows, times-60-*, wide-*, edges-*]
  cause: values
  reason: "a float32 near 2^-77 is converted to a float16 of 2^-13, not 0"
- {kernel: exp, dtype: float16, case: all-values, inputs: [[-70, -45]], reason: the same conversion}
- kernel: cast
  dtype: [bfloat16, float32, float64, complex*]
  case: [underflows, edges-1031, wide-19]
  cause: values
  reason: "a float32 near 2^-77 is converted to a float16 of 2^-13, not 0"
- kernel: [fmax, fmin]
  dtype: int*
  unless: empty-*
  cause: values
  reason: "integers go through float32, as in the cases every-bit*"
- kernel: [trunc, copysign, copysign_grad]
  dtype: int64
  unless: empty-*
  cause: values
  reason: "integers go through float64, as in the case every-bit"
- kernel: elementwise_pow
  dtype: int64
  case: [every-bit, edges-*, masked-*]
  cause: values
  reason: "integers go through float64"
- kernel: elementwise_pow_grad
  dtype: int*
  case: [lowest-exponent*, special-*]
  cause: values
  reason: "y - 1 wraps at the lowest y"
- kernel: abs_double_grad
  dtype: int*
  unless: empty-*
  cause: values
  reason: "ddx·x overflows before it is divided by |x|, as in the cases lowest-integer*"
- kernel: copysign_grad
  dtype: int8
  unless: empty-*
  cause: values
  reason: "the lowest integer gets the wrong sign, as in the case lowest-integer"
- kernel: copysign_grad
  dtype: [int16, int32]
  case: [lowest-integer-*, special-*]
  cause: values
  reason: "the lowest integer gets the wrong sign"

# Reductions and scans
- kernel: [argmax, argmin]
  dtype: [float32, float64]
  case: [nan-wins, special-*, edges-*]
  cause: values
  reason: "NaN is skipped"
- kernel: p_norm
  case: [nan-wins, "edges-*,porder=*inf"]
  cause: values
  reason: "a norm of infinite order skips NaN"
- kernel: logsumexp
  case: [infinite, special-*, edges-*, infinite-*]
  cause: values
  reason: "an infinite peak gives NaN"
- kernel: logcumsumexp
  case: [masked, infinite, special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "NaN is skipped, -inf becomes the lowest finite value, and inf may give NaN"
- kernel: prod_grad
  dtype: [float32, float64]
  case: [zeros, special-*, edges-*, ties-*]
  cause: values
  reason: "the product is divided by x, so a 0 gives NaN"
- kernel: prod_grad
  dtype: int*
  unless: empty-*
  reason: "it multiplies by 1/x, which is 0, as in the case integers"
- kernel: prod_grad
  dtype: complex*
  unless: [empty-*, no-zero]
  cause: values
  reason: "it does not conjugate, as in the case conjugates"
- kernel: [frobenius_norm, frobenius_norm_grad]
  dtype: complex*
  unless: [empty-*, last-two-axes, no-elements]
  cause: values
  reason: "the norm is that of x², not |x|², as in the case complex of frobenius_norm"
- kernel: frobenius_norm_grad
  dtype: float64
  unless: empty-*
  cause: values
  reason: "1e-12 is added to the norm, as in the case small"
- kernel: frobenius_norm_grad
  dtype: float32
  case: [small, "launch-m-*,axis=-1"]
  cause: values
  reason: "1e-12 is added to the norm"
- kernel: p_norm
  dtype: float64
  case: [cubic, negative-order, "*,porder=3.0", "*,porder=-1.5"]
  cause: values
  reason: "1/porder is rounded to float32"
- kernel: mean
  dtype: int*
  case: every-bit
  cause: values
  reason: "integers go through float32"
- kernel: mean_all
  dtype: bfloat16
  unless: [empty-*, matrix]
  cause: values
  reason: "it sums in the dtype itself, as in the case past-256"
- kernel: mean_all_grad
  dtype: bfloat16
  unless: [empty-*, matrix]
  reason: "the count is rounded to the dtype, and that many elements are written, as in the case past-256"
- kernel: sum
  dtype: "*float16"
  case: [cast-comes-first, "mode-19x37,*out_dtype=int32"]
  cause: values
  reason: "x is summed before it is cast to out_dtype"
- kernel: sum
  dtype: ["*float*", int32]
  case: [no-elements-cast, "mode-3x0,*out_dtype=*"]
  cause: structure
  reason: "with no elements, out_dtype is ignored"
- kernel: [cumsum, cumsum_grad, logcumsumexp, logcumsumexp_grad]
  case: [exclusive-of-one, "shape-0d,*exclusive=True"]
  cause: values
  reason: "with one element, exclusive is ignored"
- kernel: [cumprod, cumprod_grad]
  case: [exclusive-rank-0, "shape-0d,*exclusive=True"]
  cause: values
  reason: "at rank 0, exclusive is ignored"
- kernel: [cumprod, cumprod_grad]
  case: [rank-0, "shape-0d,dim=-1"]
  cause: error
  reason: "at rank 0, an axis of -1 is refused"
- kernel: [p_norm, p_norm_grad]
  case: [rank-0, "shape-0d,axis=*"]
  reason: "at rank 0, the shape is read out of bounds"
- kernel: [argmax, argmin]
  case: [rank-7, "shape-?x?x?x?x?x?x?x*"]
  cause: error
  reason: "it stops at rank 6"
- kernel: [logsumexp, logsumexp_grad]
  case: [rank-5, "shape-?x?x?x?x?*"]
  cause: error
  reason: "it stops at rank 4"
- kernel: [max_grad, min_grad, amax_grad, amin_grad]
  case: [rank-5, "shape-?x?x?x?x?,*", "shape-?x?x?x?x?x?,*"]
  cause: values
  reason: "at ranks 5 and 6, x_grad is never written"
- kernel: [max_grad, min_grad, amax_grad, amin_grad]
  case: [long-*, launch-n-*, "launch-m-*,dims=0", launch-b-*, "dominant-6x4101x6,*"]
  skip: true
  reason: "its time grows with the square of the size"
- kernel: cumprod_grad
  case: [long-*, million-*, launch-n-*, "launch-m-*,dim=0", launch-b-*, "*4101*", "*4097*", "*2304*", "tail-1056*,dim=0", "changed-value-n,*", "every-m-n-*,dim=-1"]
  skip: true
  reason: "its time grows with the cube of the axis"

# Matrix products and convolutions
- kernel: matmul_grad
  case: [transposed-vector, "shape-3+*_x=True*", "shape-259+*_x=True*", "equal-4+4x*_x=True*", "*+[34],*_x=True,*_y=True*", "*+259,*_x=True,*_y=True*"]
  cause: error
  reason: "with transpose_x, a vector beside a matrix is transposed too, though matmul ignores the flag"
- {kernel: matmul_grad, case: [both-broadcast, shape-3x1x*+5x*], cause: error, reason: "it raises where both operands broadcast and y has the lower rank"}
- kernel: [matmul_grad, batch_norm_grad, group_norm_grad]
  case: ["empty-*,only=*", "shape-0x*,only=*"]
  cause: error
  reason: "with an empty operand, a gradient that is not wanted is allocated through its null pointer"
- {kernel: conv2d_grad, case: "*+0x*x3x3,*", cause: values, reason: "with no filters, input_grad is never written: it is all 0"}
- {kernel: matmul, dtype: int*, unless: [empty-*, "*-by-*"], cause: values, reason: "integers pass through floating point and saturate, as in the case wraps"}

# Norms
- kernel: batch_norm_grad
  case: ["*,only=*_grad", "*,no=scale*", "*,no=bias*"]
  unless: ["*=scale_grad+bias_grad", "*,only=x_grad", "*,no=scale+bias*", empty-*]
  cause: error
  reason: "scale_grad and bias_grad are made only if both are wanted, as in shape-3x4x2x2+4,data_layout=NCHW,only=bias_grad"
- kernel: batch_norm_grad
  case: [trainable-in-test, "*,is_test=True,trainable_statistics=True"]
  cause: values
  reason: "it ignores trainable_statistics, and so is not the gradient of batch_norm"
- kernel: group_norm
  case: [far-from-zero, plus-*, "positive-*,data_layout=NCHW", "launch-[ng]-*"]
  cause: values
  reason: "the variance is E[x²] - E[x]², which cancels"
- {kernel: group_norm_grad, case: [no-scale, "*,no=scale*"], cause: values, reason: "without scale, d_x leaves out the mean of d_y"}
- kernel: group_norm_grad
  case: [zero-scale, special-*, "ties-*,in=all"]
  cause: values
  reason: "the normalised x is taken from y, which has lost it where scale is 0"
- {kernel: group_norm_grad, case: ["empty-*x0[+x]*", "mode-*x0+*"], cause: values, reason: "with no elements, d_scale is NaN, and not 0"}

# Losses
- kernel: [log_softmax, cross_entropy_with_softmax]
  case: [far-below-the-peak, times-*, wide-*, dominant-*, masked-*, special-*, edges-*]
  unless: "*use_softmax=False"
  cause: values
  reason: "a logit more than 64 below the peak is clipped there, and a NaN may be too"
- kernel: cross_entropy_with_softmax
  case: [zero-probability, "ties-*,use_softmax=False", "edges-*,use_softmax=False"]
  cause: values
  reason: "an infinite loss is replaced by 1e20"

# Optimizers, and kernels that move values
- {kernel: full_like, dtype: int64, case: [every-bit, "*,val=9007199254740993"], reason: val passes through float64}
- {kernel: set_value, case: shape-0d*, cause: error, reason: "rank 0 is refused: x = 1 with the values [7] gives 7"}
- {kernel: [sgd, momentum], case: [master, "*,multi_precision=True*"], cause: values, reason: master_param is ignored}
- {kernel: momentum, case: [rescaled, "*,rescale_grad=0.25*"], cause: values, reason: rescale_grad is ignored}
- {kernel: sgd, dtype: bfloat16, cause: error, reason: "it reads learning_rate as bfloat16, though Paddle passes float32, as in one-step"}
- {kernel: split, case: [negative-axis, "*,axis=-*"], reason: "a negative axis is not counted from the end"}
- {kernel: split_with_num, case: [columns, "*,axis=-*"], cause: error, reason: "a negative axis is not counted from the end"}
- kernel: log_softmax_grad
  case: ["long-66001x2,axis=0", "launch-m-*,axis=0", "launch-n-*,axis=-1", launch-b-*]
  skip: true
  reason: "its time grows with the square of the axis"

# Gathers, segments and graphs
- kernel: gather_grad
  case: ["shape-3x4x2+0d,axis=1", "equal-*+0d,axis=1"]
  cause: values
  reason: "with an index of rank 0 on an inner axis, the gradient goes to the wrong cells"
- kernel: [gather_grad, index_select_grad]
  dtype: bfloat16
  case: ["tail-3x4+17,*=0", special-*, tail-*, tile-*, positive-*, repeated-*, all-equal-*, half-*, offset-*, changed-dtype-*]
  cause: values
  reason: "repeated indices are summed in the dtype itself"
- kernel: index_select_grad
  case: ["repeated-int32-7x11+5,dim=0", repeated-*, wide-*]
  reason: "a negative index, which index_select takes, is not counted from the end, so it writes before x_grad"
- kernel: take_along_axis*
  case: ["shape-3x4x2+3x5x2,axis=-2", "*,axis=-*"]
  reason: "a negative axis is not counted from the end"
- {kernel: segment_pool, case: [empty-0x4+0, empty-0x*], cause: crash, reason: "with no rows, it reads the last id all the same"}
- kernel: segment_pool
  dtype: [float32, float64]
  case: ["edges-19x37+19,pooltype=MAX", "edges-*,pooltype=MIN"]
  cause: values
  reason: "MAX and MIN drop a NaN"
- kernel: segment_pool
  dtype: float16
  unless: empty-*
  cause: values
  reason: "a segment is summed in the dtype itself, as in tail-17x4+17"
- {kernel: adam, case: ["mode-1,multi_precision=True", "*,multi_precision=True*"], cause: values, reason: master_param is ignored}
- kernel: nll_loss
  unless: ["*reduction=none*", empty-*, invalid-*, "*x0,*"]
  cause: memory
  reason: "for the mean and the sum, an ignored label writes a 0 past out, as in the case weighted-mean"
- kernel: nll_loss
  case: [tail-1056x*, tail-4097x*, million-*, positive-2304x*, race-*, launch-n-*, long-66001x*, dominant-4101x*]
  skip: true
  reason: "for the mean and the sum, an ignored label writes a 0 past out, as in the case weighted-mean"

# Sparse kernels along axes
- kernel: [transpose_c*, slice_c*, sum_coo_grad, sum_csr*]
  case: ["equal-int32-4x4,*", "*-int32-*", offset-odd-*]
  cause: error
  reason: "int32 indices are read as int64"
- kernel: [transpose_coo*, slice_coo*]
  case: ["shape-3x4x2,*,dense=?", "equal-4x4x4,*,dense=?"]
  unless: "*,perm=1x0x2,*"
  reason: "dense dims are neither transposed nor sliced"
- {kernel: transpose_csr*, case: "empty-0x4x2,perm=1x2x0", reason: "with no batches, crows is read or left unwritten"}
- kernel: sum_coo
  case: [everything, "*,axis=", "*,axis=,*"]
  cause: structure
  reason: "a sum over all axes has indices of rank 1"
- kernel: [sum_coo, sum_csr]
  dtype: [int32, bool]
  unless: ["*,axis=", "*,axis=,*", "*,dtype=*", everything]
  cause: structure
  reason: "the values keep the dtype, though the tensor is int64, as in the case rows"
- kernel: sum_c??_grad
  case: ["nnz-0-3x4,axis=", "nnz-0-*,axis=", "empty-[0-9]*,axis="]
  cause: crash
  reason: "with no entries, a sum over all axes reads dout's first"
- kernel: sum_csr
  case: ["shape-3x4x2,axis=-1*", "equal-4x4x4,axis=-1*"]
  cause: structure
  reason: "the sum of a batch has the wrong crows"
- kernel: sum_csr_grad
  case: [rows, "*,axis=-1*"]
  cause: values
  reason: "a row's entries get the gradient of another row"
- {kernel: softmax_csr*, case: ["nnz-0-3x4,*", nnz-0-*, "empty-*x0,*"], cause: crash, reason: "with no entries, it reads the first"}
- {kernel: softmax_coo*, case: vast-*, skip: true, reason: &cost "its time or memory follows the cells, and not the entries"}

# Arithmetic on two sparse tensors
- {kernel: ["*_c??_c??", "*_c??_c??_grad"], case: vast-*, skip: true, reason: *cost}
- kernel: ["add_c??_c??", "subtract_c??_c??"]
  case: [repeated-3x4, repeated-*]
  unless: "repeated-int32-full-*"
  cause: values
  reason: &merge "entries are merged as if they were sorted and distinct"
- kernel: ["add_c??_c??", "subtract_c??_c??"]
  case: [shuffled-*full-*, shuffled-*banded-*, "banded-16x16x16,dense=1", repeated-int32-full-*]
  skip: true
  reason: "it makes room for no more entries than cells, and a merge of full or unsorted tensors corrupts the heap"
- {kernel: ["add_c??_c??_grad", "subtract_c??_c??_grad"], case: [shuffled-3x4, shuffled-*, repeated-*], cause: values, reason: *merge}
- kernel: subtract_c??_c??_grad
  unless: [two-patterns, "*,only=dx"]
  skip: true
  reason: &past "dy is negated over dout's length, which corrupts the heap"
- {kernel: "subtract_c??_c??_grad", case: two-patterns, cause: memory, reason: *past}
- kernel: [add_csr_csr, subtract_csr_csr, multiply_csr_csr, coo_to_csr]
  case: [nnz-0-3x4, nnz-0-*, "empty-[0-9]*"]
  cause: structure
  reason: *crows
- {kernel: divide_csr_csr, case: [empty-3x0, "empty-[0-9]*"], cause: structure, reason: *crows}
- {kernel: dense_to_csr, case: [empty-3x0, "empty-[0-9]*", ones-1x1, tile-2x2, every-m-n-*], cause: structure, reason: *crows}
- {kernel: ["*_csr_csr", "*_csr_csr_grad", coo_to_csr], case: empty-last-thin-3x4x4097, skip: true, reason: *batch}
- kernel: "*_csr_csr_grad"
  case: [shape-3x4x2*, "*-*x*x*"]
  cause: values
  reason: "of a batch of matrices, only the first gets its gradient"
- kernel: ["divide_c??_c??", "divide_c??_c??_grad"]
  dtype: int*
  cause: error
  reason: "integers are divided in the cells that y does not store too, which raises, as in shape-3x4"

# Sparse conversions
- {kernel: coalesce_coo, dtype: float16, case: repeated-int32-19x37, cause: values, reason: repeats are summed in the dtype itself}
- {kernel: coalesce_coo, case: [vast-31-int32-51812x51809, vast-*-int32-*], cause: structure, reason: "a cell's position overflows int32"}
- {kernel: coo_to_csr, case: [shuffled-3x4, shuffled-*, repeated-*], unless: "*-sorted-*", cause: structure, reason: unsorted entries go to the wrong rows}
- kernel: [coo_to_dense, csr_to_dense, "mask_as_c??_grad", sparse_coo_tensor_grad]
  case: [repeats-add-up, repeated-*]
  cause: values
  reason: "of repeated entries, one overwrites the others"
- {kernel: sparse_coo_tensor_grad, case: vast-*-int32-*, cause: values, reason: "a cell's position overflows int32"}

# Functions of the stored values, most of which share the defects of the dense kernels
- kernel: [abs_csr, asin_csr, asinh_csr, atan_csr, atanh_csr, expm1_csr, log1p_csr, sin_csr, sinh_csr, square_csr, tan_csr, tanh_csr]
  case: [empty-3x0, "empty-[0-9]*"]
  cause: error
  reason: "with no cells, the output is left without crows or values"
- {kernel: "abs_c??", dtype: complex*, case: [nnz-0-3x4, nnz-0-*, "empty-[0-9]*"], cause: structure, reason: "with no entries, the values stay complex"}
- kernel: ["expm1_c??", "log1p_c??"]
  dtype: complex*
  unless: [empty-*, nnz-0-*]
  cause: values
  reason: "it is exp(x) - 1 or log(1 + x), which cancel, as in the case near-zero"
- {kernel: "pow_c??", case: [special-*, edges-*, masked-*, "ties-*,factor=-1"], cause: values, reason: "an odd power of -inf or of -0 loses its sign"}
- kernel: sqrt_c??
  dtype: float32
  case: [special-*, edges-*, infinite-*, subnormal-*]
  cause: values
  reason: "the vector path is wrong at infinity and at negative subnormals"
- {kernel: relu_coo, case: [special-*, edges-*], cause: values, reason: "NaN gives 0"}
- kernel: [relu_coo_grad, "relu6_c??_grad"]
  case: [special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "where the slope is 0, dout is multiplied by it, so that an infinity or a NaN leaks"
- kernel: abs_c??_grad
  dtype: [float32, float64]
  case: [special-*, edges-*, infinite-*, masked-*]
  cause: values
  reason: "the sign is computed as x/|x|"
- {kernel: "asinh_c??_grad", dtype: float32, case: edges-*, cause: values, reason: "x² overflows, and gives NaN"}
