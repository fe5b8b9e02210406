# Random draws.
kernels: [
  bernoulli, binomial, dirichlet, exponential, gaussian_inplace, gaussian_inplace_grad, gumbel_softmax,
  gumbel_softmax_grad, multinomial, poisson, poisson_grad, randint, random, random_grad, randperm, rrelu, rrelu_grad,
  standard_gamma, truncated_gaussian_random, uniform_inplace, uniform_inplace_grad
  ]
