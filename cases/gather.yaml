# Expected values were computed by PyTorch 2.13 in float64.
kernel: gather
cases:
  - name: from-the-end
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [-1, 0, 2]}
    expect: {out: [[5, 6], [1, 2], [5, 6]]}
  - name: invalid-index
    inputs: {x: {shape: [3, 2]}, index: [3]}
    expect: {error: invalid_argument}
---
kernel: gather_grad
cases:
  - name: repeats-add-up
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0], [0, 0], [0, 0]], index: [-1, 0, 2], out_grad: [[1, 2], [3, 4], [5, 6]]}
    expect: {x_grad: [[3, 4], [0, 0], [6, 8]]}
---
kernel: index_select
cases:
  - name: from-the-end
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [-1, 0, 2]}
    expect: {output: [[5, 6], [1, 2], [5, 6]]}
  - name: invalid-index
    inputs: {x: {shape: [3, 2]}, index: [3]}
    expect: {error: invalid_argument}
---
kernel: index_select_grad
cases:
  - name: repeats-add-up
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0], [0, 0], [0, 0]], index: [-1, 0, 2], out_grad: [[1, 2], [3, 4], [5, 6]]}
    expect: {x_grad: [[3, 4], [0, 0], [6, 8]]}
---
kernel: gather_nd
cases:
  - name: two-cells
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [[2, 0], [-3, -1]]}
    expect: {out: [5, 2]}
  - name: invalid-index
    inputs: {x: {shape: [3, 2]}, index: [[0, 2]]}
    expect: {error: invalid_argument}
---
kernel: gather_nd_grad
cases:
  - name: repeats-add-up
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0, 0], [0, 0], [0, 0]], index: [[2, 0], [-1, 0]], out_grad: [1, 2]}
    expect: {x_grad: [[0, 0], [0, 0], [3, 0]]}
---
kernel: take_along_axis
cases:
  - name: rows
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [[1, 1], [0, -1], [0, 0]]}
    attrs: {axis: 1}
    expect: {out: [[2, 2], [3, 4], [5, 5]]}
  - name: invalid-index
    inputs: {x: {shape: [2]}, index: [-3]}
    attrs: {axis: 0}
    expect: {error: invalid_argument}
---
kernel: take_along_axis_grad
cases:
  - name: repeats-add-up
    inputs: {x: [[0, 0], [0, 0], [0, 0]], index: [[1, 1], [0, -1], [0, 0]], out_grad: [[1, 2], [3, 4], [5, 6]]}
    attrs: {axis: 1}
    expect: {x_grad: [[0, 3], [3, 4], [11, 0]]}
---
kernel: scatter
cases:
  - name: overwrites
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [-1, 0], updates: [[7, 8], [9, 10]]}
    expect: {out: [[9, 10], [3, 4], [7, 8]]}
  - name: sums-without-x
    inputs: {x: [[1, 2], [3, 4], [5, 6]], index: [1, 1], updates: [[7, 8], [9, 10]]}
    attrs: {overwrite: false}
    expect: {out: [[1, 2], [16, 18], [5, 6]]}
  - name: invalid-index
    inputs: {x: {shape: [2]}, index: [2], updates: [1]}
    expect: {error: invalid_argument}
---
kernel: scatter_grad
cases:
  - name: two-rows
    inputs: {index: [-1, 0], updates: [[0, 0], [0, 0]], out_grad: [[1, 2], [3, 4], [5, 6]]}
    expect: {x_grad: [[0, 0], [3, 4], [0, 0]], updates_grad: [[5, 6], [1, 2]]}
