# Workloads of `make gpu-roofline`. At 256 MiB a matrix is past any L2 cache, and outlasts its launches from Python.
kernel: add_grad
dtypes: [float32]
cases:
  - name: bias
    inputs: {x: {shape: [8192, 8192]}, y: {shape: [8192]}, dout: {shape: [8192, 8192]}}
  - name: rows
    inputs: {x: {shape: [8192, 8192]}, y: {shape: [8192, 1]}, dout: {shape: [8192, 8192]}}
  - name: same-shape
    inputs: {x: {shape: [8192, 8192]}, y: {shape: [8192, 8192]}, dout: {shape: [8192, 8192]}}
---
kernel: mv_grad
dtypes: [float32]
cases:
  - name: square
    inputs: {x: {shape: [8192, 8192]}, vec: {shape: [8192]}, out_grad: {shape: [8192]}}
