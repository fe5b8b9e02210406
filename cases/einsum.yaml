# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: einsum
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {inputs: {list: [[[1.75, 0.25, 1.0], [0.75, -0.375, 0.75]], [[-0.5, -0.0], [-0.625, -0.625], [-0.5, -0.625]]]}}
    attrs: {equation: 'ij,jk->ik'}
    expect: {out: [[-1.53125, -0.78125], [-0.515625, -0.234375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: einsum_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: {list: [[[-0.125, 1.5, -1.25], [-0.5, -1.5, -0.375]], [[1.25, 0.625], [-0.875, 0.625], [-0.5, 1.125]]]}, inner_cache: {list: [[[-0.125, 1.5, -1.25], [-0.5, -1.5, -0.375]], [[1.25, 0.625], [-0.875, 0.625], [-0.5, 1.125]]]}, out_grad: [[-0.0, -2.125], [0.5, -0.125]]}
    attrs: {equation: 'ij,jk->ik'}
    expect: {x_grad: {list: [[[-1.328125, -1.328125, -2.390625], [0.546875, -0.515625, -0.390625]], [[-0.25, 0.328125], [-0.75, -3.0], [-0.1875, 2.703125]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: einsum_infer
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {inputs: {list: [[[0.75, 1.25, -0.0], [-1.0, 0.375, 1.125]], [[0.25, -0.75], [0.125, 0.625], [1.0, -0.875]]]}}
    attrs: {equation: 'ij,jk->ik'}
    expect: {out: [[0.34375, 0.21875], [0.921875, 0.0]]}
