# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: flatten_with_xshape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.125, 0.375, 0.375], [-0.25, -0.25, 0.125], [1.0, 0.75, -1.5]], [[-0.25, 0.375, -0.75], [1.625, -0.375, -0.0], [0.875, 0.375, -0.125]]]}
    expect: {out: [-0.125, 0.375, 0.375, -0.25, -0.25, 0.125, 1.0, 0.75, -1.5, -0.25, 0.375, -0.75, 1.625, -0.375, -0.0, 0.875, 0.375, -0.125]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: reshape_with_xshape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.625, -1.75, -0.375], [-0.5, 1.0, 0.5]]}
    attrs: {shape: [3, 2]}
    expect: {out: [[-0.625, -1.75], [-0.375, -0.5], [1.0, 0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: squeeze_with_xshape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.125, 1.0, -0.75]], [[0.875, -0.0, -0.25]]]}
    attrs: {axes: [1]}
    expect: {out: [[-0.125, 1.0, -0.75], [0.875, -0.0, -0.25]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: unsqueeze_with_xshape
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.125, 0.375, 1.625], [0.5, -0.25, 0.375]]}
    attrs: {axes: [1]}
    expect: {out: [[[-1.125, 0.375, 1.625]], [[0.5, -0.25, 0.375]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: flatten2
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.125, 1.25, -1.125], [-1.5, -0.5, 1.5], [0.75, -0.0, 0.125]], [[-0.375, -0.125, 1.5], [0.625, -0.625, -0.5], [0.375, 0.875, -1.625]]]}
    expect: {out: [[-0.125, 1.25, -1.125, -1.5, -0.5, 1.5, 0.75, -0.0, 0.125], [-0.375, -0.125, 1.5, 0.625, -0.625, -0.5, 0.375, 0.875, -1.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: flatten2_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[-0.25, 0.5, 0.375], [0.75, 0.5, 1.375], [-0.125, -0.5, -0.0]], [[-1.0, -0.125, 0.125], [-0.75, -0.75, -1.625], [0.375, -0.625, -0.5]]], x_shape: {shape: [0, 2, 3, 3], data: []}, out_grad: [[0.625, 0.125, 0.375, -0.75, 0.875, -0.5, 0.625, 0.625, -2.5], [-0.75, -1.75, -1.25, -0.75, -0.375, 1.25, -1.75, -1.0, -0.625]]}
    expect: {x_grad: [[[0.625, 0.125, 0.375], [-0.75, 0.875, -0.5], [0.625, 0.625, -2.5]], [[-0.75, -1.75, -1.25], [-0.75, -0.375, 1.25], [-1.75, -1.0, -0.625]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: legacy_expand
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 0.375, 0.75], [0.25, 0.25, -0.5]]}
    attrs: {shape: [2, 3]}
    expect: {out: [[0.25, 0.375, 0.75, 0.25, 0.375, 0.75, 0.25, 0.375, 0.75], [0.25, 0.25, -0.5, 0.25, 0.25, -0.5, 0.25, 0.25, -0.5], [0.25, 0.375, 0.75, 0.25, 0.375, 0.75, 0.25, 0.375, 0.75], [0.25, 0.25, -0.5, 0.25, 0.25, -0.5, 0.25, 0.25, -0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: legacy_expand_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.625, -0.5, 0.375], [-0.625, 0.25, 0.875]], out_grad: [[-1.625, 0.375, 1.625, 1.375, 1.375, 1.0, -0.875, -1.125, 0.75], [0.25, 1.375, 1.25, -2.125, 0.0, -1.0, 0.5, 0.875, -0.125], [-0.375, -1.25, 1.0, -0.125, -0.5, -1.0, -0.125, -1.0, 0.125], [2.0, 0.25, 1.25, -0.625, 1.75, 0.25, -0.125, 1.375, 0.5]]}
    attrs: {shape: [2, 3]}
    expect: {in_grad: [[-1.75, -2.125, 3.5], [-0.125, 5.625, 2.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: topk_v1
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 1.875, 1.0, -0.75, -0.875, 1.625, 1.0, -0.125, 1.75], [-1.25, 1.0, -0.5, 0.25, 0.0, -0.375, -1.625, -0.375, -1.0]]}
    attrs: {k: 3}
    expect: {out: [[1.875, 1.75, 1.625], [1.0, 0.25, 0.0]], indices: [[1, 8, 5], [1, 3, 4]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: topk_v1_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.375, -1.25, -1.0, -0.375, 1.375, 1.125, -1.5, -1.0, -1.375], [0.25, 0.375, -1.875, 0.25, 0.375, -0.625, -0.0, 0.125, 0.5]], indices: [[4, 5, 0], [8, 1, 4]], out_grad: [[-0.875, 1.25, -1.25], [0.125, -1.375, 0.5]]}
    attrs: {k: 3}
    expect: {x_grad: [[-1.25, 0.0, 0.0, 0.0, -0.875, 1.25, 0.0, 0.0, 0.0], [0.0, -1.375, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: tril_triu
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.5, 0.375, 0.5], [-0.5, -0.5, -0.0]]}
    expect: {out: [[-0.5, 0.0, 0.0], [-0.5, -0.5, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: tril_triu_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [[-1.0, -0.125, 0.875], [-1.875, 0.5, -0.625]]}
    expect: {x_grad: [[-1.0, 0.0, 0.0], [-1.875, 0.5, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: batch_norm_infer
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[-0.5, -1.25], [-1.125, 0.875]], [[-0.375, -0.0], [-0.5, -1.125]], [[1.875, -0.875], [2.5, -1.625]]], [[[-0.125, -0.625], [0.625, 1.375]], [[-1.5, 2.375], [0.125, -1.625]], [[0.25, -0.875], [2.0, -2.25]]]], mean: [0.25, -1.25, 0.5], variance: [0.4693834618710057, 1.3076920995464238, 1.1352900282668437], scale: [-0.875, 1.125, 0.5], bias: [-0.75, 1.625, 0.125]}
    attrs: {momentum: 0.8999999761581421, epsilon: 9.999999747378752e-06}
    expect: {y: [[[[0.20785726682664235, 1.1657145336532848], [1.0060716558488443, -1.548214389022202]], [[2.4858077432570966, 2.854725347510138], [2.362835208506083, 1.747972534751014]], [[0.7702341992462154, -0.5202341992462154], [1.063522471630859, -0.8721801261077874]]], [[[-0.27107136658667885, 0.36750014463108277], [-1.2289286334133211, -2.1867859002399634]], [[1.3790549304979725, 5.1912035077794005], [2.977697882261152, 1.2560823957469587]], [[0.007684691046142653, -0.5202341992462154], [0.8288918537231441, -1.1654683984924308]]]], mean_out: [0.25, -1.25, 0.5], variance_out: [0.4693834618710057, 1.3076920995464238, 1.1352900282668437]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: full_with_tensor
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {value: [-1.25]}
    attrs: {shape: [2], dtype: float64}
    expect: {out: [-1.25, -1.25]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: full_batch_size_like
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.75, 0.375, 0.875], [0.375, -1.625, 3.375]]}
    attrs: {shape: [-1, 3], val: 1, dtype: float64}
    expect: {out: [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dropout_nd
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[4, -8]]}
    attrs: {p: 0.25, is_test: true, mode: downgrade_in_infer}
    expect: {out: [[3.0, -6.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dropout_nd_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {mask: [[1, 0, 0]], out_grad: [[-1.625, 0.625, 0.0], [-0.125, 1.5, -2.875]]}
    attrs: {axis: [1]}
    expect: {x_grad: [[-3.25, 0.0, 0.0], [-0.25, 0.0, -0.0]]}
