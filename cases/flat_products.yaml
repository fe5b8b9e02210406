# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: legacy_matmul
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.75, -0.375, -0.875], [-1.25, 0.125, -1.375]], y: [[0.125, -0.875], [0.625, -0.5], [-1.25, -0.75]]}
    attrs: {alpha: -1.5}
    expect: {out: [[-1.1484375, -2.25], [-2.4609375, -3.09375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: legacy_matmul_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, -0.875, 0.5], [-0.125, -0.375, -0.625]], y: [[-0.25, 0.125], [-1.125, 0.0], [-0.25, 0.0]], out_grad: [[0.125, 0.375], [-1.5, -0.375]]}
    attrs: {alpha: -1.5}
    expect: {dx: [[-0.0234375, 0.2109375, 0.046875], [-0.4921875, -2.53125, -0.5625]], dy: [[-0.375, -0.3515625], [-0.6796875, 0.28125], [-1.5, -0.6328125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: matmul_with_flatten
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, -0.25, -0.25], [-0.25, -0.125, 0.125]], y: [[0.625, -0.5], [1.625, -1.0], [-1.5, 0.5]]}
    expect: {out: [[-0.03125, 0.125], [-0.546875, 0.3125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: matmul_with_flatten_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, 1.75, 2.75], [2.5, -0.5, 1.125]], y: [[0.875, -0.25], [0.125, -1.25], [1.0, -0.625]], out_grad: [[-0.625, -0.125], [0.125, 1.875]]}
    expect: {x_grad: [[-0.515625, 0.078125, -0.546875], [-0.359375, -2.328125, -1.046875]], y_grad: [[0.0, 4.625], [-1.15625, -1.15625], [-1.578125, 1.765625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: matmul_with_flatten_double_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.0, 1.375, -0.75], [0.375, 0.125, -0.25]], y: [[0.5, -0.125], [1.875, -0.75], [1.125, 0.5]], out_grad: [[0.125, 1.125], [0.125, -1.125]], x_grad_grad: [[0.125, -0.25, 0.75], [-0.5, -0.625, 0.875]], y_grad_grad: [[-0.625, -1.5], [0.75, -0.625], [-0.125, 0.875]]}
    expect: {x_grad: [[-1.765625, -0.609375, 0.96875], [1.609375, 0.796875, -1.0]], y_grad: [[-0.046875, 0.703125], [-0.109375, 0.421875], [0.203125, -0.140625]], out_grad_grad: [[1.5625, -0.96875], [-0.546875, 0.109375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: linear_v2
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[1.0, -2.25, 0.875], [1.125, -0.125, 0.75]], weight: [[-0.125, 1.875], [-1.375, 0.75], [0.75, 0.125]], bias: [-0.875, -0.25]}
    expect: {out: [[2.75, 0.046875], [-0.28125, 1.859375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: linear_v2_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[-0.25, -1.75, -0.125], [-2.125, 1.0, 0.625]], weight: [[-1.625, -0.5], [-0.875, -1.0], [-0.375, 0.5]], bias: [1.75, -0.25], out_grad: [[0.0, -0.125], [-0.75, -1.125]]}
    expect: {input_grad: [[0.0625, 0.125, -0.0625], [1.78125, 1.78125, -0.28125]], weight_grad: [[1.59375, 2.421875], [-0.75, -0.90625], [-0.46875, -0.6875]], bias_grad: [-0.75, -1.25]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fc
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[-0.0, -1.875, -0.125], [-0.125, -0.25, -0.5]], w: [[0.125, -0.25], [0.875, 0.25], [1.375, 2.75]], bias: [-1.0, 0.5]}
    expect: {out: [[-2.8125, -0.3125], [-1.921875, -0.90625]]}
