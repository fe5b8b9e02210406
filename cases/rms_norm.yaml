# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: rms_norm
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.875, -1.125, 0.625], [-0.75, -0.625, -0.75]], scale: [-1.375, -0.375, 1.625]}
    attrs: {normalized_shape: [3]}
    expect: {y: [[-1.3390377681379595, 0.4695327238925312, 1.1303565575190568], [1.4508563359378719, 0.3297400763495164, -1.7146483970174848]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}, scale: {shape: [4096]}}
    attrs: {normalized_shape: [4096]}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, scale: {shape: [5120]}}
    attrs: {normalized_shape: [5120]}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, scale: {shape: [12288]}}
    attrs: {normalized_shape: [12288]}
---
# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: rms_norm_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.75, -1.0, -0.75], [0.25, 1.0, 1.75]], scale: [-1.0, -0.25, -0.625], invvar: [1.1881686645286844, 0.852799764338028], y_grad: [[-0.5, -0.375, 0.75], [0.125, -1.0, 0.75]]}
    attrs: {normalized_shape: [3]}
    expect: {x_grad: [[0.5449420206118755, 0.045867730096275164, -0.6060963731502875], [-0.07550853858693468, 0.3375656689057822, -0.1821098658462189]], scale_grad: [0.47221324183382, -0.4072365151397713, 0.4509548168962767]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}, scale: {shape: [4096]}}
    attrs: {normalized_shape: [4096]}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, scale: {shape: [5120]}}
    attrs: {normalized_shape: [5120]}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, scale: {shape: [12288]}}
    attrs: {normalized_shape: [12288]}
