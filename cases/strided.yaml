# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: as_strided
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[-1.0, 0.625, 1.375], [0.875, 1.125, 0.75]]}
    attrs: {dims: [3, 2], stride: [1, 3]}
    expect: {out: [[-1.0, 0.875], [0.625, 1.125], [1.375, 0.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: as_strided_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[0.625, 0.375, 0.75], [-0.75, 0.125, -0.375]], out_grad: [[1.375, 1.375], [0.5, -0.125], [1.5, -1.125]]}
    attrs: {dims: [3, 2], stride: [1, 3]}
    expect: {input_grad: [[1.375, 0.5, 1.5], [1.375, -0.125, -1.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: tensor_unfold
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[-1.75, -0.375, -0.875, -1.25, -0.375, -1.375, 0.25, 2.375, 0.5], [0.125, -1.0, 0.0, -2.75, -0.125, -1.875, 0.25, -0.0, -0.75]]}
    attrs: {axis: 1, size: 3, step: 2}
    expect: {out: [[[-1.75, -0.375, -0.875], [-0.875, -1.25, -0.375], [-0.375, -1.375, 0.25], [0.25, 2.375, 0.5]], [[0.125, -1.0, 0.0], [0.0, -2.75, -0.125], [-0.125, -1.875, 0.25], [0.25, -0.0, -0.75]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: tensor_unfold_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0, 0, 0, 0, 0], out_grad: [[1, 2], [3, 4]]}
    attrs: {axis: 0, size: 2, step: 3}
    expect: {input_grad: [1.0, 2.0, 0.0, 3.0, 4.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_select_strided
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.5, -0.875], [0.125, 0.375], [0.25, 0.625]]}
    attrs: {index: 1}
    expect: {output: [0.125, 0.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: index_select_strided_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.375, 0.125], [0.25, -0.375], [-1.0, 0.875]], out_grad: [-0.625, 1.25]}
    attrs: {index: 1}
    expect: {x_grad: [[0.0, 0.0], [-0.625, 1.25], [0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: split_strided
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.625, -0.5, 1.0], [1.375, 0.625, 1.0], [0.375, -1.25, -0.5], [-1.5, -0.25, 0.625], [-1.125, -0.875, 0.875], [-0.25, 1.625, 0.625]]}
    attrs: {sections: [2, 4]}
    expect: {out: {list: [[[1.625, -0.5, 1.0], [1.375, 0.625, 1.0]], [[0.375, -1.25, -0.5], [-1.5, -0.25, 0.625], [-1.125, -0.875, 0.875], [-0.25, 1.625, 0.625]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: split_with_num_strided
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, 0.125, 0.625], [0.875, 1.0, 0.0], [1.5, 0.75, -0.125], [-0.25, 1.625, 0.875]]}
    attrs: {num: 2}
    expect: {out: {list: [[[0.625, 0.125, 0.625], [0.875, 1.0, 0.0]], [[1.5, 0.75, -0.125], [-0.25, 1.625, 0.875]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: view_slice
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0.125, 0.625, 0.125, -2.375, 1.25, 1.125]}
    attrs: {begin_idx: 2, end_idx: 4}
    expect: {out: [0.125, -2.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: view_shape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[0.375, 1.125, 0.75], [-0.125, 2.0, -2.125]]}
    attrs: {dims: [3, 2]}
    expect: {out: [[0.375, 1.125], [0.75, -0.125], [2.0, -2.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: view_shape_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[0.125, -0.25, 0.0], [-0.125, 0.625, 0.75]], out_grad: [[-3.0, 1.25], [0.625, -1.875], [2.0, -0.75]]}
    attrs: {dims: [3, 2]}
    expect: {input_grad: [[-3.0, 1.25, 0.625], [-1.875, 2.0, -0.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: view_dtype
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [1, -2]}
    attrs: {dtype: int32}
    expect: {out: {shape: [4], data: [0, 1072693248, 0, -1073741824], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: view_dtype_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0], out_grad: [0, 1072693248]}
    attrs: {dtype: int32}
    expect: {input_grad: [1.0]}
