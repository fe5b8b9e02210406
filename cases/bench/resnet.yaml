# The rows of `phi-run bench --suite resnet`.
kernel: momentum
dtypes: [float32, bfloat16]
cases:
  - {name: 16M, inputs: {param: {shape: [16777216]}}}
---
kernel: batch_norm
dtypes: [float32, bfloat16]
cases:
  - {name: first-stage, inputs: {x: {shape: [32, 64, 56, 56]}, scale: {shape: [64]}, bias: {shape: [64]}}, attrs: {is_test: false}}
---
kernel: batch_norm_grad
dtypes: [float32, bfloat16]
cases:
  - {name: first-stage, inputs: {x: {shape: [32, 64, 56, 56]}, scale: {shape: [64]}, bias: {shape: [64]}}, attrs: {is_test: false}}
---
kernel: pool2d
dtypes: [float32, bfloat16]
cases:
  - {name: max-3x3, inputs: {x: {shape: [32, 64, 56, 56]}}, attrs: {kernel_size: [3, 3], strides: [2, 2], paddings: [1, 1], pooling_type: max}}
---
kernel: pool2d_grad
dtypes: [float32, bfloat16]
cases:
  - {name: max-3x3, inputs: {x: {shape: [32, 64, 56, 56]}}, attrs: {kernel_size: [3, 3], strides: [2, 2], paddings: [1, 1], pooling_type: max}}
---
kernel: conv2d
dtypes: [float32, bfloat16]
cases:
  - {name: 3x3, inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [64, 64, 3, 3]}}, attrs: {paddings: [1, 1]}}
---
kernel: conv2d_grad
dtypes: [float32, bfloat16]
cases:
  - {name: 3x3, inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [64, 64, 3, 3]}}, attrs: {paddings: [1, 1]}}
