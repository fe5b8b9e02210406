# Expected values were recorded from PHI in PaddlePaddle 3.3.1, in complex128, by tests/specs/record.py.
kernel: fft_c2c
cases:
  - name: three-points
    inputs: {x: [1, 2, "1j"]}
    attrs: {axes: [0]}
    expect: {out: [3.0+1.0j, -0.8660254037844386-2.232050807568877j, 0.8660254037844386+1.2320508075688772j]}
  - name: inverse
    inputs: {x: [[1, 2], ["1j", -1]]}
    attrs: {axes: [0, 1], forward: false}
    expect: {out: [[0.5+0.25j, 0.0+0.25j], [1.0-0.25j, -0.5-0.25j]]}
  - name: invalid-repeated-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {axes: [1, 1]}
    expect: {error: invalid_argument}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fft_c2c_grad
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {out_grad: [[0.375+0.0j, 0.25+1.875j, -0.125-2.125j], [-0.5+0.625j, -0.375-0.375j, -2.375+0.625j]]}
    attrs: {axes: [1]}
    expect: {x_grad: [[0.5-0.25j, -3.1516016151377544+0.4497595264191645j, 3.7766016151377544-0.1997595264191645j], [-3.25+0.875j, 1.7410254037844386+2.232050807568877j, 0.008974596215561403-1.2320508075688772j]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fft_r2c
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.625, -0.625, 1.0], [2.375, 2.25, 0.375]]}
    attrs: {axes: [1]}
    expect: {out: [[-1.25+0.0j, -1.8125+1.4072912811497127j], [5.0+0.0j, 1.0625-1.6237976320958223j]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fft_c2r
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {x: [[0.125-0.25j, 0.125-0.25j, 2.0+1.625j], [-1.375-0.625j, -0.375+1.25j, 0.25-0.25j]]}
    attrs: {axes: [1]}
    expect: {out: [[0.59375, -0.34375, 0.46875, -0.59375], [-0.46875, -1.03125, -0.09375, 0.21875]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fft_r2c_grad
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {x: [[-2.25, -0.375, 0.375], [1.0, 0.25, -1.375]], out_grad: [[-0.125+0.0j, -0.25+0.375j], [-0.375-0.625j, 0.875-0.375j]]}
    attrs: {axes: [1]}
    expect: {x_grad: [[-0.375, -0.3247595264191645, 0.3247595264191645], [0.5, -0.4877404735808355, -1.1372595264191645]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fft_c2r_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [[-1.25, -1.5, 0.25], [-0.875, -0.125, -0.875]]}
    attrs: {axes: [1]}
    expect: {x_grad: [[-0.8333333333333333+0.0j, -0.41666666666666663+1.010362971081845j], [-0.625+0.0j, -0.25-0.4330127018922193j]]}
