# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unique_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [2, 2, -1.5, 3, -1.5, -1.5, 2]}
    attrs: {return_index: true, return_inverse: true, return_counts: true}
    expect: {out: [-1.5, 2.0, 3.0], indices: [2, 0, 3], index: [1, 1, 0, 2, 0, 0, 1], counts: [3, 3, 1]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unique
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [2, 2, -1.5, 3, -1.5, -1.5, 2]}
    attrs: {return_index: true, return_inverse: true, return_counts: true}
    expect: {out: [-1.5, 2.0, 3.0], indices: [2, 0, 3], index: [1, 1, 0, 2, 0, 0, 1], counts: [3, 3, 1]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unique_consecutive
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [2, 2, -1.5, 3, -1.5, -1.5, 2]}
    attrs: {return_inverse: true, return_counts: true}
    expect: {out: [2.0, -1.5, 3.0, -1.5, 2.0], index: [0, 0, 1, 2, 3, 3, 4], counts: [2, 1, 1, 2, 1]}
