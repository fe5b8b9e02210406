# Workloads of `phi-run bench` for the gradients of sparse addmm.
kernel: addmm_coo_dense_grad
dtypes: [float32, float64]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &coo {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *coo
cases:
  - name: uniform
    inputs:
      input: {shape: [20000, 64]}
      x: {shape: [20000, 20000], nnz: 400000, pattern: uniform}
      y: {shape: [20000, 64]}
      dout: {shape: [20000, 64]}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: power-law
    inputs:
      input: {shape: [20000, 64]}
      x: {shape: [20000, 20000], nnz: 400000, pattern: power-law}
      y: {shape: [20000, 64]}
      dout: {shape: [20000, 64]}
    attrs: {alpha: 1.5, beta: 0.5}
---
kernel: addmm_csr_dense_grad
dtypes: [float32, float64]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &csr {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *csr
cases:
  - name: uniform
    inputs:
      input: {shape: [20000, 64]}
      x: {shape: [20000, 20000], nnz: 400000, pattern: uniform}
      y: {shape: [20000, 64]}
      dout: {shape: [20000, 64]}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: power-law
    inputs:
      input: {shape: [20000, 64]}
      x: {shape: [20000, 20000], nnz: 400000, pattern: power-law}
      y: {shape: [20000, 64]}
      dout: {shape: [20000, 64]}
    attrs: {alpha: 1.5, beta: 0.5}
