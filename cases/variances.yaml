# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: var
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.375, -0.875, 0.5], [-1.0, -1.625, -0.5]]}
    attrs: {axis: [-1]}
    expect: {out: [1.2864583333333333, 0.3177083333333333]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: var_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.0, -0.125, 0.25], [-0.375, 0.125, 1.125]], out_grad: [0.5, -1.875]}
    attrs: {axis: [-1]}
    expect: {x_grad: [[0.3125, -0.25, -0.0625], [1.2500000000000002, 0.31250000000000006, -1.5624999999999998]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: std
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 1.125, 1.375], [1.5, 0.625, -0.25]]}
    attrs: {axis: [-1]}
    expect: {out: [0.5907269532815761, 0.875]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: std_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, -0.875, -0.875], [-0.75, 0.875, -0.125]], out: [0.7938566201357354, 0.81967981553775], out_grad: [1.375, -1.25]}
    attrs: {axis: [-1]}
    expect: {x_grad: [[0.7938566201357354, -0.39692831006786766, -0.39692831006786766], [0.5718696387472675, -0.6671812452051454, 0.09531160645787792]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: variance
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.125, 0.375, -0.5], [-0.0, 0.25, 2.375]]}
    attrs: {dims: [-1]}
    expect: {out: [0.13541666666666666, 1.1354166666666667]}
