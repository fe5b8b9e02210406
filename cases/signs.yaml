# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd.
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
---
kernel: abs_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], ddx: [1, 2, -1, 0.5]}
    expect: {ddout: [-1, 0, -1, 0.5]}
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
---
kernel: copysign_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], out_grad: [0.5, -1, 3, 2]}
    expect: {x_grad: [-0.5, 0, -3, 2], y_grad: [0, 0, 0, 0]}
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
