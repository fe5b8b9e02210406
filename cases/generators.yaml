# A random output that is written here is one right answer. A kernel's is judged by its law.
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: uniform_inplace
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.125, 1.25]}
    expect: {out: [-0.293389030087987, -0.7737600507783533]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gaussian_inplace
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.5, 1.125]}
    expect: {out: [0.8650457877869273, 0.41506093376974335]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: exponential
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-1.375, -1.25]}
    expect: {out: [1.4317759433493196, 1.461256129097725]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: truncated_gaussian_random
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {}
    attrs: {shape: [2], dtype: float64}
    expect: {out: [0.28563556117831684, -0.1387394919033184]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: randint
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {}
    attrs: {shape: [2], dtype: int32}
    expect: {out: {shape: [2], data: [0, 1], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: randint_with_seed
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {}
    attrs: {shape: [2], dtype: int32}
    expect: {out: {shape: [2], data: [1, 0], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: random
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.75, -0.75]}
    expect: {out: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: uniform_inplace_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [-0.625, -0.0]}
    expect: {x_grad: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gaussian_inplace_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [-1.375, 0.125]}
    expect: {x_grad: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: random_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [0.25, 0.75]}
    expect: {x_grad: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: randperm
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {}
    attrs: {n: 2, dtype: float64}
    expect: {out: [0.0, 1.0]}
