# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dot
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.5, 1.375], y: [-0.5, -0.625]}
    expect: {out: -1.609375}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dot_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.5, -0.375], y: [-1.5, 0.375], dout: -1.0}
    expect: {dx: [1.5, -0.375], dy: [1.5, 0.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cross
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, -0.875, 1.5], [-0.125, -0.125, 0.125]], y: [[-0.75, -0.375, -0.25], [2.0, -1.875, -2.0]]}
    attrs: {axis: -1}
    expect: {out: [[0.78125, -1.125, -0.65625], [0.484375, 0.0, 0.484375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cross_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.5, 0.75, 0.625], [1.125, -0.375, 0.5]], y: [[0.75, 0.875, -0.875], [0.125, -1.125, 0.0]], out_grad: [[-1.5, 0.375, 0.0], [-0.375, 0.375, 0.375]]}
    attrs: {axis: -1}
    expect: {x_grad: [[0.328125, 1.3125, 1.59375], [-0.421875, -0.046875, -0.375]], y_grad: [[0.234375, 0.9375, -0.9375], [0.328125, 0.609375, -0.28125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kron
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.125, -0.375, 0.625], [1.5, 0.5, 0.875]], y: [[-0.75, -1.375, -1.75], [0.375, 0.25, -0.0]]}
    expect: {out: [[-0.09375, -0.171875, -0.21875, 0.28125, 0.515625, 0.65625, -0.46875, -0.859375, -1.09375], [0.046875, 0.03125, -0.0, -0.140625, -0.09375, 0.0, 0.234375, 0.15625, -0.0], [-1.125, -2.0625, -2.625, -0.375, -0.6875, -0.875, -0.65625, -1.203125, -1.53125], [0.5625, 0.375, -0.0, 0.1875, 0.125, -0.0, 0.328125, 0.21875, -0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kron_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 0.625, 0.0], [1.125, 0.125, -0.5]], y: [[-0.125, -1.25, 0.5], [0.25, 0.625, 0.875]], out_grad: [[1.75, 1.5, 1.5, 0.875, -0.25, 1.375, -0.75, 1.125, 0.25], [1.75, -2.375, -0.75, -0.125, -1.5, -0.375, 0.25, -0.125, -1.625], [-0.5, -0.625, 0.625, -0.75, 0.375, 0.125, 0.375, 0.25, 1.625], [-0.375, 1.25, -0.5, -0.875, 0.5, 0.75, 0.75, 0.25, -1.625]]}
    expect: {x_grad: [[-3.046875, -0.40625, -2.625], [1.40625, 0.4375, -0.625]], y_grad: [[0.140625, -0.5625, 1.140625], [-0.546875, -0.1875, -0.078125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: trace
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, -0.25, 0.375], [-0.625, -0.75, 0.25]]}
    expect: {out: -0.25}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: trace_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 0.5, -0.25], [-1.0, -0.375, 0.875]], out_grad: 1.125}
    expect: {in_grad: [[1.125, 0.0, 0.0], [0.0, 1.125, 0.0]]}
