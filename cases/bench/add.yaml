# Workloads of `phi-run bench` for the gradients of add.
kernel: add_grad
dtypes: [float32, float64]
cases:
  - name: bias
    inputs:
      x: {shape: [4096, 4096]}
      y: {shape: [4096]}
      dout: {shape: [4096, 4096]}
  - name: outer
    inputs:
      x: {shape: [4096, 1]}
      y: {shape: [1, 4096]}
      dout: {shape: [4096, 4096]}
  - name: channel-dy
    inputs:
      x: {shape: [64, 256, 28, 28]}
      y: {shape: [256, 1, 1]}
      dout: {shape: [64, 256, 28, 28]}
    outputs: [dy]
  - name: tall-bias-dy
    inputs:
      x: {shape: [1048576, 8]}
      y: {shape: [8]}
      dout: {shape: [1048576, 8]}
    outputs: [dy]
  - name: tall-rows-dy
    inputs:
      x: {shape: [1048576, 8]}
      y: {shape: [1048576, 1]}
      dout: {shape: [1048576, 8]}
    outputs: [dy]
---
kernel: add_double_grad
dtypes: [float32, float64]
cases:
  - name: bias
    inputs:
      y: {shape: [4096]}
      dout: {shape: [4096, 4096]}
      ddx: {shape: [4096, 4096]}
      ddy: {shape: [4096]}
---
kernel: add_triple_grad
dtypes: [float32, float64]
cases:
  - name: bias
    inputs:
      ddx: {shape: [4096, 4096]}
      ddy: {shape: [4096]}
      d_ddout: {shape: [4096, 4096]}
