# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: divide
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-2, 0, -0.5, 6]}
  - name: integers
    dtypes: [int16, int32, int64, int8]
    inputs: {x: [-7, 7, -3, 5], y: [2, -2, 3, 5]}
    expect: {out: [-3, -3, -1, 1]}
---
kernel: divide_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], out: [-2, 0, -0.5, 6], dout: [2, 0.25, -0.5, 1]}
    expect: {dx: [2, 0.125, 0.5, 2], dy: [4, 0, 0.25, -12]}
---
kernel: divide_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs:
      y: [-2.5, 0.25, 1.5, 3]
      out: [1, 2, -1, 0.5]
      grad_out: [0.5, -1, 3, 2]
      dx: [-0.2, -4, 2, 0.6666666666666666]
      ddx: [-1, 1.5, 2, 0.5]
      ddy: [3, 1, 0.5, -2]
    expect:
      dy: [0.32, -8, -3.333333333333333, -0.3333333333333333]
      dout: [0.6, 4, -1, 1.3333333333333333]
      ddout: [1.6, -2, 1.6666666666666665, 0.5]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {y: [1+2j], out: [3+1j], grad_out: [3+1j], dx: [0.2+1.4000000000000001j], ddx: [3+1j], ddy: [3+1j]}
    expect: {dy: [-0.7999999999999996+4.4j], dout: [-2-4j], ddout: [-3+1j]}
  - name: lower-rank-first
    dtypes: [float32]
    inputs: {y: [[[2, 2]], [[2, 2]]], out: {shape: [2, 3, 2], fill: 1}, grad_out: {shape: [2, 3, 2], fill: 1}, dx: [1, 1, 1], ddx: [1, 2, 3], ddy: [[[1, 1]], [[1, 1]]]}
    attrs: {axis: 1}
    expect: {dy: [[[-0.75, -0.75]], [[-0.75, -0.75]]], dout: {shape: [2, 3, 2], fill: -0.5}, ddout: [[[0, 0], [0.5, 0.5], [1, 1]], [[0, 0], [0.5, 0.5], [1, 1]]]}
---
kernel: floor_divide
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-2, 0, -1, 6]}
  - name: integers
    dtypes: [int16, int32, int64, int8]
    inputs: {x: [-7, 7, -3, 5], y: [2, -2, 3, 5]}
    expect: {out: [-4, -4, -1, 1]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: {fill: -10672, shape: [64]}, y: {fill: 7, shape: [64]}}
    expect: {out: {fill: -1525, shape: [64]}}
  - name: rounds-once-2
    dtypes: [bfloat16]
    inputs: {x: {shape: [64], fill: 1.40625}, y: {shape: [64], fill: -0.01202392578125}}
    expect: {out: {shape: [64], fill: -117}}
---
kernel: remainder
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [0, 0, -0.5, 0]}
  - name: integers
    dtypes: [int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, -2, 3, 5]}
    expect: {out: [1, -1, 0, 0]}
  - name: vast-quotient
    dtypes: [bfloat16, float32]
    inputs: {x: {shape: [64], fill: 1.2676506002282294e+30}, y: {shape: [64], fill: 7.888609052210118e-31}}
    expect: {out: {shape: [64], fill: 0}}
  - name: vast-quotient-2
    dtypes: [float64]
    inputs: {x: {shape: [64], fill: 4.149515568880993e+180}, y: {shape: [64], fill: 2.409919865102884e-181}}
    expect: {out: {shape: [64], fill: 0}}
---
kernel: remainder_grad
cases:
  - name: by-value
    dtypes: [float32, float64, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.5, -1, 3, 2], dy: [1, 0, 3, -12]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs: {x: [2, 10.1875], y: [1.3125], dout: [5.8125, 12.125]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [5.8125, 12.125], dy: [-90.6875]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: trunc_divide
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-2.0, 0.25, 1.875], [-0.125, 0.5, 0.75]], y: [-2.0009513710467974, 0.27495644887015486, 1.8393881991913752]}
    expect: {out: [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]}
