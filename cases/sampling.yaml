# A random output that is written here is one right answer. A kernel's is judged by its law.
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: bernoulli
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0, 1, 1, 0]}
    expect: {out: [0.0, 1.0, 1.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: binomial
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {count: [7, 7, 0], prob: [0, 1, 0.5]}
    expect: {out: [0, 7, 0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: poisson
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.2991717402959788, 1.9349842895621208]}
    expect: {out: [0.0, 1.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: poisson_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [-0.0, -2.125]}
    expect: {x_grad: [0.0, 0.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: standard_gamma
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {alpha: [0.5559893015297817, 0.16466041677238466]}
    expect: {out: [0.16124570344778685, 0.09787001340044064]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dirichlet
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {alpha: [[1.2207584582729116, 1.5424231282657346, 1.140294492969005], [0.375048794385094, 3.2824912880563675, 1.4529051870408882]]}
    expect: {out: [[0.2618732742916195, 0.33482234619139045, 0.4033043795169901], [0.0026468794720440098, 0.7733100050171753, 0.22404311551078074]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: multinomial
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0, 2, 0], [0, 0, 0.5]]}
    attrs: {num_samples: 2, replacement: true}
    expect: {out: [[1, 1], [2, 2]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gumbel_softmax
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, 0.375, 0.5], [-1.0, 0.625, 0.125]]}
    expect: {out: [[0.464200705388569, 0.36182577258327586, 0.173973522028155], [0.0054321574204177665, 0.19597656536470054, 0.7985912772148819]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gumbel_softmax_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out: [[0.01578138096321212, 0.34479968669512795, 0.6394189323416599], [0.6015402882929266, 0.35607842557952313, 0.04238128612755033]], dout: [[0.125, 1.5, -0.625], [0.75, 1.125, -1.375]]}
    expect: {dx: [[8.623940864907482e-05, 0.4759837719350989, -0.4760700113437478], [-0.026148461006541977, 0.11805097363758263, -0.09190251263104074]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: rrelu
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-2, 0, 3]}
    attrs: {lower: 0.25, upper: 0.5, is_test: true}
    expect: {out: [-0.75, 0.0, 3.0], noise: [0.375, 1.0, 1.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: rrelu_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-2, 0, 3], noise: [0.25, 1, 1], out_grad: [2, 3, 5]}
    expect: {x_grad: [0.5, 3.0, 5.0]}
