# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: l1_norm
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [-0.375, 0.125]}
    expect: {out: 0.5}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: l1_norm_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [1.0, 0.625], out_grad: -0.125}
    expect: {x_grad: [-0.125, -0.125]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dist
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, 1.0, -0.75], [0.375, 0.75, -0.75]], y: [0.75, 1.5, 0.625]}
    expect: {out: 2.301494079940246}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dist_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, 0.25, 0.625], [-2.875, 0.125, -0.5]], y: [0.25, 0.875, 0.125], out: 3.515590277606308, out_grad: -0.25}
    expect: {x_grad: [[-0.07111181345345756, 0.044444883408410976, -0.03555590672672878], [0.2222244170420549, 0.05333386009009317, 0.044444883408410976]], y_grad: [-0.15111260358859735, -0.09777874349850416, -0.008888976681682197]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: norm
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.75, 0.75, -0.25], [-0.125, 0.125, -1.375]]}
    attrs: {epsilon: 1.000000013351432e-10}
    expect: {out: [[0.6882472015827065, 0.6882472015827065, -0.22941573386090214], [-0.09016696346439743, 0.09016696346439743, -0.9918365981083717]], norm: [[1.0897247359310516], [1.386317063337244]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: norm_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.125, 0.0, 0.875], [-1.625, -0.5, 1.0]], norm: [[0.883883476539753], [1.9724667297827865]], out_grad: [[1.0, 0.75, -1.125], [0.25, -0.625, -2.125]]}
    attrs: {epsilon: 1.000000013351432e-10}
    expect: {x_grad: [[1.2869343416572405, 0.8485281373695512, -0.18384776323612095], [-0.34307642155259005, -0.461422516536892, -0.7882104433203169]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: clip_by_norm
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [-0.875, -0.5]}
    expect: {out: [-0.8682430982589722, -0.49613893032073975]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: renorm
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[2.0, 0.625, 0.5], [-0.5, -0.25, 1.0]]}
    attrs: {axis: 1, max_norm: 2.0}
    expect: {out: [[1.9402850002906638, 0.625, 0.5], [-0.48507125007266594, -0.25, 1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: renorm_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, 1.75, 1.125], [-0.375, 0.875, 0.5]], dout: [[0.875, 0.125, -0.75], [1.125, -1.875, -1.25]]}
    attrs: {axis: 1, max_norm: 2.0}
    expect: {dx: [[0.875, 0.125, -0.75], [1.125, -1.875, -1.25]]}
