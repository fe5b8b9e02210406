# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_add
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.875, -2.125, -0.75], [0.25, -0.875, 0.0]], index: [0, 0], add_value: [[1.625, 0.25, -0.5], [1.375, -0.5, 0.5]]}
    expect: {output: [[3.875, -2.375, -0.75], [0.25, -0.875, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_add_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {index: [0, 0], add_value: [[1.25, 1.5, 0.25], [0.375, -0.25, 0.75]], out_grad: [[0.375, -0.125, -0.25], [0.75, -1.75, -0.0]]}
    expect: {x_grad: [[0.375, -0.125, -0.25], [0.75, -1.75, -0.0]], add_value_grad: [[0.375, -0.125, -0.25], [0.375, -0.125, -0.25]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_sample
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.0, 0.125, 0.875], [1.75, 0.375, 0.75]], index: [[1, 0], [0, 2]]}
    expect: {out: [[0.125, -1.0], [1.75, 0.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_sample_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[2.25, -1.375, -0.375], [1.375, -0.375, -2.125]], index: [[2, 0], [2, 0]], out_grad: [[0.25, 1.0], [2.125, 0.375]]}
    expect: {in_grad: [[1.0, 0.0, 0.25], [0.375, 0.0, 2.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: put_along_axis
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 0.75, -0.125], [1.5, 0.125, -1.5]], index: [[2, 0], [0, 1]], value: [[1.25, -0.5], [1.5, -0.75]]}
    attrs: {axis: 1}
    expect: {out: [[-0.5, 0.75, 1.25], [1.5, -0.75, -1.5]]}
  - name: add
    dtypes: [float32, float64]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: [[0, 0], [2, 1]], value: [[3, 5], [2, 7]]}
    attrs: {axis: 1, reduce: add, include_self: true}
    expect: {out: [[9.0, 2.0, 3.0], [4.0, 12.0, 8.0]]}
  - name: mul-without-self
    dtypes: [float32, float64]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: [[0, 0], [2, 1]], value: [[3, 5], [2, 7]]}
    attrs: {axis: 1, reduce: mul, include_self: false}
    expect: {out: [[15.0, 2.0, 3.0], [4.0, 7.0, 2.0]]}
  - name: mean
    dtypes: [float32, float64]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: [[0, 0], [2, 1]], value: [[3, 5], [2, 7]]}
    attrs: {axis: 1, reduce: mean, include_self: true}
    expect: {out: [[3.0, 2.0, 3.0], [4.0, 6.0, 4.0]]}
  - name: amin-without-self
    dtypes: [float32, float64]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: [[0, 0], [2, 1]], value: [[3, 5], [2, 7]]}
    attrs: {axis: 1, reduce: amin, include_self: false}
    expect: {out: [[3.0, 2.0, 3.0], [4.0, 7.0, 2.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: put_along_axis_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, -0.75, -1.75], [0.125, 1.0, 1.0]], index: [[1, 0], [1, 0]], value: [[0.625, 0.375], [-1.0, -1.0]], out: [[0.375, 0.625, -1.75], [-1.0, -1.0, 1.0]], out_grad: [[-1.0, -0.625, -1.0], [-0.5, -0.875, 0.5]]}
    attrs: {axis: 1}
    expect: {x_grad: [[0.0, 0.0, -1.0], [0.0, 0.0, 0.5]], value_grad: [[-0.625, -1.0], [-0.875, -0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: scatter_nd_add
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.0, -0.5, 0.875], [0.5, 0.5, 1.375]], index: [[1], [0]], updates: [[0.875, 1.5, -0.875], [1.0, 0.5, -0.875]]}
    expect: {out: [[0.0, 0.0, 0.0], [1.375, 2.0, 0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: scatter_nd_add_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {index: [[0], [0]], updates: [[-1.25, 0.75, 0.875], [0.125, -1.5, 0.125]], out_grad: [[0.0, -0.125, 0.125], [0.625, 2.0, -0.375]]}
    expect: {x_grad: [[0.0, -0.125, 0.125], [0.625, 2.0, -0.375]], updates_grad: [[0.0, -0.125, 0.125], [0.0, -0.125, 0.125]]}
