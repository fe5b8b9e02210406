# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: moe_combine
cases:
  - name: two-choices
    dtypes: [float64]
    inputs: {x: [[1.5, 0.125, 0.0], [2.0, -0.5, 0.375], [0.75, -0.5, -1.25], [0.375, -0.125, -1.25]], combine_weights: [[1.875, 0.75], [0.25, 0.25]], scatter_index: {shape: [2, 2], data: [0, 2, 3, 1], index_dtype: int32}}
    expect: {y: [[3.375, -0.140625, -0.9375], [0.59375, -0.15625, -0.21875]]}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {x: {shape: [4096, 4096]}, combine_weights: {shape: [2048, 2]}}
---
kernel: moe_combine_grad
cases:
  - name: two-choices
    dtypes: [float64]
    inputs: {x: [[0.0, 0.375, -0.125], [0.75, -0.625, -0.625], [-1.75, 0.875, 0.25], [-0.375, 0.0, 0.0]], combine_weights: [[0.0, -0.5], [-1.375, -0.375]], scatter_index: {shape: [2, 2], data: [0, 2, 3, 1], index_dtype: int32}, grad_y: [[0.25, -1.0, 0.5], [0.625, 0.375, 0.5]]}
    expect: {grad_x: [[0.0, 0.0, 0.0], [-0.234375, -0.140625, -0.1875], [-0.125, 0.5, -0.25], [-0.859375, -0.515625, -0.6875]], grad_combine_weights_helper: [[[0.0, -0.375, -0.0625], [-0.4375, -0.875, 0.125]], [[-0.234375, 0.0, 0.0], [0.46875, -0.234375, -0.3125]]]}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {x: {shape: [4096, 4096]}, combine_weights: {shape: [2048, 2]}}
---
kernel: moe_gate_dispatch
cases:
  - name: over-capacity
    dtypes: [float64]
    inputs: {x: [[1.25, -0.5], [-0.25, 1.125], [0.25, 2.25], [0.5, 2.0]], gate_logits: [[0.90625, 0.734375, 0.7421875], [0.3828125, 0.1015625, 0.734375], [0.875, 0.109375, 0.90625], [0.1328125, 0.53125, 0.2109375]]}
    attrs: {k: 2, capacity: 2}
    expect: {y: [[1.25, -0.5], [-0.25, 1.125], [0.5, 2.0], [0.0, 0.0], [-0.25, 1.125], [0.25, 2.25]], combine_weights: [[0.90625, 0.0], [0.734375, 0.3828125], [0.90625, 0.0], [0.53125, 0.0]], scatter_index: {shape: [2, 4], data: [0, 4, 5, 2, 0, 1, 0, 0], index_dtype: int32}, expert_offset: [3, 4, 8], expert_id: {shape: [4, 2], data: [0, 2, 2, 0, 2, 0, 1, 2], index_dtype: int32}}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {x: {shape: [2048, 4096]}, gate_logits: {shape: [2048, 8]}}
    attrs: {k: 2, capacity: 512}
---
kernel: moe_gate_dispatch_grad
cases:
  - name: over-capacity
    dtypes: [float64]
    inputs: {combine_weights: [[0.0, 0.0], [0.75, 0.5], [0.75, 0.0], [0.375, 0.0]], scatter_index: {shape: [2, 4], data: [0, 2, 4, 3, 0, 5, 1, 0], index_dtype: int32}, expert_id: {shape: [4, 2], data: [0, 2, 1, 2, 2, 0, 1, 2], index_dtype: int32}, y_grad: [[0.125, -0.75], [-1.25, -1.625], [-0.75, 0.0], [0.625, 1.375], [0.75, 0.375], [1.0, 1.25]], combine_weights_grad: [[-0.25, 0.25], [-0.375, -0.375], [-1.125, -0.5], [-0.5, 0.25]]}
    attrs: {k: 2, capacity: 2}
    expect: {x_grad: [[0.0, 0.0], [0.25, 1.25], [0.75, 0.375], [0.625, 1.375]], gate_logits_grad: [[0.0, 0.0, 0.0], [0.0, -0.375, -0.375], [0.0, 0.0, -1.125], [0.0, -0.5, 0.0]]}
  - name: llama-7b-8-experts
    tags: [large]
    dtypes: [bfloat16]
    inputs: {combine_weights: {shape: [2048, 2]}, y_grad: {shape: [4096, 4096]}}
    attrs: {k: 2, capacity: 512}
