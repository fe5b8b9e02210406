# Expected values were computed by PyTorch 2.13 in float64.
kernel: slice
cases:
  - name: row-end
    dtypes: [float32, bfloat16, int32]
    inputs: {input: [[1, 2, 3], [4, 5, 6]]}
    attrs: {axes: [0, 1], starts: [1, -2], ends: [2, 99], decrease_axis: [0]}
    expect: {out: [5, 6]}
  - name: invalid-dropped-axis
    inputs: {input: {shape: [2, 3]}}
    attrs: {axes: [1], starts: [0], ends: [2], decrease_axis: [1]}
    expect: {error: invalid_argument}
---
kernel: slice_grad
cases:
  - name: row-end
    dtypes: [float32, bfloat16, int32]
    inputs: {input: [[0, 0, 0], [0, 0, 0]], out_grad: [7, 8]}
    attrs: {axes: [0, 1], starts: [1, -2], ends: [2, 99], decrease_axis: [0]}
    expect: {input_grad: [[0, 0, 0], [0, 7, 8]]}
---
kernel: set_value
cases:
  - name: outer-columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {starts: [0], ends: [3], steps: [2], axes: [1], shape: [2], values: [8, 9]}
    expect: {out: [[8, 2, 9], [8, 5, 9]]}
  - name: invalid-values
    inputs: {x: {shape: [2, 3]}}
    attrs: {starts: [0], ends: [3], steps: [1], axes: [1], shape: [2], values: [8, 9]}
    expect: {error: invalid_argument}
---
kernel: tril
cases:
  - name: above-the-diagonal
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {diagonal: 1}
    expect: {out: [[1, 2, 0], [4, 5, 6]]}
  - name: invalid-vector
    inputs: {x: {shape: [3]}}
    expect: {error: invalid_argument}
---
kernel: tril_grad
cases:
  - name: main-diagonal
    dtypes: [float32, bfloat16, int32]
    inputs: {out_grad: [[1, 2, 3], [4, 5, 6]]}
    expect: {x_grad: [[1, 0, 0], [4, 5, 0]]}
---
kernel: triu
cases:
  - name: above-the-diagonal
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {diagonal: 1}
    expect: {out: [[0, 2, 3], [0, 0, 6]]}
  - name: invalid-vector
    inputs: {x: {shape: [3]}}
    expect: {error: invalid_argument}
---
kernel: triu_grad
cases:
  - name: main-diagonal
    dtypes: [float32, bfloat16, int32]
    inputs: {out_grad: [[1, 2, 3], [4, 5, 6]]}
    expect: {x_grad: [[1, 2, 3], [0, 5, 6]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: set_value
cases:
  - name: complex-scalars
    dtypes: [complex64, complex128]
    inputs: {x: [1, 2, 3]}
    attrs: {starts: [1], ends: [3], steps: [1], axes: [0], shape: [2], values: [1.5-2j, 4]}
    expect: {out: [1.0+0.0j, 1.5-2.0j, 4.0+0.0j]}
