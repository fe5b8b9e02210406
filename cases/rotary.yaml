# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: fused_rotary_position_embedding
cases:
  - name: halves
    dtypes: [float64]
    inputs: {q: [[[[-1.0, 0.125, -1.875, -0.75], [1.25, -1.125, 1.0, 1.0]], [[-0.25, -0.75, -1.375, -0.375], [1.125, -0.75, -0.75, 1.375]]]], k: [[[[0.25, 0.75, 0.5, 1.125]], [[0.375, 1.75, -0.125, 0.0]]]], sin: [[-0.125, 0.875, 0.125, -0.75], [0.75, -0.875, 0.875, -0.25], [-0.125, 0.0, 0.625, 0.0]], cos: [[-0.5, 0.0, -0.125, -0.875], [-0.5, -0.125, -0.5, 0.5], [-0.875, 0.375, 0.0, -0.875]], position_ids: [[1, 0]]}
    attrs: {use_neox_rotary_style: false}
    expect: {out_q: [[[[1.90625, -0.671875, 0.0625, -0.40625], [-1.375, 1.015625, 0.59375, 0.78125]], [[-0.046875, 0.328125, 0.140625, 0.890625], [-0.65625, -1.203125, 0.234375, -0.640625]]]], out_k: [[[[-0.5, 0.890625, -0.03125, 0.375]], [[-0.203125, 0.0, 0.0625, -1.3125]]]]}
  - name: neighbours
    dtypes: [float64]
    inputs: {q: [[[[-0.875, -1.125, 0.25, -0.625]], [[-1.625, -0.25, -1.25, 1.0]], [[1.25, 2.0, 0.0, -1.0]]]]}
    expect: {out_q: [[[[-0.875, -1.125, 0.25, -0.625]], [[-0.667623500833753, -1.5024659267798666, -1.2599373338549982, 0.987450208748957]], [[-2.3387783993352915, 0.3043281104378174, 0.01999866669333308, -0.9998000066665778]]]]}
  - name: far-positions
    inputs: {q: {shape: [4, 8, 1, 8]}, position_ids: {shape: [4, 8]}}
  - name: far-into-a-table
    inputs: {q: {shape: [4, 8, 1, 8]}, sin: {shape: [131072, 2]}, cos: {shape: [131072, 2]}, position_ids: {shape: [4, 8]}}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs:
      q: {shape: [1, 2048, 32, 128]}
      k: {shape: [1, 2048, 32, 128]}
      sin: {shape: [2048, 128]}
      cos: {shape: [2048, 128]}
    attrs: {use_neox_rotary_style: false}
---
kernel: fused_rotary_position_embedding_grad
cases:
  - name: halves
    dtypes: [float64]
    inputs: {sin: [[-0.875, -0.625, 0.25, -0.875], [0.875, 0.875, 0.375, 0.875]], cos: [[-0.5, 0.75, 0.75, -0.125], [0.125, -0.75, -0.375, 0.5]], dout_q: [[[[-0.5, -1.5, -0.25, 0.75], [1.5, 0.0, 1.375, -0.5]], [[0.125, 1.625, -0.375, 0.0], [1.125, -0.875, -0.875, 1.5]]]]}
    attrs: {use_neox_rotary_style: false}
    expect: {dq: [[[[0.1875, -1.78125, -0.625, -1.03125], [-0.40625, 0.4375, 2.34375, 0.0625]], [[-0.125, -1.21875, 0.03125, -1.421875], [-0.1875, 1.96875, -0.65625, 1.515625]]]]}
  - name: far-positions
    inputs: {dout_q: {shape: [4, 8, 1, 8]}, position_ids: {shape: [4, 8]}}
  - name: far-into-a-table
    inputs: {dout_q: {shape: [4, 8, 1, 8]}, sin: {shape: [131072, 2]}, cos: {shape: [131072, 2]}, position_ids: {shape: [4, 8]}}
  - name: llama-7b
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs:
      dout_q: {shape: [1, 2048, 32, 128]}
      dout_k: {shape: [1, 2048, 32, 128]}
      sin: {shape: [2048, 128]}
      cos: {shape: [2048, 128]}
    attrs: {use_neox_rotary_style: false}
