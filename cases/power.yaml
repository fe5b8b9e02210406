# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: square
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [4, 0, 0.25, 9]}
  - name: integers
    dtypes: [int32, int64]
    inputs: {x: [-7, 7, -3, 5]}
    expect: {out: [49, 49, 9, 25]}
---
kernel: square_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-4, 0, -1, 3]}
---
kernel: square_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dx: [1, -4, -6, 2], ddout: [-2, 0, 3, 12]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dx: [20], ddout: [2+14j]}
---
kernel: reciprocal
cases:
  - name: by-value
    inputs: {x: [-2.5, 0.25, 1.5, 3]}
    expect: {out: [-0.4, 4, 0.6666666666666666, 0.3333333333333333]}
---
kernel: reciprocal_grad
cases:
  - name: by-value
    inputs: {out: [-2.5, 0.25, 1.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-6.25, -0.125, 2.25, -4.5]}
---
kernel: sqrt
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [0.5, 1, 1.4142135623730951, 2.8284271247461903]}
  - name: infinite-operand
    dtypes: [float32]
    inputs: {x: {fill: .inf, shape: [64]}}
    expect: {out: {fill: .inf, shape: [64]}}
---
kernel: sqrt_grad
cases:
  - name: by-value
    inputs: {out: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [2, 1, -0.25, 0.03125]}
---
kernel: sqrt_double_grad
cases:
  - name: by-value
    inputs: {out: [0.25, 1, 2, 8], dx: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dout: [-2, 2, 1.5, -0.125], ddout: [1, -0.5, 0.75, 0.125]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [0.2890625], dx: [0.51171875], ddx: [0.26953125]}
    # Written values get twice the bound, which would hide it. In float64: {dout: [-0.47714315878378377], ddout: [0.46621621621621623]}
---
kernel: rsqrt
cases:
  - name: by-value
    inputs: {x: [0.25, 1, 2, 8]}
    expect: {out: [2, 1, 0.7071067811865475, 0.35355339059327373]}
  - name: negative-subnormal
    dtypes: [float32]
    inputs: {x: {fill: -1e-40, shape: [64]}}
    expect: {out: {fill: .nan, shape: [64]}}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [1.9375]}
    # Written values get twice the bound, which would hide it. In float64: {out: [0.7184212081070996]}
  - name: rounds-once-2
    dtypes: [bfloat16]
    inputs: {x: [1.5859375]}
    # Written values get twice the bound, which would hide it. In float64: {out: [0.7940666671767441]}
---
kernel: rsqrt_grad
cases:
  - name: by-value
    inputs: {out: [0.25, 1, 2, 8], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-0.0078125, -1, 4, -128]}
---
kernel: rsqrt_double_grad
cases:
  - name: by-value
    inputs: {out: [0.25, 1, 2, 8], dx: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dout: [6, -6, -4.5, 0.375], ddout: [-0.00390625, 0.5, -12, -512]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [2.375], dx: [-0.875], ddx: [-0.875]}
    expect: {dout: [0.9671052631578947], ddout: [5.8609619140625]}
---
kernel: pow
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {factor: 3}
    expect: {out: [-8, 0, 0.125, 27]}
  - name: integers
    dtypes: [int32, int64]
    inputs: {x: [-7, 7, -3, 5]}
    attrs: {factor: 3}
    expect: {out: [-343, 343, -27, 125]}
  - name: minus-infinity
    dtypes: [float32, float64]
    inputs: {x: {fill: -.inf, shape: [64]}}
    attrs: {factor: 5}
    expect: {out: {fill: -.inf, shape: [64]}}
  - name: full-precision
    dtypes: [float64, complex128]
    inputs: {x: [7]}
    attrs: {factor: 0.3}
    expect: {out: [1.792789962520997]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs: {x: [1000]}
    attrs: {factor: 0.3}
    expect: {out: [7.943282347242814]}
  - name: rounds-once-2
    dtypes: [float16]
    inputs: {x: [26000]}
    attrs: {factor: 0.3}
    # Written values get twice the bound, which would hide it. In float64: {out: [21.110183304010313]}
---
kernel: pow_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    attrs: {factor: 3}
    expect: {dx: [12, 0, -0.75, 13.5]}
  - name: full-precision
    dtypes: [float64, complex128]
    inputs: {x: [7], dout: [1]}
    attrs: {factor: 0.3}
    expect: {dx: [0.07683385553661416]}
---
kernel: pow_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    attrs: {factor: 3}
    expect: {dx: [-6, 0, -9, 18], ddout: [6, 0, 2.25, 54]}
  - name: full-precision
    dtypes: [float64, complex128]
    inputs: {x: [7], dout: [1], ddx: [1]}
    attrs: {factor: 0.3}
    expect: {dx: [-0.007683385553661417], ddout: [0.07683385553661416]}
  - name: vanishing-derivative
    dtypes: [float32, float64]
    inputs: {x: [0], dout: [1], ddx: [1]}
    attrs: {factor: 0}
    expect: {dx: [0], ddout: [0]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    attrs: {factor: 3}
    expect: {dx: [60-120j], ddout: [-39+27j]}
  - name: without-dx
    dtypes: [float32, float64, complex64, complex128, int32, int64]
    inputs: {x: [2], dout: [1], ddx: [1]}
    attrs: {factor: 3}
    outputs: [ddout]
    expect: {ddout: [12]}
---
kernel: pow_triple_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs:
      x: [-2, 0, 0.5, 3]
      dout: [1, 2, -1, 0.5]
      ddx: [0.5, -1, 3, 2]
      d_dx: [2, 0.25, -0.5, 1]
      d_ddout: [-1, 1.5, 2, 0.5]
    attrs: {factor: 3}
    expect: {out_d_x: [12, -3, 27, 24], out_d_dout: [-12, 0, -4.5, 36], out_d_ddx: [-36, 0, 3, 22.5]}
  - name: full-precision
    dtypes: [float64, complex128]
    inputs: {x: [7], dout: [1], ddx: [1], d_dx: [1], d_ddout: [1]}
    attrs: {factor: 0.3}
    expect: {out_d_x: [-0.005817420490629359], out_d_dout: [-0.007683385553661417], out_d_ddx: [0.06915046998295274]}
  - name: vanishing-derivative
    dtypes: [float32, float64]
    inputs: {x: [0], dout: [1], ddx: [1], d_dx: [1], d_ddout: [1]}
    attrs: {factor: 0}
    expect: {out_d_x: [0], out_d_dout: [0], out_d_ddx: [0]}
  - name: vanishing-derivative-2
    dtypes: [float32, float64]
    inputs: {x: [0], dout: [1], ddx: [1], d_dx: [1], d_ddout: [1]}
    attrs: {factor: 1}
    expect: {out_d_x: [0], out_d_dout: [0], out_d_ddx: [1]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j], d_dx: [3+1j], d_ddout: [3+1j]}
    attrs: {factor: 3}
    expect: {out_d_x: [240-180j], out_d_dout: [-24+132j], out_d_ddx: [45-165j]}
  - name: without-d-x
    dtypes: [float32, float64, complex64, complex128, int32, int64]
    inputs: {x: [2], dout: [1], ddx: [1], d_dx: [1], d_ddout: [1]}
    attrs: {factor: 3}
    outputs: [out_d_dout]
    expect: {out_d_dout: [12]}
---
kernel: elementwise_pow
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [0.25, 1, 2, 8], y: [1, 2, -1, 0.5]}
    expect: {out: [0.25, 1, 0.5, 2.8284271247461903]}
  - name: integers
    dtypes: [int32, int64]
    inputs: {x: [-7, 7, -3, 5], y: [2, 1, 3, 0]}
    expect: {out: [49, 7, -27, 1]}
  - name: every-bit
    dtypes: [int64]
    inputs: {x: [17], y: [13]}
    expect: {out: [9904578032905937]}
---
kernel: elementwise_pow_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, bfloat16, float16]
    inputs: {x: [0.25, 1, 2, 8], y: [1, 2, -1, 0.5], dout: [0.5, -1, 3, 2]}
    expect:
      dx: [0.5, -2, -0.75, 0.3535533905932738]
      dy: [-0.17328679513998632, 0, 1.0397207708399179, 11.763097721622566]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], y: [3+1j], dout: [3+1j]}
    expect: {dx: [-16.401010184280036-2.02050398556709j], dy: [0.5486086722190193+15.983810865536508j]}
  - name: blocks-infinity
    dtypes: [float32]
    inputs: {x: [0], y: [2], dout: [inf]}
    outputs: [dy]
    expect: {dy: [0]}
  - name: rounds-once
    dtypes: [bfloat16]
    inputs: {x: [2.6875], y: [1.75], dout: [1.6875]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [6.1985939048513625], dy: [9.410857999369874]}
  - name: lowest-exponent
    dtypes: [int32]
    inputs: {x: [2], y: [-2147483648], dout: [1]}
    outputs: [dx]
    expect: {dx: [0]}
  - name: lowest-exponent-2
    dtypes: [int64]
    inputs: {x: [2], y: [-9223372036854775808], dout: [1]}
    outputs: [dx]
    expect: {dx: [0]}
---
# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: pow
cases:
  - name: complex-scalar
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, -0.5j, 3]}
    attrs: {factor: 1.5-0.5j}
    expect: {out: [1.7877616969783285+5.534661134774999j, -0.06848931345753026-0.14592518968965368j, 4.431730780198548-2.712888182701375j]}
---
# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: pow_grad
cases:
  - name: complex-scalar
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, -0.5j, 3], dout: [1, 1j, 2-1j]}
    attrs: {factor: 1.5-0.5j}
    expect: {dx: [4.053038964040332+0.6979670744073299j, -0.35139313006224443+0.3692862556114307j, 5.6225006073485355+2.426414416451846j]}
---
kernel: pow_double_grad
cases:
  - {name: complex-scalar, dtypes: [complex64, complex128], attrs: {factor: 1.5-0.5j}}
---
kernel: pow_triple_grad
cases:
  - {name: complex-scalar, dtypes: [complex64, complex128], attrs: {factor: 1.5-0.5j}}
