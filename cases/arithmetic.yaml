# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd.
kernel: subtract
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-3, -2, 1.5, 2.5]}
---
kernel: subtract_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.5, -1, 3, 2], dy: [-0.5, 1, -3, -2]}
---
kernel: subtract_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {y: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2], ddy: [2, 0.25, -0.5, 1]}
    expect: {ddout: [-1.5, -1.25, 3.5, 1]}
---
kernel: multiply
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-2, 0, -0.5, 1.5]}
---
kernel: multiply_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.5, -2, -3, 1], dy: [-1, 0, 1.5, 6]}
---
kernel: multiply_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs:
      x: [-2, 0, 0.5, 3]
      y: [1, 2, -1, 0.5]
      dout: [0.5, -1, 3, 2]
      ddx: [2, 0.25, -0.5, 1]
      ddy: [-1, 1.5, 2, 0.5]
    expect: {dx: [-0.5, -1.5, 6, 1], dy: [1, -0.25, -1.5, 2], ddout: [4, 0.5, 1.5, 2]}
---
kernel: multiply_triple_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs:
      x: [-2, 0, 0.5, 3]
      y: [1, 2, -1, 0.5]
      dout: [0.5, -1, 3, 2]
      ddx: [2, 0.25, -0.5, 1]
      ddy: [-1, 1.5, 2, 0.5]
      d_dx: [3, 1, 0.5, -2]
      d_dy: [0.25, -2, 1, 1]
      d_ddout: [1, 1, -3, 2]
    expect:
      d_x: [-1, 1.5, -6, 1]
      d_y: [2, 0.25, 1.5, 2]
      d_dout: [-2.5, 1, 0.5, 0]
      d_ddx: [1.125, 4, 6, 3]
      d_ddy: [-0.5, -1, 0, 2]
---
kernel: scale
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {scale: 2, bias: 1}
    expect: {out: [-3, 1, 2, 7]}
---
kernel: lerp
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], weight: [0.5, -1, 3, 2]}
    expect: {out: [-0.5, -2, -4, -2]}
---
kernel: lerp_grad
cases:
  - name: by-value
    inputs:
      x: [-2, 0, 0.5, 3]
      y: [1, 2, -1, 0.5]
      weight: [0.5, -1, 3, 2]
      out: [-0.5, -2, -4, -2]
      out_grad: [-1, 1.5, 2, 0.5]
    expect: {x_grad: [-0.5, 3, -4, -0.5], y_grad: [-0.5, -1.5, 6, 1]}
