# Expected values follow from the definitions, by exact arithmetic.
kernel: concat
cases:
  - name: columns
    dtypes: [float32, bfloat16, int32]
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
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {list: [{shape: [2, 1]}, {shape: [2, 2]}]}, out_grad: [[1, 2, 3], [0, 4, 5]]}
    attrs: {axis_scalar: -1}
    expect: {x_grad: {list: [[[1], [0]], [[2, 3], [4, 5]]]}}
---
kernel: stack
cases:
  - name: last-axis
    dtypes: [float32, bfloat16, int32]
    inputs: {x: {list: [[1, 2], [3, 4], [5, 6]]}}
    attrs: {axis: -1}
    expect: {out: [[1, 3, 5], [2, 4, 6]]}
  - name: invalid-shapes
    inputs: {x: {list: [[1], [1, 0]]}}
    expect: {error: invalid_argument}
---
kernel: stack_grad
cases:
  - name: last-axis
    dtypes: [float32, bfloat16, int32]
    inputs: {out_grad: [[1, 2, 3], [4, 5, 6]]}
    attrs: {axis: -1}
    expect: {x_grad: {list: [[1, 4], [2, 5], [3, 6]]}}
---
kernel: split
cases:
  - name: rest
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {sections: [1, -1], axis: 1}
    expect: {out: {list: [[[1], [4]], [[2, 3], [5, 6]]]}}
  - name: invalid-sum
    inputs: {x: {shape: [2, 3]}}
    attrs: {sections: [1, 1], axis: 1}
    expect: {error: invalid_argument}
  - name: negative-axis
    dtypes: [float32]
    inputs: {x: [[1, 2], [3, 4]]}
    attrs: {sections: [1, 1], axis: -1}
    expect: {out: {list: [[[1], [3]], [[2], [4]]]}}
---
kernel: split_with_num
cases:
  - name: columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attrs: {num: 3, axis: -1}
    expect: {out: {list: [[[1], [4]], [[2], [5]], [[3], [6]]]}}
  - name: invalid-remainder
    inputs: {x: {shape: [2, 3]}}
    attrs: {num: 2, axis: 1}
    expect: {error: invalid_argument}
