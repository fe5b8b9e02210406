# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: searchsorted
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {sorted_sequence: [-1, 0.5, 0.5, 3], value: [0.5, -2, 3, 7, 1]}
    expect: {out: [1, 0, 3, 4, 3]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: bincount
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0, 4, 1, 4], weights: [-0.625, -0.125, 2, 1.5]}
    expect: {out: [-0.625, 2.0, 0.0, 0.0, 1.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: histogram
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [-2, -1.5, 0, 0.5, 2.25, 3], weight: [1, 2, 4, 8, 16, 32]}
    attrs: {bins: 3, min: -1.5, max: 2.25}
    expect: {output: [2.0, 12.0, 16.0]}
