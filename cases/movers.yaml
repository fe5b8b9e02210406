# Expected values follow from the definitions, by exact arithmetic.
kernel: concat
cases:
  - name: columns
    inputs: {x: {list: [[[1], [0]], [[2, 3], [4, 5]]]}}
    attrs: {axis: 1}
    expect: {out: [[1, 2, 3], [0, 4, 5]]}
  - name: invalid-extents
    inputs: {x: {list: [[[1, 0]], [[1]]]}}
    expect: {error: invalid_argument}
---
kernel: concat_grad
cases:
  - name: columns
    inputs: {x: {list: [{shape: [2, 1]}, {shape: [2, 2]}]}, out_grad: [[1, 2, 3], [0, 4, 5]]}
    attrs: {axis_scalar: -1}
    expect: {x_grad: {list: [[[1], [0]], [[2, 3], [4, 5]]]}}
