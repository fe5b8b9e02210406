# The kernels of one training step of a graph network.
kernels: [
  adam, add, add_grad, concat, concat_grad, coo_to_dense, coo_to_dense_grad, dropout, dropout_grad, elu, elu_grad,
  full, full_like, gather, gather_grad, gather_nd, gather_nd_grad, gaussian, index_select, index_select_grad,
  leaky_relu, leaky_relu_grad, log_softmax, log_softmax_grad, matmul, matmul_grad, max, nll_loss, nll_loss_grad, relu,
  relu_grad, scale, scatter, scatter_grad, segment_pool, segment_pool_grad, send_u_recv, send_u_recv_grad,
  softmax_coo, softmax_coo_grad, sparse_coo_tensor, sparse_coo_tensor_grad, squeeze, squeeze_grad, take_along_axis,
  take_along_axis_grad, uniform
  ]
