# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: erf
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.9953222650189527, 0, 0.5204998778130465, 0.9999779095030014]}
  - name: near-zero
    dtypes: [float16, bfloat16]
    inputs: {x: [9.5367431640625e-07]}
    expect: {out: [1.0761062308265404e-06]}
---
kernel: erf_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    expect: {x_grad: [0.020666985354092053, 2.256758334191025, -0.8787825789354448, 6.962652597337393e-05]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.3125], out_grad: [0.75]}
    expect: {x_grad: [0.7675465999501481]}
---
kernel: erfinv
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5]}
    expect: {out: [-0.8134198475976185, 0, 0.11123545184094996, 0.4769362762044699]}
  - name: near-zero
    dtypes: [float32, float64]
    inputs: {x: [8.673617379884035e-19]}
    expect: {out: [7.686793263128236e-19]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [2]}
    expect: {out: [.nan]}
---
kernel: erfinv_grad
cases:
  - name: by-value
    inputs: {out: [-0.75, 0, 0.125, 0.5], out_grad: [1, 2, -1, 0.5]}
    expect: {x_grad: [1.5553766926394699, 1.7724538509055159, -0.9001829688164624, 0.5689689486171867]}
---
kernel: lgamma
cases:
  - name: by-value
    inputs: {x: [-2.5, 0.25, 1.5, 3]}
    expect: {out: [-0.05624371649767405, 1.2880225246980774, -0.12078223763524522, 0.6931471805599453]}
  - name: early-overflow
    dtypes: [bfloat16]
    inputs: {x: [4.04999e+36]}
    expect: {out: [3.3733086700927166e+38]}
---
kernel: lgamma_grad
cases:
  - name: by-value
    inputs: {x: [-2.5, 0.25, 1.5, 3], d_out: [1, 2, -1, 0.5]}
    expect: {d_x: [1.1031566406452433, -8.454907066752531, -0.036489973978576194, 0.4613921675492335]}
---
kernel: digamma
cases:
  - name: by-value
    inputs: {x: [-2.5, 0.25, 1.5, 3]}
    expect: {out: [1.1031566406452433, -4.2274535333762655, 0.036489973978576194, 0.922784335098467]}
---
# These are from mpmath.
kernel: digamma_grad
cases:
  - name: by-value
    inputs: {x: [-2.5, 0.25, 1.5, 3], out_grad: [1, 2, -1, 0.5]}
    expect: {x_grad: [9.539246644989124, 34.39465830901422, -0.9348022005446793, 0.19746703342411323]}
  - name: full-precision
    dtypes: [float64]
    inputs: {x: [1.5], out_grad: [1]}
    expect: {x_grad: [0.9348022005446793]}
  - name: infinite-operand
    dtypes: [float32, float64]
    inputs: {x: [inf], out_grad: [1]}
    expect: {x_grad: [0]}
  - name: far-negative
    dtypes: [float32]
    inputs: {x: [-174.25], out_grad: [1]}
    expect: {x_grad: [19.733486357135348]}
  - name: vast-negative
    dtypes: [float32]
    inputs: {x: [-5342891.5, 1], out_grad: [1, 1]}
    expect: {x_grad: [9.869604213924804, 1.6449340668482264]}
