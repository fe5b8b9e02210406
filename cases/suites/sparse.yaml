# Kernels on COO and CSR tensors, without those for point clouds.
kernels: [
  abs_coo, abs_coo_grad, abs_csr, abs_csr_grad, add_coo_coo, add_coo_coo_grad, add_coo_dense, add_coo_dense_grad,
  add_csr_csr, add_csr_csr_grad, addmm_coo_dense, addmm_coo_dense_grad, addmm_csr_dense, addmm_csr_dense_grad,
  asin_coo, asin_coo_grad, asin_csr, asin_csr_grad, asinh_coo, asinh_coo_grad, asinh_csr, asinh_csr_grad, atan_coo,
  atan_coo_grad, atan_csr, atan_csr_grad, atanh_coo, atanh_coo_grad, atanh_csr, atanh_csr_grad, cast_coo,
  cast_coo_grad, cast_csr, cast_csr_grad, coalesce_coo, coo_to_csr, coo_to_dense, coo_to_dense_grad, csr_to_coo,
  csr_to_dense, dense_to_coo, dense_to_csr, divide_coo_coo, divide_coo_coo_grad, divide_csr_csr, divide_csr_csr_grad,
  divide_scalar_coo, divide_scalar_csr, empty_like_coo, empty_like_csr, expm1_coo, expm1_coo_grad, expm1_csr,
  expm1_csr_grad, full_like_coo, full_like_csr, indices_coo, isnan_coo, isnan_csr, leaky_relu_coo,
  leaky_relu_coo_grad, leaky_relu_csr, leaky_relu_csr_grad, log1p_coo, log1p_coo_grad, log1p_csr, log1p_csr_grad,
  mask_as_coo, mask_as_coo_grad, mask_as_csr, mask_as_csr_grad, masked_matmul_csr, masked_matmul_csr_grad,
  matmul_csr_dense, matmul_csr_dense_grad, multiply_coo_coo, multiply_coo_coo_grad, multiply_csr_csr,
  multiply_csr_csr_grad, mv_coo, mv_coo_grad, mv_csr, mv_csr_grad, pow_coo, pow_coo_grad, pow_csr, pow_csr_grad,
  relu6_coo, relu6_coo_grad, relu6_csr, relu6_csr_grad, relu_coo, relu_coo_grad, relu_csr, relu_csr_grad, reshape_coo,
  reshape_coo_grad, reshape_csr, reshape_csr_grad, scale_coo, scale_csr, sin_coo, sin_coo_grad, sin_csr, sin_csr_grad,
  sinh_coo, sinh_coo_grad, sinh_csr, sinh_csr_grad, slice_coo, slice_coo_grad, slice_csr, slice_csr_grad, softmax_coo,
  softmax_coo_grad, softmax_csr, softmax_csr_grad, sparse_coo_tensor, sparse_coo_tensor_grad, sqrt_coo, sqrt_coo_grad,
  sqrt_csr, sqrt_csr_grad, square_coo, square_coo_grad, square_csr, square_csr_grad, subtract_coo_coo,
  subtract_coo_coo_grad, subtract_csr_csr, subtract_csr_csr_grad, sum_coo, sum_coo_grad, sum_csr, sum_csr_grad,
  tan_coo, tan_coo_grad, tan_csr, tan_csr_grad, tanh_coo, tanh_coo_grad, tanh_csr, tanh_csr_grad, transpose_coo,
  transpose_coo_grad, transpose_csr, transpose_csr_grad, values_coo, values_coo_grad, values_csr
  ]
