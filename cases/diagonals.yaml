# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: diag
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.0, -0.375, -1.0], [-0.25, -1.125, 0.375]]}
    expect: {out: [1.0, -1.125]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: diag_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.125, -1.375, 1.0], [-2.125, -2.5, 1.25]], out_grad: [0.875, 0.0]}
    expect: {x_grad: [[0.875, 0.0, 0.0], [0.0, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: diag_embed
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, 0.0, 0.5], [0.5, 0.25, -0.625]]}
    expect: {out: [[[0.625, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.5]], [[0.5, 0.0, 0.0], [0.0, 0.25, 0.0], [0.0, 0.0, -0.625]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: diagonal
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, -2.25, -0.0], [-0.625, -1.625, -0.0]]}
    expect: {out: [-0.375, -1.625]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: diagonal_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.625, 0.375, 2.25], [-1.375, -2.75, -0.75]], out_grad: [0.75, -0.75]}
    expect: {in_grad: [[0.75, 0.0, 0.0], [0.0, -0.75, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill_diagonal
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, 1.0, -0.0], [0.625, -0.375, 0.25]]}
    attrs: {value: 2.5}
    expect: {out: [[2.5, 1.0, -0.0], [0.625, 2.5, 0.25]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill_diagonal_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [[1.125, 1.25, -1.625], [-0.625, 1.625, 0.125]]}
    attrs: {value: 2.5}
    expect: {x_grad: [[0.0, 1.25, -1.625], [-0.625, 0.0, 0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill_diagonal_tensor
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, -2.0, -1.0], [0.25, 1.375, -1.0]], y: [-1.875, 1.5]}
    expect: {out: [[-1.875, -2.0, -1.0], [0.25, 1.5, -1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill_diagonal_tensor_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [[-0.0, -0.125, -0.75], [-0.25, 0.375, -0.75]]}
    expect: {x_grad: [[0.0, -0.125, -0.75], [-0.25, 0.0, -0.75]]}
