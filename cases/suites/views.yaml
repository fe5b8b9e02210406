# Views of a tensor's memory, and copies between places and layouts.
kernels: [
  as_strided, as_strided_grad, coalesce_tensor, contiguous, index_select_strided, index_select_strided_grad, memcpy,
  memcpy_d2h, memcpy_h2d, split_strided, split_with_num_strided, strided_copy, tensor_unfold,
  tensor_unfold_grad, transfer_layout, view_dtype, view_dtype_grad, view_shape, view_shape_grad, view_slice
  ]
