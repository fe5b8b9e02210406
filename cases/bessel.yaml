# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i0
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.125, 0.625]}
    expect: {out: [1.0039100663533544, 1.1000664643793852]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i0_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.625, 0.75], out_grad: [1.25, 0.375]}
    expect: {x_grad: [-0.4100114659365622, 0.15074717309284583]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i0e
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.625, 0.625]}
    expect: {out: [0.5888231471895446, 0.5888231471895446]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i0e_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.0, -1.375], out: [0.46575960759364043, 0.3872310941637038], out_grad: [1.375, 0.875]}
    expect: {x_grad: [-0.3545426393354064, 0.14783732657501583]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i1
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.375, -1.375]}
    expect: {out: [-0.1908152670198236, -0.8632910079286137]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i1_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.375, 0.125], out: [0.8632910079286137, 0.06262214981123483], out_grad: [0.375, -1.125]}
    expect: {x_grad: [0.338880255431875, -0.5657994763464103]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i1e
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.375, 1.5]}
    expect: {out: [-0.21827414950654286, 0.21903938742092574]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: i1e_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.5, -0.25], out: [-0.15642080318487173, -0.0981126286973682], out_grad: [-2.0, 0.125]}
    expect: {x_grad: [-0.3515457217890696, 0.037556752331609815]}
