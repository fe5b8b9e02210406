# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_get
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.5, 1.125, -0.125], [-1.375, 2.0, 0.625]], index: {list: [[1, 0]]}}
    attrs: {input_dims: [2, 3], input_strides: [0, 1], index_dims: [2, -1, 2, 1], index_strides: [3]}
    expect: {out: [[-1.375, 2.0, 0.625], [-0.5, 1.125, -0.125]]}
  - name: second-row
    dtypes: [float16, float64, int8]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: {list: [[-1, 0]]}}
    attrs: {input_dims: [1, 2], input_strides: [3, 0], index_dims: [3, -1, 1, 2], index_strides: [1], slice_offset: 3, is_combined: true}
    expect: {out: [[6.0, 4.0]]}
  - name: past-the-end
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: {list: [[-1, 0]]}}
    attrs: {input_dims: [1, 2], input_strides: [3, 0], index_dims: [3, -1, 1, 2], index_strides: [1], slice_offset: 4}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_get_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, -0.625, 0.125], [-0.0, -1.5, 1.25]], index: {list: [[1, 0]]}, out_grad: [[-0.625, 0.25, -0.875], [0.125, -1.625, -0.625]]}
    attrs: {input_dims: [2, 3], input_strides: [0, 1], index_dims: [2, -1, 2, 1], index_strides: [3]}
    expect: {x_grad: [[0.125, -1.625, -0.625], [-0.625, 0.25, -0.875]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_put
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, -1.125, 0.375], [-1.625, -0.0, 0.5]], index: {list: [[0, 0]]}}
    attrs: {value: 2.5, input_dims: [2, 3], input_strides: [0, 1], index_dims: [2, -1, 2, 1], index_strides: [3]}
    expect: {out: [[2.5, 2.5, 2.5], [-1.625, -0.0, 0.5]]}
  - name: mask
    dtypes: [float32, int16]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: {list: [[[true, false], [false, true]]]}}
    attrs: {value: 9, input_dims: [2, 2], input_strides: [3, 1], index_dims: [2, 2], index_strides: [2, 1], slice_offset: 1}
    expect: {out: [[1.0, 9.0, 3.0], [4.0, 5.0, 9.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_put_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.125, -0.875, -1.0], [0.125, -0.125, 1.625]], index: {list: [[1, 1]]}, out_grad: [[0.75, 2.25, -0.375], [0.75, 0.125, 1.125]]}
    attrs: {input_dims: [2, 3], input_strides: [0, 1], index_dims: [2, -1, 2, 1], index_strides: [3]}
    expect: {x_grad: [[0.75, 2.25, -0.375], [0.0, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_put_with_tensor
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.75, -0.25, 0.75], [-0.0, 1.0, -0.625]], index: {list: [[1, 0]]}, value: [[-0.375, 2.125, 0.625], [0.125, 1.0, 1.0]]}
    attrs: {input_dims: [2, 3], input_strides: [0, 1], index_dims: [2, -1, 2, 1], index_strides: [3]}
    expect: {out: [[0.125, 1.0, 1.0], [-0.375, 2.125, 0.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_elementwise_put_with_tensor_grad
cases:
  - name: columns
    dtypes: [float32, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], index: {list: [[-1, 0]]}, value: [7, 8], out_grad: [[1, 2, 3], [4, 5, 6]]}
    attrs: {input_dims: [2, 2], input_strides: [3, 0], index_dims: [3, -1, 1, 2], index_strides: [1]}
    expect: {x_grad: [[0.0, 2.0, 0.0], [0.0, 5.0, 0.0]], value_grad: [9.0, 5.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_put
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, -0.25, 0.75], [-0.125, -0.875, 0.25]], indices_v: {list: [[0, 1], [2, 2]]}, value: [0.375, 0.875]}
    expect: {out: [[0.375, -0.25, 0.375], [-0.125, -0.875, 0.875]]}
  - name: mask
    dtypes: [float32, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], indices_v: {list: [[[true, false, true], [false, true, false]]]}, value: [7, 8, 9]}
    expect: {out: [[7.0, 2.0, 8.0], [4.0, 9.0, 6.0]]}
  - name: repeats-add-up
    dtypes: [float32, int32]
    inputs: {x: [[1, 2, 3], [4, 5, 6]], indices_v: {list: [[1, -1, 0], [2]]}, value: [7, 8, 9]}
    attrs: {accumulate: true}
    expect: {out: [[1.0, 2.0, 12.0], [4.0, 5.0, 21.0]]}
  - name: invalid-index
    inputs: {x: [[1, 2, 3], [4, 5, 6]], indices_v: {list: [[0], [3]]}, value: 1}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_put_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.875, -0.5, 2.0], [0.875, 0.625, -1.625]], indices_v: {list: [[1, 0], [1, 2]]}, value: [0.875, -0.5], out_grad: [[2.125, -2.5, -0.875], [1.0, 0.25, 0.375]]}
    expect: {x_grad: [[2.125, -2.5, 0.0], [1.0, 0.0, 0.375]], value_grad: [0.25, -0.875]}
