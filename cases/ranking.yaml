# Expected values were computed by PyTorch 2.13 in float64.
kernel: topk
cases:
  - name: two-largest
    inputs: {x: [[3, 9, 1, 7], [2, 0, 8, 5]]}
    attrs: {k_scalar: 2}
    expect: {out: [[9, 7], [8, 5]], indices: [[1, 3], [2, 3]]}
  - name: least
    inputs: {x: [[3, 9, 1, 7], [2, 0, 8, 5]]}
    attrs: {axis: 0, largest: false}
    expect: {out: [[2, 0, 1, 5]], indices: [[1, 1, 0, 1]]}
  - name: invalid-k
    inputs: {x: {shape: [3]}}
    attrs: {k_scalar: 4}
    expect: {error: invalid_argument}
---
kernel: topk_grad
cases:
  - name: two-largest
    inputs: {x: [3, 9, 1, 7], indices: [1, 3], out_grad: [5, 6]}
    attrs: {k: 2}
    expect: {x_grad: [0, 5, 0, 6]}
  - name: invalid-index
    inputs: {x: [3, 9], indices: [2], out_grad: [5]}
    expect: {error: invalid_argument}
---
# Recorded from PHI in PaddlePaddle 3.3.1 by tests/specs/record.py, as is the next.
kernel: argsort
cases:
  - name: stable-descending
    inputs: {input: [[3, 9, 3, 7], [2, 0, 8, 2]]}
    attrs: {descending: true, stable: true}
    expect: {output: [[9.0, 7.0, 3.0, 3.0], [8.0, 2.0, 2.0, 0.0]], indices: [[1, 3, 0, 2], [2, 0, 3, 1]]}
---
kernel: nonzero
cases:
  - name: three-of-six
    inputs: {condition: [[0, 1, 0], [1, 0, 1]]}
    expect: {out: [[0, 1], [1, 0], [1, 2]]}
