# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: exp
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0.1353352832366127, 1, 1.6487212707001282, 20.085536923187668]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5]}
    expect: {out: [1.6487212707001282]}
  - name: underflows
    dtypes: [float16]
    inputs: {x: [-53.375]}
    expect: {out: [6.599819049123722e-24]}
---
kernel: exp_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {out: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.25, 2, -2, 3.999999999999999]}
---
kernel: expm1
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.8646647167633873, 0, 0.6487212707001282, 19.085536923187668]}
  - name: near-zero
    dtypes: [complex64, complex128]
    inputs: {x: [8.673617379884035e-19]}
    expect: {out: [8.673617379884035e-19]}
---
kernel: expm1_grad
cases:
  - name: by-value
    inputs: {out: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1.25, 4, -3.0000000000000004, 4.500000000000001]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [0.69140625], dout: [0.26953125]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [0.4558868408203125]}
---
kernel: log
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [-1.3862943611198906, 0, 0.6931471805599453, 2.0794415416798357]}
---
kernel: log_grad
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [4, 2, -0.5, 0.0625]}
---
kernel: log_double_grad
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dx: [-8, 2, 0.75, -0.015625], ddout: [2, -1, 1.5, 0.25]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dx: [1.2-1.6j], ddout: [1-1j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.51171875], dout: [0.31640625], ddx: [0.82421875]}
    expect: {dx: [-0.995920983625663], ddout: [1.6106870229007633]}
---
kernel: log2
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [-2, 0, 1, 3]}
---
kernel: log2_grad
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [5.7707801635558535, 2.8853900817779268, -0.7213475204444817, 0.09016844005556021]}
---
kernel: log10
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [-0.6020599913279624, 0, 0.3010299956639812, 0.9030899869919435]}
---
kernel: log10_grad
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1.7371779276130075, 0.8685889638065037, -0.21714724095162594, 0.027143405118953242]}
---
kernel: log1p
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [0.22314355131420976, 0.6931471805599453, 1.0986122886681098, 2.1972245773362196]}
  - name: near-zero
    dtypes: [complex64, complex128]
    inputs: {x: [8.673617379884035e-19]}
    expect: {out: [8.673617379884035e-19]}
  - name: subnormal-parts
    dtypes: [complex64]
    inputs: {x: [7.346839692639297e-40+7.346839692639297e-40j, 1]}
    expect: {out: [7.346839692639297e-40+7.346839692639297e-40j, 0.6931471805599453]}
  - name: subnormal-parts-2
    dtypes: [complex128]
    inputs: {x: [8.691694759794e-311+8.691694759794e-311j, 1]}
    expect: {out: [8.691694759794e-311+8.691694759794e-311j, 0.6931471805599453]}
---
kernel: log1p_grad
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.8, 1, -0.3333333333333333, 0.05555555555555555]}
