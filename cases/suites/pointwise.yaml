# Elementwise kernels with their gradients.
kernels: [
  abs, abs_double_grad, abs_grad, acos, acos_grad, acosh, acosh_grad, add, add_double_grad, add_grad, add_triple_grad,
  asin, asin_grad, asinh, asinh_grad, atan, atan2, atan2_grad, atan_grad, atanh, atanh_grad, bitwise_and,
  bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor, cast, ceil, ceil_grad, celu,
  celu_double_grad, celu_grad, clip, clip_grad, copysign, copysign_grad, cos, cos_double_grad, cos_grad,
  cos_triple_grad, cosh, cosh_grad, digamma, digamma_grad, divide, divide_double_grad, divide_grad, elementwise_pow,
  elementwise_pow_grad, elu, elu_double_grad, elu_grad, equal, erf, erf_grad, erfinv, erfinv_grad, exp, exp_grad,
  expm1, expm1_grad, floor, floor_divide, floor_grad, fmax, fmax_grad, fmin, fmin_grad, gelu, gelu_grad,
  greater_equal, greater_than, hard_shrink, hard_shrink_grad, hardsigmoid, hardsigmoid_grad, hardswish,
  hardswish_grad, hardtanh, hardtanh_grad, heaviside, heaviside_grad, isfinite, isinf, isnan, leaky_relu,
  leaky_relu_double_grad, leaky_relu_grad, lerp, lerp_grad, less_equal, less_than, lgamma, lgamma_grad, log, log10,
  log10_grad, log1p, log1p_grad, log2, log2_grad, log_double_grad, log_grad, logical_and, logical_not, logical_or,
  logical_xor, logit, logit_grad, logsigmoid, logsigmoid_grad, maximum, maximum_grad, minimum, minimum_grad, mish,
  mish_grad, multiply, multiply_double_grad, multiply_grad, multiply_triple_grad, not_equal, pow, pow_double_grad,
  pow_grad, pow_triple_grad, reciprocal, reciprocal_grad, relu, relu6, relu6_grad, relu_double_grad, relu_grad,
  remainder, remainder_grad, rint, rint_grad, round, round_grad, rsqrt, rsqrt_double_grad, rsqrt_grad, scale, selu,
  selu_grad, sigmoid, sigmoid_double_grad, sigmoid_grad, sigmoid_triple_grad, sign, silu, silu_grad, sin,
  sin_double_grad, sin_grad, sin_triple_grad, sinh, sinh_grad, softplus, softplus_double_grad, softplus_grad,
  softshrink, softshrink_grad, softsign, softsign_grad, sqrt, sqrt_double_grad, sqrt_grad, square, square_double_grad,
  square_grad, stanh, stanh_grad, subtract, subtract_double_grad, subtract_grad, swish, swish_grad, tan, tan_grad,
  tanh, tanh_double_grad, tanh_grad, tanh_shrink, tanh_shrink_grad, tanh_triple_grad, thresholded_relu,
  thresholded_relu_grad, trunc, trunc_grad, where, where_grad
  ]
