# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: maximum
cases:
  - name: row
    inputs: {x: [[1, 5], [3, 2]], y: [3, 4]}
    expect: {out: [[3, 5], [3, 4]]}
---
kernel: maximum_grad
cases:
  - name: tie-is-halved
    inputs: {x: [[1, 5], [3, 2]], y: [3, 4], dout: [[1, 3], [4, 8]]}
    expect: {dx: [[0, 3], [2, 0]], dy: [3, 8]}
  - name: blocks-infinity
    dtypes: [float32, float64, bfloat16]
    inputs: {x: [-2], y: [1], dout: [.inf]}
    expect: {dx: [0], dy: [.inf]}
  - name: subnormal-half
    dtypes: [bfloat16]
    inputs: {x: {shape: [16], fill: 1}, y: [1], dout: {shape: [16], fill: 9.183549615799121e-41}}
    outputs: [dy]
    expect: {dy: [7.346839692639297e-40]}
---
kernel: minimum
cases:
  - name: by-value
    dtypes: [float32, float64, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [-2, 0, -1, 3]}
---
kernel: minimum_grad
cases:
  - name: by-value
    dtypes: [float32, float64, bfloat16, float16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3], dout: [0.5, -1, 3, 2]}
    expect: {dx: [0.5, -0.5, 0, 1], dy: [0, -0.5, 3, 1]}
  - name: blocks-infinity
    dtypes: [float32, float64, bfloat16]
    inputs: {x: [-2], y: [1], dout: [.inf]}
    expect: {dx: [.inf], dy: [0]}
  - name: subnormal-half
    dtypes: [bfloat16]
    inputs: {x: {shape: [16], fill: 1}, y: [1], dout: {shape: [16], fill: 9.183549615799121e-41}}
    outputs: [dy]
    expect: {dy: [7.346839692639297e-40]}
---
kernel: fmax
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [1, 0, 0.5, 3]}
  - name: every-bit
    dtypes: [int32]
    inputs: {x: [16777217], y: [0]}
    expect: {out: [16777217]}
  - name: every-bit-2
    dtypes: [int64]
    inputs: {x: [9007199254740993], y: [0]}
    expect: {out: [9007199254740993]}
---
kernel: fmax_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3], out_grad: [0.5, -1, 3, 2]}
    expect: {x_grad: [0, -1, 3, 2], y_grad: [0.5, 0, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [-2], y: [1], out_grad: [.inf]}
    expect: {x_grad: [0], y_grad: [.inf]}
---
kernel: fmin
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3]}
    expect: {out: [-2, 0, -1, 3]}
  - name: every-bit
    dtypes: [int32]
    inputs: {x: [-16777217], y: [0]}
    expect: {out: [-16777217]}
  - name: every-bit-2
    dtypes: [int64]
    inputs: {x: [-9007199254740993], y: [0]}
    expect: {out: [-9007199254740993]}
---
kernel: fmin_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 0, -1, 3], out_grad: [0.5, -1, 3, 2]}
    expect: {x_grad: [0.5, -1, 0, 2], y_grad: [0, 0, 3, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {x: [-2], y: [1], out_grad: [.inf]}
    expect: {x_grad: [.inf], y_grad: [0]}
