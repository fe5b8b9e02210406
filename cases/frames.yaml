# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: frame
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[2.375, -0.625, 0.625], [0.125, -2.0, 1.0]]}
    attrs: {frame_length: 2, hop_length: 3}
    expect: {out: [[[2.375], [-0.625]], [[0.125], [-2.0]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: frame_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, -3.125, -2.25], [0.75, 0.375, -1.375]], dout: [[[0.625], [-0.875]], [[-1.5], [0.875]]]}
    attrs: {frame_length: 2, hop_length: 3}
    expect: {dx: [[0.625, -0.875, 0.0], [-1.5, 0.875, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: overlap_add
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.75, 1.875, 0.375], [-0.375, -0.0, -0.0], [-0.875, -0.125, -0.125], [-0.125, 0.875, -0.0], [-1.75, -0.75, 0.625], [1.75, -0.875, 0.75]], [[-0.375, 0.875, -0.0], [-0.75, -0.375, 1.125], [-1.75, 0.25, -0.75], [-2.625, 0.5, -0.75], [0.125, 0.25, 0.25], [0.25, 0.5, -0.125]]]}
    attrs: {hop_length: 2}
    expect: {out: [[-0.75, -0.375, 1.0, -0.125, -1.5, 2.625, -0.875, -0.875, 0.625, 0.75], [-0.375, -0.75, -0.875, -3.0, 0.375, 1.875, -0.5, -0.25, 0.25, -0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: overlap_add_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.375, -0.5, -0.75], [1.25, -3.0, 1.125], [-0.125, -1.375, -1.125], [-2.25, 1.125, 0.125], [-0.5, -0.875, 0.625], [0.125, -0.5, -0.5]], [[-0.25, 0.25, 0.25], [1.25, 0.375, 0.5], [1.125, -1.625, -0.25], [-0.125, 1.25, 0.5], [-0.875, 0.25, 0.125], [2.75, 1.875, 0.625]]], out_grad: [[-0.5, 0.5, -0.375, -1.25, -0.5, -0.125, 0.5, 0.375, -0.625, 0.0], [-0.25, 0.625, -0.375, -1.125, -0.125, 0.875, -0.125, 0.625, 1.5, 0.125]]}
    attrs: {hop_length: 2}
    expect: {x_grad: [[[-0.5, -0.375, -0.5], [0.5, -1.25, -0.125], [-0.375, -0.5, 0.5], [-1.25, -0.125, 0.375], [-0.5, 0.5, -0.625], [-0.125, 0.375, 0.0]], [[-0.25, -0.375, -0.125], [0.625, -1.125, 0.875], [-0.375, -0.125, -0.125], [-1.125, 0.875, 0.625], [-0.125, -0.125, 1.5], [0.875, 0.625, 0.125]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: stft
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.375, 1.375, 0.75], [0.25, -0.625, 0.125]], window: [-1.5, -0.625]}
    attrs: {n_fft: 2, hop_length: 3}
    expect: {out: [[[-2.921875+0.0j], [-1.203125+0.0j]], [[0.015625+0.0j], [-0.765625+0.0j]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: stft_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.5, -1.375, 0.25], [-0.0, 0.125, 0.0]], window: [1.75, 0.875], out_grad: [[[1.5+0.5j], [-0.625-0.25j]], [[-1.0-0.625j], [1.25+0.25j]]]}
    attrs: {n_fft: 2, hop_length: 3}
    expect: {x_grad: [[1.53125, 1.859375, 0.0], [0.4375, -1.96875, 0.0]]}
