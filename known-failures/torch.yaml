# Defects of PyTorch 2.13.0 on the CPU. scripts/ reproduces those of the core kernels without phi-run.
- kernel: addmm_coo_dense
  dtype: "*float16"
  reason: COO addmm rounds to the half-precision dtype after every term

- {kernel: addmm_coo_dense, case: beta-0-and-no-entries, reason: &leak "with no entries, COO addmm multiplies input by a beta of 0, so its NaNs leak"}
- {kernel: addmm_coo_dense, case: "nnz-0-special-*beta=0", reason: *leak}

- {kernel: add, case: special-*, dtype: complex*, reason: &parts "complex add multiplies y by 1+0j, so an infinity or NaN in one part makes the other NaN"}
- {kernel: add_double_grad, case: special-*, dtype: complex*, reason: *parts}
- {kernel: add, case: "infinite-*,in=y", dtype: complex*, reason: *parts}
- {kernel: add_double_grad, case: "infinite-*,in=ddy", dtype: complex*, reason: *parts}
