# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: grid_sample
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[-0.5, 1.375], [-0.375, 0.875]]]], grid: [[[[-0.7125699738442681, 1.219359113650503], [-0.5582092156826277, 0.9972840744942727]], [[-0.7766809045642397, -0.2849431617474853], [0.25741720198604046, -1.1489409989421175]], [[-0.38112568376269157, -1.2880437545683239], [-1.166182336292944, -0.19782250868600973]]]]}
    expect: {out: [[[[-0.17392964852259274, -0.09886302532398106], [-0.27089820912314666, 0.6282759199642535], [0.06864488433882399, -0.41248418927051994]]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: grid_sample_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[1.75, -0.25], [0.625, -0.375]]]], grid: [[[[1.3106848976378886, -0.36361582001269616], [0.7389559488106113, -0.4884550758429957]], [[-0.7173980363402142, -0.4289082220361821], [1.031943884644643, 0.5586096121910313]], [[1.0338425313567252, 0.1261187676286493], [0.6890133737828682, 0.7054501302417978]]]], out_grad: [[[[-2.0, 0.375], [-0.5, -2.0], [1.125, -0.375]]]]}
    expect: {x_grad: [[[[-0.27891134000791584, -0.9573470082119373], [-0.1598024018948395, -1.6553468914909333]]]], grid_grad: [[[[-0.2897740112492065, 0.10558219389763196], [-0.32704266336028087, -0.0479103797990052]], [[0.42861352775452277, 0.24592475454252677], [-0.3474131007619395, 0.12300350720970982]], [[0.18021511292444467, -0.06912272350699013], [0.21511405028983147, 0.052592496207856096]]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: affine_grid
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[[-0.75, 1.125, 0.0], [-1.625, -0.375, -0.625]]]}
    attrs: {outputShape: [1, 3, 2, 2]}
    expect: {output: [[[[-0.375, 1.375], [-1.875, -1.875]], [[1.875, 0.625], [0.375, -2.625]]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: affine_grid_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {output_grad: [[[[-0.25, -0.625], [-1.875, 0.25]], [[0.875, 0.75], [-0.5, -0.125]]]]}
    attrs: {outputShape: [1, 3, 2, 2]}
    expect: {input_grad: [[[-3.0, 2.5, -1.75], [0.0, 1.0, 0.25]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: affine_channel
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[2.0, 0.125], [0.625, 0.75]]]], scale: [-1.0], bias: [-0.5]}
    attrs: {data_layout: NCHW}
    expect: {out: [[[[-2.5, -0.625], [-1.125, -1.25]]]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: affine_channel_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[[[-0.875, -0.125], [1.125, -0.625]]]], scale: [-0.5], bias: [-0.375], out_grad: [[[[0.75, 1.75], [-0.0, 0.25]]]]}
    attrs: {data_layout: NCHW}
    expect: {x_grad: [[[[-0.375, -0.875], [0.0, -0.125]]]], scale_grad: [-1.03125], bias_grad: [2.75]}
