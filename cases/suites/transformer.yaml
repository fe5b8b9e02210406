# The kernels of one training step of a GPT or a Llama.
kernels: [
  adamw, add, add_grad, add_n, cast, check_finite_and_unscale, concat, concat_grad, cross_entropy_with_softmax,
  cross_entropy_with_softmax_grad, divide, divide_grad, dropout, dropout_grad, embedding, embedding_grad, equal,
  expand, expand_grad, full, full_like, gelu, gelu_grad, layer_norm, layer_norm_grad, log_softmax, log_softmax_grad,
  matmul, matmul_grad, maximum, maximum_grad, mean, mean_grad, multiply, multiply_grad, not_equal, reshape,
  reshape_grad, rsqrt, rsqrt_grad, scale, set_value, silu, silu_grad, slice, slice_grad, softmax, softmax_grad, split,
  split_with_num, sqrt, sqrt_grad, squared_l2_norm, squared_l2_norm_grad, stack, stack_grad, sum, sum_grad, swiglu,
  swiglu_grad, tile, tile_grad, transpose, transpose_grad, tril, tril_grad, triu, triu_grad, uniform, unsqueeze,
  unsqueeze_grad, where, where_grad
  ]
