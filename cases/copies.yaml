# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: memcpy
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.375, -0.625]}
    expect: {out: [0.375, -0.625]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: memcpy_h2d
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.875, 1.25]}
    expect: {out: [-0.875, 1.25]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: memcpy_d2h
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.25, 1.125]}
    expect: {out: [0.25, 1.125]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: contiguous
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [-0.5, -0.875]}
    expect: {out: [-0.5, -0.875]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: strided_copy
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[0.25, 0.25, 1.0], [1.875, 0.5, 1.0]]}
    attrs: {dims: [2, 3], out_stride: [6, 1], offset: 3}
    expect: {out: [[0.25, 0.25, 1.0], [1.875, 0.5, 1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: transfer_layout
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[0.25, -0.625, -1.25], [0.25, 0.375, -1.625]], [[1.125, 0.125, -0.0], [0.375, 0.75, -0.25]], [[1.5, 0.25, 1.125], [-0.75, 1.375, -0.375]]], [[[0.75, 0.875, -0.375], [-1.5, 0.875, 0.75]], [[0.375, 0.75, -0.75], [0.125, -0.5, 0.5]], [[0.0, 0.75, -0.25], [-0.5, 0.625, -0.875]]]]}
    expect: {out: [[[[0.25, 1.125, 1.5], [-0.625, 0.125, 0.25], [-1.25, -0.0, 1.125]], [[0.25, 0.375, -0.75], [0.375, 0.75, 1.375], [-1.625, -0.25, -0.375]]], [[[0.75, 0.375, 0.0], [0.875, 0.75, 0.75], [-0.375, -0.75, -0.25]], [[-1.5, 0.125, -0.5], [0.875, -0.5, 0.625], [0.75, 0.5, -0.875]]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: coalesce_tensor
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: {list: [[[1.875, -0.5, -1.25], [1.75, -0.75, 1.375]], [-0.625, -0.5, -0.625], [0.0, -0.875, -0.875]]}}
    attrs: {dtype: float64, copy_data: true, constant: 3.0, align_size: 32}
    expect: {output: {list: [[[1.875, -0.5, -1.25], [1.75, -0.75, 1.375]], [-0.625, -0.5, -0.625], [0.0, -0.875, -0.875]]}, fused_output: [1.875, -0.5, -1.25, 1.75, -0.75, 1.375, -0.625, -0.5, -0.625, 0.0, -0.875, -0.875]}
