# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: abs
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [2, 0, 0.5, 3]}
---
kernel: abs_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-1, 0, -1, 0.5]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [.inf], dout: [1]}
    expect: {dx: [1]}
---
kernel: abs_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], ddx: [1, 2, -1, 0.5]}
    expect: {ddout: [-1, 0, -1, 0.5]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [.inf], ddx: [1]}
    expect: {ddout: [1]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], ddx: [3+1j]}
    expect: {ddout: [2.23606797749979]}
  - name: lowest-integer
    dtypes: [int32]
    inputs: {x: [1073741824], ddx: [4]}
    expect: {ddout: [4]}
  - name: lowest-integer-2
    dtypes: [int64]
    inputs: {x: [4611686018427387904], ddx: [4]}
    expect: {ddout: [4]}
---
kernel: sign
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1, 0, 1, 1]}
---
kernel: copysign
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [2, 0, -0.5, 3]}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [9007199254740993], y: [3]}
    expect: {out: [9007199254740993]}
---
kernel: copysign_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], out_grad: [0.5, -1, 3, 2]}
    expect: {x_grad: [-0.5, 0, -3, 2], y_grad: [0, 0, 0, 0]}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [9007199254740993], y: [3], out_grad: [3]}
    expect: {x_grad: [3], y_grad: [0]}
  - name: lowest-integer
    dtypes: [int8]
    inputs: {x: [-128], y: [3], out_grad: [3]}
    expect: {x_grad: [-3], y_grad: [0]}
  - name: lowest-integer-2
    dtypes: [int16]
    inputs: {x: [-32768], y: [3], out_grad: [3]}
    expect: {x_grad: [-3], y_grad: [0]}
  - name: lowest-integer-3
    dtypes: [int32]
    inputs: {x: [-2147483648], y: [3], out_grad: [3]}
    expect: {x_grad: [-3], y_grad: [0]}
  - name: blocks-infinity
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [0], y: [1], out_grad: [.inf]}
    expect: {x_grad: [0], y_grad: [0]}
---
kernel: heaviside
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [0, 2, 1, 1]}
---
kernel: heaviside_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0, 0, 0, 0], dy: [0, -1, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [-2], y: [1], dout: [.inf]}
    expect: {dx: [0], dy: [0]}
