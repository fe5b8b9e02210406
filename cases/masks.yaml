# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: masked_fill
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, 0.625, -0.125], [-0.125, 0.5, -1.375]], mask: [[true, true, false], [false, true, true]], value: 1.0}
    expect: {out: [[1.0, 1.0, -0.125], [-0.125, 1.0, 1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: masked_fill_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, 1.25, 1.125], [-1.75, 0.125, 1.5]], mask: [[true, true, true], [true, true, true]], value: 0.375, out_grad: [[-0.0, 1.0, -0.0], [0.5, 0.125, -1.25]]}
    expect: {x_grad: [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], v_grad: 0.375}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: masked_select
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.25, -1.125, 1.125], [-0.375, 1.75, -1.0]], mask: [[false, false, true], [false, false, true]]}
    expect: {out: [1.125, -1.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: masked_select_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.75, 0.125, 0.5], [-0.625, -0.375, -0.25]], mask: [[true, false, true], [false, false, false]], out_grad: [1.125, -0.125]}
    expect: {x_grad: [[1.125, 0.0, -0.125], [0.0, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: multiplex
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {ins: {list: [[[-0.125, 0.25, -0.125], [-1.625, -0.375, 1.75]], [[0.25, 1.375, 0.625], [-0.375, -0.75, 0.25]], [[-0.5, 1.0, 0.875], [0.0, 0.375, -1.5]]]}, ids: {shape: [2, 1], data: [0, 2], index_dtype: int32}}
    expect: {out: [[-0.125, 0.25, -0.125], [0.0, 0.375, -1.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: multiplex_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {ids: {shape: [2, 1], data: [0, 2], index_dtype: int32}, out_grad: [[0.0, 0.5, -1.625], [0.5, 1.25, 1.875]]}
    attrs: {count: 3}
    expect: {ins_grad: {list: [[[0.0, 0.5, -1.625], [0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0], [0.5, 1.25, 1.875]]]}}
