# Factorisations, solves and Fourier transforms.
kernels: [
  cholesky, cholesky_grad, cholesky_solve, cholesky_solve_grad, determinant, determinant_grad, eig, eig_grad, eigh,
  eigh_grad, eigvals, eigvalsh, eigvalsh_grad, fft_c2c, fft_c2c_grad, fft_c2r, fft_c2r_grad, fft_r2c, fft_r2c_grad,
  frame, frame_grad, inverse, inverse_grad, lstsq, lu, lu_grad, lu_solve, lu_solve_grad, lu_unpack, lu_unpack_grad,
  matrix_power, matrix_power_grad, matrix_rank, matrix_rank_atol_rtol, matrix_rank_tol, overlap_add, overlap_add_grad,
  qr, qr_grad, slogdet, slogdet_grad, solve, solve_grad, stft, stft_grad, svd, svd_grad, svdvals, svdvals_grad,
  triangular_solve, triangular_solve_grad
  ]
