# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nansum
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.7563059596146138, .nan, .nan], [.nan, 0.7726001936611159, -0.3866513349581005]]}
    attrs: {dims: [-1]}
    expect: {out: [-1.7563059596146138, 0.3859488587030154]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nansum_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.6979528093792338, 0.3010729179044887, 1.7458440971607443], [-0.3217209448107198, .nan, -0.3006907424420958]], out_grad: [0.25, -0.0]}
    attrs: {dims: [-1]}
    expect: {x_grad: [[0.25, 0.25, 0.25], [-0.0, 0.0, -0.0]]}
