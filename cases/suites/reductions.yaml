# Kernels that reduce or scan along axes.
kernels: [
  all, amax, amax_grad, amin, amin_grad, any, argmax, argmin, cumprod, cumprod_grad, cumsum, cumsum_grad,
  frobenius_norm, frobenius_norm_grad, logcumsumexp, logcumsumexp_grad, logsumexp, logsumexp_grad, max, max_grad,
  mean, mean_all, mean_all_grad, mean_grad, min, min_grad, p_norm, p_norm_grad, prod, prod_grad, squared_l2_norm,
  squared_l2_norm_grad, sum, sum_grad
  ]
