# Expected values were computed by PyTorch 2.13 in float64. Those of integers and bools, of casts and of cases that
# PyTorch refuses or gets wrong follow from the definitions, by exact arithmetic.
kernel: squared_l2_norm
cases:
  - name: matrix
    inputs: {x: [[1, 5, 3], [4, 2, 6]]}
    expect: {out: [91]}
---
kernel: squared_l2_norm_grad
cases:
  - name: matrix
    inputs: {x: [[1, 5, 3], [4, 2, 6]], dout: [0.5]}
    expect: {dx: [[1, 5, 3], [4, 2, 6]]}
---
kernel: frobenius_norm
cases:
  - name: last-two-axes
    inputs: {x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attrs: {axis: [-2, -1]}
    expect: {out: [5.477225575051661, 13.19090595827292]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {axis: [1]}
    expect: {out: [0, 0]}
  - name: complex
    dtypes: [complex64, complex128]
    inputs: {x: [0+3j, 4]}
    expect: {out: 5}
---
kernel: frobenius_norm_grad
cases:
  - name: rows
    inputs: {x: [[3, 4], [0, 0]], out: [5, 0], dout: [10, 2]}
    attrs: {axis: [1]}
    expect: {dx: [[6, 8], [0, 0]]}
  - name: small
    dtypes: [float32, float64]
    inputs: {x: [4.3655745685100555e-11, 5.820766091346741e-11], out: 7.275957614183426e-11, dout: 5}
    expect: {dx: [3, 4]}
  - name: complex
    dtypes: [complex64, complex128]
    inputs: {x: [0+3j, 4], out: 5, dout: 5}
    expect: {dx: [0+3.0000000000000004j, 4]}
---
kernel: p_norm
cases:
  - name: count
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: 0}
    expect: {out: [2, 3]}
  - name: sum
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: 1}
    expect: {out: [7, 5]}
  - name: euclidean
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: 2}
    expect: {out: [5, 3]}
  - name: cubic
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: 3}
    expect: {out: [4.497941445275415, 2.571281590658235]}
  - name: fractional
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: 0.5}
    expect: {out: [13.928203230275509, 14.656854249492378]}
  - name: largest
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: inf}
    expect: {out: [4, 2]}
  - name: smallest
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {porder: -inf}
    expect: {out: [0, 1]}
  - name: as-vector
    inputs: {x: [[3, -4, 0], [1, -2, 2]]}
    attrs: {asvector: true, keepdim: true}
    expect: {out: [[5.830951894845301]]}
  - name: rank-0
    inputs: {x: -3}
    expect: {out: 3}
  - name: nan-wins
    inputs: {x: [[nan, 1, 2], [1, nan, 2], [1, 2, nan]]}
    attrs: {porder: inf}
    expect: {out: [nan, nan, nan]}
  - name: negative-order
    inputs: {x: [1, 2]}
    attrs: {porder: -1.5}
    expect: {out: 0.8172402336228962}
---
kernel: p_norm_grad
cases:
  - name: euclidean
    inputs: {x: [[3, -4, 0], [1, -2, 2]], out: [5, 3], out_grad: [10, 3]}
    expect: {x_grad: [[6, -8, 0], [1, -2, 2]]}
  - name: sum
    inputs: {x: [[3, -4, 0], [1, -2, 2]], out: [7, 5], out_grad: [10, 3]}
    attrs: {porder: 1}
    expect: {x_grad: [[10, -10, 0], [3, -3, 3]]}
  - name: cubic
    inputs: {x: [1, -2], out: 2.080083823051904, out_grad: 2}
    attrs: {porder: 3}
    expect: {x_grad: [0.4622408495670898, -1.848963398268359]}
  - name: ties-each-get-all
    inputs: {x: [[3, -4, 0], [1, -2, 2]], out: [4, 2], out_grad: [10, 3]}
    attrs: {porder: inf}
    expect: {x_grad: [[0, -10, 0], [0, -3, 3]]}
  - name: rank-0
    inputs: {x: -3, out: 3, out_grad: 2}
    expect: {x_grad: -2}
---
kernel: logsumexp
cases:
  - name: large-and-masked
    inputs: {x: [[1, 2, 3], [1000, 1000, -inf]]}
    attrs: {axis: [1]}
    expect: {out: [3.4076059644443806, 1000.6931471805599]}
  - name: infinite
    inputs: {x: [[-inf, -inf], [1, inf]]}
    attrs: {axis: [1]}
    expect: {out: [-inf, inf]}
  - name: no-elements
    inputs: {x: {shape: [2, 0]}}
    attrs: {axis: [1]}
    expect: {out: [-inf, -inf]}
  - name: rank-5
    inputs: {x: [[[[[1]]], [[[2]]]], [[[[3]]], [[[4]]]]]}
    attrs: {axis: [1]}
    expect: {out: [[[[2.313261687518223]]], [[[4.313261687518223]]]]}
---
kernel: logsumexp_grad
cases:
  - name: rows
    inputs: {in_: [[1, 2], [0, -inf]], out: [2.313261687518223, 0], out_grad: [2, 3]}
    attrs: {axis: [1]}
    expect: {in_grad: [[0.5378828427399901, 1.4621171572600096], [3, 0]]}
  - name: rank-5
    inputs:
      in_: [[[[[1]]], [[[2]]]], [[[[3]]], [[[4]]]]]
      out: [[[[2.313261687518223]]], [[[4.313261687518223]]]]
      out_grad: [[[[1]]], [[[2]]]]
    attrs: {axis: [1]}
    expect:
      in_grad: [[[[[0.26894142136999505]]], [[[0.7310585786300048]]]], [[[[0.5378828427399903]]], [[[1.46211715726001]]]]]
