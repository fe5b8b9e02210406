# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: ceil
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2.5, -0.75, 0.5, 1.5]}
    expect: {out: [-2, -0.0, 1, 2]}
---
kernel: ceil_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {dout: [-2.5, -0.75, 0.5, 1.5]}
    expect: {dx: [0, 0, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {dout: [.inf]}
    expect: {dx: [0]}
---
kernel: floor
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2.5, -0.75, 0.5, 1.5]}
    expect: {out: [-3, -1, 0, 1]}
---
kernel: floor_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {dout: [-2.5, -0.75, 0.5, 1.5]}
    expect: {dx: [0, 0, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {dout: [.inf]}
    expect: {dx: [0]}
---
kernel: trunc
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2.5, -0.75, 0.5, 1.5]}
    expect: {out: [-2, -0.0, 0, 1]}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [9007199254740993]}
    expect: {out: [9007199254740993]}
---
kernel: trunc_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {out_grad: [-2.5, -0.75, 0.5, 1.5]}
    expect: {in_grad: [0, 0, 0, 0]}
---
kernel: rint
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2.5, -0.75, 0.5, 1.5]}
    expect: {out: [-2, -1, 0, 2]}
---
kernel: rint_grad
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {dout: [-2.5, -0.75, 0.5, 1.5]}
    expect: {dx: [0, 0, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64]
    inputs: {dout: [.inf]}
    expect: {dx: [0]}
---
kernel: round
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2.5, -0.75, 0.5, 1.5]}
    expect: {out: [-2, -1, 0, 2]}
---
kernel: round_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {dout: [-2.5, -0.75, 0.5, 1.5]}
    expect: {dx: [0, 0, 0, 0]}
  - name: blocks-infinity
    dtypes: [float32, float64, complex64, complex128]
    inputs: {dout: [.inf]}
    expect: {dx: [0]}
