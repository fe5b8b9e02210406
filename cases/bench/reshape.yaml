# Workloads of `phi-run bench` for the gradients of sparse reshape.
kernel: reshape_coo_grad
dtypes: [float32, float64]
cases:
  - name: 2m-entries
    inputs:
      x: {shape: [10000, 3000], nnz: 2000000}
      dout: {shape: [6000, 5000], nnz: 2000000}
---
kernel: reshape_csr_grad
dtypes: [float32, float64]
cases:
  - name: 2m-entries
    inputs:
      x: {shape: [10000, 3000], nnz: 2000000}
      dout: {shape: [6000, 5000], nnz: 2000000}
