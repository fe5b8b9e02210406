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
  # The other layers of ResNet-50, named by their channels, the input's side and the filter.
  - {name: 3-64-224-7x7-s2, dtypes: [float32], inputs: {input: {shape: [8, 3, 224, 224]}, filter: {shape: [64, 3, 7, 7]}}, attrs: {strides: [2, 2], paddings: [3, 3]}}
  - {name: 64-64-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [64, 64, 1, 1]}}}
  - {name: 64-256-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [256, 64, 1, 1]}}}
  - {name: 256-64-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [64, 256, 1, 1]}}}
  - {name: 256-128-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [128, 256, 1, 1]}}}
  - {name: 128-128-56-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 128, 56, 56]}, filter: {shape: [128, 128, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 128-512-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 128, 28, 28]}, filter: {shape: [512, 128, 1, 1]}}}
  - {name: 256-512-56-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [512, 256, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 512-128-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [128, 512, 1, 1]}}}
  - {name: 128-128-28-3x3, dtypes: [float32], inputs: {input: {shape: [8, 128, 28, 28]}, filter: {shape: [128, 128, 3, 3]}}, attrs: {paddings: [1, 1]}}
  - {name: 512-256-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [256, 512, 1, 1]}}}
  - {name: 256-256-28-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 256, 28, 28]}, filter: {shape: [256, 256, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 256-1024-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 14, 14]}, filter: {shape: [1024, 256, 1, 1]}}}
  - {name: 512-1024-28-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [1024, 512, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 1024-256-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [256, 1024, 1, 1]}}}
  - {name: 256-256-14-3x3, dtypes: [float32], inputs: {input: {shape: [8, 256, 14, 14]}, filter: {shape: [256, 256, 3, 3]}}, attrs: {paddings: [1, 1]}}
  - {name: 1024-512-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [512, 1024, 1, 1]}}}
  - {name: 512-512-14-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 512, 14, 14]}, filter: {shape: [512, 512, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 512-2048-7-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 7, 7]}, filter: {shape: [2048, 512, 1, 1]}}}
  - {name: 1024-2048-14-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [2048, 1024, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 2048-512-7-1x1, dtypes: [float32], inputs: {input: {shape: [8, 2048, 7, 7]}, filter: {shape: [512, 2048, 1, 1]}}}
  - {name: 512-512-7-3x3, dtypes: [float32], inputs: {input: {shape: [8, 512, 7, 7]}, filter: {shape: [512, 512, 3, 3]}}, attrs: {paddings: [1, 1]}}
---
kernel: conv2d_grad
dtypes: [float32, bfloat16]
cases:
  - {name: 3x3, inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [64, 64, 3, 3]}}, attrs: {paddings: [1, 1]}}
  # The other layers of ResNet-50, named by their channels, the input's side and the filter.
  - {name: 3-64-224-7x7-s2, dtypes: [float32], inputs: {input: {shape: [8, 3, 224, 224]}, filter: {shape: [64, 3, 7, 7]}}, attrs: {strides: [2, 2], paddings: [3, 3]}}
  - {name: 64-64-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [64, 64, 1, 1]}}}
  - {name: 64-256-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 64, 56, 56]}, filter: {shape: [256, 64, 1, 1]}}}
  - {name: 256-64-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [64, 256, 1, 1]}}}
  - {name: 256-128-56-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [128, 256, 1, 1]}}}
  - {name: 128-128-56-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 128, 56, 56]}, filter: {shape: [128, 128, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 128-512-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 128, 28, 28]}, filter: {shape: [512, 128, 1, 1]}}}
  - {name: 256-512-56-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 256, 56, 56]}, filter: {shape: [512, 256, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 512-128-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [128, 512, 1, 1]}}}
  - {name: 128-128-28-3x3, dtypes: [float32], inputs: {input: {shape: [8, 128, 28, 28]}, filter: {shape: [128, 128, 3, 3]}}, attrs: {paddings: [1, 1]}}
  - {name: 512-256-28-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [256, 512, 1, 1]}}}
  - {name: 256-256-28-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 256, 28, 28]}, filter: {shape: [256, 256, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 256-1024-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 256, 14, 14]}, filter: {shape: [1024, 256, 1, 1]}}}
  - {name: 512-1024-28-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 512, 28, 28]}, filter: {shape: [1024, 512, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 1024-256-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [256, 1024, 1, 1]}}}
  - {name: 256-256-14-3x3, dtypes: [float32], inputs: {input: {shape: [8, 256, 14, 14]}, filter: {shape: [256, 256, 3, 3]}}, attrs: {paddings: [1, 1]}}
  - {name: 1024-512-14-1x1, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [512, 1024, 1, 1]}}}
  - {name: 512-512-14-3x3-s2, dtypes: [float32], inputs: {input: {shape: [8, 512, 14, 14]}, filter: {shape: [512, 512, 3, 3]}}, attrs: {strides: [2, 2], paddings: [1, 1]}}
  - {name: 512-2048-7-1x1, dtypes: [float32], inputs: {input: {shape: [8, 512, 7, 7]}, filter: {shape: [2048, 512, 1, 1]}}}
  - {name: 1024-2048-14-1x1-s2, dtypes: [float32], inputs: {input: {shape: [8, 1024, 14, 14]}, filter: {shape: [2048, 1024, 1, 1]}}, attrs: {strides: [2, 2]}}
  - {name: 2048-512-7-1x1, dtypes: [float32], inputs: {input: {shape: [8, 2048, 7, 7]}, filter: {shape: [512, 2048, 1, 1]}}}
  - {name: 512-512-7-3x3, dtypes: [float32], inputs: {input: {shape: [8, 512, 7, 7]}, filter: {shape: [512, 512, 3, 3]}}, attrs: {paddings: [1, 1]}}
