# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: equal
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [false, true, false, true]}
  - name: tiny-difference
    dtypes: [float32, float64, complex64, complex128, bfloat16]
    inputs: {x: [8.673617379884035e-19], y: [0]}
    expect: {out: [false]}
---
kernel: not_equal
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [true, false, true, false]}
  - name: tiny-difference
    dtypes: [float32, float64, complex64, complex128, bfloat16]
    inputs: {x: [8.673617379884035e-19], y: [0]}
    expect: {out: [true]}
---
kernel: less_than
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [true, false, false, false]}
---
kernel: less_equal
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [true, true, false, true]}
---
kernel: greater_than
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [false, false, true, false]}
---
kernel: greater_equal
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [false, true, true, true]}
---
kernel: isnan
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [1, .nan, .inf, -.inf]}
    expect: {out: [false, true, false, false]}
---
kernel: isinf
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [1, .nan, .inf, -.inf]}
    expect: {out: [false, false, true, true]}
---
kernel: isfinite
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [1, .nan, .inf, -.inf]}
    expect: {out: [true, false, false, false]}
---
kernel: logical_not
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [false, true, false, false]}
---
kernel: logical_and
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [true, false, true, true]}
---
kernel: logical_or
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [true, false, true, true]}
---
kernel: logical_xor
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [false, false, false, false]}
---
kernel: bitwise_not
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5]}
    expect: {out: [6, -8, 2, -6]}
---
kernel: bitwise_and
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [0, 1, 1, 0]}
---
kernel: bitwise_or
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [-5, 7, -1, 5]}
---
kernel: bitwise_xor
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [-5, 6, -2, 5]}
---
kernel: bitwise_left_shift
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [-28, 14, -24, 5]}
---
kernel: bitwise_right_shift
cases:
  - name: integers
    dtypes: [int8, int16, int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [-2, 3, -1, 5]}
---
kernel: where
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {condition: [true, false, false, true], x: [1, 2, -1, 0.5], y: [0.5, -1, 3, 2]}
    expect: {out: [1, -1, 3, 0.5]}
---
kernel: where_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs:
      condition: [true, false, false, true]
      x: [1, 2, -1, 0.5]
      y: [0.5, -1, 3, 2]
      out_grad: [2, 0.25, -0.5, 1]
    expect: {x_grad: [2, 0, 0, 1], y_grad: [0, 0.25, -0.5, 0]}
