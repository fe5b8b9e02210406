# The kernels of one training step of a convolutional network.
kernels: [
  add, add_grad, batch_norm, batch_norm_grad, cast, conv2d, conv2d_grad, cross_entropy_with_softmax,
  cross_entropy_with_softmax_grad, depthwise_conv2d, depthwise_conv2d_grad, flatten, flatten_grad, full, full_like,
  gaussian, group_norm, group_norm_grad, matmul, matmul_grad, mean, mean_all, mean_all_grad, mean_grad, momentum,
  multiply, multiply_grad, not_equal, one_hot, pad3d, pad3d_grad, pool2d, pool2d_grad, relu, relu_grad, sgd, topk,
  topk_grad, uniform
  ]
