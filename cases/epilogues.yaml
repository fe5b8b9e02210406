# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: fused_bias_act
cases:
  - name: swiglu
    dtypes: [float32]
    inputs: {x: [[0.625, 0.25, 0.625, 0.875], [0.375, -0.625, -0.125, -1.25]], bias: [-0.625, 1.125, 0.5, 0.375], shift: [0.375, 1.75], smooth: [0.875, -2.75]}
    attrs: {act_method: swiglu}
    expect: {out: [[0.328125, -8.585180282592773], [0.29220977425575256, -4.063603401184082]]}
  - name: saturated
    dtypes: [float32]
    inputs: {x: [[1.25, -0.25, 0.5, -0.375], [1.375, 0.375, -0.125, -0.625]], bias: [-1.25, -1.0, 1.25, 0.25]}
    attrs: {act_method: relu, quant_scale: 3.0, quant_max_bound: 448.0, quant_min_bound: -448.0}
    expect: {out: [[0.0, 0.0, 448.0, 0.0], [160.0, 0.0, 448.0, 0.0]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 22016]}, bias: {shape: [22016]}}
    attrs: {act_method: swiglu}
---
kernel: fused_dropout_add
cases:
  - name: inference
    dtypes: [float64]
    inputs: {x: [[0.25, 0.875, -0.125], [-0.875, -0.125, -1.125]], y: [[1.0, -0.875, -0.125], [-2.125, -0.375, 0.75]]}
    attrs: {p: 0.25, is_test: true, mode: downgrade_in_infer}
    expect: {out: [[1.1875, -0.21875, -0.21875], [-2.78125, -0.46875, -0.09375]], seed_offset: [1000497880, 2078865622]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2048, 4096]}}
    attrs: {p: 0.1}
---
kernel: fused_dropout_add_grad
cases:
  - name: inference
    dtypes: [float64]
    inputs: {seed_offset: [768, 1712132], out_grad: [[-0.5, -0.625, -0.25], [0.875, -0.25, 2.125]]}
    attrs: {p: 0.25, is_test: true, mode: downgrade_in_infer}
    expect: {x_grad: [[-0.375, -0.46875, -0.1875], [0.65625, -0.1875, 1.59375]], y_grad: [[-0.5, -0.625, -0.25], [0.875, -0.25, 2.125]]}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out_grad: {shape: [2048, 4096]}}
    attrs: {p: 0.1}
