# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: subtract
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-3, -2, 1.5, 2.5]}
  - name: infinite-part
    dtypes: [complex64, complex128]
    inputs: {x: [1], y: ["1+infj"]}
    expect: {out: ["-infj"]}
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
  - name: lower-rank-first
    dtypes: [float32]
    inputs: {y: [0], dout: [0], ddx: 5, ddy: [2]}
    expect: {ddout: [3]}
---
kernel: multiply
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-2, 0, -0.5, 1.5]}
  - name: llama-norm-weight
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}, y: {shape: [4096]}}
---
kernel: multiply_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.5, -2, -3, 1], dy: [-1, 0, 1.5, 6]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs: {x: [1.375, 0.6875], y: [2.3125], dout: [1.8125, 1.5625]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [4.19140625, 3.61328125], dy: [3.56640625]}
  - name: llama-norm-weight
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 4096]}, y: {shape: [4096]}}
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
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], y: [3+1j], dout: [3+1j], ddx: [3+1j], ddy: [3+1j]}
    expect: {dx: [10], dy: [10], ddout: [9+13j]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs: {x: [0.9375], y: [-1.3125], dout: [-1.3125], ddx: [-1.3125], ddy: [-1.3125]}
    expect: {dx: [1.72265625], dy: [1.72265625], ddout: [0.4921875]}
  - name: infinite-part
    dtypes: [complex64, complex128]
    inputs: {x: [1], y: ["1+infj"], dout: ["1+infj"], ddx: ["1+infj"], ddy: ["1+infj"]}
    expect: {dx: ["inf+nanj"], dy: ["inf+nanj"], ddout: ["nan+infj"]}
  - name: empty-sum
    dtypes: [float32]
    inputs: {x: [1], y: {shape: [0], data: []}, dout: {shape: [0], data: []}, ddx: [1], ddy: {shape: [0], data: []}}
    expect: {dx: [0], dy: {shape: [0], data: []}, ddout: {shape: [0], data: []}}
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
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], y: [3+1j], dout: [3+1j], ddx: [3+1j], ddy: [3+1j], d_dx: [3+1j], d_dy: [3+1j], d_ddout: [3+1j]}
    expect: {d_x: [10], d_y: [10], d_dout: [16+12j], d_ddx: [20], d_ddy: [15-5j]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs:
      x: [0.9375]
      y: [-1.3125]
      dout: [-1.3125]
      ddx: [-1.3125]
      ddy: [-1.3125]
      d_dx: [-1.3125]
      d_dy: [-1.3125]
      d_ddout: [-1.3125]
    expect: {d_x: [1.72265625], d_y: [1.72265625], d_dout: [3.4453125], d_ddx: [3.4453125], d_ddy: [0.4921875]}
  - name: broadcast
    dtypes: [float32]
    inputs: {x: [1, 2], y: [3], dout: [1, 1], ddx: [2, 5], ddy: [1], d_dx: [1, 1], d_dy: [1], d_ddout: [1, 3]}
    expect: {d_x: [1, 3], d_y: [17], d_dout: [3, 6], d_ddx: [4, 10], d_ddy: [9]}
---
kernel: scale
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {scale: 2, bias: 1}
    expect: {out: [-3, 1, 2, 7]}
  - name: rounds-once
    dtypes: [float16, bfloat16]
    inputs: {x: [1]}
    attrs: {scale: 0.3, bias: -0.25}
    expect: {out: [0.04999999999999999]}
---
kernel: lerp
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], weight: [0.5, -1, 3, 2]}
    expect: {out: [-0.5, -2, -4, -2]}
  - name: rank-7
    dtypes: [float32]
    inputs: {x: [[[[[[[1]]]]]]], y: [[[[[[[3]]]]]]], weight: 0.25}
    expect: {out: [[[[[[[1.5]]]]]]]}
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
  - name: rank-7
    dtypes: [float32]
    inputs: {x: [[[[[[[1]]]]]]], y: [[[[[[[3]]]]]]], weight: 0.25, out: [[[[[[[1.5]]]]]]], out_grad: [[[[[[[4]]]]]]]}
    expect: {x_grad: [[[[[[[3]]]]]]], y_grad: [[[[[[[1]]]]]]]}
---
kernel: add_n
cases:
  - name: three
    inputs: {x: {list: [[1, 2], [10, 20], [-4, 0]]}}
    expect: {out: [7, 22]}
  - name: invalid-shapes
    inputs: {x: {list: [[1], [1, 2]]}}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: scale
cases:
  - name: complex-scalars
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, -0.5j, 3]}
    attrs: {scale: 1.5-2j, bias: 0.25+1j}
    expect: {out: [5.75+2.0j, -0.75+0.25j, 4.75-5.0j]}
