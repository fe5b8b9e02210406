# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: fused_rms_norm_quant
cases:
  - name: residual
    dtypes: [float32]
    inputs: {x: [[-1.25, 2.25, 0.875], [0.75, -0.125, -0.25]], bias: [-0.75, -0.625, -1.0], residual: [[-1.625, 1.0, 0.375], [-0.875, -0.25, -0.25]], norm_weight: [-1.875, -0.75, 0.25], norm_bias: [1.375, -0.625, -0.625]}
    expect: {out: [[4.00126838684082, -1.3857121467590332, -0.6008504033088684], [2.793050765991211, 0.023251712322235107, -0.9491258859634399]], residual_out: [[-3.625, 2.625, 0.25], [-0.875, -1.0, -1.5]], inv_var: [0.3863934874534607, 0.8643355965614319]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}, residual: {shape: [2048, 4096]}}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, bias: {shape: [5120]}, residual: {shape: [300, 5120]}}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, bias: {shape: [12288]}, residual: {shape: [150, 12288]}}
---
kernel: fused_bias_residual_layernorm
cases:
  - name: residual
    dtypes: [float32]
    inputs: {x: [[-1.125, 2.125, -0.5], [1.0, 1.5, 1.0]], bias: [0.125, 0.75, 0.0], residual: [[-0.875, 0.125, -1.0], [-0.5, 0.25, 0.75]], norm_weight: [-0.625, 0.75, 2.0], norm_bias: [0.75, 0.125, 0.25]}
    attrs: {residual_alpha: 0.5}
    expect: {out: [[1.259608268737793, 1.1812788248062134, -0.9359973669052124], [1.4181444644927979, 1.1272168159484863, -0.28451550006866455]], residual_out: [[-1.4375, 2.9375, -1.0], [0.875, 2.375, 1.375]], mean: [0.1666666716337204, 1.5416666269302368], variance: [3.870659828186035, 0.3888888955116272]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs:
      x: {shape: [2048, 4096]}
      bias: {shape: [4096]}
      residual: {shape: [2048, 4096]}
      norm_weight: {shape: [4096]}
      norm_bias: {shape: [4096]}
  # Rows of a large model, and more of them than a card has multiprocessors.
  - name: many-rows-of-5120
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [300, 5120]}, bias: {shape: [5120]}, residual: {shape: [300, 5120]}}
  - name: many-rows-of-12288
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [150, 12288]}, bias: {shape: [12288]}, residual: {shape: [150, 12288]}}
