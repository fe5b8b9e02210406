# Expected values were computed by PyTorch 2.13 in float64. Those of integers and bools, of casts and of cases that
# PyTorch refuses or gets wrong follow from the definitions, by exact arithmetic.
kernel: cumsum
cases:
  - name: rows
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    expect: {out: [[1, 6, 9], [4, 6, 12]]}
  - name: exclusive-reverse
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {axis: 0, exclusive: true, reverse: true}
    expect: {out: [[4, 2, 6], [0, 0, 0]]}
  - name: flattened
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {flatten: true}
    expect: {out: [1, 6, 9, 13, 15, 21]}
  - name: exclusive-of-one
    inputs: {x: [5]}
    attrs: {exclusive: true}
    expect: {out: [0]}
  - name: wraps
    dtypes: [int8]
    inputs: {x: [127, 1]}
    expect: {out: [127, -128]}
  - name: flattened-has-one-axis
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {axis: 1, flatten: true}
    expect: {error: invalid_argument}
---
kernel: cumsum_grad
cases:
  - name: exclusive
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: [[1, 5, 3], [4, 2, 6]]}
    attrs: {exclusive: true}
    expect: {x_grad: [[8, 3, 0], [8, 6, 0]]}
  - name: flattened
    inputs: {x: [[1, 5, 3], [4, 2, 6]], out_grad: [1, 2, 3, 4, 5, 6]}
    attrs: {flatten: true}
    expect: {x_grad: [[21, 20, 18], [15, 11, 6]]}
  - name: exclusive-of-one
    inputs: {x: [5], out_grad: [3]}
    attrs: {exclusive: true}
    expect: {x_grad: [0]}
---
kernel: cumprod
cases:
  - name: zero-inside
    inputs: {x: [2, 3, 0, 4]}
    expect: {out: [2, 6, 0, 0]}
  - name: exclusive-reverse
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    attrs: {exclusive: true, reverse: true}
    expect: {out: [[15, 3, 1], [12, 6, 1]]}
  - name: rank-0
    inputs: {x: 3}
    expect: {out: 3}
  - name: exclusive-rank-0
    inputs: {x: 3}
    attrs: {dim: 0, exclusive: true}
    expect: {out: 1}
---
kernel: cumprod_grad
cases:
  - name: zeros
    inputs:
      x: [[2, 3, 4], [2, 0, 4], [0, 3, 0]]
      out: [[2, 6, 24], [2, 0, 0], [0, 0, 0]]
      dout: [[1, 2, 3], [1, 2, 3], [1, 2, 3]]
    expect: {dx: [[43, 28, 18], [1, 28, 0], [7, 0, 0]]}
  - name: exclusive-reverse
    inputs: {x: [2, 3, 0, 4], out: [0, 0, 4, 1], dout: [1, 2, 3, 4]}
    attrs: {exclusive: true, reverse: true}
    expect: {dx: [0, 0, 20, 3]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, 0+3j, 2], out: [1+2j, -6+3j, -12+6j], dout: [1, 0+1j, 2]}
    expect: {dx: [4-12j, 6-7j, -12-6j]}
  - name: rank-0
    inputs: {x: 3, out: 3, dout: 2}
    expect: {dx: 2}
  - name: exclusive-rank-0
    inputs: {x: 3, out: 1, dout: 2}
    attrs: {dim: 0, exclusive: true}
    expect: {dx: 0}
---
kernel: logcumsumexp
cases:
  - name: large
    inputs: {x: [1, 2, 1000, 1000]}
    expect: {out: [1, 2.313261687518223, 1000, 1000.6931471805599]}
  - name: reverse
    inputs: {x: [1, 2, 3]}
    attrs: {reverse: true}
    expect: {out: [3.4076059644443806, 3.313261687518223, 3]}
  - name: masked
    inputs: {x: [-inf, -inf, 1]}
    expect: {out: [-inf, -inf, 1]}
  - name: infinite
    inputs: {x: [1, inf, inf]}
    expect: {out: [1, inf, inf]}
  - name: exclusive-of-one
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [5]}
    attrs: {exclusive: true}
    expect: {out: [-inf]}
---
kernel: logcumsumexp_grad
cases:
  - name: both-signs
    inputs: {x: [1, 2, 3], out: [1, 2.313261687518223, 3.4076059644443806], d_out: [1, -2, 3]}
    expect: {d_x: [0.7322088767711512, -0.7279317440956166, 1.9957228673244658]}
  - name: exclusive-of-one
    dtypes: [float16, bfloat16, float32, float64]
    inputs: {x: [5], out: [-inf], d_out: [3]}
    attrs: {exclusive: true}
    expect: {d_x: [0]}
