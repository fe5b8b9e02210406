# Defects of the CPU kernels in PaddlePaddle 3.3.1. `phi-run defects` prints them with their scripts.

# NaN, infinity and overflow in pointwise kernels
- kernel: [relu, relu_coo, relu_csr]
  when: x.has_nan
  cause: values
  error: finite
  reason: NaN gives 0
  script: scripts/paddle_pointwise.py#relu-nan
  reach: public
- kernel: [relu_grad, relu_double_grad, relu6_grad, thresholded_relu_grad, hardtanh_grad, hardsigmoid_grad, hard_shrink_grad, softshrink_grad, relu_coo_grad, relu6_coo_grad, relu_csr_grad, relu6_csr_grad]
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: where the slope is 0, dout is multiplied by it, so that an infinity or a NaN leaks
  script: scripts/paddle_pointwise.py#flat-slope
  reach: public
- kernel: [maximum_grad, minimum_grad, fmax_grad, fmin_grad, heaviside_grad]
  dtype: [bfloat16, float32, float64]
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: dout is multiplied by a mask, so that an infinity or a NaN leaks
  script: scripts/paddle_pointwise.py#unchosen-operand
  reach: public
- kernel: [ceil_grad, floor_grad, rint_grad, round_grad]
  dtype: [complex*, "*float16", float32, float64]
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: the gradient is 0·dout, so that an infinity or a NaN leaks
  script: scripts/paddle_pointwise.py#rounding-grad
  reach: public
- kernel: [thresholded_relu, hardswish_grad, softshrink]
  when: any.has_nan or any.has_inf
  cause: values
  error: nan
  reason: a piece that is not taken is multiplied by 0, so that an infinite x gives NaN
  script: scripts/paddle_pointwise.py#unchosen-piece
  reach: public
- kernel: erfinv
  when: x.largest > 1 or x.has_inf
  cause: values
  error: inf
  reason: outside [-1, 1] it gives an infinity, and not NaN
  script: scripts/paddle_pointwise.py#erfinv-outside
  reach: public
- kernel: erfinv
  dtype: float32
  when: x.largest > 0.9999999
  cause: values
  error: inf
  reason: just below 1 it gives an infinity
  script: scripts/paddle_pointwise.py#erfinv-near-one
  reach: public
- kernel: [abs_grad, abs_double_grad, abs_coo_grad, abs_csr_grad]
  dtype: [float32, float64]
  when: any.has_inf or any.has_huge or any.has_tiny
  cause: values
  error: nan
  reason: the sign is computed as x/|x|
  script: scripts/paddle_pointwise.py#abs-grad
  reach: public
- kernel: abs_double_grad
  dtype: [float32, float64]
  when: any.has_tiny and (any.has_subnormal or any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: 2
  reason: the sign is computed as x/|x|
  script: scripts/paddle_pointwise.py#abs-grad
  reach: public
- kernel: [sqrt, sqrt_coo, sqrt_csr]
  dtype: float32
  when: x.has_inf
  cause: values
  error: nan
  reason: infinity gives NaN
  script: scripts/paddle_pointwise.py#sqrt-infinity
  reach: public
- kernel: [sqrt, rsqrt, sqrt_coo, sqrt_csr]
  dtype: float32
  when: x.has_subnormal and x.has_negative
  cause: values
  error: inf
  reason: a negative subnormal gives an infinity, and not NaN
  script: scripts/paddle_pointwise.py#sqrt-negative-subnormal
  reach: public
- kernel: [rsqrt, sqrt_coo]
  dtype: float32
  when: x.has_subnormal
  cause: values
  error: [inf, zeros]
  reason: a subnormal counts as 0
  script: scripts/paddle_pointwise.py#sqrt-subnormal
  reach: public
- kernel: [sqrt, sqrt_coo, sqrt_csr]
  dtype: float32
  when: x.has_subnormal and (any.has_subnormal or any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: 2
  reason: a subnormal counts as 0
  script: scripts/paddle_pointwise.py#sqrt-subnormal
  reach: public
- kernel: [logsigmoid, logsigmoid_grad]
  dtype: [float32, float64]
  when: x.has_minus_inf
  cause: values
  error: nan
  reason: -inf gives NaN
  script: scripts/paddle_pointwise.py#logsigmoid-minus-infinity
  reach: public
- kernel: [pow, pow_coo, pow_csr]
  dtype: [float32, float64]
  when: factor % 2 == 1 and (x.has_minus_inf or x.has_minus_zero)
  cause: values
  error: inf
  reason: an odd power of -inf or of -0 loses its sign
  script: scripts/paddle_pointwise.py#pow-sign
  reach: public
- kernel: digamma_grad
  when: x.has_inf
  cause: values
  error: nan
  reason: infinity gives NaN
  script: scripts/paddle_pointwise.py#digamma-grad-infinity
  reach: public
- kernel: digamma_grad
  dtype: float64
  when: x.min * x.size < -1e9
  skip: true
  reason: its time grows with the size of a negative x, so that -1e15 hangs
  script: scripts/paddle_pointwise.py#digamma-grad-hangs
  reach: public
- kernel: digamma_grad
  dtype: float32
  when: x.min < -1
  cause: values
  error: [inf, nan]
  reason: "at a negative x it can be wholly wrong: -174.25 gives -0.006, not 19.7"
  script: scripts/paddle_pointwise.py#digamma-grad-negative
  reach: public
- kernel: digamma_grad
  dtype: float32
  when: x.min < -1 and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  error: [5.0e+18, negated]
  reason: "at a negative x it can be wholly wrong: -174.25 gives -0.006, not 19.7"
  script: scripts/paddle_pointwise.py#digamma-grad-negative
  reach: public
- kernel: celu_grad
  when: x.max > 5 or any.has_inf or any.has_nan
  cause: values
  error: nan
  reason: exp overflows on the piece that is not taken, and is multiplied by 0
  script: scripts/paddle_pointwise.py#celu-grad-overflow
  reach: public
- kernel: [elu_double_grad, celu_double_grad]
  when: x.max > 5 or any.has_inf or any.has_nan or any.has_huge
  cause: values
  error: nan
  reason: exp overflows on the piece that is not taken, and is multiplied by 0
  script: scripts/paddle_higher_order.py#elu-overflow
  reach: public
- kernel: silu_grad
  when: x.min < -40
  cause: values
  error: [inf, nan]
  reason: x·exp(-x) overflows, and gives an infinity or NaN
  script: scripts/paddle_pointwise.py#silu-grad-overflow
  reach: public
- kernel: logsigmoid_grad
  dtype: complex*
  when: x.min < -40
  cause: values
  error: nan
  reason: exp(-x) overflows, and gives NaN
  script: scripts/paddle_pointwise.py#complex-logsigmoid-grad
  reach: public
- kernel: [asinh_coo_grad, asinh_csr_grad, asinh_grad, acosh_grad]
  dtype: [complex*, float32]
  when: any.has_huge
  cause: values
  error: nan
  reason: x² overflows, and gives NaN
  script: scripts/paddle_pointwise.py#square-overflows
  reach: public
- kernel: [pow_double_grad, pow_triple_grad]
  dtype: [complex*, float32, float64]
  when: factor in [0, 1] and (x.has_zero or x.smallest < 1e-6 or any.has_nan or any.has_inf)
  cause: values
  error: nan
  reason: a derivative that is 0 is NaN where x is NaN, or at or near 0
  script: scripts/paddle_higher_order.py#pow-vanishing
  reach: public
- kernel: pow_double_grad
  dtype: int*
  when: factor < 1
  skip: true
  reason: with a factor of 0, or of 1 in the third derivative, integers hang
  script: scripts/paddle_higher_order.py#pow-integers-hang
  reach: public
- kernel: pow_triple_grad
  dtype: int*
  when: factor < 2
  skip: true
  reason: with a factor of 0, or of 1 in the third derivative, integers hang
  script: scripts/paddle_higher_order.py#pow-integers-hang
  reach: public

# Wrong formulas in pointwise kernels
- kernel: [tanh_double_grad, tanh_triple_grad, sigmoid_double_grad, sigmoid_triple_grad, softplus_double_grad, add_double_grad, multiply_double_grad, multiply_triple_grad, divide_double_grad, log_double_grad, square_double_grad, pow_double_grad, pow_triple_grad, abs_double_grad, sin_double_grad, sin_triple_grad, cos_double_grad, cos_triple_grad]
  dtype: complex*
  cause: values
  output: [d_ddx, d_ddy, d_out_new, d_x, d_x_new, d_y, ddout, dout, dout_new, dx, dy, out_d_ddx, out_d_dout, out_d_x]
  error: 5.0e+06
  reason: a higher derivative does not conjugate
  script: scripts/paddle_higher_order.py#conjugates
  reach: public
- kernel: [tanh_double_grad, tanh_triple_grad, sigmoid_double_grad, sigmoid_triple_grad, softplus_double_grad, multiply_double_grad, multiply_triple_grad, divide_double_grad, log_double_grad, square_double_grad, pow_double_grad, pow_triple_grad, abs_double_grad, sin_double_grad, sin_triple_grad, cos_double_grad, cos_triple_grad]
  dtype: complex*
  case: [conjugates, every-n-n, shape-0d, "shape-0d,no=d_ddout", "shape-0d,no=d_dout_new,values=mixed", "shape-0d,no=ddx,no=d_dy,no=d_ddout,values=exact", "shape-0d,no=ddy,values=mixed", "shape-0d,no=dout", "shape-0d,values=mixed", "shape-1x1+1,no=dx,values=mixed", "shape-1x1+1,values=mixed", shape-3, shape-3+0d, "shape-3+0d,values=mixed", "shape-3x4+0d,values=mixed", "shape-3x4+1x1,no=dx,no=ddy", "shape-3x4x1+1x1x2,no=dx,no=ddx", "shape-3x4x2+0d,values=mixed", tail-1, "tail-1,factor=2,values=mixed", "tail-1,no=dout,again", "tail-1,no=dx,no=ddy,threads", "tail-1,values=mixed", "tail-1x1,no=dx,values=mixed,again", "tail-1x1x1025x2+1,no=dx", "tail-1x1x1x4097+1,no=dx", "tail-1x1x4097+1,axis=1,no=dx,no=ddx,threads", "tail-1x4097x1x1+1x1x1x1,no=dx,no=ddy,skewed", tail-300x1x1x1x1x2x2+1x1x1x1x2x1, tail-3x1+1, "tail-3x2x8x8+1,no=dx,no=ddx", "tail-4097,values=positive", "tail-576x1+1x1x1,axis=0,values=mixed,again", "tail-8x1x64x3+1,values=exact", threads-mxn+n, threads-n]
  cause: values
  output: [d_ddx, d_ddy, d_out_new, d_x, d_x_new, d_y, ddout, dout, dout_new, dx, dy, out_d_ddx, out_d_x]
  error: negated
  reason: a higher derivative does not conjugate
  script: scripts/paddle_higher_order.py#conjugates
  reach: public
- kernel: [tanh_double_grad, tanh_triple_grad, sigmoid_double_grad, sigmoid_triple_grad, softplus_double_grad, multiply_double_grad, multiply_triple_grad, divide_double_grad, pow_double_grad, pow_triple_grad, abs_double_grad, sin_double_grad, sin_triple_grad, cos_double_grad, cos_triple_grad]
  dtype: complex*
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  output: [d_ddx, d_out_new, d_x, d_x_new, d_y, ddout, dout, dout_new, dx, dy, out_d_ddx, out_d_x]
  error: [1.0e+300, inf, nan, negated]
  reason: a higher derivative does not conjugate
  script: scripts/paddle_higher_order.py#conjugates
  reach: public
- kernel: elementwise_pow_grad
  dtype: complex*
  cause: values
  error: 50000
  reason: the complex gradient is wrong
  script: scripts/paddle_pointwise.py#complex-pow-grad
  reach: public
- kernel: elementwise_pow_grad
  dtype: complex*
  case: ["shape-0d+3x4,values=mixed", "shape-0d+3x4x2,values=mixed", "shape-0d,values=mixed", "shape-1x1+1,values=mixed", shape-3+0d, "shape-3x4+0d,values=mixed", shape-3x4+2x1x1, tail-1, "tail-1+0d,skewed", tail-1x1x1x1x1+300x1x2x1x2, tail-1x1x1x1x1x1+300x1x2x1x2x1, tail-1x1x1x1x1x1x1x1x1+300x1x1x1x1x1x2x1x2, "tail-1x1x4097+1x1,skewed", tail-1x577x2x1+1x1x1x1, tail-300x1x1x1x1x1x1x2x2+1x1x1x1x1x1x2x1, "tail-4097+0d,threads", threads-mxn+n, "tile-16+0d,values=mixed,again"]
  cause: values
  error: negated
  reason: the complex gradient is wrong
  script: scripts/paddle_pointwise.py#complex-pow-grad
  reach: public
- kernel: elementwise_pow_grad
  dtype: complex*
  when: any.has_huge or any.has_inf or any.has_nan
  cause: values
  error: [2.0e+16, negated]
  reason: the complex gradient is wrong
  script: scripts/paddle_pointwise.py#complex-pow-grad
  reach: public
- kernel: softsign_grad
  dtype: complex*
  cause: values
  error: 500
  reason: the complex gradient is wrong
  script: scripts/paddle_pointwise.py#complex-softsign-grad
  reach: public
- kernel: softsign_grad
  dtype: complex*
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: 5.0e+213
  reason: the complex gradient is wrong
  script: scripts/paddle_pointwise.py#complex-softsign-grad
  reach: public
- kernel: softsign_grad
  dtype: complex*
  when: x.has_zero
  cause: values
  error: nan
  reason: the complex gradient is NaN at 0
  script: scripts/paddle_pointwise.py#complex-softsign-grad
  reach: public
- kernel: acosh_grad
  dtype: complex*
  when: x.has_negative or x.has_minus_zero
  cause: values
  error: [5, negated]
  reason: the sign is wrong left of the imaginary axis
  script: scripts/paddle_pointwise.py#complex-acosh-grad
  reach: public
- kernel: mish_grad
  when: x.max > threshold
  cause: values
  error: 0.02
  reason: above the threshold, it is not the derivative of mish
  script: scripts/paddle_pointwise.py#mish-grad-threshold
  reach: private
- kernel: [equal, not_equal, equal_raw, not_equal_raw]
  dtype: [complex*, bfloat16, float32, float64]
  when: x.smallest < 2e-8 or y.smallest < 2e-8
  cause: values
  error: [2, zeros]
  reason: numbers within 1e-15 count as equal
  script: scripts/paddle_pointwise.py#equal-within-1e-15
  reach: public
- kernel: add_double_grad
  when: ddx.absent and ddy.absent
  cause: values
  reason: with neither ddx nor ddy, ddout is never written
  script: scripts/paddle_kernels.cc#add-double-grad-neither
  reach: c++
- kernel: add_double_grad
  when: axis != -1 and ddx.absent != ddy.absent
  cause: [error, values]
  error: 1
  reason: a lone operand is expanded without regard to axis
  script: scripts/paddle_operators.py#add-axis
  reach: private
- kernel: add_double_grad
  when: dout.rank > 8 and ddx.absent != ddy.absent
  cause: error
  reason: a lone operand is expanded by a kernel that stops at rank 8
  script: scripts/paddle_higher_order.py#add-rank-9
  reach: public
- kernel: subtract_double_grad
  when: ddx.rank < y.rank
  cause: values
  error: [inf, negated]
  reason: where ddx has the lower rank, the result is negated
  script: scripts/paddle_operators.py#subtract-lower-rank
  reach: private
- kernel: divide_double_grad
  when: axis != -1 and y.shape != out.shape
  cause: error
  reason: with an axis and both operands broadcast, an intermediate has the wrong shape
  script: scripts/paddle_operators.py#divide-axis
  reach: private
- kernel: multiply_double_grad
  when: dout.size == 0
  cause: values
  output: dx
  reason: a gradient that sums no terms is never written
  script: scripts/paddle_operators.py#multiply-empty
  reach: private
- kernel: multiply_triple_grad
  when: x.shape != y.shape
  isolate: true
  reason: a broadcast gradient is not summed, but written past its end, which corrupts the heap
  script: scripts/paddle_operators.py#multiply-triple-broadcast
  reach: private
- kernel: tanh_triple_grad
  when: d_dout_new.absent and d_ddout.absent and (ddx.has_nan or ddx.has_inf)
  cause: values
  output: d_ddx
  error: nan
  reason: with both upstream gradients absent, an infinity or a NaN in ddx reaches d_ddx
  script: scripts/paddle_kernels.cc#tanh-triple-neither
  reach: c++
- kernel: divide_double_grad
  dtype: float32
  when: dx.absent and ddx.absent and not dy.wanted and not dout.wanted
  cause: crash
  reason: it crashes where only ddout is wanted, and dx and ddx are absent
  script: scripts/paddle_kernels.cc#divide-double-grad-without-dx
  reach: c++
- kernel: subtract_double_grad
  when: ddx.absent and axis != -1
  cause: error
  reason: with an axis and no ddx, it may raise
  script: scripts/paddle_kernels.cc#subtract-double-grad-neither
  reach: c++
- kernel: [lerp, lerp_grad]
  when: any.rank > 6
  cause: error
  reason: it stops at rank 6
  script: scripts/paddle_pointwise.py#lerp-rank-7
  reach: public
- kernel: [matmul_grad, layer_norm_grad, batch_norm_grad, group_norm_grad, atan2_grad, legacy_matmul_grad]
  when: any.size == 0
  cause: error
  message: nullptr
  reason: with an empty operand, a gradient that is not wanted is allocated through its null pointer
  script: scripts/paddle_layers.py#empty-unwanted-gradient
  reach: public
- kernel: pow_double_grad
  when: not dx.wanted
  cause: error
  reason: it fails unless the gradient of x is asked for
  script: scripts/paddle_higher_order.py#pow-without-dx
  reach: public
- kernel: pow_triple_grad
  when: not out_d_x.wanted
  cause: error
  reason: it fails unless the gradient of x is asked for
  script: scripts/paddle_higher_order.py#pow-without-dx
  reach: public
- kernel: dropout
  when: is_test and mode == 'downgrade_in_infer' and x.rank < 2
  cause: error
  reason: in test mode, it refuses ranks 0 and 1
  script: scripts/paddle_layers.py#dropout-rank-1
  reach: public

# Lost precision in pointwise kernels
- kernel: [maximum_grad, minimum_grad]
  dtype: bfloat16
  when: dout.has_subnormal and (any.has_subnormal or any.has_huge or any.has_inf or any.has_nan)
  cause: values
  output: dy
  error: [5, zeros]
  reason: at a tie, half of a subnormal dout is rounded before the sum
  script: scripts/paddle_pointwise.py#subnormal-tie
  reach: public
- kernel: [multiply_grad, multiply_double_grad, multiply_triple_grad]
  dtype: bfloat16
  cause: values
  output: [d_ddx, d_ddy, d_dout, ddout, dx, dy]
  error: 0.2
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#bfloat16-products
  reach: public
- kernel: elementwise_pow_grad
  dtype: bfloat16
  cause: values
  error: 5
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#bfloat16-pow-grad
  reach: public
- kernel: remainder_grad
  dtype: bfloat16
  cause: values
  output: dy
  error: 2
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#bfloat16-remainder-grad
  reach: private
- kernel: scale
  dtype: "*float16"
  cause: values
  error: 0.05
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#half-scale
  reach: public
- kernel: [expm1_grad, erf_grad]
  dtype: float16
  cause: values
  error: 0.005
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#float16-erf-grad
  reach: public
- kernel: [expm1_grad, erf_grad]
  dtype: float16
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: [5.0e+19, inf, nan]
  reason: each step is rounded to the dtype
  script: scripts/paddle_pointwise.py#float16-erf-grad
  reach: public
- kernel: [tanh_double_grad, tanh_triple_grad, softplus_double_grad, log_double_grad, sqrt_double_grad, rsqrt_double_grad, leaky_relu_double_grad, elu_double_grad, celu_double_grad, sin_double_grad, sin_triple_grad, cos_double_grad, cos_triple_grad]
  dtype: float16
  cause: values
  error: 1
  reason: each step is rounded to the dtype
  script: scripts/paddle_kernels.cc#float16-higher-gradients
  reach: c++
- kernel: celu_double_grad
  dtype: float16
  case: "tail-4097,alpha=0.3,values=mixed,again"
  cause: values
  error: nan
  reason: each step is rounded to the dtype
  script: scripts/paddle_kernels.cc#float16-higher-gradients
  reach: c++
- kernel: [tanh_double_grad, tanh_triple_grad, softplus_double_grad, log_double_grad, sqrt_double_grad, rsqrt_double_grad, elu_double_grad, celu_double_grad, sin_triple_grad, cos_triple_grad]
  dtype: float16
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: [1.0e+20, inf, nan, zeros]
  reason: each step is rounded to the dtype
  script: scripts/paddle_kernels.cc#float16-higher-gradients
  reach: c++
- kernel: [sigmoid, logsigmoid, logsigmoid_grad, silu, silu_grad, softplus, softplus_grad, exp]
  dtype: complex128
  cause: values
  error: 0.001
  reason: exp is computed in complex64
  script: scripts/paddle_pointwise.py#complex128-exp
  reach: public
- kernel: [sigmoid, logsigmoid, logsigmoid_grad, silu, silu_grad, softplus, softplus_grad, exp]
  dtype: complex128
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: [5.0e+08, inf, nan, zeros]
  reason: exp is computed in complex64
  script: scripts/paddle_pointwise.py#complex128-exp
  reach: public
- kernel: selu_grad
  dtype: float64
  cause: values
  error: 5.0e-07
  reason: alpha and scale are multiplied in float32
  script: scripts/paddle_pointwise.py#selu-grad-float64
  reach: public
- kernel: selu_grad
  dtype: float64
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: 1.0e+300
  reason: alpha and scale are multiplied in float32
  script: scripts/paddle_pointwise.py#selu-grad-float64
  reach: public
- kernel: [pow, pow_grad, pow_double_grad, pow_triple_grad]
  dtype: [complex128, float64]
  when: factor * 8 % 1 != 0
  cause: values
  error: 5.0e-05
  reason: factor is rounded to float32
  script: scripts/paddle_pointwise.py#pow-factor
  reach: public
- kernel: [expm1, log1p, expm1_coo, log1p_coo, expm1_csr, log1p_csr]
  dtype: complex*
  cause: values
  error: 0.0005
  reason: it is exp(x) - 1 or log(1 + x), which cancel near 0
  script: scripts/paddle_pointwise.py#complex-near-zero
  reach: public
- kernel: [expm1, log1p]
  dtype: complex*
  case: near-zero
  cause: values
  error: zeros
  reason: it is exp(x) - 1 or log(1 + x), which cancel near 0
  script: scripts/paddle_pointwise.py#complex-near-zero
  reach: public
- kernel: erfinv
  cause: values
  error: 2
  reason: near 0 it has only absolute accuracy
  script: scripts/paddle_pointwise.py#erfinv-near-zero
  reach: public
- kernel: erfinv
  case: near-zero
  cause: values
  error: zeros
  reason: near 0 it has only absolute accuracy
  script: scripts/paddle_pointwise.py#erfinv-near-zero
  reach: public
- kernel: atan2_grad
  dtype: float16
  when: any.has_subnormal
  cause: values
  output: y_grad
  error: 0.001
  reason: a float32 near 2^-77 is converted to a float16 of 2^-13, not 0
  script: scripts/paddle_pointwise.py#float16-underflow
  reach: public
- kernel: exp
  dtype: float16
  when: x.min < -45
  cause: values
  error: 0.001
  reason: a float32 near 2^-77 is converted to a float16 of 2^-13, not 0
  script: scripts/paddle_pointwise.py#float16-underflow
  reach: public
- kernel: cast
  dtype: [complex*, bfloat16, float32, float64]
  when: out_dtype == 'float16' and x.smallest < 1e-19
  cause: values
  error: 0.002
  reason: a float32 near 2^-77 is converted to a float16 of 2^-13, not 0
  script: scripts/paddle_pointwise.py#float16-underflow
  reach: public
- kernel: cast
  dtype: complex128
  case: wide-5x40x3
  cause: values
  error: 1000
  reason: a float32 near 2^-77 is converted to a float16 of 2^-13, not 0
  script: scripts/paddle_pointwise.py#float16-underflow
  reach: public
- kernel: cast
  when: out_dtype == 'float8_e4m3fn' and x.has_nan
  cause: values
  error: [finite, nan]
  reason: NaN is converted to a float8_e4m3fn of ±448
  script: scripts/paddle_pointwise.py#float8-nan
  reach: public
- kernel: full
  dtype: float8_e4m3fn
  when: val != val
  cause: values
  error: finite
  reason: NaN is converted to a float8_e4m3fn of ±448
  script: scripts/paddle_pointwise.py#float8-nan
  reach: public
- kernel: cast
  when: out_dtype == 'float8_e4m3fn' and x.largest > 464
  cause: values
  error: nan
  reason: just past the largest float8, a number rounds to NaN or infinity, though larger ones saturate
  script: scripts/paddle_pointwise.py#float8-edge
  reach: public
- kernel: cast
  when: out_dtype == 'float8_e5m2' and x.largest >= 61440
  cause: values
  error: inf
  reason: just past the largest float8, a number rounds to NaN or infinity, though larger ones saturate
  script: scripts/paddle_pointwise.py#float8-edge
  reach: public
- kernel: [fmax, fmin]
  dtype: int*
  when: any.largest > 2**24
  cause: values
  error: 5
  reason: integers go through floating point
  script: scripts/paddle_pointwise.py#fmax-integers
  reach: public
- kernel: [elementwise_pow, trunc, copysign, copysign_grad, elementwise_pow_raw]
  dtype: int64
  cause: values
  output: [out, x_grad]
  error: 5
  reason: integers go through float64
  script: scripts/paddle_pointwise.py#int64-through-float64
  reach: public
- kernel: copysign_grad
  dtype: int64
  case: [every-bit, every-m-n-mxn+n, shape-0d, "shape-0d+3,values=mixed", "shape-0d+3x4,values=mixed", "shape-0d+3x4x2,values=mixed", "shape-0d,values=mixed", "shape-1x1+1,values=mixed", "shape-1x1x3+4x2x1,values=mixed", shape-3, shape-3+0d, "shape-3+0d,values=mixed", shape-3x1+1x4, tail-0d+2x40x3, "tail-1+0d,again", "tail-1x1+1x4097,again", "tail-1x1,values=mixed,threads", tail-1x1x1+2x5x3, tail-1x1x1x1x1+300x1x2x1x2, tail-1x1x1x1x1x1x1+300x1x1x1x2x1x2, tail-1x1x1x1x1x1x1x1x1+300x1x1x1x1x1x2x1x2, "tail-1x1x2+1x4097x2,values=mixed,again", tail-1x4+4, tail-2x1+2x65537]
  cause: values
  output: x_grad
  error: zeros
  reason: integers go through float64
  script: scripts/paddle_pointwise.py#int64-through-float64
  reach: public
- kernel: full_like
  dtype: int64
  when: val > 2**53
  cause: values
  error: 5.0e-16
  reason: val goes through float64
  script: scripts/paddle_pointwise.py#full-like-int64
  reach: public
- kernel: elementwise_pow_grad
  dtype: int*
  when: y.min in [-2**31, -2**63]
  cause: values
  output: dx
  error: 2.0e+19
  reason: the lowest exponent gives a wrong gradient
  script: scripts/paddle_pointwise.py#pow-grad-lowest-exponent
  reach: public
- kernel: abs_double_grad
  dtype: int*
  when: x.largest * ddx.largest >= 2**31
  cause: values
  error: [5, negated, zeros]
  reason: large integers give a wrong result
  script: scripts/paddle_higher_order.py#abs-integers
  reach: public
- kernel: copysign_grad
  dtype: [int16, int32, int8]
  when: x.min in [-2**7, -2**15, -2**31, -2**63]
  cause: values
  output: x_grad
  error: 10
  reason: the lowest integer gets the wrong sign
  script: scripts/paddle_pointwise.py#copysign-grad-lowest
  reach: public
- kernel: copysign_grad
  dtype: [int16, int32, int8]
  case: [lowest-integer, lowest-integer-2, lowest-integer-3]
  cause: values
  output: x_grad
  error: negated
  reason: the lowest integer gets the wrong sign
  script: scripts/paddle_pointwise.py#copysign-grad-lowest
  reach: public

# Reductions and scans
- kernel: "*_grad"
  case: [million-tenths*, many-ones*]
  cause: values
  reason: a long sum runs in the dtype itself
  script: scripts/paddle_reductions.py#long-sums
  reach: public
- kernel: [argmax, argmin]
  dtype: [float32, float64]
  when: x.has_nan
  cause: values
  error: zeros
  reason: NaN is skipped
  script: scripts/paddle_reductions.py#argmax-nan
  reach: public
- kernel: [argmax, argmin]
  dtype: [float32, float64]
  when: x.has_nan and (any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: 100
  reason: NaN is skipped
  script: scripts/paddle_reductions.py#argmax-nan
  reach: public
- kernel: [argmax, argmin]
  when: x.rank > 6
  cause: error
  reason: it stops at rank 6
  script: scripts/paddle_reductions.py#argmax-rank-7
  reach: public
- kernel: p_norm
  when: x.has_nan and abs(porder) == inf
  cause: values
  error: [finite, inf]
  reason: a norm of infinite order skips NaN
  script: scripts/paddle_reductions.py#max-norm-nan
  reach: public
- kernel: p_norm
  dtype: float64
  when: porder not in [0, 1, 2, inf, -inf]
  cause: values
  error: 5.0e-05
  reason: 1/porder is rounded to float32
  script: scripts/paddle_reductions.py#p-norm-order
  reach: public
- kernel: [p_norm, p_norm_grad]
  when: x.rank == 0
  cause: [values, crash]
  reason: at rank 0 the result is wrong, or it crashes
  script: scripts/paddle_reductions.py#p-norm-rank-0
  reach: public
- kernel: logsumexp
  when: x.has_inf
  cause: values
  error: nan
  reason: an infinite peak gives NaN
  script: scripts/paddle_reductions.py#logsumexp-infinity
  reach: public
- kernel: [logsumexp, logsumexp_grad]
  when: any.rank > 4
  cause: error
  reason: it stops at rank 4
  script: scripts/paddle_reductions.py#logsumexp-rank-5
  reach: public
- kernel: logcumsumexp
  when: any.has_nan or any.has_inf
  cause: values
  error: [finite, inf, nan]
  reason: NaN is skipped, -inf becomes the lowest finite value, and inf may give NaN
  script: scripts/paddle_reductions.py#logcumsumexp-not-finite
  reach: public
- kernel: prod_grad
  dtype: [complex*, float32, float64]
  when: x.has_zero or x.has_inf or x.has_tiny or out.has_zero or out.has_subnormal or out.has_inf
  cause: values
  error: nan
  reason: the product is multiplied by 1/x, so that a 0 gives NaN, and integers give 0
  script: scripts/paddle_reductions.py#prod-grad-divides
  reach: public
- kernel: prod_grad
  dtype: int*
  cause: [values, crash]
  error: [2, zeros]
  reason: the product is multiplied by 1/x, so that a 0 gives NaN, and integers give 0
  script: scripts/paddle_reductions.py#prod-grad-divides
  reach: public
- kernel: prod_grad
  dtype: complex*
  cause: values
  error: 500
  reason: it does not conjugate
  script: scripts/paddle_reductions.py#complex-prod-grad
  reach: public
- kernel: prod_grad
  dtype: complex64
  case: ["plus-300-300x2,dims=-1,keep_dim=True,reduce_all=True,in=x", "tail-2x4097,dims=-1,reduce_all=True,values=positive", "tail-4097x2,dims=0,reduce_all=True,values=positive"]
  cause: values
  error: negated
  reason: it does not conjugate
  script: scripts/paddle_reductions.py#complex-prod-grad
  reach: public
- kernel: prod_grad
  dtype: complex*
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: [5.0e+07, negated]
  reason: it does not conjugate
  script: scripts/paddle_reductions.py#complex-prod-grad
  reach: public
- kernel: [frobenius_norm, frobenius_norm_grad]
  dtype: complex*
  cause: values
  error: 1000
  reason: the norm is that of x², not |x|²
  script: scripts/paddle_reductions.py#complex-frobenius
  reach: public
- kernel: [frobenius_norm, frobenius_norm_grad]
  dtype: complex*
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  error: [1.0e+300, inf, nan]
  reason: the norm is that of x², not |x|²
  script: scripts/paddle_reductions.py#complex-frobenius
  reach: public
- kernel: frobenius_norm_grad
  dtype: float64
  cause: values
  error: 2.0e-06
  reason: 1e-12 is added to the norm
  script: scripts/paddle_reductions.py#frobenius-grad-small
  reach: public
- kernel: frobenius_norm_grad
  dtype: [float32, float64]
  when: out.smallest < 1e-4
  cause: values
  error: 0.05
  reason: 1e-12 is added to the norm
  script: scripts/paddle_reductions.py#frobenius-grad-small
  reach: public
- kernel: frobenius_norm_grad
  dtype: [float32, float64]
  when: out.smallest < 1e-4 and (any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: 2
  reason: 1e-12 is added to the norm
  script: scripts/paddle_reductions.py#frobenius-grad-small
  reach: public
- kernel: [mean, mean_raw]
  dtype: int*
  when: x.largest * x.size > 2**24
  cause: values
  error: 2.0e-07
  reason: integers go through float32
  script: scripts/paddle_reductions.py#mean-integers
  reach: public
- kernel: mean_all
  dtype: bfloat16
  cause: values
  error: 20
  reason: it sums in the dtype itself
  script: scripts/paddle_reductions.py#mean-all-bfloat16
  reach: private
- kernel: mean_all
  dtype: bfloat16
  case: [tail-128x56x3x3, "tail-1x3x576x576,values=mixed", tail-33x8x4x8, "tail-8x8193,skewed", "tile-8x8x64x64,values=exact"]
  cause: values
  error: negated
  reason: it sums in the dtype itself
  script: scripts/paddle_reductions.py#mean-all-bfloat16
  reach: private
- kernel: mean_all_grad
  dtype: bfloat16
  when: x.size > 256
  cause: [values, memory, crash]
  error: [1.0e+11, finite, nan]
  reason: the count is rounded to the dtype, and that many elements are written
  script: scripts/paddle_reductions.py#mean-all-grad-bfloat16
  reach: private
- kernel: mean_all_grad
  dtype: bfloat16
  when: x.size > 256 and (any.has_subnormal or any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: 2.0e+43
  reason: the count is rounded to the dtype, and that many elements are written
  script: scripts/paddle_reductions.py#mean-all-grad-bfloat16
  reach: private
- kernel: [sum, sum_raw]
  dtype: "*float16"
  when: out_dtype != null
  cause: values
  error: 50
  reason: x is summed before it is cast to out_dtype
  script: scripts/paddle_reductions.py#sum-cast
  reach: public
- kernel: sum
  dtype: "*float16"
  case: ["tail-1x1x1x1x1x1x1x1x300,dims=0x2x4x6x8,out_dtype=int32", "tail-3x1024x1,dims=,out_dtype=int32,values=mixed", "tail-576x2x1x2,dims=,out_dtype=int32", "tail-64x2x64x3,dims=,out_dtype=int32,values=mixed", "tail-769,dims=,out_dtype=int32,keep_dim=True,values=mixed", "tile-576,dims=-1,out_dtype=int32"]
  cause: values
  error: negated
  reason: x is summed before it is cast to out_dtype
  script: scripts/paddle_reductions.py#sum-cast
  reach: public
- kernel: [sum, sum_raw]
  when: x.size == 0
  cause: structure
  reason: with no elements, out_dtype is ignored
  script: scripts/paddle_reductions.py#sum-empty-dtype
  reach: public
- kernel: [cumsum, cumsum_grad, logcumsumexp, logcumsumexp_grad]
  when: exclusive and any.size == 1
  cause: values
  reason: with one element, exclusive is ignored
  script: scripts/paddle_reductions.py#exclusive-of-one
  reach: private
- kernel: [cumprod, cumprod_grad]
  when: exclusive and x.rank == 0
  cause: values
  reason: at rank 0, exclusive is ignored
  script: scripts/paddle_reductions.py#cumprod-exclusive-rank-0
  reach: private
- kernel: [cumprod, cumprod_grad]
  when: x.rank == 0 and dim == -1
  cause: error
  reason: at rank 0, an axis of -1 is refused
  script: scripts/paddle_reductions.py#cumprod-rank-0
  reach: public
- kernel: [max_grad, amax_grad, min_grad, amin_grad]
  when: x.rank in [5, 6]
  cause: values
  reason: at ranks 5 and 6, x_grad is never written
  script: scripts/paddle_reductions.py#max-grad-rank-5
  reach: public
- kernel: [max_grad, min_grad, amax_grad, amin_grad]
  when: x.size > 8192
  skip: true
  reason: its time grows with the square of the size
  script: scripts/paddle_reductions.py#max-grad-slow
  reach: public
- kernel: cumprod_grad
  when: x.size * x.shape[dim] ** 2 > 3e7
  skip: true
  reason: its time grows with the cube of the axis
  script: scripts/paddle_reductions.py#cumprod-grad-slow
  reach: public

# Matrix products, convolutions and pooling
- kernel: [matmul_grad, legacy_matmul_grad]
  when: (transpose_x and x.rank == 1) or (transpose_y and y.rank == 1)
  cause: error
  reason: a vector beside a matrix is transposed too, though matmul ignores the flag
  script: scripts/paddle_layers.py#matmul-grad-vector
  reach: public
- kernel: [matmul_grad, legacy_matmul_grad]
  when: x.rank > y.rank > 2
  cause: error
  reason: it raises where both operands broadcast and y has the lower rank
  script: scripts/paddle_layers.py#matmul-grad-broadcast
  reach: public
- kernel: matmul
  dtype: int*
  when: x.largest * y.largest * max(x.shape) > 2**24
  cause: values
  error: 1.0e+19
  reason: integers go through floating point
  script: scripts/paddle_layers.py#matmul-integers
  reach: public
- kernel: matmul
  dtype: int*
  case: ["every-m-k-mxk+kxn,transpose_x=False,transpose_y=False", "shape-1031,transpose_x=False,transpose_y=False", "shape-1031,transpose_x=True,transpose_y=False,values=mixed", "shape-1031,transpose_x=True,transpose_y=True,values=mixed", "shape-3,transpose_x=False,transpose_y=False,values=mixed", "shape-3,transpose_x=True,transpose_y=False", "shape-3,transpose_x=True,transpose_y=True,values=mixed", "tail-1x4097x1,transpose_x=True,transpose_y=False,threads", "tail-2x1x33000x1,transpose_x=True,transpose_y=False,skewed", "tail-4097x1+1x4097,transpose_x=True,transpose_y=True,values=mixed,again", "tail-63,transpose_x=False,transpose_y=True,values=mixed", "threads-mxk+kxn,transpose_x=False,transpose_y=False", wraps]
  cause: values
  error: negated
  reason: integers go through floating point
  script: scripts/paddle_layers.py#matmul-integers
  reach: public
- kernel: conv2d_grad
  when: filter.shape[0] == 0
  cause: values
  output: input_grad
  reason: with no filters, input_grad is never written
  script: scripts/paddle_layers.py#conv-grad-no-filters
  reach: private
- kernel: pool2d
  when: pooling_type == 'max' and x.has_nan
  cause: values
  error: [finite, inf]
  reason: max drops a NaN that is not last
  script: scripts/paddle_layers.py#max-pool-nan
  reach: public
- kernel: pool2d
  when: pooling_type == 'max' and (x.has_minus_inf or x.min < -3.4e38)
  cause: values
  error: [2.0e+273, finite]
  reason: max starts from the lowest finite float32
  script: scripts/paddle_layers.py#max-pool-minus-infinity
  reach: public
- kernel: [pool2d, pool2d_grad]
  when: pooling_type == 'max' and adaptive
  cause: values
  reason: max ignores adaptive
  script: scripts/paddle_layers.py#max-pool-adaptive
  reach: private
- kernel: [pool2d, pool2d_grad]
  when: pooling_type == 'avg' and not exclusive and (len(paddings) == 4 or padding_algorithm == 'SAME')
  cause: values
  error: 5
  reason: the divisor takes the top and left paddings for the bottom and right
  script: scripts/paddle_layers.py#avg-pool-paddings
  reach: public
- kernel: pool2d_grad
  dtype: float64
  when: pooling_type == 'avg'
  cause: values
  error: 5.0e-07
  reason: an average's weight is rounded to float32
  script: scripts/paddle_layers.py#avg-pool-grad-float64
  reach: public
- kernel: pool2d
  dtype: float16
  case: ["tail-1x1x2x1048577,kernel_size=3x3,strides=2x2,paddings=1x1,exclusive=False,pooling_type=avg,adaptive=True,padding_algorithm=VALID", "tail-1x2x65537x1,kernel_size=3x3,strides=2x2,paddings=1x1,ceil_mode=True,data_format=NHWC,pooling_type=avg,global_pooling=True"]
  cause: values
  error: zeros
  reason: an average's count is rounded to the dtype, and may overflow
  script: scripts/paddle_layers.py#avg-pool-float16
  reach: public
- kernel: pool2d_grad
  dtype: float16
  cause: values
  error: 0.1
  reason: overlapping windows are summed in the dtype itself
  script: scripts/paddle_layers.py#pool-grad-float16
  reach: public
- kernel: pool2d_grad
  dtype: float16
  case: ["half-overflow-2x4x2x8,kernel_size=3x3,strides=2x2,paddings=1x1,data_format=NHWC,pooling_type=avg,adaptive=True,in=dout", rounds-once]
  cause: values
  error: [inf, zeros]
  reason: overlapping windows are summed in the dtype itself
  script: scripts/paddle_layers.py#pool-grad-float16
  reach: public

# Views, copies and the predictor's kernels
- kernel: as_strided_grad
  when: 0 in stride or out_grad.size > input.size
  cause: values
  reason: an element that the view holds several times gets one of its gradients, and not their sum
  script: scripts/paddle_views.py#as-strided-overlap
  reach: public
- kernel: tensor_unfold_grad
  when: step < size
  cause: values
  reason: where windows overlap, an element gets one of its gradients, and not their sum
  script: scripts/paddle_views.py#unfold-overlap
  reach: public
- kernel: tensor_unfold_grad
  when: out_grad.size >= input.size and (input.shape[axis] - size) % step > 0
  cause: values
  reason: an element that no window holds is not written, unless out_grad is smaller than input
  script: scripts/paddle_views.py#unfold-gaps
  reach: public
- kernel: [split_strided, split_with_num_strided]
  when: axis < 0
  cause: [error, structure, values, memory]
  reason: a negative axis is not counted from the end
  script: scripts/paddle_registered.cc#split-strided-negative
  reach: c++
- kernel: [view_shape, view_shape_grad]
  when: input.size == 0
  cause: error
  reason: it refuses an empty tensor
  script: scripts/paddle_views.py#view-empty
  reach: public
- kernel: view_shape
  when: input.rank == 0
  cause: error
  reason: it refuses a tensor of rank 0
  script: scripts/paddle_views.py#view-rank-0
  reach: public
- kernel: [view_dtype, view_dtype_grad]
  when: input.size == 0
  cause: error
  reason: it refuses the strides of an empty tensor
  script: scripts/paddle_views.py#view-dtype-empty
  reach: public
- kernel: transfer_layout
  when: x.size == 0
  cause: crash
  reason: it crashes on an empty x
  script: scripts/paddle_older_kernels.py#transfer-layout-empty
  reach: private
- kernel: "fused_elementwise_*"
  when: fuse_activation != '' or fused_output_scale != 1
  cause: values
  reason: the kernel for the plain CPU ignores the activation and the scale
  script: scripts/paddle_older_kernels.py#fused-elementwise-plain
  reach: private

# Complex Scalars
- kernel: [pow, pow_grad, pow_double_grad, pow_triple_grad]
  dtype: complex*
  case: complex-scalar
  cause: values
  reason: the imaginary part of factor is dropped
  script: scripts/paddle_older_kernels.py#pow-complex-factor
  reach: private

# Older forms of kernels
- kernel: sum_raw
  dtype: "*float16"
  when: out_dtype == 'int32'
  cause: values
  error: [negated, zeros]
  reason: x is summed before it is cast to out_dtype
  script: scripts/paddle_reductions.py#sum-cast
  reach: public
- kernel: [all_raw, any_raw]
  when: x.size == 0
  cause: values
  reason: with no elements, out is never written
  script: scripts/paddle_older_kernels.py#all-raw-empty
  reach: private
- kernel: legacy_expand_grad
  when: x.size == 0
  cause: crash
  reason: it crashes on an empty x
  script: scripts/paddle_older_kernels.py#expand-grad-empty
  reach: private
- kernel: full_batch_size_like
  when: x.size == 0
  cause: structure
  reason: an empty x gives its own shape to out
  script: scripts/paddle_older_kernels.py#batch-size-like-empty
  reach: private
- kernel: dropout_nd
  when: p == 1 and not is_test
  cause: values
  output: out
  reason: where p is 1, only as many elements of out are cleared as the mask has
  script: scripts/paddle_registered.cc#dropout-nd
  reach: c++
- kernel: dropout_nd_grad
  when: not is_test and mask.size < out_grad.size
  cause: values
  reason: the mask is repeated whole, and not broadcast
  script: scripts/paddle_registered.cc#dropout-nd
  reach: c++
- kernel: legacy_matmul_grad
  when: alpha != 1 and dx.wanted != dy.wanted
  cause: error
  message: nullptr
  reason: alpha scales a gradient that is not wanted, through its null pointer
  script: scripts/paddle_older_kernels.py#legacy-matmul-grad-one
  reach: private
- kernel: matmul_with_flatten_double_grad
  when: x_grad_grad.absent or y_grad_grad.absent
  cause: [error, values]
  reason: an output that only absent inputs feed is never allocated or written
  script: scripts/paddle_registered.cc#flatten-double-grad-absent
  reach: c++
- kernel: linear_v2
  when: input.shape[-1] == 0
  cause: values
  reason: with no features, bias is added to memory that was never written
  script: scripts/paddle_registered.cc#linear-no-features
  reach: c++
- kernel: linear_v2_grad
  when: any.size == 0
  cause: error
  message: nullptr
  reason: with an empty operand, a gradient that is not wanted is allocated through its null pointer
  script: scripts/paddle_older_kernels.py#linear-grad-empty
  reach: private
- kernel: [merged_adam, fused_adam, merged_momentum]
  when: multi_precision
  cause: values
  output: [master_param_out, master_params_out, param_out, params_out, velocity_out]
  reason: the master parameters are ignored
  script: scripts/paddle_older_kernels.py#merged-master-param
  reach: private
- kernel: merged_momentum
  when: rescale_grad != 1 and (use_nesterov or len(regularization_method) > 0 or len(learning_rate) > 1)
  cause: values
  output: [param_out, velocity_out]
  reason: rescale_grad is ignored, unless the step is a plain one
  script: scripts/paddle_older_kernels.py#merged-momentum-rescale
  reach: private
- kernel: merged_adam
  dtype: float32
  when: any.has_inf or any.has_huge
  cause: values
  output: param_out
  error: nan
  reason: an infinite second moment gives NaN
  script: scripts/paddle_older_kernels.py#merged-adam-infinite-moment
  reach: private
- kernel: batch_norm_infer
  when: scale.has_tiny and x.has_huge
  cause: values
  output: y
  error: 0.001
  reason: a tiny scale is divided by the deviation first, and underflows
  script: scripts/paddle_older_kernels.py#batch-norm-subnormal-scale
  reach: private

# Norms, softmax, losses and dropout
- kernel: layer_norm_grad
  when: not scale.absent and not scale_grad.wanted
  cause: values
  output: x_grad
  error: 50
  reason: without scale_grad, x_grad leaves out scale
  script: scripts/paddle_layers.py#layer-norm-grad-scale
  reach: public
- kernel: layer_norm_grad
  when: not scale.absent and not scale_grad.wanted and any.largest > 8
  cause: values
  output: x_grad
  error: 1000
  reason: without scale_grad, x_grad leaves out scale
  script: scripts/paddle_layers.py#layer-norm-grad-scale
  reach: public
- kernel: batch_norm_grad
  when: scale_grad.wanted != bias_grad.wanted
  cause: error
  reason: scale_grad and bias_grad are made only if both are wanted
  script: scripts/paddle_layers.py#batch-norm-grad-frozen
  reach: public
- kernel: batch_norm_grad
  when: is_test and trainable_statistics and not use_global_stats
  cause: values
  output: [scale_grad, x_grad]
  error: 10
  reason: it ignores trainable_statistics, and so is not the gradient of batch_norm
  script: scripts/paddle_layers.py#batch-norm-grad-trainable
  reach: public
- kernel: batch_norm_grad
  when: is_test and trainable_statistics and not use_global_stats and (mean.absent or variance.absent)
  cause: crash
  reason: it ignores trainable_statistics, and so reads running statistics that are absent
  script: scripts/paddle_layers.py#batch-norm-grad-trainable
  reach: public
- kernel: batch_norm
  dtype: float32
  when: x.size == mean.size and not use_global_stats and (trainable_statistics or not is_test)
  cause: values
  output: [mean_out, saved_mean, saved_variance, variance_out, y]
  reason: with one element in each channel, y is x, and no statistics are written
  script: scripts/paddle_layers.py#batch-norm-one-element
  reach: public
- kernel: [batch_norm, batch_norm_grad, batch_norm_infer]
  dtype: float32
  when: variance.has_inf
  cause: values
  output: [scale_grad, x_grad, y]
  error: nan
  reason: an infinite running variance gives NaN
  script: scripts/paddle_layers.py#batch-norm-infinite-variance
  reach: public
- kernel: group_norm
  cause: values
  output: [variance, y]
  error: 0.05
  reason: the variance cancels where the mean is far from 0
  script: scripts/paddle_layers.py#group-norm-far-from-zero
  reach: public
- kernel: group_norm
  when: any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan
  cause: values
  output: [variance, y]
  error: [5.0e+09, nan, zeros]
  reason: the variance cancels where the mean is far from 0
  script: scripts/paddle_layers.py#group-norm-far-from-zero
  reach: public
- kernel: group_norm_grad
  when: scale.absent
  cause: values
  output: d_x
  error: 5000
  reason: without scale, d_x leaves out the mean of d_y
  script: scripts/paddle_layers.py#group-norm-grad-no-scale
  reach: public
- kernel: group_norm_grad
  when: scale.absent and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  output: d_x
  error: 2.0e+73
  reason: without scale, d_x leaves out the mean of d_y
  script: scripts/paddle_layers.py#group-norm-grad-no-scale
  reach: public
- kernel: group_norm_grad
  when: x.size == 0
  cause: values
  output: d_scale
  error: nan
  reason: with no elements, d_scale is NaN, and not 0
  script: scripts/paddle_layers.py#group-norm-grad-no-elements
  reach: public
- kernel: group_norm_grad
  when: scale.has_zero or scale.has_tiny or scale.has_inf
  cause: values
  output: [d_scale, d_x]
  error: [5, nan]
  reason: where scale is 0, its gradient is lost
  script: scripts/paddle_layers.py#group-norm-grad-zero-scale
  reach: public
- kernel: group_norm_grad
  when: (scale.has_zero or scale.has_tiny or scale.has_inf) and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  output: d_x
  error: 1.0e+33
  reason: where scale is 0, its gradient is lost
  script: scripts/paddle_layers.py#group-norm-grad-zero-scale
  reach: public
- kernel: [softmax, softmax_grad, log_softmax, log_softmax_grad]
  when: any.rank == 0 and (any.has_nan or any.has_inf)
  cause: values
  error: finite
  reason: at rank 0 the result is a constant, even for NaN
  script: scripts/paddle_layers.py#softmax-rank-0
  reach: public
- kernel: softmax
  dtype: float32
  when: x.has_nan or x.has_inf
  cause: values
  error: finite
  reason: a NaN may not reach the rest of a long row
  script: scripts/paddle_layers.py#softmax-nan
  reach: public
- kernel: log_softmax
  when: x.max - x.min > 64 or x.has_inf or x.has_nan
  cause: values
  error: finite
  reason: a logit more than 64 below the peak is clipped there, and a NaN may be too
  script: scripts/paddle_layers.py#clipped-logits
  reach: public
- kernel: log_softmax
  when: (x.max - x.min > 64 or x.has_inf or x.has_nan) and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  error: 2
  reason: a logit more than 64 below the peak is clipped there, and a NaN may be too
  script: scripts/paddle_layers.py#clipped-logits
  reach: public
- kernel: cross_entropy_with_softmax
  dtype: float32
  when: use_softmax and (logits.max - logits.min > 64 or logits.has_inf or logits.has_nan)
  cause: values
  error: finite
  reason: a logit more than 64 below the peak is clipped there, and a NaN may be too
  script: scripts/paddle_layers.py#clipped-logits
  reach: public
- kernel: cross_entropy_with_softmax
  when: (use_softmax and (logits.max - logits.min > 64 or logits.has_inf or logits.has_nan)) and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  output: loss
  error: 2
  reason: a logit more than 64 below the peak is clipped there, and a NaN may be too
  script: scripts/paddle_layers.py#clipped-logits
  reach: public
- kernel: cross_entropy_with_softmax
  when: not use_softmax and (logits.has_zero or logits.has_inf)
  cause: values
  output: loss
  error: finite
  reason: an infinite loss is replaced by 1e20
  script: scripts/paddle_layers.py#infinite-loss
  reach: public
- kernel: log_softmax
  when: x.size * x.shape[axis] > 2e8 and (axis % x.rank != x.rank - 1 or x.shape[axis] > 2**16)
  skip: true
  reason: its time grows with the square of the axis
  script: scripts/paddle_layers.py#log-softmax-grad-slow
  reach: public
- kernel: log_softmax_grad
  when: out.size * out.shape[axis] > 2e8
  skip: true
  reason: its time grows with the square of the axis
  script: scripts/paddle_layers.py#log-softmax-grad-slow
  reach: public
- kernel: nll_loss
  when: reduction != 'none' and label.size > 256 and label.min <= ignore_index <= label.max
  isolate: true
  reason: for the mean and the sum, an ignored label writes a 0 past out
  script: scripts/paddle_layers.py#nll-loss-ignored
  reach: public
- kernel: nll_loss
  when: reduction != 'none' and label.min <= ignore_index <= label.max
  cause: memory
  reason: for the mean and the sum, an ignored label writes a 0 past out
  script: scripts/paddle_layers.py#nll-loss-ignored
  reach: public
- kernel: [dropout, dropout_grad]
  dtype: "*float16"
  when: 0 < p < 1
  cause: values
  output: [out, x_grad]
  error: 0.02
  reason: 1 - p is rounded to the dtype before it is applied
  script: scripts/paddle_layers.py#dropout-half
  reach: public

# Optimizers
- kernel: adamw
  when: lr_ratio != 1
  cause: values
  output: [master_param_outs, param_out]
  error: 20
  reason: lr_ratio scales the decay, but not the step
  script: scripts/paddle_optimizers.py#adamw-lr-ratio
  reach: private
- kernel: adamw
  when: lr_ratio != 1 and (any.largest > 8 or any.has_subnormal or any.has_inf or any.has_nan)
  cause: values
  output: [master_param_outs, param_out]
  error: 1.0e+300
  reason: lr_ratio scales the decay, but not the step
  script: scripts/paddle_optimizers.py#adamw-lr-ratio
  reach: private
- kernel: [adamw, adam, sgd, momentum]
  when: multi_precision and not master_param.absent
  cause: values
  output: [master_param_out, master_param_outs, param_out, velocity_out]
  reason: master_param is ignored
  script: scripts/paddle_optimizers.py#master-param
  reach: public
- kernel: momentum
  when: rescale_grad != 1
  cause: values
  output: [param_out, velocity_out]
  error: 10
  reason: rescale_grad is ignored
  script: scripts/paddle_optimizers.py#momentum-rescale
  reach: public
- kernel: momentum
  dtype: float32
  case: rescaled
  cause: values
  output: param_out
  error: negated
  reason: rescale_grad is ignored
  script: scripts/paddle_optimizers.py#momentum-rescale
  reach: public
- kernel: momentum
  when: rescale_grad != 1 and (any.has_huge or any.has_inf or any.has_nan)
  cause: values
  output: [param_out, velocity_out]
  error: 500
  reason: rescale_grad is ignored
  script: scripts/paddle_optimizers.py#momentum-rescale
  reach: public
- kernel: sgd
  dtype: bfloat16
  cause: values
  output: param_out
  error: 0.2
  reason: each step is rounded to the dtype
  script: scripts/paddle_optimizers.py#sgd-bfloat16
  reach: public

# Gathers, segments and kernels that move values
- kernel: [embedding_grad, gather_grad, index_select_grad]
  dtype: "*float16"
  when: any.has_repeats
  cause: values
  error: 2
  reason: repeated indices are summed in the dtype itself
  script: scripts/paddle_indexing.py#repeated-indices-half
  reach: public
- kernel: embedding_grad
  dtype: "*float16"
  case: rounds-once
  cause: values
  error: zeros
  reason: repeated indices are summed in the dtype itself
  script: scripts/paddle_indexing.py#repeated-indices-half
  reach: public
- kernel: gather_grad
  when: index.rank == 0 and axis != 0
  cause: values
  reason: with an index of rank 0 on an inner axis, the gradient goes to the wrong cells
  script: scripts/paddle_indexing.py#gather-grad-rank-0
  reach: public
- kernel: index_select_grad
  when: index.has_negative
  isolate: true
  reason: a negative index, which index_select takes, is not counted from the end, so it writes before x_grad and corrupts the heap
  script: scripts/paddle_indexing.py#index-select-grad-negative
  reach: public
- kernel: [take_along_axis, take_along_axis_grad]
  when: axis < 0
  isolate: true
  reason: a negative axis is not counted from the end, so it runs past its buffers and corrupts the heap
  script: scripts/paddle_indexing.py#take-along-axis-negative
  reach: private
- kernel: [split, split_with_num]
  when: axis < 0
  cause: [error, values]
  reason: a negative axis is not counted from the end
  script: scripts/paddle_indexing.py#split-negative
  reach: private
- kernel: set_value
  dtype: [complex*, "*float16", float64, int*, bool, uint8]
  when: x.rank == 0
  cause: error
  reason: rank 0 is refused
  script: scripts/paddle_indexing.py#set-value-rank-0
  reach: private
- kernel: segment_pool
  when: x.shape[0] == 0
  cause: crash
  reason: with no rows, it crashes
  script: scripts/paddle_indexing.py#segment-no-rows
  reach: public
- kernel: segment_pool
  dtype: [float16, float32, float64]
  when: pooltype in ['MAX', 'MIN'] and x.has_nan
  cause: values
  output: out
  error: [finite, inf]
  reason: MAX and MIN drop a NaN
  script: scripts/paddle_indexing.py#segment-max-nan
  reach: public
- kernel: segment_pool
  dtype: float16
  when: pooltype in ['SUM', 'MEAN']
  cause: values
  output: out
  error: 0.05
  reason: a segment is summed in the dtype itself
  script: scripts/paddle_indexing.py#segment-sum-float16
  reach: public
- kernel: segment_pool
  dtype: float16
  when: pooltype in ['SUM', 'MEAN'] and (any.has_huge or any.has_inf or any.has_nan)
  cause: values
  output: out
  error: inf
  reason: a segment is summed in the dtype itself
  script: scripts/paddle_indexing.py#segment-sum-float16
  reach: public
- kernel: send_u_recv
  dtype: [float32, float64]
  when: reduce_op in ['MAX', 'MIN'] and (any.has_nan or any.has_inf)
  cause: values
  output: out
  error: [finite, inf]
  reason: MAX and MIN drop a NaN
  script: scripts/paddle_indexing.py#send-max-nan
  reach: public
- kernel: send_u_recv
  when: x.size == 0
  cause: values
  output: dst_count
  reason: with no features, the edges are not counted
  script: scripts/paddle_kernels.cc#send-count-no-features
  reach: c++

# Linear algebra, Fourier transforms and random draws
- kernel: eigh_grad
  when: prod(out_w.shape[:-1]) > 1
  cause: values
  reason: in a batch, every matrix gets the gradient of the first one's eigenvalues
  script: scripts/paddle_linalg.py#eigenvalue-batches
  reach: public
- kernel: eig_grad
  when: prod(out_w.shape[:-1]) > 1 and not dout_w.absent
  cause: values
  reason: in a batch, every matrix gets the gradient of the first one's eigenvalues
  script: scripts/paddle_linalg.py#eigenvalue-batches
  reach: public
- kernel: eigvalsh_grad
  when: prod(out_v.shape[:-2]) > 1 and out_v.shape[-1] > 1
  cause: values
  reason: in a batch, rows get the gradients of other matrices' eigenvalues
  script: scripts/paddle_linalg.py#eigvalsh-batches
  reach: public
- kernel: [eigh, eigvalsh]
  dtype: complex*
  when: x.size == 0
  cause: structure
  output: out_w
  reason: with no elements, the eigenvalues are complex
  script: scripts/paddle_linalg.py#eigh-empty
  reach: public
- kernel: eig
  dtype: float*
  when: x.shape[-1] > 1
  cause: values
  output: out_v
  message: "|out_v| − 1"
  reason: an eigenvalue with an imaginary part below 1e-6 gets only the real or the imaginary part of its vector
  script: scripts/paddle_linalg.py#eig-small-imaginary
  reach: public
- kernel: determinant_grad
  dtype: [float32, complex64]
  when: x.size > 0 and (out.smallest < 1e-5 or out.has_zero)
  cause: values
  reason: one determinant below 1e-5, or 1e-12 in double precision, makes the gradients of the whole batch 0
  script: scripts/paddle_linalg.py#small-determinant
  reach: public
- kernel: determinant_grad
  dtype: [float64, complex128]
  when: x.size > 0 and (out.smallest < 1e-12 or out.has_zero)
  cause: values
  reason: one determinant below 1e-5, or 1e-12 in double precision, makes the gradients of the whole batch 0
  script: scripts/paddle_linalg.py#small-determinant
  reach: public
- kernel: slogdet_v2_grad
  dtype: [float32, complex64]
  when: x.size > 0 and (logdet.smallest < 1e-5 or logdet.has_zero)
  cause: values
  reason: one determinant near 1 or -1 makes the gradients of the whole batch NaN
  script: scripts/paddle_linalg.py#unit-determinant
  reach: public
- kernel: slogdet_v2_grad
  dtype: [float64, complex128]
  when: x.size > 0 and (logdet.smallest < 1e-12 or logdet.has_zero)
  cause: values
  reason: one determinant near 1 or -1 makes the gradients of the whole batch NaN
  script: scripts/paddle_linalg.py#unit-determinant
  reach: public
- kernel: [slogdet, slogdet_v2]
  when: x.shape[-1] > 4
  cause: values
  error: [nan, inf, zeros]
  reason: the log is taken of the determinant, which may overflow or vanish
  script: scripts/paddle_linalg.py#slogdet-range
  reach: public
- kernel: [slogdet, slogdet_v2]
  dtype: [float32, complex64]
  when: x.shape[-1] > 6
  cause: values
  error: 1.1
  reason: the log is taken of the determinant, which may overflow or vanish
  script: scripts/paddle_linalg.py#slogdet-range
  reach: public
- kernel: slogdet
  dtype: complex*
  cause: values
  error: nan
  reason: the sign of a complex determinant of 0 is NaN
  script: scripts/paddle_linalg.py#slogdet-complex-zero
  reach: public
- kernel: slogdet_v2
  dtype: complex*
  cause: values
  error: [1.1, inf, zeros]
  reason: a complex determinant of at most epsilon is taken for 0
  script: scripts/paddle_linalg.py#slogdet-complex-small
  reach: public
- kernel: [slogdet_grad, slogdet_v2_grad]
  dtype: complex*
  cause: values
  reason: the gradient of a complex sign is ignored
  script: scripts/paddle_linalg.py#slogdet-sign-grad
  reach: public
- kernel: matrix_power_grad
  dtype: complex*
  when: n not in [0, 1]
  cause: values
  reason: a complex matrix is transposed, and not conjugated
  script: scripts/paddle_linalg.py#unconjugated
  reach: public
- kernel: lu_solve_grad
  dtype: complex*
  when: trans != 'C'
  cause: values
  output: b_grad
  reason: a complex matrix is transposed, and not conjugated
  script: scripts/paddle_linalg.py#unconjugated
  reach: public
- kernel: lu_solve_grad
  when: trans != 'N'
  cause: values
  output: lu_grad
  reason: for a transposed system, lu_grad is wrong
  script: scripts/paddle_linalg.py#lu-solve-transposed
  reach: public
- kernel: [lu_solve, lu_solve_grad]
  when: b.size == 0
  cause: error
  message: should be greater than 0
  reason: an extent of 0 is refused
  script: scripts/paddle_linalg.py#lu-solve-empty
  reach: public
- kernel: qr_grad
  when: x.size == 0
  cause: error
  message: holds no memory
  reason: with no elements, it raises an error
  script: scripts/paddle_linalg.py#qr-grad-empty
  reach: public
- kernel: cholesky_solve_grad
  when: not (dx.wanted and dy.wanted)
  cause: crash
  isolate: true
  reason: it crashes unless both gradients are wanted
  script: scripts/paddle_linalg.py#cholesky-solve-one-gradient
  reach: public
- kernel: solve_grad
  when: not (dx.wanted and dy.wanted)
  cause: crash
  isolate: true
  reason: it crashes if a gradient is not wanted, unless that operand is broadcast
  script: scripts/paddle_linalg.py#solve-one-gradient
  reach: public
- kernel: [solve_grad, triangular_solve_grad]
  when: not dy.wanted
  cause: values
  output: dx
  reason: unless dy is wanted, dx is computed from uninitialised memory
  script: scripts/paddle_linalg.py#solve-without-dy
  reach: public
- kernel: solve_grad
  when: x.rank != y.rank and out.rank > 3
  cause: error
  message: Input dimension size should be equal to
  reason: an operand of lower rank cannot be summed over several batch axes
  script: scripts/paddle_linalg.py#solve-broadcast
  reach: public
- kernel: triangular_solve_grad
  when: unitriangular and not upper
  cause: values
  output: dx
  reason: a lower unit triangle gets a gradient on its diagonal, and just above it
  script: scripts/paddle_linalg.py#lower-unit-triangle
  reach: public
- kernel: [triangular_solve_grad, cholesky_solve_grad]
  when: x.rank != y.rank and (prod(x.shape[:-2]) == prod(out.shape[:-2]) or prod(y.shape[:-2]) == prod(out.shape[:-2]))
  cause: values
  message: never written
  reason: the gradient of an operand that only gains batch axes of 1 is never written
  script: scripts/paddle_linalg.py#batch-of-one
  reach: public
- kernel: lstsq
  when: x.rank > 2 and prod(x.shape[:-2]) == 1
  cause: structure
  reason: a batch of one matrix loses its batch axes
  script: scripts/paddle_linalg.py#lstsq-batch-of-one
  reach: public
- kernel: lstsq
  when: x.size == 0 or y.size == 0
  cause: structure
  output: rank
  reason: with no elements, rank is of int64
  script: scripts/paddle_linalg.py#lstsq-empty
  reach: public
- kernel: svdvals_grad
  when: x.rank > 2 and prod(x.shape[:-2]) == 1
  cause: [error, structure, values]
  reason: in a batch of one matrix, s_grad is taken for a matrix
  script: scripts/paddle_linalg.py#svdvals-grad-batch-of-one
  reach: public
- kernel: svdvals
  when: x.rank > 3
  cause: structure
  reason: several batch axes become one
  script: scripts/paddle_linalg.py#svdvals-batch-axes
  reach: public
- kernel: svd_grad
  dtype: complex*
  when: not u_grad.absent and s.size > 1
  cause: [values, error]
  reason: the gradient of a complex vector's phase goes to every vector
  script: scripts/paddle_linalg.py#svd-grad-phases
  reach: public
- kernel: svd_grad
  dtype: complex*
  when: x.rank > 2 and not s_grad.absent
  cause: [values, error]
  reason: in a complex batch, s_grad is broadcast along the wrong axis
  script: scripts/paddle_linalg.py#svd-grad-batches
  reach: public
- kernel: svd_grad
  when: u_grad.absent and vh_grad.absent and s_grad.absent
  cause: structure
  reason: with no gradient given, x_grad has the shape [1]
  script: scripts/paddle_linalg.py#svd-grad-nothing
  reach: public
- kernel: [frame, frame_grad]
  when: x.size == 0 and axis == 0
  cause: crash
  isolate: true
  reason: along axis 0, a tensor with no elements divides by 0
  script: scripts/paddle_linalg.py#frame-empty
  reach: public
- kernel: [overlap_add, overlap_add_grad]
  when: x.size == 0 and axis == 0
  cause: crash
  isolate: true
  reason: along axis 0, a tensor with no elements divides by 0
  script: scripts/paddle_linalg.py#overlap-add-empty
  reach: public
- kernel: stft
  when: not onesided
  cause: error
  message: does not match the type
  reason: both sides of the spectrum cannot be had
  script: scripts/paddle_linalg.py#stft-two-sided
  reach: private
- kernel: gumbel_softmax
  when: x.has_minus_inf and not hard
  cause: values
  error: distribution
  reason: a logit of -inf is clipped to 64 below the peak, so its share is not 0
  script: scripts/paddle_linalg.py#gumbel-masked
  reach: public

# Language models
- kernel: fused_rms_norm_quant
  when: quant_scale > 0
  cause: error
  message: NOT supported quant int8
  reason: it raises an error when asked to quantise
  script: scripts/paddle_language_models.py#rms-norm-quantised
  reach: public
- kernel: fused_rms_norm_quant
  when: quant_scale <= 0
  cause: crash
  message: SIGILL
  isolate: true
  flaky: true
  reason: on a CPU without AVX-512, it dies of an illegal instruction
  script: scripts/paddle_language_models.py#rms-norm-avx-512
  reach: public
- kernel: fused_bias_residual_layernorm
  when: quant_scale > 0
  cause: error
  message: NOT supported quant int8
  reason: it raises an error when asked to quantise
  script: scripts/paddle_language_models.py#layer-norm-quantised
  reach: public
- kernel: fused_bias_residual_layernorm
  when: quant_scale <= 0
  cause: crash
  message: SIGILL
  isolate: true
  flaky: true
  reason: on a CPU without AVX-512, it dies of an illegal instruction
  script: scripts/paddle_language_models.py#layer-norm-avx-512
  reach: public
- kernel: weight_quantize
  when: algo == 'llm.int8' and arch == 70 and x.shape[0] != x.shape[1]
  isolate: true
  reason: llm.int8 for arch 70 transposes with the wrong extents, so codes are wrong, and those of a tall matrix go past out
  script: scripts/paddle_language_models.py#llm-int8-arch-70
  reach: public

# Sparse reshapes and conversions
- kernel: ["*_csr_csr", "*_csr_csr_grad", coo_to_csr]
  when: any.rank == 3 and any.has_empty_last and any.size > 1000
  isolate: true
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: [reshape_coo, reshape_coo_grad, reshape_csr, reshape_csr_grad]
  when: x.size == 0
  cause: [error, structure]
  reason: with no cells, a 0 in shape still copies an extent, and -1 divides by 0
  script: scripts/paddle_sparse.py#reshape-no-cells
  reach: public
- kernel: [reshape_csr, reshape_csr_grad, add_csr_csr, subtract_csr_csr, multiply_csr_csr, divide_csr_csr, coo_to_csr]
  when: any.nnz == 0
  cause: structure
  reason: with no entries, crows is never written
  script: scripts/paddle_sparse.py#no-entries
  reach: public
- kernel: dense_to_csr
  when: x.size == 0 or x.has_zero
  cause: structure
  reason: with no entries, crows is never written
  script: scripts/paddle_sparse.py#no-entries
  reach: public
- kernel: [reshape_csr, reshape_csr_grad, coo_to_csr]
  when: any.has_unsorted
  cause: structure
  reason: unsorted entries go to the wrong rows
  script: scripts/paddle_sparse.py#unsorted-to-csr
  reach: public
- kernel: coo_to_csr
  when: x.rank == 3 and x.has_unsorted and x.size > 1000
  isolate: true
  reason: unsorted batches are written past the end of crows, which corrupts the heap
  script: scripts/paddle_sparse.py#unsorted-to-csr
  reach: public
- kernel: dense_to_csr
  dtype: [complex*, bfloat16, float32, float64]
  when: x.rank == 3 and x.has_zero
  cause: memory
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: reshape_csr
  when: out.rank == 3
  cause: memory
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: reshape_csr_grad
  when: x.rank == 3 and any.has_empty_last
  cause: memory
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: [reshape_coo, reshape_csr]
  when: x.size >= 2**31 and -1 in shape
  cause: [structure, memory, crash]
  reason: -1 is inferred from a 32-bit count of the cells
  script: scripts/paddle_sparse.py#reshape-32-bit-count
  reach: public
- kernel: [reshape_coo, reshape_coo_grad, reshape_csr, reshape_csr_grad]
  when: max(shape) >= 2**31 or max(x.shape) >= 2**31
  cause: [structure, memory, crash]
  reason: extents in shape are cut to 32 bits
  script: scripts/paddle_sparse.py#reshape-32-bit-extents
  reach: public
- kernel: coalesce_coo
  dtype: float16
  when: x.has_repeats
  cause: values
  error: 0.005
  reason: repeats are summed in the dtype itself
  script: scripts/paddle_sparse.py#coalesce-float16
  reach: public
- kernel: [coalesce_coo, sparse_coo_tensor_grad]
  when: any.size >= 2**31 and any.index_dtype == 'int32'
  cause: [structure, values]
  reason: a cell's position overflows int32
  script: scripts/paddle_sparse.py#position-past-int32
  reach: public
- kernel: [coo_to_dense, csr_to_dense, sparse_coo_tensor_grad, mask_as_coo_grad, mask_as_csr_grad]
  when: any.has_repeats
  cause: values
  error: 500
  reason: of repeated entries, one overwrites the others
  script: scripts/paddle_sparse.py#repeats-overwrite
  reach: public
- kernel: [coo_to_dense, csr_to_dense, sparse_coo_tensor_grad, mask_as_coo_grad, mask_as_csr_grad]
  dtype: [complex*, "*float16", float32, float64]
  when: any.has_repeats and (any.has_huge or any.has_inf or any.has_nan)
  cause: values
  error: finite
  reason: of repeated entries, one overwrites the others
  script: scripts/paddle_sparse.py#repeats-overwrite
  reach: public

# Sparse kernels along axes
- kernel: [transpose_coo, transpose_coo_grad, transpose_csr, transpose_csr_grad, slice_coo, slice_coo_grad, slice_csr, slice_csr_grad, sum_coo_grad, sum_csr, sum_csr_grad]
  when: any.index_dtype == 'int32'
  cause: error
  message: does not match
  reason: int32 indices are read as int64
  script: scripts/paddle_sparse.py#int32-indices
  reach: public
- kernel: [transpose_coo_grad, slice_coo, slice_coo_grad]
  when: any.dense_dims > 0
  cause: [structure, memory]
  reason: dense dims are neither transposed nor sliced
  script: scripts/paddle_sparse.py#dense-dims
  reach: public
- kernel: [transpose_csr, transpose_csr_grad]
  when: any.rank == 3 and any.size == 0
  cause: [structure, crash]
  reason: with no batches, crows is read or left unwritten
  script: scripts/paddle_sparse.py#transpose-no-batches
  reach: public
- kernel: sum_coo
  when: axis == []
  cause: structure
  reason: a sum over all axes has indices of rank 1
  script: scripts/paddle_sparse.py#sum-all-indices
  reach: public
- kernel: [sum_coo, sum_csr]
  dtype: [int32, bool]
  cause: structure
  message: dtype
  reason: the values keep their dtype, though the tensor is int64
  script: scripts/paddle_sparse.py#sum-dtype
  reach: public
- kernel: [sum_coo_grad, sum_csr_grad]
  when: x.nnz == 0 and axis == []
  cause: crash
  reason: with no entries, a sum over all axes crashes
  script: scripts/paddle_sparse.py#sum-grad-no-entries
  reach: public
- kernel: sum_csr
  dtype: [bfloat16, float32, float64]
  when: x.rank == 3 and axis != []
  cause: [structure, memory]
  reason: the sum of a batch has the wrong crows
  script: scripts/paddle_sparse.py#sum-csr-batch
  reach: public
- kernel: sum_csr
  dtype: [bfloat16, float32, float64]
  when: x.size == 0 and dtype != null
  cause: structure
  reason: with no cells, dtype is ignored
  script: scripts/paddle_sparse.py#sum-no-cells
  reach: public
- kernel: sum_csr_grad
  when: axis != []
  cause: values
  reason: a row's entries get the gradient of another row
  script: scripts/paddle_sparse.py#sum-csr-grad
  reach: public
- kernel: [softmax_csr, softmax_csr_grad]
  when: any.nnz == 0
  cause: crash
  reason: with no entries, it crashes
  script: scripts/paddle_sparse.py#softmax-no-entries
  reach: public
- kernel: softmax_coo*
  when: any.size > 2**27
  skip: true
  reason: its time or memory follows the cells, and not the entries
  script: scripts/paddle_sparse.py#softmax-vast
  reach: public

# Arithmetic on two sparse tensors
- kernel: ["*_c??_c??", "multiply_c??_c??_grad", "divide_c??_c??_grad"]
  when: any.size > 2**27
  skip: true
  reason: its time or memory follows the cells, and not the entries
  script: scripts/paddle_sparse.py#multiply-vast
  reach: public
- kernel: ["add_c??_c??", "subtract_c??_c??"]
  when: x.nnz + y.nnz > prod(x.shape[:x.rank - x.dense_dims]) and (any.has_unsorted or any.has_repeats)
  isolate: true
  reason: it makes room for no more entries than cells, so a merge of unsorted or repeated ones corrupts the heap
  script: scripts/paddle_sparse.py#add-overflows
  reach: public
- kernel: [add_coo_coo, add_coo_coo_grad, subtract_coo_coo, subtract_coo_coo_grad, add_csr_csr, add_csr_csr_grad, subtract_csr_csr, subtract_csr_csr_grad]
  when: any.has_unsorted or any.has_repeats
  cause: values
  reason: entries are merged as if they were sorted and distinct
  script: scripts/paddle_sparse.py#add-unsorted
  reach: public
- kernel: [add_coo_coo_grad, subtract_coo_coo_grad]
  when: dout.size >= 2**31 and dout.index_dtype == 'int32'
  cause: values
  reason: with int32 indices, entries past the first 2^31 cells get the wrong gradient
  script: scripts/paddle_sparse.py#add-grad-past-int32
  reach: private
- kernel: "subtract_c??_c??_grad"
  when: dy.wanted and dout.nnz > y.nnz and (dout.nnz > 16 or dout.dense_dims > 0)
  isolate: true
  reason: dy is negated over dout's length, which corrupts the heap
  script: scripts/paddle_sparse.py#subtract-grad
  reach: public
- kernel: [subtract_coo_coo_grad, subtract_csr_csr_grad]
  when: dy.wanted and dout.nnz > y.nnz
  cause: memory
  reason: dy is negated over dout's length, which corrupts the heap
  script: scripts/paddle_sparse.py#subtract-grad
  reach: public
- kernel: [subtract_coo_coo_grad, subtract_csr_csr_grad]
  when: dout.nnz > y.nnz
  cause: values
  output: dy
  reason: dy takes dout's first values, and not those at y's entries
  script: scripts/paddle_sparse.py#subtract-grad-entries
  reach: private
- kernel: [add_csr_csr_grad, subtract_csr_csr_grad, multiply_csr_csr_grad, divide_csr_csr_grad]
  when: x.rank == 3 and x.shape[0] > 1
  cause: values
  reason: of a batch of matrices, only the first gets its gradient
  script: scripts/paddle_sparse.py#batch-grad
  reach: public
- kernel: [divide_coo_coo, divide_coo_coo_grad, divide_csr_csr, divide_csr_csr_grad]
  dtype: int*
  cause: error
  message: ivision by zero
  reason: integers are divided in the cells that y does not store too, which raises
  script: scripts/paddle_sparse.py#divide-integers
  reach: private

# Functions of the stored values
- kernel: [tanh_csr, expm1_csr, log1p_csr, square_csr, abs_csr, asin_csr, asinh_csr, atan_csr, atanh_csr, sin_csr, sinh_csr, tan_csr]
  when: x.size == 0
  cause: error
  reason: with no cells, the output is left without crows or values
  script: scripts/paddle_sparse.py#unary-no-cells
  reach: public
- kernel: abs_coo
  dtype: complex*
  when: x.nnz == 0 or x.size == 0
  cause: structure
  reason: with no entries, the values stay complex
  script: scripts/paddle_sparse.py#abs-no-entries
  reach: public

# Vision: shuffles, patches, grids and boxes
- kernel: [shuffle_channel, shuffle_channel_grad]
  dtype: float64
  cause: values
  reason: 4 bytes are copied for each element, so half of every channel is never written
  script: scripts/paddle_vision.py#shuffle-channel-float64
  reach: private
- kernel: shuffle_channel_grad
  when: 1 < group < out_grad.shape[1] and group * group != out_grad.shape[1]
  cause: values
  reason: the gradient is shuffled again, and not back
  script: scripts/paddle_vision.py#shuffle-channel-grad
  reach: private
- kernel: [fold, fold_grad]
  when: x.shape[1] == 0
  cause: error
  reason: with no channels, it raises
  script: scripts/paddle_vision.py#fold-no-channels
  reach: private
- kernel: fold
  when: paddings[:2] != paddings[2:]
  cause: error
  reason: it raises where the bottom or right padding adds windows
  script: scripts/paddle_vision.py#fold-paddings
  reach: public
- kernel: fold_grad
  when: paddings[:2] != paddings[2:]
  cause: values
  reason: the windows are counted with the top and left paddings for the bottom and right
  script: scripts/paddle_vision.py#fold-grad-paddings
  reach: private
- kernel: grid_sample_grad
  when: not x_grad.wanted
  cause: crash
  reason: it may crash where only grid_grad is wanted
  script: scripts/paddle_vision.py#grid-sample-grad-only-grid
  reach: public
- kernel: [affine_grid, affine_grid_grad]
  when: align_corners and 1 in outputShape[2:]
  cause: values
  error: nan
  reason: with align_corners, an extent of 1 gives NaN
  script: scripts/paddle_vision.py#affine-grid-one-cell
  reach: public
- kernel: [affine_channel, affine_channel_grad]
  when: x.size == 0
  cause: crash
  reason: an empty x may make it divide by zero
  script: scripts/paddle_vision.py#affine-channel-empty
  reach: private
- kernel: affine_channel_grad
  when: scale_grad.wanted != bias_grad.wanted
  cause: values
  output: [scale_grad, bias_grad]
  reason: scale_grad and bias_grad are written only if both are wanted
  script: scripts/paddle_vision.py#affine-channel-grad-one
  reach: private
- kernel: box_coder
  dtype: float64
  when: code_type == 'decode_center_size' and len(variance) > 0
  cause: values
  reason: decoding with a list as the variance gives wrong boxes
  script: scripts/paddle_vision.py#box-coder-variance-float64
  reach: public
- kernel: prior_box
  dtype: float64
  cause: values
  output: out
  error: 1.0e-06
  reason: the boxes have the precision of float32
  script: scripts/paddle_vision.py#prior-box-float64
  reach: public
- kernel: [roi_align, roi_align_grad]
  dtype: int32
  cause: values
  reason: the places and the weights of the samples are cut to whole numbers
  script: scripts/paddle_vision.py#roi-align-integers
  reach: public
- kernel: roi_align
  when: x.has_nan or x.has_inf
  cause: values
  error: nan
  reason: a sample outside x is NaN if the first cell of its channel is not finite
  script: scripts/paddle_vision.py#roi-align-outside
  reach: public
- kernel: roi_align
  when: aligned and sampling_ratio <= 0
  cause: values
  error: nan
  reason: with aligned, a box with no area gives NaN
  script: scripts/paddle_vision.py#roi-align-empty-box
  reach: public
- kernel: roi_align_grad
  when: aligned
  cause: values
  reason: with aligned, the gradient widens a box to one cell, though the forward kernel does not
  script: scripts/paddle_vision.py#roi-align-grad-small-box
  reach: public
- kernel: roi_pool
  when: x.has_nan or x.has_minus_inf or x.min < -3.4e38
  cause: values
  reason: NaN and -inf are never the largest of a bin
  script: scripts/paddle_vision.py#roi-pool-not-finite
  reach: public
- kernel: deformable_conv_grad
  when: im2col_step > 1 and x.shape[0] > 1
  cause: values
  reason: with an im2col_step above 1, the images and channels of out_grad are mixed up
  script: scripts/paddle_vision.py#deformable-grad-step
  reach: private
- kernel: deformable_conv_grad
  when: offset.has_nan
  cause: crash
  reason: an offset of NaN may crash it
  script: scripts/paddle_vision.py#deformable-grad-nan
  reach: public

# Vision: pooling
- kernel: ["max_pool?d_with_index", "fractional_max_pool?d"]
  when: x.has_nan
  cause: values
  output: out
  reason: NaN is never the largest of a window
  script: scripts/paddle_vision.py#indexed-pool-nan
  reach: public
- kernel: ["max_pool?d_with_index", "fractional_max_pool?d"]
  when: x.has_minus_inf or x.min < -3.4e38
  cause: values
  reason: the search starts from the lowest finite float32, at the place -1
  script: scripts/paddle_vision.py#indexed-pool-minus-infinity
  reach: public
- kernel: ["max_pool?d_with_index_grad", "fractional_max_pool?d_grad"]
  when: mask.min < 0
  isolate: true
  reason: a place of -1 is added to the element before its channel, which may lie outside dx
  script: scripts/paddle_vision.py#indexed-pool-grad-no-place
  reach: public
- kernel: fractional_max_pool?d_grad
  dtype: float16
  when: max(kernel_size) > 1
  cause: values
  error: 0.01
  reason: overlapping windows are summed in the dtype itself
  script: scripts/paddle_vision.py#fractional-pool-grad-float16
  reach: private
- kernel: [pool3d, lp_pool2d]
  when: (pooling_type == 'max' or norm_type == inf) and x.has_nan
  cause: values
  error: [finite, inf]
  reason: max drops a NaN that is not last
  script: scripts/paddle_layers.py#max-pool-nan
  reach: public
- kernel: [pool3d, lp_pool2d]
  when: (pooling_type == 'max' or norm_type == inf) and (x.has_minus_inf or x.min < -3.4e38)
  cause: values
  error: [1.0e+300, finite]
  reason: max starts from the lowest finite float32
  script: scripts/paddle_layers.py#max-pool-minus-infinity
  reach: public
- kernel: [pool3d, pool3d_grad, lp_pool2d, lp_pool2d_grad]
  when: (pooling_type == 'max' or norm_type == inf) and adaptive
  cause: values
  reason: max ignores adaptive
  script: scripts/paddle_layers.py#max-pool-adaptive
  reach: private
- kernel: [pool3d, pool3d_grad, pool2d_double_grad]
  when: pooling_type == 'avg' and not exclusive and (len(paddings) > len(strides) or padding_algorithm == 'SAME')
  cause: values
  error: 12
  reason: the divisor takes the top and left paddings for the bottom and right
  script: scripts/paddle_layers.py#avg-pool-paddings
  reach: public
- kernel: pool3d_grad
  dtype: float64
  when: pooling_type == 'avg'
  cause: values
  error: 5.0e-07
  reason: an average's weight is rounded to float32
  script: scripts/paddle_layers.py#avg-pool-grad-float64
  reach: public
- kernel: pool3d_grad
  dtype: float16
  cause: values
  error: 0.1
  reason: overlapping windows are summed in the dtype itself
  script: scripts/paddle_layers.py#pool-grad-float16
  reach: public
- kernel: [lp_pool2d, lp_pool2d_grad]
  dtype: float64
  when: norm_type != inf
  cause: values
  error: 1.0e-05
  reason: the powers are taken in float32
  script: scripts/paddle_vision.py#lp-pool-float64
  reach: public
- kernel: [lp_pool2d, lp_pool2d_grad]
  dtype: float64
  when: norm_type != inf and (x.largest ** norm_type > 1e37 or x.smallest ** norm_type < 1e-37 or x.has_huge)
  cause: values
  reason: the powers are taken in float32
  script: scripts/paddle_vision.py#lp-pool-float64
  reach: public

# Vision: interpolation
- kernel: ["*linear_interp", "*linear_interp_grad", bicubic_interp, bicubic_interp_grad, interp_antialias, interp_antialias_grad]
  dtype: float64
  cause: values
  error: 0.001
  reason: the coordinates have the precision of float32
  script: scripts/paddle_vision.py#interp-float64
  reach: public
- kernel: ["*linear_interp", "*linear_interp_grad", bicubic_interp, bicubic_interp_grad, interp_antialias, interp_antialias_grad]
  dtype: float64
  when: max(x.shape) > 500 or max(output.shape) > 500 or max(out_grad.shape) > 500
  cause: values
  error: 1
  reason: the coordinates have the precision of float32
  script: scripts/paddle_vision.py#interp-float64
  reach: public
- kernel: ["*linear_interp", "*linear_interp_grad", bicubic_interp, bicubic_interp_grad, interp_antialias, interp_antialias_grad]
  dtype: float64
  when: any.largest > 1e20
  cause: values
  error: 1.0e+300
  reason: the coordinates have the precision of float32
  script: scripts/paddle_vision.py#interp-float64
  reach: public
- kernel: linear_interp
  dtype: uint8
  cause: values
  reason: integers are not blended
  script: scripts/paddle_vision.py#linear-interp-uint8
  reach: public
- kernel: ["*_interp_grad", interp_antialias_grad]
  dtype: "*float16"
  cause: values
  error: 2
  reason: the shares of out_grad are summed in the dtype itself
  script: scripts/paddle_vision.py#interp-grad-half
  reach: public
- kernel: ["*_interp_grad", interp_antialias_grad]
  dtype: "*float16"
  when: out_grad.has_huge or out_grad.has_subnormal or out_grad.size > 50 * x.size
  cause: values
  error: [1.0e+20, inf, nan, zeros]
  reason: the shares of out_grad are summed in the dtype itself
  script: scripts/paddle_vision.py#interp-grad-half
  reach: public
- kernel: interp_antialias
  dtype: "*float16"
  cause: values
  error: 0.1
  reason: the result is rounded to the dtype more than once
  script: scripts/paddle_vision.py#antialias-half
  reach: public
- kernel: interp_antialias
  dtype: float16
  when: interp_method == 'bicubic' and x.has_huge
  cause: values
  error: [inf, nan]
  reason: the result is rounded to the dtype more than once
  script: scripts/paddle_vision.py#antialias-half
  reach: public
- kernel: ["*_interp_grad"]
  when: len(size_tensor) > 0 and not scale_tensor.absent
  isolate: true
  reason: the gradient follows scale_tensor where size_tensor gave the size, and may write past x_grad
  script: scripts/paddle_vision.py#interp-grad-size-and-scale
  reach: private
- kernel: ["*_interp_grad", interp_antialias_grad]
  when: len(size_tensor) > 0 and (scale[0] > 0 or scale > 0)
  cause: values
  reason: the gradient follows scale where size_tensor gave the size
  script: scripts/paddle_vision.py#interp-grad-size-and-scale-attribute
  reach: private
- kernel: ["*linear_interp", "*linear_interp_grad"]
  when: not out_size.absent and not scale_tensor.absent and not align_corners
  isolate: true
  reason: where out_size is larger than the scale makes it, the last outputs lie outside x
  script: scripts/paddle_vision.py#interp-out-size-and-scale
  reach: private

# Vision: convolutions
- kernel: conv3d_grad
  when: filter.shape[0] == 0
  cause: values
  output: input_grad
  reason: with no filters, input_grad is never written
  script: scripts/paddle_layers.py#conv-grad-no-filters
  reach: private
- kernel: conv?d_double_grad
  when: input.size == 0 or filter.size == 0
  cause: crash
  reason: an empty input or filter may make it divide by zero
  script: scripts/paddle_vision.py#conv-double-grad-empty
  reach: public
- kernel: [conv2d_transpose, depthwise_conv2d_transpose]
  when: len(output_size) == 0 and (output_padding[0] >= strides[0] or output_padding[1] >= strides[1])
  cause: error
  reason: an output_padding that only the dilation allows passes the shape check, and then raises
  script: scripts/paddle_vision.py#conv-transpose-output-padding
  reach: private

# Vision: sparse convolution and pooling
- kernel: conv3d_coo_grad
  when: not x_grad.wanted or not kernel_grad.wanted
  cause: crash
  reason: it crashes unless both gradients are wanted
  script: scripts/paddle_vision.py#sparse-conv-grad-one
  reach: public
- kernel: [conv3d_coo, conv3d_coo_grad]
  when: 0 in kernel.shape[-2:]
  cause: values
  reason: with no channels, MKL refuses the product, whose memory is then used as it was
  script: scripts/paddle_vision.py#sparse-conv-no-channels
  reach: public
- kernel: conv3d_coo
  when: subm and max(dilations) > 1
  cause: [structure, values]
  reason: with subm, the padding ignores the dilations, so that the output shrinks and its entries move
  script: scripts/paddle_vision.py#sparse-conv-subm-dilations
  reach: public
- kernel: [conv3d_coo, maxpool_coo]
  when: x.index_dtype == 'int32' and prod(x.shape[:-1]) > 1e9
  cause: [structure, values]
  reason: int32 indices wrap in a tensor of more than 2^31 cells
  script: scripts/paddle_vision.py#sparse-windows-int32
  reach: public
- kernel: [conv3d_coo, maxpool_coo]
  when: max(x.shape[1:-1]) >= 2**31
  cause: [structure, values, crash]
  reason: an extent of 2^31 or more wraps, and entries are lost
  script: scripts/paddle_vision.py#sparse-windows-long-axis
  reach: public
- kernel: maxpool_coo
  when: x.has_nan
  cause: values
  output: out
  error: [finite, inf]
  reason: a NaN that is not last is dropped
  script: scripts/paddle_vision.py#sparse-pool-nan
  reach: public
- kernel: maxpool_coo_grad
  when: out_grad.has_nan or out_grad.has_inf
  cause: values
  error: nan
  reason: out_grad is multiplied by a mask, so that an infinity or a NaN leaks to the other entries
  script: scripts/paddle_vision.py#sparse-pool-grad-mask
  reach: public
- kernel: batch_norm_coo_grad
  when: is_test and trainable_statistics and not use_global_stats
  cause: values
  output: [scale_grad, x_grad]
  reason: it ignores trainable_statistics, and so is not the gradient of batch_norm
  script: scripts/paddle_layers.py#batch-norm-grad-trainable
  reach: public
- kernel: batch_norm_coo_grad
  when: is_test and trainable_statistics and not use_global_stats and (mean.absent or variance.absent)
  cause: crash
  reason: it ignores trainable_statistics, and so reads running statistics that are absent
  script: scripts/paddle_layers.py#batch-norm-grad-trainable
  reach: public
- kernel: [batch_norm_coo, batch_norm_coo_grad]
  when: x.nnz == 1 and not use_global_stats and (trainable_statistics or not is_test)
  cause: values
  reason: with one entry, y is x and x_grad is y_grad
  script: scripts/paddle_vision.py#sparse-batch-norm-one-entry
  reach: public
- kernel: batch_norm_coo_grad
  when: not x_grad.wanted
  cause: crash
  reason: it crashes where x_grad is not wanted
  script: scripts/paddle_vision.py#sparse-batch-norm-grad-one
  reach: public
- kernel: batch_norm_coo_grad
  when: scale_grad.wanted != bias_grad.wanted
  cause: error
  reason: scale_grad and bias_grad are made only if both are wanted
  script: scripts/paddle_layers.py#batch-norm-grad-frozen
  reach: public

# Kernels that create, index and compare tensors
- kernel: assign_value
  dtype: bool
  cause: values
  reason: a value below 1 in size gives false
  script: scripts/paddle_tensors.py#assign-value-bool
  reach: private
- kernel: strided_slice_raw_grad
  when: len(decrease_axis) > 0 and x.rank > 1
  cause: error
  message: Input dimension size should be equal to
  reason: it refuses the out_grad of a slice that dropped an axis
  script: scripts/paddle_tensors.py#strided-slice-decrease
  reach: private
- kernel: set_value_grad
  when: out_grad.size == 0
  cause: values
  output: value_grad
  reason: for an empty out_grad, value_grad is not written
  script: scripts/paddle_tensors.py#set-value-grad-empty
  reach: public
- kernel: fill_diagonal_tensor
  when: dim1 < 0 or dim2 < 0
  isolate: true
  reason: a negative dim1 or dim2 is not counted from the end, and in the forward kernel that corrupts the heap
  script: scripts/paddle_tensors.py#fill-diagonal-negative
  reach: private
- kernel: fill_diagonal_tensor_grad
  when: dim1 < 0 or dim2 < 0
  cause: values
  reason: a negative dim1 or dim2 is not counted from the end, and in the forward kernel that corrupts the heap
  script: scripts/paddle_tensors.py#fill-diagonal-negative
  reach: private
- kernel: fill_diagonal_tensor
  when: offset > x.shape[dim2] or -offset > x.shape[dim1]
  cause: error
  message: The dims should be
  reason: an offset past the matrix is refused, though its diagonal is only empty
  script: scripts/paddle_tensors.py#fill-diagonal-outside
  reach: private
- kernel: [fill_diagonal_tensor, fill_diagonal_tensor_grad]
  when: any.size == 0 and any.rank > 2
  cause: crash
  reason: with no matrices in the batch, it crashes
  script: scripts/paddle_tensors.py#fill-diagonal-no-batch
  reach: public
- kernel: masked_fill_grad
  when: value.size != 1
  cause: values
  output: v_grad
  reason: for a value of more than one element, v_grad is not summed, and is left unwritten in places
  script: scripts/paddle_tensors.py#masked-fill-grad-values
  reach: public
- kernel: multiplex_grad
  when: ids.size == 0
  cause: crash
  reason: with no rows, it crashes
  script: scripts/paddle_tensors.py#multiplex-grad-no-rows
  reach: public
- kernel: [arange, arange_tensor, range, range_tensor]
  dtype: [float32, float64]
  cause: values
  error: 0.002
  reason: the error grows with the length, as if each step were added to the element before
  script: scripts/paddle_tensors.py#range-drifts
  reach: public
- kernel: shard_index
  when: index_num + nshards > 2**31
  cause: values
  reason: for an index_num near 2^31, ids are put in the wrong shard
  script: scripts/paddle_tensors.py#shard-index-overflows
  reach: public
- kernel: broadcast_tensors_grad
  when: len(inputs) == 1
  cause: error
  message: Expected at least 2 input tensors
  reason: it refuses one tensor, which broadcast_tensors takes
  script: scripts/paddle_tensors.py#broadcast-one-tensor
  reach: public
- kernel: [index_add_grad, index_put_grad]
  when: out_grad.size == 0 and not x_grad.wanted
  cause: error
  message: shall not be nullptr
  reason: for an empty out_grad, it raises unless x_grad is wanted
  script: scripts/paddle_tensors.py#empty-value-grad-alone
  reach: public
- kernel: put_along_axis
  when: reduce in ['amax', 'amin'] and any.has_nan
  cause: values
  error: finite
  reason: amax and amin pass over a NaN
  script: scripts/paddle_tensors.py#put-along-axis-nan
  reach: public
- kernel: put_along_axis_grad
  when: index.has_negative
  isolate: true
  reason: a negative index, which put_along_axis takes, is not counted from the end, so it writes before x_grad and corrupts the heap
  script: scripts/paddle_tensors.py#put-along-axis-grad-negative
  reach: public
- kernel: [put_along_axis, put_along_axis_grad]
  when: axis < 0
  isolate: true
  reason: a negative axis is not counted from the end
  script: scripts/paddle_tensors.py#put-along-axis-negative
  reach: private
- kernel: "index_elementwise_put*"
  when: index.size == 0
  cause: error
  message: p_index is nullptr
  reason: empty indices are refused
  script: scripts/paddle_tensors.py#index-put-no-indices
  reach: public
- kernel: index_elementwise_put_with_tensor_grad
  dtype: [bool, "*int8", int16, "*float16", complex128]
  when: value_grad.wanted and out_grad.size > 0
  isolate: true
  reason: value_grad is wrong unless an element has 4 bytes; it is written past its end for smaller ones, and complex128 crashes
  script: scripts/paddle_tensors.py#index-put-grad-element-size
  reach: public
- kernel: index_elementwise_put_with_tensor_grad
  dtype: [float64, int64, complex64]
  cause: values
  output: value_grad
  reason: value_grad is wrong unless an element has 4 bytes; it is written past its end for smaller ones, and complex128 crashes
  script: scripts/paddle_tensors.py#index-put-grad-element-size
  reach: public
- kernel: "index_elementwise_*"
  when: min(input_strides) < 0
  cause: crash
  reason: with a negative stride, it crashes
  script: scripts/paddle_tensors.py#index-reversed-view
  reach: public
- kernel: put_along_axis_grad
  dtype: [float32, float64]
  when: reduce in ['mul', 'multiply'] and (x.has_zero or value.has_zero or any.has_nan or any.has_inf or any.has_huge or any.has_tiny)
  cause: values
  error: [nan, inf]
  reason: for a product, out is divided by each factor, so a 0, an infinity or a NaN gives NaN or crashes, and a product that overflowed or wrapped gives wrong values
  script: scripts/paddle_tensors.py#put-along-axis-grad-divides
  reach: public
- kernel: put_along_axis_grad
  dtype: "*int*"
  when: reduce in ['mul', 'multiply']
  cause: [values, crash]
  reason: for a product, out is divided by each factor, so a 0, an infinity or a NaN gives NaN or crashes, and a product that overflowed or wrapped gives wrong values
  script: scripts/paddle_tensors.py#put-along-axis-grad-divides
  reach: public
- kernel: put_along_axis_grad
  when: reduce in ['amax', 'amin'] and not include_self
  cause: values
  output: value_grad
  error: 1
  reason: without include_self, an x that equals the result still counts among the ties
  script: scripts/paddle_tensors.py#put-along-axis-grad-ties
  reach: public
- kernel: put_along_axis_grad
  when: value.shape != index.shape
  cause: structure
  output: value_grad
  reason: value_grad has the shape of index, and not of value
  script: scripts/paddle_tensors.py#put-along-axis-grad-shape
  reach: public
- kernel: [isclose, allclose]
  when: y.has_inf
  cause: values
  reason: any number is close to an infinite y
  script: scripts/paddle_tensors.py#close-to-infinity
  reach: public
- kernel: [isclose, allclose]
  dtype: [float32, float64, complex*]
  when: atol == 0 and (x.smallest < 0.01 or y.smallest < 0.01)
  cause: values
  reason: numbers up to 1e-15 past the limit are close
  script: scripts/paddle_tensors.py#close-slack
  reach: public
- kernel: isclose
  dtype: complex*
  when: any.has_nan
  cause: values
  reason: a complex NaN is close to anything
  script: scripts/paddle_tensors.py#close-complex-nan
  reach: public
- kernel: accuracy
  when: label.size == 0
  cause: values
  output: [correct, total]
  reason: with no rows, correct and total are not written
  script: scripts/paddle_tensors.py#accuracy-no-rows
  reach: private
- kernel: reduce_as
  dtype: [bool, int32]
  when: x.shape == target.shape
  cause: structure
  message: dtype
  reason: where nothing is summed, bool and int32 are not widened to int64
  script: scripts/paddle_tensors.py#reduce-as-dtype
  reach: public
- kernel: equal_all
  dtype: float64
  when: x.shape == y.shape
  cause: values
  reason: numbers within 1e-15 count as equal
  script: scripts/paddle_tensors.py#equal-all-slack
  reach: public
- kernel: equal_all
  dtype: float32
  when: x.shape == y.shape and (x.smallest < 2e-8 or y.smallest < 2e-8)
  cause: values
  reason: numbers within 1e-15 count as equal
  script: scripts/paddle_tensors.py#equal-all-slack
  reach: public
- kernel: [index_add, index_elementwise_get_grad]
  dtype: "*float16"
  cause: values
  error: 2
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: index_put
  dtype: "*float16"
  when: accumulate
  cause: values
  error: 2
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: [repeat_interleave_grad, repeat_interleave_with_tensor_index_grad, broadcast_tensors_grad]
  dtype: "*float16"
  cause: values
  error: 2
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: [set_value_grad, masked_fill_grad]
  dtype: "*float16"
  cause: values
  output: [value_grad, v_grad]
  error: 2
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: [index_add, index_put, index_elementwise_get_grad, repeat_interleave_grad, repeat_interleave_with_tensor_index_grad, broadcast_tensors_grad, set_value_grad, masked_fill_grad]
  dtype: "*float16"
  when: any.has_huge
  cause: values
  error: inf
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: repeat_interleave_grad
  dtype: bfloat16
  when: repeats > 4096
  cause: values
  error: negated
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public
- kernel: set_value_grad
  case: "wide-769+0d,*"
  dtype: bfloat16
  cause: values
  output: value_grad
  error: negated
  reason: it sums in the dtype itself
  script: scripts/paddle_tensors.py#half-sums
  reach: public

# Products of dense tensors
- kernel: bmm
  when: x.shape[2] == 0
  cause: [values, memory]
  reason: a sum of no terms is never written
  script: scripts/paddle_products.py#bmm-empty
  reach: public
- kernel: addmm
  when: x.size == 0 and beta == 0 and (input.has_nan or input.has_inf)
  cause: values
  error: nan
  reason: with no terms, input is multiplied by a beta of 0
  script: scripts/paddle_products.py#addmm-empty
  reach: public
- kernel: addmm_grad
  when: input.rank == 1 and out_grad.size > 0 and not input_grad.wanted
  isolate: true
  reason: the gradient of a vector is resized through its null pointer where it is not wanted
  script: scripts/paddle_products.py#addmm-grad-vector
  reach: public
- kernel: addmm_grad
  when: x.size == 0 and out_grad.size > 0 and x_grad.wanted != y_grad.wanted
  isolate: true
  reason: with no terms, a gradient that is not wanted is filled through its null pointer
  script: scripts/paddle_products.py#addmm-grad-empty
  reach: public
- kernel: [baddbmm, baddbmm_grad]
  when: any.size == 0
  isolate: true
  reason: with an empty tensor the kernel raises or divides by zero, and the API raises before it
  script: scripts/paddle_products.py#baddbmm-empty
  reach: public
- kernel: baddbmm_grad
  when: input.rank == 2 and not input_grad.wanted
  isolate: true
  reason: the gradient of a matrix is resized through its null pointer where it is not wanted
  script: scripts/paddle_products.py#baddbmm-grad-matrix
  reach: public
- kernel: baddbmm_grad
  when: input.rank == 2
  cause: structure
  output: input_grad
  reason: the gradient of a matrix has rank 3
  script: scripts/paddle_products.py#baddbmm-grad-shape
  reach: public
- kernel: cross_grad
  when: not (x_grad.wanted and y_grad.wanted)
  isolate: true
  reason: it crashes unless both gradients are wanted
  script: scripts/paddle_products.py#cross-grad-of-one
  reach: public
- kernel: einsum_grad
  dtype: complex*
  when: len(x) == 1
  cause: values
  reason: the gradient of one operand is conjugated
  script: scripts/paddle_products.py#einsum-grad-conjugate
  reach: public
- kernel: einsum
  dtype: complex*
  when: len(inputs) == 1
  cause: values
  message: x_grad
  reason: the gradient of one operand, which is judged with it, is conjugated
  script: scripts/paddle_products.py#einsum-grad-conjugate
  reach: public
- kernel: einsum_infer
  when: inputs.size == 0
  isolate: true
  reason: it divides by an extent of 0
  script: scripts/paddle_kernels.cc#einsum-infer-empty
  reach: c++
- kernel: [matmul_double_grad, matmul_triple_grad]
  dtype: complex*
  cause: values
  reason: the wrong factors are conjugated
  script: scripts/paddle_products.py#matmul-second-conjugate
  reach: public
- kernel: [matmul_double_grad, matmul_triple_grad]
  when: x.rank != y.rank and ((transpose_x and x.rank == 1) or (transpose_y and y.rank == 1))
  isolate: true
  reason: a vector beside a matrix is transposed too, though matmul ignores the flag
  script: scripts/paddle_products.py#matmul-second-vector
  reach: public
- kernel: [matmul_double_grad, matmul_triple_grad]
  when: any.size == 0
  cause: [error, values, memory]
  reason: with an empty operand it raises, or leaves a sum of no terms unwritten
  script: scripts/paddle_kernels.cc#matmul-second-empty
  reach: c++
- kernel: [matmul_double_grad, matmul_triple_grad]
  when: x.rank > y.rank > 2
  cause: error
  reason: it raises where both operands broadcast and y has the lower rank
  script: scripts/paddle_products.py#matmul-second-broadcast
  reach: public
- kernel: [einsum, einsum_infer, einsum_grad]
  when: equation == 'iij->ji'
  cause: error
  reason: it raises where a label follows a diagonal in its operand
  script: scripts/paddle_products.py#einsum-after-diagonal
  reach: public
- kernel: einsum_grad
  when: equation == 'ij,jk->ik' and x[0].shape[1] != x[1].shape[0]
  cause: error
  reason: it raises where a summed label broadcasts
  script: scripts/paddle_products.py#einsum-grad-broadcast
  reach: public
- kernel: einsum
  when: equation == 'ij,jk->ik' and inputs[0].shape[1] != inputs[1].shape[0]
  cause: error
  reason: its gradient, which is judged with it, raises where a summed label broadcasts
  script: scripts/paddle_products.py#einsum-grad-broadcast
  reach: public
- kernel: matmul_double_grad
  when: ['x.rank > 2 and y.rank > 2 and x.shape[:-2] != y.shape[:-2]', ddx.absent]
  cause: [values, memory]
  reason: where batches broadcast and one term of a sum is absent, the other is added to memory that was never written
  script: scripts/paddle_kernels.cc#matmul-second-absent
  reach: c++
- kernel: matmul_triple_grad
  when: ['x.rank > 2 and y.rank > 2 and x.shape[:-2] != y.shape[:-2]', ddx.absent or ddy.absent or d_dx.absent or d_dy.absent or d_ddout.absent]
  cause: [values, memory]
  reason: where batches broadcast and one term of a sum is absent, the other is added to memory that was never written
  script: scripts/paddle_kernels.cc#matmul-second-absent
  reach: c++
- kernel: matmul_double_grad
  when: ["x.rank == y.rank == 1 or (x.rank > 2 and y.rank > 2 and x.shape[:-2] != y.shape[:-2])", ddx.absent or ddy.absent]
  cause: error
  message: never allocated
  reason: for two vectors, and where batches broadcast, an output whose terms are all absent is never allocated
  script: scripts/paddle_kernels.cc#matmul-second-absent
  reach: c++
- kernel: kron_grad
  dtype: float16
  cause: values
  error: 0.02
  reason: each product is rounded to float16 before the sum
  script: scripts/paddle_products.py#kron-grad-half
  reach: public
- kernel: trace
  dtype: float16
  cause: values
  error: 0.1
  reason: the sum runs in float16
  script: scripts/paddle_products.py#half-sums
  reach: public

# Order statistics, distinct elements and bins
- kernel: searchsorted
  when: value.has_minus_inf
  cause: values
  reason: -inf is placed after every element
  script: scripts/paddle_statistics.py#searchsorted-minus-infinity
  reach: public
- kernel: searchsorted
  when: value.has_inf and sorted_sequence.has_inf and not right
  cause: values
  reason: on the left side too, +inf is placed after its equals
  script: scripts/paddle_statistics.py#searchsorted-infinity
  reach: public
- kernel: bincount
  when: weights.size == 0
  cause: structure
  reason: with no elements, sums of weights are int64
  script: scripts/paddle_statistics.py#bincount-empty
  reach: public
- kernel: histogram
  when: input.size == 0
  cause: structure
  reason: with no elements, the output has the dtype of input
  script: scripts/paddle_statistics.py#histogram-empty
  reach: public
- kernel: [kthvalue_grad, mode_grad]
  when: x.rank == 0
  cause: values
  reason: in rank 0 the gradient is 1, whatever that of the output is
  script: scripts/paddle_statistics.py#rank-0-grad
  reach: public
- kernel: mode
  when: x.rank == 0 and keepdim
  cause: error
  reason: in rank 0 it refuses keepdim
  script: scripts/paddle_statistics.py#mode-rank-0
  reach: public
- kernel: [cummax_grad, cummin_grad]
  when: x.rank == 0 and axis == 0
  cause: error
  reason: in rank 0 it raises
  script: scripts/paddle_statistics.py#cummax-grad-rank-0
  reach: public
- kernel: [cummax_grad, cummin_grad]
  when: x.rank == 0 and axis == -1
  isolate: true
  reason: in rank 0 it crashes
  script: scripts/paddle_statistics.py#cummax-grad-last-of-rank-0
  reach: public
- kernel: median
  when: x.has_nan and mode == 'avg'
  cause: [values, memory]
  reason: the place of a NaN is written as if each group had one place, over that of another group
  script: scripts/paddle_statistics.py#median-places
  reach: private
- kernel: [unique, unique_raw]
  when: axis[0] < -1
  isolate: true
  reason: of the negative axes only -1 is counted from the end, and the others corrupt the heap
  script: scripts/paddle_statistics.py#unique-negative-axis
  reach: public
- kernel: [unique, unique_raw]
  when: x.size == 0 and len(axis) == 1
  isolate: true
  reason: it crashes on the slices of an empty tensor
  script: scripts/paddle_statistics.py#unique-empty
  reach: private
- kernel: unique_consecutive
  when: x.size == 0 and len(axis) == 1
  isolate: true
  reason: it crashes on the slices of an empty tensor
  script: scripts/paddle_statistics.py#unique-consecutive-empty
  reach: private
- kernel: [unique, unique_raw]
  when: x.has_nan and len(axis) == 0
  cause: [values, memory]
  output: [indices, index, counts]
  reason: a NaN is never found again, so its place and count are 0 and its index is not written
  script: scripts/paddle_statistics.py#unique-nan
  reach: public
- kernel: [unique, unique_raw]
  when: x.has_nan and len(axis) == 1
  isolate: true
  reason: slices with a NaN break the sort, so that equal ones stay apart
  script: scripts/paddle_statistics.py#unique-nan-slices
  reach: public

# Variances and norms
- kernel: [var, std]
  when: correction > 1
  cause: values
  error: [finite, nan]
  reason: a correction above the count gives 0, where the API without CUDA gives infinity
  script: scripts/paddle_statistics.py#var-no-freedom
  reach: private
- kernel: [var_grad, std_grad]
  when: x.rank == 9 and not keepdim
  cause: error
  reason: it refuses rank 9
  script: scripts/paddle_statistics.py#var-grad-rank-9
  reach: private
- kernel: std
  dtype: float32
  when: x.has_huge or correction > 0
  cause: values
  error: nan
  reason: the root of a sum that overflowed is NaN
  script: scripts/paddle_statistics.py#std-overflow
  reach: private
- kernel: norm
  dtype: float32
  when: x.has_huge or x.has_inf
  cause: values
  error: nan
  reason: the root of a sum that overflowed is NaN
  script: scripts/paddle_statistics.py#norm-overflow
  reach: private
- kernel: nansum
  when: x.size == 0
  cause: structure
  reason: with no elements it ignores out_dtype
  script: scripts/paddle_statistics.py#nansum-empty
  reach: public
- kernel: nansum
  dtype: '*float16'
  when: out_dtype != null
  cause: values
  error: [50, negated]
  reason: x is summed before it is cast to out_dtype
  script: scripts/paddle_statistics.py#nansum-cast
  reach: private
- kernel: dist
  dtype: float64
  when: p not in [0, 1, 2, inf, -inf]
  cause: values
  error: 5.0e-05
  reason: 1/p is rounded to float32
  script: scripts/paddle_statistics.py#dist-order
  reach: public
- kernel: dist
  when: abs(p) == inf and (any.has_nan or any.has_inf)
  cause: values
  error: [finite, inf]
  reason: a norm of infinite order skips NaN
  script: scripts/paddle_statistics.py#dist-nan
  reach: public
- kernel: [renorm, renorm_grad]
  when: axis < 0
  skip: true
  reason: a negative axis is not counted from the end, so that it hangs, raises or gives wrong values
  script: scripts/paddle_statistics.py#renorm-negative-axis
  reach: private

# Gamma functions
- kernel: gammaln_grad
  dtype: float64
  cause: values
  error: 1.0e-11
  reason: its series keeps about 13 digits
  script: scripts/paddle_statistics.py#gammaln-grad
  reach: public
- kernel: [polygamma, polygamma_grad]
  when: x.has_inf
  cause: values
  error: [1.0e-06, nan]
  reason: infinity gives NaN
  script: scripts/paddle_statistics.py#polygamma-infinity
  reach: public
- kernel: [polygamma, polygamma_grad]
  dtype: float64
  when: x.min * x.size < -1e8
  skip: true
  reason: its time grows with the size of a negative x, so that -1e15 hangs
  script: scripts/paddle_statistics.py#polygamma-hangs
  reach: public
- kernel: [polygamma, polygamma_grad]
  when: x.max > 1e4
  cause: values
  error: [1, zeros]
  reason: the terms of its series underflow before their sum does
  script: scripts/paddle_statistics.py#polygamma-underflow
  reach: public
- kernel: gammaincc
  when: x.has_subnormal
  cause: values
  error: 3
  reason: a subnormal x may give a negative result
  script: scripts/paddle_statistics.py#gammaincc-subnormal
  reach: public
- kernel: gammaincc
  when: y.has_inf
  cause: values
  error: nan
  reason: an infinite y gives NaN
  script: scripts/paddle_statistics.py#gammaincc-infinity
  reach: public
- kernel: gammaincc
  when: x.max > 1e5 and y.max > 1e5
  cause: values
  reason: where x and y are both large, the result may lie outside [0, 1]
  script: scripts/paddle_statistics.py#gammaincc-large
  reach: public
- kernel: gammaincc_grad
  when: x.max > 20 or y.max > 80 or any.has_tiny
  cause: values
  error: [1.3, nan, inf]
  reason: y^(x-1), e^-y and the gamma function leave the range apart, which gives NaN, infinity or 0
  script: scripts/paddle_statistics.py#gammaincc-grad-overflow
  reach: public

# Adaptive and layerwise optimizers
- kernel: [adadelta, adagrad, adamax, asgd, nadam, radam, rmsprop, rprop, lamb, lars_momentum]
  when: multi_precision
  cause: values
  output: [master_param_out, master_param_outs, param_out]
  reason: master_param is ignored
  script: scripts/paddle_training.py#master-param-unread
  reach: private
- kernel: lars_momentum
  when: multi_precision
  cause: values
  output: velocity_out
  reason: master_param is ignored
  script: scripts/paddle_training.py#master-param-unread
  reach: private
- kernel: [adadelta, adagrad, nadam, radam, rmsprop]
  dtype: float32
  when: any.has_huge or any.has_inf
  cause: values
  output: [param_out, moment_out, avg_squared_update_out]
  error: nan
  reason: a sum of squares that is infinite gives NaN, and not a step of 0
  script: scripts/paddle_training.py#infinite-square
  reach: public
- kernel: radam
  when: param.size == 0
  cause: crash
  isolate: true
  reason: an empty param crashes it
  script: scripts/paddle_training.py#radam-empty
  reach: private
- kernel: lamb
  when: param.size == 0
  cause: values
  output: [beta1_pow_out, beta2_pow_out]
  reason: with an empty param, the powers are not advanced
  script: scripts/paddle_training.py#lamb-empty
  reach: private

# Recurrent layers and sequences
- kernel: rnn_grad
  when: is_bidirec and not sequence_length.absent and sequence_length.min < x.shape[0]
  cause: values
  output: weight_grad_list
  reason: in the reverse direction, padded sequences give a wrong gradient to the weights for h
  script: scripts/paddle_training.py#rnn-grad-padded
  reach: public
- kernel: rnn_grad
  when: mode == 'GRU' and is_bidirec and not sequence_length.absent and sequence_length.min < x.shape[0]
  cause: values
  reason: in the reverse direction, padded sequences give a GRU wrong gradients
  script: scripts/paddle_training.py#gru-grad-padded
  reach: public
- kernel: rnn_grad
  when: mode == 'GRU' and any.largest > 20
  cause: values
  error: nan
  reason: a GRU's gradients are NaN once a gate is shut
  script: scripts/paddle_training.py#gru-grad-closed
  reach: public
# What rnn saves is judged through rnn_grad.
- kernel: rnn
  when: is_bidirec and not sequence_length.absent and sequence_length.min < x.shape[0]
  cause: values
  output: dropout_state
  reason: in the reverse direction, padded sequences give a wrong gradient to the weights for h
  script: scripts/paddle_training.py#rnn-grad-padded
  reach: public
- kernel: rnn
  when: mode == 'GRU' and any.largest > 20
  cause: values
  output: dropout_state
  reason: a GRU's gradients are NaN once a gate is shut
  script: scripts/paddle_training.py#gru-grad-closed
  reach: public
- kernel: rnn_grad
  when: not weight_grad_list.wanted
  cause: [crash, error]
  isolate: true
  reason: it raises or crashes unless the weights' gradients are wanted
  script: scripts/paddle_training.py#rnn-grad-frozen
  reach: public
- kernel: warpctc
  when: logits.max - logits.min > 80
  cause: values
  reason: a chance below the least normal number counts as that number
  script: scripts/paddle_training.py#ctc-floor
  reach: public
- kernel: warpctc
  when: label.size == 0 or labels_length.max == 0
  cause: crash
  isolate: true
  reason: a batch with no labels crashes it
  script: scripts/paddle_training.py#ctc-no-labels
  reach: public
- kernel: warprnnt
  when: label.size == 0
  cause: error
  message: get_workspace_size
  reason: a batch with no labels is refused
  script: scripts/paddle_training.py#rnnt-no-labels
  reach: public
- kernel: viterbi_decode
  when: any.has_minus_inf
  cause: values
  reason: a score of -inf gives a wrong sum and path
  script: scripts/paddle_training.py#viterbi-masked
  reach: public
- kernel: viterbi_decode
  when: any.has_nan or any.has_inf
  cause: values
  output: path
  reason: a score that is NaN or infinite puts numbers that are no tags in the path
  script: scripts/paddle_training.py#viterbi-nan
  reach: public

# Losses, instance norms and small layers
- kernel: sigmoid_cross_entropy_with_logits_grad
  when: x.has_zero
  cause: values
  error: 1000
  reason: at a logit of 0 the slope is too small
  script: scripts/paddle_training.py#logit-zero
  reach: public
- kernel: sigmoid_cross_entropy_with_logits_grad
  when: x.has_minus_inf
  cause: values
  error: nan
  reason: a logit of -inf gives NaN
  script: scripts/paddle_training.py#logit-minus-inf
  reach: public
- kernel: [sigmoid_cross_entropy_with_logits, sigmoid_cross_entropy_with_logits_grad]
  when: normalize and label.min == ignore_index and label.max == ignore_index
  cause: values
  error: nan
  reason: with normalize, it gives NaN where every label is ignored
  script: scripts/paddle_training.py#logits-all-ignored
  reach: private
- kernel: kldiv_loss
  when: x.size == 0
  cause: values
  error: nan
  reason: an empty sum is NaN
  script: scripts/paddle_training.py#kldiv-empty
  reach: private
- kernel: instance_norm_grad
  when: scale_grad.wanted and not bias_grad.wanted or bias_grad.wanted and not scale_grad.wanted
  cause: error
  message: never allocated
  reason: scale and bias get their gradients only if both are wanted
  script: scripts/paddle_training.py#instance-norm-grad-frozen
  reach: public
- kernel: instance_norm_grad
  when: not x_grad.wanted
  cause: error
  message: nullptr
  reason: it raises unless x_grad is wanted
  script: scripts/paddle_training.py#instance-norm-grad-input
  reach: public
- kernel: instance_norm_double_grad
  when: ddx.absent
  cause: crash
  isolate: true
  reason: the optional ddx is read even when it is absent
  script: scripts/paddle_registered.cc#instance-norm-no-ddx
  reach: c++
- kernel: instance_norm_double_grad
  when: x.size == 0
  cause: crash
  isolate: true
  reason: an empty x crashes it
  script: scripts/paddle_training.py#double-grad-empty
  reach: public
- kernel: instance_norm_double_grad
  when: ddscale.absent and not ddbias.absent or ddbias.absent and not ddscale.absent
  cause: values
  output: ddy
  reason: ddscale and ddbias count toward ddy only if both are given
  script: scripts/paddle_registered.cc#instance-norm-ddbias
  reach: c++
- kernel: batch_norm_double_grad
  when: x_grad_grad.absent and not is_test
  cause: [crash, error]
  isolate: true
  reason: it crashes without the optional x_grad_grad
  script: scripts/paddle_registered.cc#batch-norm-absent
  reach: c++
- kernel: batch_norm_double_grad
  when: is_test
  cause: error
  message: is_test
  reason: is_test is refused, though batch_norm_grad takes it
  script: scripts/paddle_training.py#batch-norm-double-grad-test
  reach: public
- kernel: batch_norm_double_grad
  when: not x_grad.wanted or not y_grad_grad.wanted
  cause: error
  message: nullptr
  reason: it raises unless x_grad and y_grad_grad are wanted
  script: scripts/paddle_registered.cc#batch-norm-absent
  reach: c++
- kernel: batch_norm_double_grad
  when: x.size == 0 and not is_test
  cause: [crash, error]
  isolate: true
  reason: an empty x crashes it
  script: scripts/paddle_training.py#batch-norm-double-grad-empty
  reach: public
- kernel: prelu_grad
  when: not x_grad.wanted
  cause: crash
  isolate: true
  reason: it crashes unless x_grad is wanted
  script: scripts/paddle_training.py#prelu-grad-alpha-only
  reach: public
- kernel: soft_relu_grad
  when: x.largest >= threshold - 0.7 or x.has_inf
  cause: values
  reason: the slope is 0 where out, and not x, is beyond the threshold
  script: scripts/paddle_registered.cc#soft-relu-grad
  reach: c++
- kernel: maxout
  when: x.has_nan or x.has_minus_inf
  cause: values
  error: finite
  reason: NaN is dropped, and -inf becomes finite
  script: scripts/paddle_training.py#maxout-not-finite
  reach: public
- kernel: bilinear
  when: x.size == 0
  cause: values
  reason: where x has no columns, out depends on uninitialised memory
  script: scripts/paddle_training.py#bilinear-empty
  reach: public
- kernel: embedding_with_scaled_gradient_grad
  dtype: "*float16"
  when: input.has_repeats
  cause: values
  error: [2, inf]
  reason: repeated indices are summed in the dtype itself
  script: scripts/paddle_training.py#scaled-lookup-half
  reach: public
- kernel: fused_softmax_mask
  when: any.has_nan or any.has_inf
  cause: values
  error: finite
  reason: a row with NaN comes out finite
  script: scripts/paddle_training.py#softmax-mask-nan
  reach: public
- kernel: fused_softmax_mask_upper_triangle
  cause: error
  message: only supports GPU
  reason: the CPU kernel is registered, but only raises
  script: scripts/paddle_training.py#upper-triangle
  reach: public
- kernel: lrn
  when: x.size == 0
  cause: crash
  isolate: true
  reason: an empty x crashes it
  script: scripts/paddle_training.py#lrn-empty
  reach: private
- kernel: spectral_norm_grad
  cause: values
  reason: it takes out_grad·Σ weight for Σ out_grad·weight
  script: scripts/paddle_training.py#spectral-norm-grad
  reach: public

# Messages of two operands
- kernel: [send_uv_grad, send_ue_recv_grad]
  when: not x_grad.wanted or not y_grad.wanted
  cause: error
  message: nullptr
  reason: it raises unless both gradients are wanted
  script: scripts/paddle_training.py#send-grad-unwanted
  reach: public
- kernel: [send_uv_grad, send_ue_recv_grad]
  when: any.size == 0 and (not x_grad.wanted or not y_grad.wanted)
  cause: [crash, error]
  isolate: true
  reason: with an empty input, it crashes unless both gradients are wanted
  script: scripts/paddle_training.py#send-grad-unwanted-empty
  reach: public
- kernel: send_uv_grad
  when: x.rank != y.rank
  cause: values
  reason: an operand of lower rank than the other gets a wrong gradient
  script: scripts/paddle_training.py#send-uv-grad-ranks
  reach: private
- kernel: send_ue_recv
  dtype: [float32, float64]
  when: reduce_op in ['MAX', 'MIN'] and (any.has_nan or any.has_inf)
  cause: values
  output: out
  error: [finite, inf]
  reason: MAX and MIN drop a NaN
  script: scripts/paddle_training.py#send-ue-max-nan
  reach: public

# Quantisation
- kernel: [fake_quantize_abs_max, fake_quantize_dequantize_abs_max, fake_quantize_moving_average_abs_max, fake_quantize_dequantize_moving_average_abs_max, fake_quantize_range_abs_max, moving_average_abs_max_scale, fake_channel_wise_quantize_abs_max, fake_channel_wise_quantize_dequantize_abs_max, quantize_linear]
  when: x.size == 0
  cause: crash
  isolate: true
  reason: an empty x crashes it
  script: scripts/paddle_training.py#quantize-empty
  reach: private
- kernel: [fake_channel_wise_dequantize_max_abs, dequantize_linear]
  when: x.size == 0
  cause: crash
  isolate: true
  reason: an empty x with channels along axis 1 crashes it
  script: scripts/paddle_training.py#channels-empty
  reach: private
