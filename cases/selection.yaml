# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: argsort_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {indices: [[1, 0, 2], [1, 0, 2]], input: [[-0.125, -0.25, 1.25], [-0.875, -1.125, -0.125]], out_grad: [[0.375, 0.0, -0.125], [-0.0, -1.5, 0.75]]}
    expect: {in_grad: [[0.0, 0.375, -0.125], [-1.5, -0.0, 0.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kthvalue
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 2.0, 1.25, 0.625, -0.375, -1.0, -0.125, 0.125, -0.5], [-0.375, 0.875, -0.25, -0.25, -0.125, 1.25, 0.0, -0.0, 1.625]]}
    attrs: {k: 3}
    expect: {out: [-0.375, -0.25], indices: [4, 2]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kthvalue_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.875, 0.0, -0.25, 1.25, 1.125, -0.375, -0.875, -0.375, 1.875], [-0.0, -0.75, 0.0, -0.0, -0.0, -0.625, -0.5, 0.5, -0.5]], indices: [5, 6], d_out: [1.0, -0.375]}
    attrs: {k: 3}
    expect: {d_x: [[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.375, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: mode
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.6661577749437855, -1.6661577749437855, -1.7420579992424172], [0.260396705795272, 0.260396705795272, 0.3099884482253437]]}
    expect: {out: [-1.6661577749437855, 0.260396705795272], indices: [1, 1]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: mode_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.9521158485875, 1.495423425778797, -2.2065953949268566], [1.0267961590852828, 0.12936064867742111, 0.4214924131333084]], indices: [2, 1], out_grad: [0.375, -0.125]}
    expect: {x_grad: [[0.0, 0.0, 0.375], [0.0, -0.125, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: median
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.125, -0.125, -0.125], [-1.25, -0.625, 0.75]]}
    attrs: {axes: [-1]}
    expect: {out: [-0.125, -0.625], medians: [[2, 2], [1, 1]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: median_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, -0.125, 1.625], [-2.25, -0.125, 0.125]], median_data: [1.25, -0.125], median_index: [[0, 0], [1, 1]], out_grad: [0.25, 1.75]}
    attrs: {axes: [-1]}
    expect: {x_grad: [[0.25, 0.0, 0.0], [0.0, 1.75, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nanmedian
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[.nan, 0.2026533027756539, .nan], [.nan, .nan, .nan]]}
    attrs: {axes: [-1]}
    expect: {out: [0.2026533027756539, .nan], medians: [[1, 1], [-1, -1]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nanmedian_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.08272232141765942, 1.1186031301096235, -0.3514830564734421], [-0.5445910390081462, 0.7863525416195207, .nan]], median_data: [0.08272232141765942, 0.12088075130568726], median_index: [[0, 0], [0, 1]], out_grad: [0.375, 1.75]}
    attrs: {axes: [-1]}
    expect: {x_grad: [[0.375, 0.0, 0.0], [0.875, 0.875, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cummax
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.125, 2.25, 0.625], [0.5, 0.625, -1.5]]}
    expect: {out: [[1.125, 2.25, 2.25], [0.5, 0.625, 0.625]], indices: [[0, 1, 1], [0, 1, 1]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cummax_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.25, 0.625, 0.125], [-0.0, -0.125, -0.25]], indices: [[0, 1, 1], [0, 0, 0]], out_grad: [[-0.75, 0.5, -0.125], [-0.125, 0.5, -0.625]]}
    expect: {x_grad: [[-0.75, 0.375, 0.0], [-0.25, 0.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cummin
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, 1.0, 0.125], [0.625, -1.875, 0.75]]}
    expect: {out: [[-0.375, -0.375, -0.375], [0.625, -1.875, -1.875]], indices: [[0, 0, 0], [0, 1, 1]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: cummin_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.875, 1.875, -1.0], [0.375, -0.125, -0.375]], indices: [[0, 0, 2], [0, 1, 2]], out_grad: [[-1.25, -1.5, 0.125], [1.125, -0.75, 0.125]]}
    expect: {x_grad: [[-2.75, 0.0, 0.125], [1.125, -0.75, 0.125]]}
