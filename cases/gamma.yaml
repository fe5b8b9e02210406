# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gammaln
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.0, 1.125]}
    expect: {out: [.inf, -0.06002318412603958]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gammaln_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [-0.125, -0.0], d_out: [0.0, 1.25]}
    expect: {d_x: [0.0, .inf]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: polygamma
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.875, -0.375]}
    expect: {out: [0.6996185089453264, 10.512294284151523]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: polygamma_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.0, -0.25], out_grad: [-0.375, -0.25]}
    expect: {x_grad: [.inf, -30.674341695915587]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gammaincc
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.8453334064755694, 0.43815903747197527], y: [1.0814459386241928, 1.2618511457687374]}
    expect: {out: [0.2753566066507411, 0.09431261938253087]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gammaincc_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.8777543356852486, 0.5652407658450048], y: [1.7077677077363331, 1.1375751565480086], d_out: [-0.5, -0.75]}
    expect: {d_y: [0.15191785204852037, 0.1443735510793991]}
