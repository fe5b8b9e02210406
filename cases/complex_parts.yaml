# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: real
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {x: [0.125+0.125j, 0.5-1.75j]}
    expect: {out: [0.125, 0.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: imag
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {x: [0.5-0.375j, 1.875+0.875j]}
    expect: {out: [-0.375, 0.875]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: conj
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.125, 1.625]}
    expect: {out: [-1.125, 1.625]}
  - name: complex
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, -3-0.5j]}
    expect: {out: [1.0-2.0j, -3.0+0.5j]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: complex
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, 0.25, 0.625], [2.125, -0.5, 0.375]], y: [-1.625, 0.5, -0.625]}
    expect: {out: [[0.625-1.625j, 0.25+0.5j, 0.625-0.625j], [2.125-1.625j, -0.5+0.5j, 0.375-0.625j]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: complex_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 0.125, -2.5], [-1.125, -1.375, -0.5]], y: [-0.25, 0.625, -0.0], dout: [[-1.375-1.375j, -2.875-0.75j, 0.75+0.375j], [-0.5-0.625j, 1.875-0.75j, -0.25-0.375j]]}
    expect: {dx: [[-1.375, -2.875, 0.75], [-0.5, 1.875, -0.25]], dy: [-2.0, -1.5, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: as_complex
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, 0.125], [-0.125, 1.25]]}
    expect: {out: [0.625+0.125j, -0.125+1.25j]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: as_real
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {x: [-1.25-0.25j, 1.25-0.5j]}
    expect: {out: [[-1.25, -0.25], [1.25, -0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: angle
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.75, -0.75]}
    expect: {out: [3.141592653589793, 3.141592653589793]}
  - name: quadrants
    dtypes: [complex128]
    inputs: {x: [1+1j, -1+2j, -3-1j, 2-0.5j]}
    expect: {out: [0.7853981633974483, 2.0344439357957027, -2.819842099193151, -0.24497866312686414]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: angle_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.375, 0.0], out_grad: [0.5, 2.125]}
    expect: {x_grad: [0.0, 0.0]}
  - name: complex
    dtypes: [complex64, complex128]
    inputs: {x: [1+1j, -2+0j, 0+0j], out_grad: [2, 1, 3]}
    expect: {x_grad: [-1.0+1.0j, -0.0-0.5j, 0.0+0.0j]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: real_grad
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {dout: [-0.625, 3.0]}
    expect: {dx: [-0.625+0.0j, 3.0+0.0j]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: imag_grad
cases:
  - name: recorded
    dtypes: [complex128]
    inputs: {dout: [0.625, 1.625]}
    expect: {dx: [0.0+0.625j, 0.0+1.625j]}
