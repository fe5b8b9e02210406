# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: fused_gemm_epilogue
cases:
  - name: relu
    dtypes: [float64]
    inputs: {x: [[-0.875, 0.0, 0.375], [-0.625, 1.25, 0.625]], y: [[-1.125, 0.375, 0.375], [0.5, -1.375, 0.625]], bias: [-0.5, -1.625]}
    attrs: {trans_y: true, activation: relu}
    expect: {out: [[0.625, 0.0], [0.90625, 0.0]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}, y: {shape: [4096, 4096]}}
  # Few rows and many terms, which kernels split among blocks.
  - name: deep-16
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [16, 4096]}, y: {shape: [4096, 256]}}
  # Several groups of tiles each way, and a last group that is not whole.
  - name: many-tiles
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [1160, 64]}, y: {shape: [64, 1168]}}
---
kernel: fused_gemm_epilogue_grad
cases:
  - name: gelu
    dtypes: [float64]
    inputs: {x: [[0.625, -0.5, 0.625], [-0.25, -0.875, 0.125]], y: [[0.0, -0.375], [1.375, 0.5], [-0.125, 1.0]], reserve_space: [[0.875, 0.125, 2.125], [0.0, -1.875, -0.25]], out_grad: [[0.625, -2.0], [2.0, 0.375]]}
    attrs: {activation_grad: gelu_grad}
    expect: {x_grad: [[0.7851884102826572, -0.08426466649164255, -2.2292056824164743], [-0.0703125, -0.2919515410524481, 0.038080738106117444]], y_grad: [[-0.109375, -1.34375], [-2.0625, 0.671875], [0.640625, -1.203125]], bias_grad: [2.625, -1.625]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}, y: {shape: [4096, 4096]}}
---
kernel: fused_linear_param_grad_add
cases:
  - name: accumulates
    dtypes: [float64]
    inputs: {x: [[1.125, 1.25, -1.375], [1.625, 1.5, 1.375]], dout: [[-1.125, -1.0], [1.0, -0.75]], dweight: [[-1.0, 0.5], [0.0, 1.0], [1.0, -0.375]], dbias: [0.25, -1.125]}
    expect: {dweight_out: [[-0.640625, -1.84375], [0.09375, -1.375], [3.921875, -0.03125]], dbias_out: [0.125, -2.875]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs:
      x: {shape: [2048, 4096]}
      dout: {shape: [2048, 4096]}
      dweight: {shape: [4096, 4096]}
      dbias: {shape: [4096]}
