# Other names and older forms of kernels, which vendors register.
kernels: [
  add_raw, all_raw, amax_raw, amin_raw, any_raw, arange_tensor, assign_raw, batch_norm_infer, div_scale, divide_raw,
  dropout_nd, dropout_nd_grad, einsum_infer, elementwise_pow_raw, equal_raw, fc, flatten2, flatten2_grad,
  flatten_with_xshape, floor_divide_raw, full_batch_size_like, full_with_tensor, fused_adam, fused_elementwise_add,
  fused_elementwise_div, fused_elementwise_mul, fused_elementwise_sub, grad_add, greater_equal_raw, greater_than_raw,
  legacy_bilinear_interp, legacy_bilinear_interp_grad, legacy_crop, legacy_crop_grad, legacy_expand,
  legacy_expand_grad, legacy_matmul, legacy_matmul_grad, legacy_nearest_interp, legacy_nearest_interp_grad,
  less_equal_raw, less_than_raw, linear_v2, linear_v2_grad, matmul_with_flatten, matmul_with_flatten_double_grad,
  matmul_with_flatten_grad, max_raw, maximum_raw, mean_raw, merged_adam, merged_momentum, min_raw, minimum_raw,
  multiply_raw, negative, not_equal_raw, one_hot_raw, prod_infer, randint_with_seed, range, range_tensor,
  remainder_raw, reshape_with_xshape, reverse, shuffle_channel, shuffle_channel_grad, slogdet_v2, slogdet_v2_grad,
  squeeze_with_xshape, strided_slice_raw, strided_slice_raw_grad, subtract_raw, sum_raw, topk_v1, topk_v1_grad,
  tril_triu, tril_triu_grad, uniform_raw, unique_raw, unsqueeze_with_xshape, variance
  ]
