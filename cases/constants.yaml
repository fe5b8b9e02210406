# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: assign
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.625, 0.375]}
    expect: {out: [-0.625, 0.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: assign_value
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {}
    attrs: {shape: [2, 3], dtype: float64, values: [1, -2.5, 0.1, 0, 70001, 1099511627777]}
    expect: {out: [[1.0, -2.5, 0.1], [0.0, 70001.0, 1099511627777.0]]}
---
# The values are unspecified, so only the shape of these counts.
kernel: empty
cases:
  - name: any-values
    dtypes: [float64]
    inputs: {}
    attrs: {shape: [2], dtype: float64}
    expect: {out: [0, 0]}
---
# The values are unspecified, so only the shape of these counts.
kernel: empty_like
cases:
  - name: any-values
    dtypes: [float64]
    inputs: {x: [1.5, -0.125]}
    attrs: {dtype: float64}
    expect: {out: [0, 0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: eye
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {}
    attrs: {num_rows: 2, num_columns: 3, dtype: float64}
    expect: {out: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.25, -0.5]}
    attrs: {value: 2.5}
    expect: {out: [2.5, 2.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fill_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [-0.125, 1.125]}
    attrs: {value: 2.5}
    expect: {in_grad: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: full_int_array
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {}
    attrs: {shape: [2, 3, 2], dtype: int32}
    expect: {out: {shape: [3], data: [2, 3, 2], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: increment
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.25]}
    expect: {out: [2.25]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: is_empty
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.375, -1.375]}
    expect: {out: false}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: numel
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0.125, 0.625]}
    expect: {out: 2}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: reshape_double_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [-0.875, 1.875, 0.25, 0.75, -0.0, -0.125], x_grad_grad: [[-1.0, 1.625, 0.625], [1.0, -0.625, 0.75]]}
    expect: {out_grad_grad: [-1.0, 1.625, 0.625, 1.0, -0.625, 0.75]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: shape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [-0.5, -1.375]}
    expect: {out: {shape: [1], data: [2], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: shape64
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [1.375, -1.125]}
    expect: {out: [2]}
