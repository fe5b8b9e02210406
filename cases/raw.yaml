# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: add_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.625, 0.0, 0.125], [1.25, -0.25, 0.375]], y: [-1.0, -1.125, 1.25]}
    expect: {out: [[-1.625, -1.125, 1.375], [0.25, -1.375, 1.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: grad_add
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.25, 0.375, -2.125], [2.0, 1.625, -0.625]], y: [0.125, -0.625, 0.125]}
    expect: {out: [[0.375, -0.25, -2.0], [2.125, 1.0, -0.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: subtract_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, 0.625, 1.625], [0.125, 0.625, -0.875]], y: [0.125, -0.75, 2.875]}
    expect: {out: [[0.5, 1.375, -1.25], [0.0, 1.375, -3.75]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: multiply_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.625, 1.0, -0.625], [1.25, 0.125, -2.0]], y: [0.375, -2.25, 1.25]}
    expect: {out: [[0.609375, -2.25, -0.78125], [0.46875, -0.28125, -2.5]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: maximum_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.375, -0.5, -1.25], [0.75, -2.0, 1.125]], y: [-0.25, 0.5, 0.5]}
    expect: {out: [[0.375, 0.5, 0.5], [0.75, 0.5, 1.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: minimum_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 1.125, -0.5], [0.75, 1.625, 0.125]], y: [0.625, 0.5, -1.625]}
    expect: {out: [[-0.25, 0.5, -1.625], [0.625, 0.5, -1.625]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: floor_divide_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, 2.125, -0.875], [0.75, -0.25, -1.75]], y: [-0.2528022730909303, 2.1761827754486336, -0.9172034085142821]}
    expect: {out: [[0.0, 0.0, 0.0], [-3.0, -1.0, 1.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: remainder_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.125, -1.125, 1.625], [0.875, 0.75, -0.5]], y: [0.14455886108814853, -1.1081644612093096, 1.6196116090554962]}
    expect: {out: [[0.125, -0.01683553879069044, 0.005388390944503829], [0.007646833471108838, -0.35816446120930956, 1.1196116090554962]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: elementwise_pow_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.829274213275869, 0.34770737461599793, 1.494430950521948], [0.740186236310039, 1.76961036156575, 1.699522353155271]], y: [1.2752419441630563, 0.6137832716913316, -1.4573392123495281]}
    expect: {out: [[2.1600755568403898, 0.5228832954746869, 0.5568388105774346], [0.6813624085234399, 1.4195253629522486, 0.46167419921717695]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: divide_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.625, -0.125, 1.25], [-0.75, 1.375, 0.125]], y: [0.569612392286627, -0.14939180466438806, 1.2430499966621922]}
    expect: {out: [[1.0972373643259892, 0.8367259521418542, 1.0055910891407986], [-1.316684837191187, -9.203985473560396, 0.10055910891407986]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: equal_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1, 2, 1], [1, 2, 3]], y: [1, 3]}
    attrs: {axis: 0}
    expect: {out: [[true, false, true], [false, false, true]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: not_equal_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.75, -0.625, 0.25], [-0.0, 1.125, -1.125]], y: [-0.375, 1.625, -0.5]}
    expect: {out: [[true, true, true], [true, true, true]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: less_than_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.125, 0.375, -0.25], [-0.75, 1.5, 1.5]], y: [-1.125, 0.125, -0.0]}
    expect: {out: [[false, false, true], [false, false, false]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: less_equal_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.25, -1.0, -1.25], [0.875, -1.5, -1.125]], y: [-1.25, -0.375, -0.25]}
    expect: {out: [[false, true, true], [false, true, true]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: greater_than_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.75, -1.375, -0.375], [-0.5, 0.375, 1.5]], y: [-1.25, 0.375, 0.875]}
    expect: {out: [[true, false, false], [true, false, true]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: greater_equal_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.25, -1.5, -1.125], [0.125, -1.0, 2.25]], y: [0.375, 0.625, 0.375]}
    expect: {out: [[false, false, false], [false, false, true]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: sum_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.75, -0.0, 0.25], [0.75, 0.875, -1.0]]}
    attrs: {dims: [-1]}
    expect: {out: [1.0, 0.625]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: mean_raw
cases:
  - name: beyond-int16
    dtypes: [int32]
    inputs: {x: [65536, 196608]}
    expect: {out: 131072}
  - name: beyond-int32
    dtypes: [int64]
    inputs: {x: [1099511627776, 3298534883328]}
    expect: {out: 2199023255552}
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.16107603684149252, 1.2003525693092885, -0.03167208744321718], [-0.16220102373681755, 1.042192090950632, 1.2865657451161192]]}
    attrs: {dims: [-1]}
    expect: {out: [0.4432521729025212, 0.7221856041099778]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: all_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.6356708556811501, 1.7825355490279984, 0.9995162119264172], [0.3619964774635972, 1.0817114425423329, 0.0]]}
    attrs: {dims: [-1]}
    expect: {out: [true, false]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: any_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.0, 0.0, 0.0], [-0.01930639005145329, -0.23258148574613977, -1.8203450081172772]]}
    attrs: {dims: [-1]}
    expect: {out: [false, true]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: max_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.43367638498152883, 0.574815848277972, 1.627033884441757], [-1.3786007762976222, -0.07874591094139922, -0.17711724467673004]]}
    attrs: {dims: [-1]}
    expect: {out: [1.627033884441757, -0.07874591094139922]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: amax_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.7552528089542415, -1.0598487235299772, 0.9836731383782935], [0.165000120459109, 0.2436025681187581, -1.0501487771935711]]}
    attrs: {dims: [-1]}
    expect: {out: [0.9836731383782935, 0.2436025681187581]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: min_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.6880834523014925, -0.08401304943616257, 0.08552053180801905], [-0.7174918013608982, -0.35372512929223093, -1.1013437529071544]]}
    attrs: {dims: [-1]}
    expect: {out: [-0.6880834523014925, -1.1013437529071544]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: amin_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-0.654593491864898, 0.14596435347652084, -0.19651635793076833], [-0.99941368259431, -0.2446835862566929, -0.6363388441298989]]}
    attrs: {dims: [-1]}
    expect: {out: [-0.654593491864898, -0.99941368259431]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: prod_infer
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[0.03914098892921107, -1.1960396644902183, -0.2598722815179719], [-0.6122882937677067, -0.1330355522342146, 0.08828820569707392]]}
    attrs: {dims: [-1]}
    expect: {out: [0.012165706533941868, 0.007191613908672674]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: negative
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.0, 0.5]}
    expect: {out: [-0.0, -0.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: div_scale
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.75, 0.75]}
    attrs: {scale: 2.5}
    expect: {out: [-0.3, 0.3]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: assign_raw
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [1.625, -1.75]}
    expect: {out: [1.625, -1.75]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: one_hot_raw
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {x: {shape: [2], data: [1, 1], index_dtype: int32}}
    attrs: {num_classes: 3}
    expect: {out: [[0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: uniform_raw
cases:
  - name: recorded
    dtypes: [float64]
    attrs: {shape: [3, 3], min: 2, max: 2, diag_num: 2, diag_step: 3, diag_val: 7}
    expect: {out: [[7.0, 2.0, 2.0], [2.0, 7.0, 2.0], [2.0, 2.0, 2.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: div_scale
cases:
  - name: complex-scalar
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j, -0.5j, 3]}
    attrs: {scale: 1-1j}
    expect: {out: [-0.5+1.5j, 0.25-0.25j, 1.5+1.5j]}
