# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: linspace
cases:
  - name: quarters
    dtypes: [float32, float64]
    inputs: {start: [-0.5], stop: [0.5], number: [5]}
    expect: {out: [-0.5, -0.25, 0.0, 0.25, 0.5]}
  - name: cut-toward-zero
    dtypes: [int32, int64]
    inputs: {start: [-5], stop: [5], number: [4]}
    expect: {out: {shape: [4], data: [-5, -1, 1, 5], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: logspace
cases:
  - name: powers-of-two
    dtypes: [float32, float64]
    inputs: {start: [-1], stop: [3], number: [5], base: [2]}
    expect: {out: [0.5, 1.0, 2.0, 4.0, 8.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: sequence_mask
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [3.000000001, 1.0]}
    attrs: {maxlen: 3}
    expect: {y: [[1, 1, 1], [1, 0, 0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: sequence_mask_scalar
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.0, 65536.0]}
    attrs: {max_len: 3}
    expect: {y: [[0, 0, 0], [1, 1, 1]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: shard_index
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {input: {shape: [2, 1], data: [2, 1], index_dtype: int32}}
    attrs: {index_num: 3, nshards: 2, shard_id: 1}
    expect: {out: {shape: [2, 1], data: [0, -1], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: tril_indices
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {}
    attrs: {rows: 2, cols: 3, dtype: int32}
    expect: {out: {shape: [2, 3], data: [0, 1, 1, 0, 0, 1], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: triu_indices
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {}
    attrs: {row: 2, col: 3, dtype: int32}
    expect: {out: {shape: [2, 5], data: [0, 0, 0, 1, 1, 0, 1, 2, 1, 2], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: range_tensor
cases:
  - name: quarters
    dtypes: [float32, float64]
    inputs: {start: [-0.5], end: 0.75, step: [0.25]}
    expect: {out: [-0.5, -0.25, 0.0, 0.25, 0.5, 0.75]}
  - name: down
    dtypes: [float32, int64]
    inputs: {start: [5], end: [-4], step: [-3]}
    expect: {out: [5.0, 2.0, -1.0, -4.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: arange_tensor
cases:
  - name: quarters
    dtypes: [float32, float64]
    inputs: {start: [-0.5], end: 0.75, step: [0.25]}
    expect: {out: [-0.5, -0.25, 0.0, 0.25, 0.5]}
  - name: down
    dtypes: [float32, int64]
    inputs: {start: [5], end: [-4], step: [-3]}
    expect: {out: [5.0, 2.0, -1.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: arange
cases:
  - name: quarters
    dtypes: [float32, float64]
    attrs: {start: -0.5, end: 0.75, step: 0.25}
    expect: {out: [-0.5, -0.25, 0.0, 0.25, 0.5]}
  - name: down
    dtypes: [float32, int64]
    attrs: {start: 5, end: -4, step: -3}
    expect: {out: [5.0, 2.0, -1.0]}
  - name: no-step
    attrs: {start: 0, end: 3, step: 0}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: range
cases:
  - name: quarters
    dtypes: [float32, float64]
    attrs: {start: -0.5, end: 0.75, step: 0.25}
    expect: {out: [-0.5, -0.25, 0.0, 0.25, 0.5, 0.75]}
  - name: down
    dtypes: [float32, int64]
    attrs: {start: 5, end: -4, step: -3}
    expect: {out: [5.0, 2.0, -1.0, -4.0]}
  - name: wrong-way
    attrs: {start: 0, end: 3, step: -1}
    expect: {error: invalid_argument}
