# Interpolation, further convolutions and pools, and detection.
kernels: [
  affine_channel, affine_channel_grad, affine_grid, affine_grid_grad, batch_norm_coo, batch_norm_coo_grad,
  bicubic_interp, bicubic_interp_grad, bilinear_interp, bilinear_interp_grad, box_coder, channel_shuffle,
  channel_shuffle_grad, conv2d_double_grad, conv2d_transpose, conv2d_transpose_grad, conv3d, conv3d_coo,
  conv3d_coo_grad, conv3d_double_grad, conv3d_grad, conv3d_transpose, conv3d_transpose_grad, deformable_conv,
  deformable_conv_grad, depthwise_conv2d_transpose, depthwise_conv2d_transpose_grad, fold, fold_grad,
  fractional_max_pool2d, fractional_max_pool2d_grad, fractional_max_pool3d, fractional_max_pool3d_grad, grid_sample,
  grid_sample_grad, interp_antialias, interp_antialias_grad, linear_interp, linear_interp_grad, lp_pool2d,
  lp_pool2d_grad, max_pool2d_with_index, max_pool2d_with_index_grad, max_pool3d_with_index,
  max_pool3d_with_index_grad, maxpool_coo, maxpool_coo_grad, nearest_interp, nearest_interp_grad, nms, pixel_shuffle,
  pixel_shuffle_grad, pixel_unshuffle, pixel_unshuffle_grad, pool2d_double_grad, pool3d, pool3d_grad, prior_box,
  psroi_pool, psroi_pool_grad, roi_align, roi_align_grad, roi_pool, roi_pool_grad, temporal_shift,
  temporal_shift_grad, trilinear_interp, trilinear_interp_grad, unfold, unfold_grad, unpool, unpool3d, unpool3d_grad,
  unpool_grad, yolo_box
  ]
