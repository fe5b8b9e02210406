# General operations on tensors.
kernels: [
  accuracy, addmm, addmm_grad, allclose, angle, angle_grad, arange, argsort, argsort_grad, as_complex, as_real,
  assign, assign_value, baddbmm, baddbmm_grad, bincount, bmm, bmm_grad, broadcast_tensors, broadcast_tensors_grad,
  clip_by_norm, complex, complex_grad, conj, crop, crop_grad, cross, cross_grad, cummax, cummax_grad, cummin,
  cummin_grad, diag, diag_embed, diag_grad, diagonal, diagonal_grad, dist, dist_grad, dot, dot_grad, einsum,
  einsum_grad, empty, empty_like, equal_all, expand_as, expand_as_grad, eye, fill, fill_diagonal, fill_diagonal_grad,
  fill_diagonal_tensor, fill_diagonal_tensor_grad, fill_grad, flip, full_int_array, gammaincc, gammaincc_grad,
  gammaln, gammaln_grad, histogram, i0, i0_grad, i0e, i0e_grad, i1, i1_grad, i1e, i1e_grad, imag, imag_grad,
  increment, index_add, index_add_grad, index_elementwise_get, index_elementwise_get_grad, index_elementwise_put,
  index_elementwise_put_grad, index_elementwise_put_with_tensor, index_elementwise_put_with_tensor_grad, index_put,
  index_put_grad, index_sample, index_sample_grad, is_empty, isclose, kron, kron_grad, kthvalue, kthvalue_grad,
  l1_norm, l1_norm_grad, linspace, logspace, masked_fill, masked_fill_grad, masked_select, masked_select_grad,
  matmul_double_grad, matmul_triple_grad, median, median_grad, meshgrid, meshgrid_grad, mode, mode_grad, multi_dot,
  multi_dot_grad, multiplex, multiplex_grad, nanmedian, nanmedian_grad, nansum, nansum_grad, nextafter, nonzero, norm,
  norm_grad, numel, pad, pad_grad, polygamma, polygamma_grad, put_along_axis, put_along_axis_grad, real, real_grad,
  reduce_as, reduce_as_grad, renorm, renorm_grad, repeat_interleave, repeat_interleave_grad,
  repeat_interleave_with_tensor_index, repeat_interleave_with_tensor_index_grad, reshape_double_grad, roll, roll_grad,
  scatter_nd_add, scatter_nd_add_grad, searchsorted, sequence_mask, sequence_mask_scalar, set_value_grad,
  set_value_with_scalar_grad, set_value_with_tensor, shape, shape64, shard_index, std, std_grad, strided_slice,
  strided_slice_grad, trace, trace_grad, tril_indices, triu_indices, trunc_divide, unbind, unique, unique_consecutive,
  unstack, unstack_grad, var, var_grad
  ]
