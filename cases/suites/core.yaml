# What runs when nothing is selected. It never grows, so that a release cannot fail or slow a user's CI.
kernels: [
  add, add_double_grad, add_grad, add_triple_grad, addmm_coo_dense, addmm_coo_dense_grad, addmm_csr_dense,
  addmm_csr_dense_grad, empty_like_coo, empty_like_csr, mv, mv_grad, reshape_coo, reshape_coo_grad, reshape_csr,
  reshape_csr_grad
  ]
