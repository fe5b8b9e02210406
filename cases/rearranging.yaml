# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: broadcast_tensors
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: {list: [[[-0.25], [-1.25]], [1.375, -0.375, 1.25]]}}
    expect: {out: {list: [[[-0.25, -0.25, -0.25], [-1.25, -1.25, -1.25]], [[1.375, -0.375, 1.25], [1.375, -0.375, 1.25]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: broadcast_tensors_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {inputs: {list: [[[-1.5], [-0.875]], [0.875, 0.625, -0.625]]}, dout: {list: [[[1.875, 0.625, 0.875], [0.125, 0.125, -1.5]], [[-0.5, 0.375, -2.875], [-1.875, -0.0, -1.875]]]}}
    expect: {dx: {list: [[[3.375], [-1.25]], [-2.375, 0.375, -4.75]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: expand_as
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.875, 0.125], y: [[-1.25, 0.75], [1.875, -0.75], [1.5, -0.625]]}
    attrs: {target_shape: [3, 2]}
    expect: {out: [[-0.875, 0.125], [-0.875, 0.125], [-0.875, 0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: expand_as_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.875, 0.625], out_grad: [[0.125, 0.375], [0.75, 0.0], [-0.25, -0.0]]}
    attrs: {target_shape: [3, 2]}
    expect: {in_grad: [0.625, 0.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: flip
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 0.625, 2.125], [-0.875, -0.625, -0.125]]}
    attrs: {axis: [1]}
    expect: {out: [[2.125, 0.625, -0.25], [-0.125, -0.625, -0.875]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: meshgrid
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {inputs: {list: [[-0.75, -0.5], [1.375, 1.875, -0.125]]}}
    expect: {outputs_: {list: [[[-0.75, -0.75, -0.75], [-0.5, -0.5, -0.5]], [[1.375, 1.875, -0.125], [1.375, 1.875, -0.125]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: meshgrid_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {inputs: {list: [[-1.0, 1.125], [0.125, 1.0, 0.375]]}, outputs_grad: {list: [[[1.125, -0.25, -0.25], [1.25, -0.875, -0.875]], [[1.375, 0.75, -0.375], [-1.25, 2.25, -1.0]]]}}
    expect: {inputs_grad: {list: [[0.625, -0.5], [0.125, 3.0, -1.375]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: repeat_interleave
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.5, -2.125, 0.375], [0.125, -0.625, 0.625]]}
    attrs: {repeats: 2, dim: 0}
    expect: {out: [[-0.5, -2.125, 0.375], [-0.5, -2.125, 0.375], [0.125, -0.625, 0.625], [0.125, -0.625, 0.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: repeat_interleave_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.5, -2.25, 0.875], [0.875, 2.25, -0.25]], out_grad: [[-1.75, -1.0, 0.75], [-0.625, -2.25, 2.5], [-1.25, -0.5, -0.0], [-0.125, 1.625, -0.125]]}
    attrs: {repeats: 2, dim: 0}
    expect: {x_grad: [[-2.375, -3.25, 3.25], [-1.375, 1.125, -0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: repeat_interleave_with_tensor_index
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.125, 0.25, 1.125], [0.5, 0.875, 0.375]], repeat_tensor: [0, 4]}
    attrs: {dim: 0}
    expect: {out: [[0.5, 0.875, 0.375], [0.5, 0.875, 0.375], [0.5, 0.875, 0.375], [0.5, 0.875, 0.375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: repeat_interleave_with_tensor_index_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, 0.0, -0.0], [0.5, -0.375, -1.75]], repeats_tensor: [4, 0], out_grad: [[-0.5, 0.375, 1.125], [1.5, 1.125, 0.125], [-1.0, -0.5, -1.125], [-0.875, -0.5, 2.25]]}
    attrs: {dim: 0}
    expect: {x_grad: [[-0.875, 0.5, 2.375], [0.0, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: roll
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, -0.125, 1.0], [0.625, 0.25, 1.125]]}
    attrs: {shifts: [2], axis: [1]}
    expect: {out: [[-0.125, 1.0, 1.25], [0.25, 1.125, 0.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: roll_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, -2.375, -1.75], [1.25, 1.25, 0.25]], out_grad: [[-1.625, 1.5, -1.375], [-0.75, -0.25, 0.75]]}
    attrs: {shifts: [2], axis: [1]}
    expect: {x_grad: [[-1.375, -1.625, 1.5], [0.75, -0.75, -0.25]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unbind
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[0.75, 0.125, -0.5], [1.0, 0.875, 0.25]], [[-2.0, -1.75, -0.5], [3.0, 0.125, -1.125]], [[-0.25, 0.625, -1.125], [-0.625, -0.125, -0.5]]]}
    expect: {outs: {list: [[[0.75, 0.125, -0.5], [1.0, 0.875, 0.25]], [[-2.0, -1.75, -0.5], [3.0, 0.125, -1.125]], [[-0.25, 0.625, -1.125], [-0.625, -0.125, -0.5]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unstack
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[0.125, -0.375, 0.75], [-1.75, 1.75, -0.75]], [[-0.5, 0.5, 0.625], [0.0, -0.625, 0.625]], [[1.25, -0.5, 1.625], [0.5, -0.125, -0.5]]]}
    attrs: {num: 3}
    expect: {outs: {list: [[[0.125, -0.375, 0.75], [-1.75, 1.75, -0.75]], [[-0.5, 0.5, 0.625], [0.0, -0.625, 0.625]], [[1.25, -0.5, 1.625], [0.5, -0.125, -0.5]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unstack_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: {list: [[[1.0, -0.375, 0.375], [0.875, -1.25, 1.5]], [[-0.0, -0.25, -0.625], [0.75, -2.375, -0.25]], [[1.625, 0.0, 1.125], [-1.25, -0.25, -0.875]]]}}
    expect: {x_grad: [[[1.0, -0.375, 0.375], [0.875, -1.25, 1.5]], [[-0.0, -0.25, -0.625], [0.75, -2.375, -0.25]], [[1.625, 0.0, 1.125], [-1.25, -0.25, -0.875]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: reverse
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, 0.75, 0.375], [0.75, -0.375, -0.25]]}
    attrs: {axis: [1]}
    expect: {out: [[0.375, 0.75, -0.375], [-0.25, -0.375, 0.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: reduce_as_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, 2.25, 1.25], [-1.125, -0.5, -0.375]], target: [0.125, -0.375, -0.5], out_grad: [0.375, 1.625, -0.375]}
    expect: {x_grad: [[0.375, 1.625, -0.375], [0.375, 1.625, -0.375]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: reduce_as
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.0, -1.25, -0.0], [-1.875, -0.0, -0.75]], target: [-1.25, -0.5, -0.125]}
    expect: {out: [-2.875, -1.25, -0.75]}
