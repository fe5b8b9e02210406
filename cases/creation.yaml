# Expected values were computed by PyTorch 2.13 in float64.
kernel: full
cases:
  - name: sevens
    dtypes: [float32, bfloat16, int32]
    attrs: {shape: [2, 1], val: 7}
    expect: {out: [[7], [7]]}
  - name: invalid-extent
    attrs: {shape: [-1]}
    expect: {error: invalid_argument}
---
kernel: full_like
cases:
  - name: sevens
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1], [0]]}
    attrs: {val: 7}
    expect: {out: [[7], [7]]}
  - name: invalid-value
    inputs: {x: [1]}
    attrs: {val: 256, dtype: uint8}
    expect: {error: invalid_argument}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [0]}
    attrs: {val: 9007199254740993}
    expect: {out: [9007199254740993]}
---
kernel: one_hot
cases:
  - name: three-classes
    inputs: {x: [2, 0]}
    attrs: {num_classes: 3}
    expect: {out: [[0, 0, 1], [1, 0, 0]]}
  - name: invalid-id
    inputs: {x: [3]}
    attrs: {num_classes: 3}
    expect: {error: invalid_argument}
---
kernel: uniform
cases:
  - name: empty-range
    dtypes: [float32, bfloat16]
    attrs: {shape: [2], min: 2, max: 2}
    expect: {out: [2, 2]}
  - name: invalid-range
    attrs: {shape: [2], min: 1, max: 0}
    expect: {error: invalid_argument}
---
kernel: gaussian
cases:
  - name: no-spread
    dtypes: [float32, bfloat16]
    attrs: {shape: [2], mean: 3, std: 0}
    expect: {out: [3, 3]}
  - name: invalid-std
    attrs: {shape: [2], std: -1}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: full
cases:
  - name: complex-scalar
    dtypes: [complex64, complex128]
    attrs: {shape: [2], val: 1.5-2j}
    expect: {out: [1.5-2.0j, 1.5-2.0j]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: full_like
cases:
  - name: complex-scalar
    dtypes: [complex64, complex128]
    inputs: {x: [0, 0]}
    attrs: {val: 1.5-2j}
    expect: {out: [1.5-2.0j, 1.5-2.0j]}
