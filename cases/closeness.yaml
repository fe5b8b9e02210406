# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: isclose
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.875, 0.5], y: [0.875, 0.5]}
    expect: {out: [true, true]}
  - name: relative-to-y
    dtypes: [float32, float64]
    inputs: {x: [1, 2, 0.125, .nan, .inf, -.inf], y: [2, 1, 0, .nan, .inf, 3]}
    attrs: {rtol: 0.5, atol: 0.25, equal_nan: true}
    expect: {out: [true, false, true, true, true, false]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: allclose
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-3.375, -0.375], y: [-3.375, -0.375]}
    expect: {out: true}
  - name: nan-beside-nan
    dtypes: [float32, float64]
    inputs: {x: [1, .nan], y: [1.125, .nan]}
    attrs: {rtol: 0.25, equal_nan: true}
    expect: {out: true}
  - name: last-is-off
    dtypes: [float32, float64, int32, int64]
    inputs: {x: [1, 2, 70000], y: [1, 2, 4464]}
    expect: {out: false}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: equal_all
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.5, -1.5], y: [0.5, -1.5]}
    expect: {out: true}
  - name: shapes-differ
    dtypes: [float32, int32]
    inputs: {x: [1, 2], y: [[1, 2]]}
    expect: {out: false}
  - name: nan
    dtypes: [float32, float64]
    inputs: {x: [1, .nan], y: [1, .nan]}
    expect: {out: false}
  - name: signs-of-zero
    dtypes: [float32, float64]
    inputs: {x: [0.0], y: [-0.0]}
    expect: {out: true}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nextafter
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, 0.125, -0.875], [-1.375, -0.25, -1.75]], y: [0.625, 1.0, -0.875]}
    expect: {out: [[1.2499999999999998, 0.12500000000000003, -0.875], [-1.3749999999999998, -0.24999999999999997, -1.7499999999999998]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: accuracy
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out: [[1.75, 1.125, 0.75], [0.5, 0.875, 0.0]], indices: [[0, 4, 2], [1, 2, 4294967298]], label: [[4], [2]]}
    expect: {accuracy: 1.0, correct: {shape: [], data: [2], index_dtype: int32}, total: {shape: [], data: [2], index_dtype: int32}}
  - name: two-of-four
    dtypes: [float32, float64]
    inputs: {out: [[2, 1], [2, 1], [2, 1], [2, 1]], indices: [[0, 1], [2, 3], [1, 1], [4, 0]], label: [[1], [0], [1], [2]]}
    expect: {accuracy: 0.5, correct: {shape: [], data: [2], index_dtype: int32}, total: {shape: [], data: [4], index_dtype: int32}}
