# Workloads of `phi-run bench` for the gradient of mv.
kernel: mv_grad
dtypes: [float32, float64]
cases:
  - name: square
    inputs:
      x: {shape: [4096, 4096]}
      vec: {shape: [4096]}
      out_grad: {shape: [4096]}
  - name: tall
    inputs:
      x: {shape: [1048576, 16]}
      vec: {shape: [16]}
      out_grad: {shape: [1048576]}
  - name: wide
    inputs:
      x: {shape: [16, 1048576]}
      vec: {shape: [1048576]}
      out_grad: {shape: [16]}
