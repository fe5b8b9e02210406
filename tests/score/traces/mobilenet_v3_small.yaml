# Traced from models.py mobilenet_v3_small
# left out, no specification: randint (1)
# models.py mobilenet_v3_small: it was stopped after step 1
kernel: gaussian
dtypes: [float32]
cases:
- name: traced-16x3x3x3,std=0.272166
  count: 1
  attrs: {shape: [16, 3, 3, 3], mean: 0.0, std: 0.27216554, seed: 0}
- name: traced-16x1x3x3,std=0.117851
  count: 1
  attrs: {shape: [16, 1, 3, 3], mean: 0.0, std: 0.11785113, seed: 0}
- name: traced-8x16x1x1,std=0.353553
  count: 1
  attrs: {shape: [8, 16, 1, 1], mean: 0.0, std: 0.35355338, seed: 0}
- name: traced-16x8x1x1,std=0.5
  count: 1
  attrs: {shape: [16, 8, 1, 1], mean: 0.0, std: 0.5, seed: 0}
- name: traced-16x16x1x1,std=0.353553
  count: 1
  attrs: {shape: [16, 16, 1, 1], mean: 0.0, std: 0.35355338, seed: 0}
- name: traced-72x16x1x1,std=0.353553
  count: 1
  attrs: {shape: [72, 16, 1, 1], mean: 0.0, std: 0.35355338, seed: 0}
- name: traced-72x1x3x3,std=0.0555556
  count: 1
  attrs: {shape: [72, 1, 3, 3], mean: 0.0, std: 0.055555556, seed: 0}
- name: traced-24x72x1x1,std=0.166667
  count: 1
  attrs: {shape: [24, 72, 1, 1], mean: 0.0, std: 0.16666667, seed: 0}
- name: traced-88x24x1x1,std=0.288675
  count: 1
  attrs: {shape: [88, 24, 1, 1], mean: 0.0, std: 0.28867513, seed: 0}
- name: traced-88x1x3x3,std=0.0502519
  count: 1
  attrs: {shape: [88, 1, 3, 3], mean: 0.0, std: 0.05025189, seed: 0}
- name: traced-24x88x1x1,std=0.150756
  count: 1
  attrs: {shape: [24, 88, 1, 1], mean: 0.0, std: 0.15075567, seed: 0}
- name: traced-96x24x1x1,std=0.288675
  count: 2
  attrs: {shape: [96, 24, 1, 1], mean: 0.0, std: 0.28867513, seed: 0}
- name: traced-96x1x5x5,std=0.0288675
  count: 1
  attrs: {shape: [96, 1, 5, 5], mean: 0.0, std: 0.028867513, seed: 0}
- name: traced-24x96x1x1,std=0.144338
  count: 1
  attrs: {shape: [24, 96, 1, 1], mean: 0.0, std: 0.14433756, seed: 0}
- name: traced-40x96x1x1,std=0.144338
  count: 1
  attrs: {shape: [40, 96, 1, 1], mean: 0.0, std: 0.14433756, seed: 0}
- name: traced-240x40x1x1,std=0.223607
  count: 2
  attrs: {shape: [240, 40, 1, 1], mean: 0.0, std: 0.2236068, seed: 0}
- name: traced-240x1x5x5,std=0.0182574
  count: 2
  attrs: {shape: [240, 1, 5, 5], mean: 0.0, std: 0.018257419, seed: 0}
- name: traced-64x240x1x1,std=0.0912871
  count: 2
  attrs: {shape: [64, 240, 1, 1], mean: 0.0, std: 0.09128709, seed: 0}
- name: traced-240x64x1x1,std=0.176777
  count: 2
  attrs: {shape: [240, 64, 1, 1], mean: 0.0, std: 0.17677669, seed: 0}
- name: traced-40x240x1x1,std=0.0912871
  count: 2
  attrs: {shape: [40, 240, 1, 1], mean: 0.0, std: 0.09128709, seed: 0}
- name: traced-120x40x1x1,std=0.223607
  count: 1
  attrs: {shape: [120, 40, 1, 1], mean: 0.0, std: 0.2236068, seed: 0}
- name: traced-120x1x5x5,std=0.0258199
  count: 1
  attrs: {shape: [120, 1, 5, 5], mean: 0.0, std: 0.025819888, seed: 0}
- name: traced-32x120x1x1,std=0.129099
  count: 1
  attrs: {shape: [32, 120, 1, 1], mean: 0.0, std: 0.12909944, seed: 0}
- name: traced-120x32x1x1,std=0.25
  count: 1
  attrs: {shape: [120, 32, 1, 1], mean: 0.0, std: 0.25, seed: 0}
- name: traced-48x120x1x1,std=0.129099
  count: 1
  attrs: {shape: [48, 120, 1, 1], mean: 0.0, std: 0.12909944, seed: 0}
- name: traced-144x48x1x1,std=0.204124
  count: 1
  attrs: {shape: [144, 48, 1, 1], mean: 0.0, std: 0.20412415, seed: 0}
- name: traced-144x1x5x5,std=0.0235702
  count: 1
  attrs: {shape: [144, 1, 5, 5], mean: 0.0, std: 0.023570227, seed: 0}
- name: traced-40x144x1x1,std=0.117851
  count: 1
  attrs: {shape: [40, 144, 1, 1], mean: 0.0, std: 0.11785113, seed: 0}
- name: traced-144x40x1x1,std=0.223607
  count: 1
  attrs: {shape: [144, 40, 1, 1], mean: 0.0, std: 0.2236068, seed: 0}
- name: traced-48x144x1x1,std=0.117851
  count: 1
  attrs: {shape: [48, 144, 1, 1], mean: 0.0, std: 0.11785113, seed: 0}
- name: traced-288x48x1x1,std=0.204124
  count: 1
  attrs: {shape: [288, 48, 1, 1], mean: 0.0, std: 0.20412415, seed: 0}
- name: traced-288x1x5x5,std=0.0166667
  count: 1
  attrs: {shape: [288, 1, 5, 5], mean: 0.0, std: 0.016666668, seed: 0}
- name: traced-72x288x1x1,std=0.0833333
  count: 1
  attrs: {shape: [72, 288, 1, 1], mean: 0.0, std: 0.083333336, seed: 0}
- name: traced-288x72x1x1,std=0.166667
  count: 1
  attrs: {shape: [288, 72, 1, 1], mean: 0.0, std: 0.16666667, seed: 0}
- name: traced-96x288x1x1,std=0.0833333
  count: 1
  attrs: {shape: [96, 288, 1, 1], mean: 0.0, std: 0.083333336, seed: 0}
- name: traced-576x96x1x1,std=0.144338
  count: 3
  attrs: {shape: [576, 96, 1, 1], mean: 0.0, std: 0.14433756, seed: 0}
- name: traced-576x1x5x5,std=0.0117851
  count: 2
  attrs: {shape: [576, 1, 5, 5], mean: 0.0, std: 0.011785113, seed: 0}
- name: traced-144x576x1x1,std=0.0589256
  count: 2
  attrs: {shape: [144, 576, 1, 1], mean: 0.0, std: 0.058925565, seed: 0}
- name: traced-576x144x1x1,std=0.117851
  count: 2
  attrs: {shape: [576, 144, 1, 1], mean: 0.0, std: 0.11785113, seed: 0}
- name: traced-96x576x1x1,std=0.0589256
  count: 2
  attrs: {shape: [96, 576, 1, 1], mean: 0.0, std: 0.058925565, seed: 0}
- name: traced-4x3x224x224
  count: 1
  attrs: {shape: [4, 3, 224, 224], mean: 0.0, std: 1.0, seed: 0}
---
kernel: full
dtypes: [float32]
cases:
- name: traced-16,val=1
  count: 6
  attrs: {shape: [16], val: 1.0}
- name: traced-16
  count: 14
  attrs: {shape: [16], val: 0.0}
- name: traced-8
  count: 2
  attrs: {shape: [8], val: 0.0}
- name: traced-72,val=1
  count: 4
  attrs: {shape: [72], val: 1.0}
- name: traced-72
  count: 10
  attrs: {shape: [72], val: 0.0}
- name: traced-24,val=1
  count: 4
  attrs: {shape: [24], val: 1.0}
- name: traced-24
  count: 10
  attrs: {shape: [24], val: 0.0}
- name: traced-88,val=1
  count: 4
  attrs: {shape: [88], val: 1.0}
- name: traced-88
  count: 8
  attrs: {shape: [88], val: 0.0}
- name: traced-96,val=1
  count: 10
  attrs: {shape: [96], val: 1.0}
- name: traced-96
  count: 22
  attrs: {shape: [96], val: 0.0}
- name: traced-40,val=1
  count: 6
  attrs: {shape: [40], val: 1.0}
- name: traced-40
  count: 14
  attrs: {shape: [40], val: 0.0}
- name: traced-240,val=1
  count: 8
  attrs: {shape: [240], val: 1.0}
- name: traced-240
  count: 20
  attrs: {shape: [240], val: 0.0}
- name: traced-64
  count: 4
  attrs: {shape: [64], val: 0.0}
- name: traced-120,val=1
  count: 4
  attrs: {shape: [120], val: 1.0}
- name: traced-120
  count: 10
  attrs: {shape: [120], val: 0.0}
- name: traced-32
  count: 2
  attrs: {shape: [32], val: 0.0}
- name: traced-48,val=1
  count: 4
  attrs: {shape: [48], val: 1.0}
- name: traced-48
  count: 8
  attrs: {shape: [48], val: 0.0}
- name: traced-144,val=1
  count: 4
  attrs: {shape: [144], val: 1.0}
- name: traced-144
  count: 14
  attrs: {shape: [144], val: 0.0}
- name: traced-288,val=1
  count: 4
  attrs: {shape: [288], val: 1.0}
- name: traced-288
  count: 10
  attrs: {shape: [288], val: 0.0}
- name: traced-576,val=1
  count: 10
  attrs: {shape: [576], val: 1.0}
- name: traced-576
  count: 24
  attrs: {shape: [576], val: 0.0}
- name: traced-1024
  count: 2
  attrs: {shape: [1024], val: 0.0}
- name: traced-1000
  count: 2
  attrs: {shape: [1000], val: 0.0}
- name: traced-0d,val=1
  count: 1
  attrs: {shape: [], val: 1}
- name: traced-1,val=1
  count: 1
  attrs: {shape: [1], val: 1.0}
- name: traced-0d,val=0.001
  count: 1
  attrs: {shape: [], val: 0.001}
- name: traced-16x3x3x3
  count: 1
  attrs: {shape: [16, 3, 3, 3], val: 0.0}
- name: traced-16x1x3x3
  count: 1
  attrs: {shape: [16, 1, 3, 3], val: 0.0}
- name: traced-8x16x1x1
  count: 1
  attrs: {shape: [8, 16, 1, 1], val: 0.0}
- name: traced-16x8x1x1
  count: 1
  attrs: {shape: [16, 8, 1, 1], val: 0.0}
- name: traced-16x16x1x1
  count: 1
  attrs: {shape: [16, 16, 1, 1], val: 0.0}
- name: traced-72x16x1x1
  count: 1
  attrs: {shape: [72, 16, 1, 1], val: 0.0}
- name: traced-72x1x3x3
  count: 1
  attrs: {shape: [72, 1, 3, 3], val: 0.0}
- name: traced-24x72x1x1
  count: 1
  attrs: {shape: [24, 72, 1, 1], val: 0.0}
- name: traced-88x24x1x1
  count: 1
  attrs: {shape: [88, 24, 1, 1], val: 0.0}
- name: traced-88x1x3x3
  count: 1
  attrs: {shape: [88, 1, 3, 3], val: 0.0}
- name: traced-24x88x1x1
  count: 1
  attrs: {shape: [24, 88, 1, 1], val: 0.0}
- name: traced-96x24x1x1
  count: 2
  attrs: {shape: [96, 24, 1, 1], val: 0.0}
- name: traced-96x1x5x5
  count: 1
  attrs: {shape: [96, 1, 5, 5], val: 0.0}
- name: traced-24x96x1x1
  count: 1
  attrs: {shape: [24, 96, 1, 1], val: 0.0}
- name: traced-40x96x1x1
  count: 1
  attrs: {shape: [40, 96, 1, 1], val: 0.0}
- name: traced-240x40x1x1
  count: 2
  attrs: {shape: [240, 40, 1, 1], val: 0.0}
- name: traced-240x1x5x5
  count: 2
  attrs: {shape: [240, 1, 5, 5], val: 0.0}
- name: traced-64x240x1x1
  count: 2
  attrs: {shape: [64, 240, 1, 1], val: 0.0}
- name: traced-240x64x1x1
  count: 2
  attrs: {shape: [240, 64, 1, 1], val: 0.0}
- name: traced-40x240x1x1
  count: 2
  attrs: {shape: [40, 240, 1, 1], val: 0.0}
- name: traced-120x40x1x1
  count: 1
  attrs: {shape: [120, 40, 1, 1], val: 0.0}
- name: traced-120x1x5x5
  count: 1
  attrs: {shape: [120, 1, 5, 5], val: 0.0}
- name: traced-32x120x1x1
  count: 1
  attrs: {shape: [32, 120, 1, 1], val: 0.0}
- name: traced-120x32x1x1
  count: 1
  attrs: {shape: [120, 32, 1, 1], val: 0.0}
- name: traced-48x120x1x1
  count: 1
  attrs: {shape: [48, 120, 1, 1], val: 0.0}
- name: traced-144x48x1x1
  count: 1
  attrs: {shape: [144, 48, 1, 1], val: 0.0}
- name: traced-144x1x5x5
  count: 1
  attrs: {shape: [144, 1, 5, 5], val: 0.0}
- name: traced-40x144x1x1
  count: 1
  attrs: {shape: [40, 144, 1, 1], val: 0.0}
- name: traced-144x40x1x1
  count: 1
  attrs: {shape: [144, 40, 1, 1], val: 0.0}
- name: traced-48x144x1x1
  count: 1
  attrs: {shape: [48, 144, 1, 1], val: 0.0}
- name: traced-288x48x1x1
  count: 1
  attrs: {shape: [288, 48, 1, 1], val: 0.0}
- name: traced-288x1x5x5
  count: 1
  attrs: {shape: [288, 1, 5, 5], val: 0.0}
- name: traced-72x288x1x1
  count: 1
  attrs: {shape: [72, 288, 1, 1], val: 0.0}
- name: traced-288x72x1x1
  count: 1
  attrs: {shape: [288, 72, 1, 1], val: 0.0}
- name: traced-96x288x1x1
  count: 1
  attrs: {shape: [96, 288, 1, 1], val: 0.0}
- name: traced-576x96x1x1
  count: 3
  attrs: {shape: [576, 96, 1, 1], val: 0.0}
- name: traced-576x1x5x5
  count: 2
  attrs: {shape: [576, 1, 5, 5], val: 0.0}
- name: traced-144x576x1x1
  count: 2
  attrs: {shape: [144, 576, 1, 1], val: 0.0}
- name: traced-576x144x1x1
  count: 2
  attrs: {shape: [576, 144, 1, 1], val: 0.0}
- name: traced-96x576x1x1
  count: 2
  attrs: {shape: [96, 576, 1, 1], val: 0.0}
- name: traced-576x1024
  count: 1
  attrs: {shape: [576, 1024], val: 0.0}
- name: traced-1024x1000
  count: 1
  attrs: {shape: [1024, 1000], val: 0.0}
---
kernel: uniform
dtypes: [float32]
cases:
- name: traced-576x1024,min=-0.0612372,max=0.0612372
  count: 1
  attrs: {shape: [576, 1024], min: -0.06123724356957945, max: 0.06123724356957945, seed: 0}
- name: traced-1024x1000,min=-0.0544466,max=0.0544466
  count: 1
  attrs: {shape: [1024, 1000], min: -0.05444655064804708, max: 0.05444655064804708, seed: 0}
---
kernel: conv2d
dtypes: [float32]
cases:
- name: traced-4x3x224x224+16x3x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 3, 224, 224]}
    filter: {shape: [16, 3, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x1x1+8x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 1, 1]}
    filter: {shape: [8, 16, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x8x1x1+16x8x1x1
  count: 1
  inputs:
    input: {shape: [4, 8, 1, 1]}
    filter: {shape: [16, 8, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x56x56+16x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 56, 56]}
    filter: {shape: [16, 16, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x56x56+72x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 56, 56]}
    filter: {shape: [72, 16, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x72x28x28+24x72x1x1
  count: 1
  inputs:
    input: {shape: [4, 72, 28, 28]}
    filter: {shape: [24, 72, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x28x28+88x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 28, 28]}
    filter: {shape: [88, 24, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x88x28x28+24x88x1x1
  count: 1
  inputs:
    input: {shape: [4, 88, 28, 28]}
    filter: {shape: [24, 88, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x28x28+96x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 28, 28]}
    filter: {shape: [96, 24, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x96x1x1+24x96x1x1
  count: 1
  inputs:
    input: {shape: [4, 96, 1, 1]}
    filter: {shape: [24, 96, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x1x1+96x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 1, 1]}
    filter: {shape: [96, 24, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x96x14x14+40x96x1x1
  count: 1
  inputs:
    input: {shape: [4, 96, 14, 14]}
    filter: {shape: [40, 96, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x14x14+240x40x1x1
  count: 2
  inputs:
    input: {shape: [4, 40, 14, 14]}
    filter: {shape: [240, 40, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x240x1x1+64x240x1x1
  count: 2
  inputs:
    input: {shape: [4, 240, 1, 1]}
    filter: {shape: [64, 240, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x1x1+240x64x1x1
  count: 2
  inputs:
    input: {shape: [4, 64, 1, 1]}
    filter: {shape: [240, 64, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x240x14x14+40x240x1x1
  count: 2
  inputs:
    input: {shape: [4, 240, 14, 14]}
    filter: {shape: [40, 240, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x14x14+120x40x1x1
  count: 1
  inputs:
    input: {shape: [4, 40, 14, 14]}
    filter: {shape: [120, 40, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x120x1x1+32x120x1x1
  count: 1
  inputs:
    input: {shape: [4, 120, 1, 1]}
    filter: {shape: [32, 120, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x32x1x1+120x32x1x1
  count: 1
  inputs:
    input: {shape: [4, 32, 1, 1]}
    filter: {shape: [120, 32, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x120x14x14+48x120x1x1
  count: 1
  inputs:
    input: {shape: [4, 120, 14, 14]}
    filter: {shape: [48, 120, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x48x14x14+144x48x1x1
  count: 1
  inputs:
    input: {shape: [4, 48, 14, 14]}
    filter: {shape: [144, 48, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x1x1+40x144x1x1
  count: 1
  inputs:
    input: {shape: [4, 144, 1, 1]}
    filter: {shape: [40, 144, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x1x1+144x40x1x1
  count: 1
  inputs:
    input: {shape: [4, 40, 1, 1]}
    filter: {shape: [144, 40, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x14x14+48x144x1x1
  count: 1
  inputs:
    input: {shape: [4, 144, 14, 14]}
    filter: {shape: [48, 144, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x48x14x14+288x48x1x1
  count: 1
  inputs:
    input: {shape: [4, 48, 14, 14]}
    filter: {shape: [288, 48, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x288x1x1+72x288x1x1
  count: 1
  inputs:
    input: {shape: [4, 288, 1, 1]}
    filter: {shape: [72, 288, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x72x1x1+288x72x1x1
  count: 1
  inputs:
    input: {shape: [4, 72, 1, 1]}
    filter: {shape: [288, 72, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x288x7x7+96x288x1x1
  count: 1
  inputs:
    input: {shape: [4, 288, 7, 7]}
    filter: {shape: [96, 288, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x96x7x7+576x96x1x1
  count: 3
  inputs:
    input: {shape: [4, 96, 7, 7]}
    filter: {shape: [576, 96, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x576x1x1+144x576x1x1
  count: 2
  inputs:
    input: {shape: [4, 576, 1, 1]}
    filter: {shape: [144, 576, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x1x1+576x144x1x1
  count: 2
  inputs:
    input: {shape: [4, 144, 1, 1]}
    filter: {shape: [576, 144, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x576x7x7+96x576x1x1
  count: 2
  inputs:
    input: {shape: [4, 576, 7, 7]}
    filter: {shape: [96, 576, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
---
kernel: batch_norm
dtypes: [float32]
cases:
- name: traced-4x16x112x112+16,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 16, 112, 112]}
    mean: {shape: [16]}
    variance: {shape: [16]}
    scale: {shape: [16]}
    bias: {shape: [16]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x16x56x56+16,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 16, 56, 56]}
    mean: {shape: [16]}
    variance: {shape: [16]}
    scale: {shape: [16]}
    bias: {shape: [16]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x72x56x56+72,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 72, 56, 56]}
    mean: {shape: [72]}
    variance: {shape: [72]}
    scale: {shape: [72]}
    bias: {shape: [72]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x72x28x28+72,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 72, 28, 28]}
    mean: {shape: [72]}
    variance: {shape: [72]}
    scale: {shape: [72]}
    bias: {shape: [72]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x24x28x28+24,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 24, 28, 28]}
    mean: {shape: [24]}
    variance: {shape: [24]}
    scale: {shape: [24]}
    bias: {shape: [24]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x88x28x28+88,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 88, 28, 28]}
    mean: {shape: [88]}
    variance: {shape: [88]}
    scale: {shape: [88]}
    bias: {shape: [88]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x28x28+96,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 96, 28, 28]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    scale: {shape: [96]}
    bias: {shape: [96]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x14x14+96,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    scale: {shape: [96]}
    bias: {shape: [96]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x40x14x14+40,momentum=0.99,epsilon=0.001
  count: 3
  inputs:
    x: {shape: [4, 40, 14, 14]}
    mean: {shape: [40]}
    variance: {shape: [40]}
    scale: {shape: [40]}
    bias: {shape: [40]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x240x14x14+240,momentum=0.99,epsilon=0.001
  count: 4
  inputs:
    x: {shape: [4, 240, 14, 14]}
    mean: {shape: [240]}
    variance: {shape: [240]}
    scale: {shape: [240]}
    bias: {shape: [240]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x120x14x14+120,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 120, 14, 14]}
    mean: {shape: [120]}
    variance: {shape: [120]}
    scale: {shape: [120]}
    bias: {shape: [120]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x48x14x14+48,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 48, 14, 14]}
    mean: {shape: [48]}
    variance: {shape: [48]}
    scale: {shape: [48]}
    bias: {shape: [48]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x144x14x14+144,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 144, 14, 14]}
    mean: {shape: [144]}
    variance: {shape: [144]}
    scale: {shape: [144]}
    bias: {shape: [144]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x288x14x14+288,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 288, 14, 14]}
    mean: {shape: [288]}
    variance: {shape: [288]}
    scale: {shape: [288]}
    bias: {shape: [288]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x288x7x7+288,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
    mean: {shape: [288]}
    variance: {shape: [288]}
    scale: {shape: [288]}
    bias: {shape: [288]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x7x7+96,momentum=0.99,epsilon=0.001
  count: 3
  inputs:
    x: {shape: [4, 96, 7, 7]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    scale: {shape: [96]}
    bias: {shape: [96]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x576x7x7+576,momentum=0.99,epsilon=0.001
  count: 5
  inputs:
    x: {shape: [4, 576, 7, 7]}
    mean: {shape: [576]}
    variance: {shape: [576]}
    scale: {shape: [576]}
    bias: {shape: [576]}
  attrs: {is_test: false, momentum: 0.99, epsilon: 0.001, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
---
kernel: hardswish
dtypes: [float32]
cases:
- name: traced-4x16x112x112
  count: 1
  inputs:
    x: {shape: [4, 16, 112, 112]}
- name: traced-4x96x28x28
  count: 1
  inputs:
    x: {shape: [4, 96, 28, 28]}
- name: traced-4x96x14x14
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
- name: traced-4x240x14x14
  count: 4
  inputs:
    x: {shape: [4, 240, 14, 14]}
- name: traced-4x120x14x14
  count: 2
  inputs:
    x: {shape: [4, 120, 14, 14]}
- name: traced-4x144x14x14
  count: 2
  inputs:
    x: {shape: [4, 144, 14, 14]}
- name: traced-4x288x14x14
  count: 1
  inputs:
    x: {shape: [4, 288, 14, 14]}
- name: traced-4x288x7x7
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
- name: traced-4x576x7x7
  count: 5
  inputs:
    x: {shape: [4, 576, 7, 7]}
- name: traced-4x1024
  count: 1
  inputs:
    x: {shape: [4, 1024]}
---
kernel: depthwise_conv2d
dtypes: [float32]
cases:
- name: traced-4x16x112x112+16x1x3x3,strides=2x2,paddings=1x1,groups=16
  count: 1
  inputs:
    input: {shape: [4, 16, 112, 112]}
    filter: {shape: [16, 1, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 16
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x72x56x56+72x1x3x3,strides=2x2,paddings=1x1,groups=72
  count: 1
  inputs:
    input: {shape: [4, 72, 56, 56]}
    filter: {shape: [72, 1, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 72
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x88x28x28+88x1x3x3,paddings=1x1,groups=88
  count: 1
  inputs:
    input: {shape: [4, 88, 28, 28]}
    filter: {shape: [88, 1, 3, 3]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 88
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x96x28x28+96x1x5x5,strides=2x2,paddings=2x2,groups=96
  count: 1
  inputs:
    input: {shape: [4, 96, 28, 28]}
    filter: {shape: [96, 1, 5, 5]}
  attrs:
    strides: [2, 2]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 96
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x240x14x14+240x1x5x5,paddings=2x2,groups=240
  count: 2
  inputs:
    input: {shape: [4, 240, 14, 14]}
    filter: {shape: [240, 1, 5, 5]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 240
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x120x14x14+120x1x5x5,paddings=2x2,groups=120
  count: 1
  inputs:
    input: {shape: [4, 120, 14, 14]}
    filter: {shape: [120, 1, 5, 5]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 120
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x144x14x14+144x1x5x5,paddings=2x2,groups=144
  count: 1
  inputs:
    input: {shape: [4, 144, 14, 14]}
    filter: {shape: [144, 1, 5, 5]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 144
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x288x14x14+288x1x5x5,strides=2x2,paddings=2x2,groups=288
  count: 1
  inputs:
    input: {shape: [4, 288, 14, 14]}
    filter: {shape: [288, 1, 5, 5]}
  attrs:
    strides: [2, 2]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 288
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x576x7x7+576x1x5x5,paddings=2x2,groups=576
  count: 2
  inputs:
    input: {shape: [4, 576, 7, 7]}
    filter: {shape: [576, 1, 5, 5]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 576
    dilations: [1, 1]
    data_format: NCHW
---
kernel: relu
dtypes: [float32]
cases:
- name: traced-4x16x56x56
  count: 1
  inputs:
    x: {shape: [4, 16, 56, 56]}
- name: traced-4x8x1x1
  count: 1
  inputs:
    x: {shape: [4, 8, 1, 1]}
- name: traced-4x72x56x56
  count: 1
  inputs:
    x: {shape: [4, 72, 56, 56]}
- name: traced-4x72x28x28
  count: 1
  inputs:
    x: {shape: [4, 72, 28, 28]}
- name: traced-4x88x28x28
  count: 2
  inputs:
    x: {shape: [4, 88, 28, 28]}
- name: traced-4x24x1x1
  count: 1
  inputs:
    x: {shape: [4, 24, 1, 1]}
- name: traced-4x64x1x1
  count: 2
  inputs:
    x: {shape: [4, 64, 1, 1]}
- name: traced-4x32x1x1
  count: 1
  inputs:
    x: {shape: [4, 32, 1, 1]}
- name: traced-4x40x1x1
  count: 1
  inputs:
    x: {shape: [4, 40, 1, 1]}
- name: traced-4x72x1x1
  count: 1
  inputs:
    x: {shape: [4, 72, 1, 1]}
- name: traced-4x144x1x1
  count: 2
  inputs:
    x: {shape: [4, 144, 1, 1]}
---
kernel: pool2d
dtypes: [float32]
cases:
- name: traced-4x16x56x56,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 16, 56, 56]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x96x14x14,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x240x14x14,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 2
  inputs:
    x: {shape: [4, 240, 14, 14]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x120x14x14,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 120, 14, 14]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x144x14x14,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 144, 14, 14]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x288x7x7,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x576x7x7,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 3
  inputs:
    x: {shape: [4, 576, 7, 7]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
---
kernel: reshape
dtypes: [float32]
cases:
- name: traced-8,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [8]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-16,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [16]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-24,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [24]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-96,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [96]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-64,shape=1x-1x1x1
  count: 2
  inputs:
    x: {shape: [64]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-240,shape=1x-1x1x1
  count: 2
  inputs:
    x: {shape: [240]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-32,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [32]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-120,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [120]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-40,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [40]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-144,shape=1x-1x1x1
  count: 3
  inputs:
    x: {shape: [144]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-72,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [72]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-288,shape=1x-1x1x1
  count: 1
  inputs:
    x: {shape: [288]}
  attrs: {shape: [1, -1, 1, 1]}
- name: traced-576,shape=1x-1x1x1
  count: 2
  inputs:
    x: {shape: [576]}
  attrs: {shape: [1, -1, 1, 1]}
---
kernel: add
dtypes: [float32]
cases:
- name: traced-4x8x1x1+1x8x1x1
  count: 1
  inputs:
    x: {shape: [4, 8, 1, 1]}
    y: {shape: [1, 8, 1, 1]}
- name: traced-4x16x1x1+1x16x1x1
  count: 1
  inputs:
    x: {shape: [4, 16, 1, 1]}
    y: {shape: [1, 16, 1, 1]}
- name: traced-4x24x28x28
  count: 1
  inputs:
    x: {shape: [4, 24, 28, 28]}
    y: {shape: [4, 24, 28, 28]}
- name: traced-4x24x1x1+1x24x1x1
  count: 1
  inputs:
    x: {shape: [4, 24, 1, 1]}
    y: {shape: [1, 24, 1, 1]}
- name: traced-4x96x1x1+1x96x1x1
  count: 1
  inputs:
    x: {shape: [4, 96, 1, 1]}
    y: {shape: [1, 96, 1, 1]}
- name: traced-4x64x1x1+1x64x1x1
  count: 2
  inputs:
    x: {shape: [4, 64, 1, 1]}
    y: {shape: [1, 64, 1, 1]}
- name: traced-4x240x1x1+1x240x1x1
  count: 2
  inputs:
    x: {shape: [4, 240, 1, 1]}
    y: {shape: [1, 240, 1, 1]}
- name: traced-4x40x14x14
  count: 2
  inputs:
    x: {shape: [4, 40, 14, 14]}
    y: {shape: [4, 40, 14, 14]}
- name: traced-4x32x1x1+1x32x1x1
  count: 1
  inputs:
    x: {shape: [4, 32, 1, 1]}
    y: {shape: [1, 32, 1, 1]}
- name: traced-4x120x1x1+1x120x1x1
  count: 1
  inputs:
    x: {shape: [4, 120, 1, 1]}
    y: {shape: [1, 120, 1, 1]}
- name: traced-4x40x1x1+1x40x1x1
  count: 1
  inputs:
    x: {shape: [4, 40, 1, 1]}
    y: {shape: [1, 40, 1, 1]}
- name: traced-4x144x1x1+1x144x1x1
  count: 3
  inputs:
    x: {shape: [4, 144, 1, 1]}
    y: {shape: [1, 144, 1, 1]}
- name: traced-4x48x14x14
  count: 1
  inputs:
    x: {shape: [4, 48, 14, 14]}
    y: {shape: [4, 48, 14, 14]}
- name: traced-4x72x1x1+1x72x1x1
  count: 1
  inputs:
    x: {shape: [4, 72, 1, 1]}
    y: {shape: [1, 72, 1, 1]}
- name: traced-4x288x1x1+1x288x1x1
  count: 1
  inputs:
    x: {shape: [4, 288, 1, 1]}
    y: {shape: [1, 288, 1, 1]}
- name: traced-4x576x1x1+1x576x1x1
  count: 2
  inputs:
    x: {shape: [4, 576, 1, 1]}
    y: {shape: [1, 576, 1, 1]}
- name: traced-4x96x7x7
  count: 2
  inputs:
    x: {shape: [4, 96, 7, 7]}
    y: {shape: [4, 96, 7, 7]}
- name: traced-4x1024+1024
  count: 1
  inputs:
    x: {shape: [4, 1024]}
    y: {shape: [1024]}
- name: traced-4x1000+1000
  count: 1
  inputs:
    x: {shape: [4, 1000]}
    y: {shape: [1000]}
---
kernel: hardsigmoid
dtypes: [float32]
cases:
- name: traced-4x16x1x1
  count: 1
  inputs:
    x: {shape: [4, 16, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x96x1x1
  count: 1
  inputs:
    x: {shape: [4, 96, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x240x1x1
  count: 2
  inputs:
    x: {shape: [4, 240, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x120x1x1
  count: 1
  inputs:
    x: {shape: [4, 120, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x144x1x1
  count: 1
  inputs:
    x: {shape: [4, 144, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x288x1x1
  count: 1
  inputs:
    x: {shape: [4, 288, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x576x1x1
  count: 2
  inputs:
    x: {shape: [4, 576, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
---
kernel: multiply
dtypes: [float32]
cases:
- name: traced-4x16x1x1+4x16x56x56
  count: 1
  inputs:
    x: {shape: [4, 16, 1, 1]}
    y: {shape: [4, 16, 56, 56]}
- name: traced-4x96x1x1+4x96x14x14
  count: 1
  inputs:
    x: {shape: [4, 96, 1, 1]}
    y: {shape: [4, 96, 14, 14]}
- name: traced-4x240x1x1+4x240x14x14
  count: 2
  inputs:
    x: {shape: [4, 240, 1, 1]}
    y: {shape: [4, 240, 14, 14]}
- name: traced-4x120x1x1+4x120x14x14
  count: 1
  inputs:
    x: {shape: [4, 120, 1, 1]}
    y: {shape: [4, 120, 14, 14]}
- name: traced-4x144x1x1+4x144x14x14
  count: 1
  inputs:
    x: {shape: [4, 144, 1, 1]}
    y: {shape: [4, 144, 14, 14]}
- name: traced-4x288x1x1+4x288x7x7
  count: 1
  inputs:
    x: {shape: [4, 288, 1, 1]}
    y: {shape: [4, 288, 7, 7]}
- name: traced-4x576x1x1+4x576x7x7
  count: 2
  inputs:
    x: {shape: [4, 576, 1, 1]}
    y: {shape: [4, 576, 7, 7]}
- name: traced-16x3x3x3+1
  count: 1
  inputs:
    x: {shape: [16, 3, 3, 3]}
    y: {shape: [1]}
- name: traced-16+1
  count: 7
  inputs:
    x: {shape: [16]}
    y: {shape: [1]}
- name: traced-16x1x3x3+1
  count: 1
  inputs:
    x: {shape: [16, 1, 3, 3]}
    y: {shape: [1]}
- name: traced-8x16x1x1+1
  count: 1
  inputs:
    x: {shape: [8, 16, 1, 1]}
    y: {shape: [1]}
- name: traced-8+1
  count: 1
  inputs:
    x: {shape: [8]}
    y: {shape: [1]}
- name: traced-16x8x1x1+1
  count: 1
  inputs:
    x: {shape: [16, 8, 1, 1]}
    y: {shape: [1]}
- name: traced-16x16x1x1+1
  count: 1
  inputs:
    x: {shape: [16, 16, 1, 1]}
    y: {shape: [1]}
- name: traced-72x16x1x1+1
  count: 1
  inputs:
    x: {shape: [72, 16, 1, 1]}
    y: {shape: [1]}
- name: traced-72+1
  count: 5
  inputs:
    x: {shape: [72]}
    y: {shape: [1]}
- name: traced-72x1x3x3+1
  count: 1
  inputs:
    x: {shape: [72, 1, 3, 3]}
    y: {shape: [1]}
- name: traced-24x72x1x1+1
  count: 1
  inputs:
    x: {shape: [24, 72, 1, 1]}
    y: {shape: [1]}
- name: traced-24+1
  count: 5
  inputs:
    x: {shape: [24]}
    y: {shape: [1]}
- name: traced-88x24x1x1+1
  count: 1
  inputs:
    x: {shape: [88, 24, 1, 1]}
    y: {shape: [1]}
- name: traced-88+1
  count: 4
  inputs:
    x: {shape: [88]}
    y: {shape: [1]}
- name: traced-88x1x3x3+1
  count: 1
  inputs:
    x: {shape: [88, 1, 3, 3]}
    y: {shape: [1]}
- name: traced-24x88x1x1+1
  count: 1
  inputs:
    x: {shape: [24, 88, 1, 1]}
    y: {shape: [1]}
- name: traced-96x24x1x1+1
  count: 2
  inputs:
    x: {shape: [96, 24, 1, 1]}
    y: {shape: [1]}
- name: traced-96+1
  count: 11
  inputs:
    x: {shape: [96]}
    y: {shape: [1]}
- name: traced-96x1x5x5+1
  count: 1
  inputs:
    x: {shape: [96, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-24x96x1x1+1
  count: 1
  inputs:
    x: {shape: [24, 96, 1, 1]}
    y: {shape: [1]}
- name: traced-40x96x1x1+1
  count: 1
  inputs:
    x: {shape: [40, 96, 1, 1]}
    y: {shape: [1]}
- name: traced-40+1
  count: 7
  inputs:
    x: {shape: [40]}
    y: {shape: [1]}
- name: traced-240x40x1x1+1
  count: 2
  inputs:
    x: {shape: [240, 40, 1, 1]}
    y: {shape: [1]}
- name: traced-240+1
  count: 10
  inputs:
    x: {shape: [240]}
    y: {shape: [1]}
- name: traced-240x1x5x5+1
  count: 2
  inputs:
    x: {shape: [240, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-64x240x1x1+1
  count: 2
  inputs:
    x: {shape: [64, 240, 1, 1]}
    y: {shape: [1]}
- name: traced-64+1
  count: 2
  inputs:
    x: {shape: [64]}
    y: {shape: [1]}
- name: traced-240x64x1x1+1
  count: 2
  inputs:
    x: {shape: [240, 64, 1, 1]}
    y: {shape: [1]}
- name: traced-40x240x1x1+1
  count: 2
  inputs:
    x: {shape: [40, 240, 1, 1]}
    y: {shape: [1]}
- name: traced-120x40x1x1+1
  count: 1
  inputs:
    x: {shape: [120, 40, 1, 1]}
    y: {shape: [1]}
- name: traced-120+1
  count: 5
  inputs:
    x: {shape: [120]}
    y: {shape: [1]}
- name: traced-120x1x5x5+1
  count: 1
  inputs:
    x: {shape: [120, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-32x120x1x1+1
  count: 1
  inputs:
    x: {shape: [32, 120, 1, 1]}
    y: {shape: [1]}
- name: traced-32+1
  count: 1
  inputs:
    x: {shape: [32]}
    y: {shape: [1]}
- name: traced-120x32x1x1+1
  count: 1
  inputs:
    x: {shape: [120, 32, 1, 1]}
    y: {shape: [1]}
- name: traced-48x120x1x1+1
  count: 1
  inputs:
    x: {shape: [48, 120, 1, 1]}
    y: {shape: [1]}
- name: traced-48+1
  count: 4
  inputs:
    x: {shape: [48]}
    y: {shape: [1]}
- name: traced-144x48x1x1+1
  count: 1
  inputs:
    x: {shape: [144, 48, 1, 1]}
    y: {shape: [1]}
- name: traced-144+1
  count: 7
  inputs:
    x: {shape: [144]}
    y: {shape: [1]}
- name: traced-144x1x5x5+1
  count: 1
  inputs:
    x: {shape: [144, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-40x144x1x1+1
  count: 1
  inputs:
    x: {shape: [40, 144, 1, 1]}
    y: {shape: [1]}
- name: traced-144x40x1x1+1
  count: 1
  inputs:
    x: {shape: [144, 40, 1, 1]}
    y: {shape: [1]}
- name: traced-48x144x1x1+1
  count: 1
  inputs:
    x: {shape: [48, 144, 1, 1]}
    y: {shape: [1]}
- name: traced-288x48x1x1+1
  count: 1
  inputs:
    x: {shape: [288, 48, 1, 1]}
    y: {shape: [1]}
- name: traced-288+1
  count: 5
  inputs:
    x: {shape: [288]}
    y: {shape: [1]}
- name: traced-288x1x5x5+1
  count: 1
  inputs:
    x: {shape: [288, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-72x288x1x1+1
  count: 1
  inputs:
    x: {shape: [72, 288, 1, 1]}
    y: {shape: [1]}
- name: traced-288x72x1x1+1
  count: 1
  inputs:
    x: {shape: [288, 72, 1, 1]}
    y: {shape: [1]}
- name: traced-96x288x1x1+1
  count: 1
  inputs:
    x: {shape: [96, 288, 1, 1]}
    y: {shape: [1]}
- name: traced-576x96x1x1+1
  count: 3
  inputs:
    x: {shape: [576, 96, 1, 1]}
    y: {shape: [1]}
- name: traced-576+1
  count: 12
  inputs:
    x: {shape: [576]}
    y: {shape: [1]}
- name: traced-576x1x5x5+1
  count: 2
  inputs:
    x: {shape: [576, 1, 5, 5]}
    y: {shape: [1]}
- name: traced-144x576x1x1+1
  count: 2
  inputs:
    x: {shape: [144, 576, 1, 1]}
    y: {shape: [1]}
- name: traced-576x144x1x1+1
  count: 2
  inputs:
    x: {shape: [576, 144, 1, 1]}
    y: {shape: [1]}
- name: traced-96x576x1x1+1
  count: 2
  inputs:
    x: {shape: [96, 576, 1, 1]}
    y: {shape: [1]}
- name: traced-576x1024+1
  count: 1
  inputs:
    x: {shape: [576, 1024]}
    y: {shape: [1]}
- name: traced-1024+1
  count: 1
  inputs:
    x: {shape: [1024]}
    y: {shape: [1]}
- name: traced-1024x1000+1
  count: 1
  inputs:
    x: {shape: [1024, 1000]}
    y: {shape: [1]}
- name: traced-1000+1
  count: 1
  inputs:
    x: {shape: [1000]}
    y: {shape: [1]}
---
kernel: flatten
dtypes: [float32]
cases:
- name: traced-4x576x1x1,start_axis=1,stop_axis=3
  count: 1
  inputs:
    x: {shape: [4, 576, 1, 1]}
  attrs: {start_axis: 1, stop_axis: 3}
---
kernel: matmul
dtypes: [float32]
cases:
- name: traced-4x576+576x1024
  count: 1
  inputs:
    x: {shape: [4, 576]}
    y: {shape: [576, 1024]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-4x1024+1024x1000
  count: 1
  inputs:
    x: {shape: [4, 1024]}
    y: {shape: [1024, 1000]}
  attrs: {transpose_x: false, transpose_y: false}
---
kernel: dropout
dtypes: [float32]
cases:
- name: traced-4x1024,p=0.2
  count: 1
  inputs:
    x: {shape: [4, 1024]}
  attrs: {p: 0.2, is_test: false, mode: upscale_in_train, seed: 0, fix_seed: false}
---
kernel: unsqueeze
dtypes: [int64]
cases:
- name: traced-4,axes=-1
  count: 1
  inputs:
    x: {shape: [4]}
  attrs:
    axes: [-1]
---
kernel: full
dtypes: [int64]
cases:
- name: traced-4x1,val=-100
  count: 1
  attrs: {shape: [4, 1], val: -100}
---
kernel: not_equal
dtypes: [int64]
cases:
- name: traced-4x1
  count: 1
  inputs:
    x: {shape: [4, 1]}
    y: {shape: [4, 1]}
---
kernel: cast
dtypes: [bool]
cases:
- name: traced-4x1,out_dtype=int64
  count: 1
  inputs:
    x: {shape: [4, 1]}
  attrs: {out_dtype: int64}
---
kernel: multiply
dtypes: [int64]
cases:
- name: traced-4x1
  count: 1
  inputs:
    x: {shape: [4, 1]}
    y: {shape: [4, 1]}
---
kernel: cross_entropy_with_softmax
dtypes: [float32]
cases:
- name: traced-4x1000+4x1
  count: 1
  inputs:
    logits: {shape: [4, 1000]}
    label: {shape: [4, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: mean_all
dtypes: [float32]
cases:
- name: traced-4x1
  count: 1
  inputs:
    x: {shape: [4, 1]}
---
kernel: mean_all_grad
dtypes: [float32]
cases:
- name: traced-4x1+0d
  count: 1
  inputs:
    x: {shape: [4, 1]}
    out_grad: {shape: []}
---
kernel: cross_entropy_with_softmax_grad
dtypes: [float32]
cases:
- name: traced-4x1+4x1000
  count: 1
  inputs:
    label: {shape: [4, 1]}
    softmax: {shape: [4, 1000]}
    loss_grad: {shape: [4, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: add_grad
dtypes: [float32]
cases:
- name: traced-4x1000+1000
  count: 1
  inputs:
    x: {shape: [4, 1000]}
    y: {shape: [1000]}
    dout: {shape: [4, 1000]}
  attrs: {axis: -1}
- name: traced-4x1024+1024
  count: 1
  inputs:
    x: {shape: [4, 1024]}
    y: {shape: [1024]}
    dout: {shape: [4, 1024]}
  attrs: {axis: -1}
- name: traced-4x96x7x7
  count: 2
  inputs:
    x: {shape: [4, 96, 7, 7]}
    y: {shape: [4, 96, 7, 7]}
    dout: {shape: [4, 96, 7, 7]}
  attrs: {axis: -1}
- name: traced-4x576x1x1+1x576x1x1
  count: 2
  inputs:
    x: {shape: [4, 576, 1, 1]}
    y: {shape: [1, 576, 1, 1]}
    dout: {shape: [4, 576, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x144x1x1+1x144x1x1
  count: 3
  inputs:
    x: {shape: [4, 144, 1, 1]}
    y: {shape: [1, 144, 1, 1]}
    dout: {shape: [4, 144, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x288x1x1+1x288x1x1
  count: 1
  inputs:
    x: {shape: [4, 288, 1, 1]}
    y: {shape: [1, 288, 1, 1]}
    dout: {shape: [4, 288, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x72x1x1+1x72x1x1
  count: 1
  inputs:
    x: {shape: [4, 72, 1, 1]}
    y: {shape: [1, 72, 1, 1]}
    dout: {shape: [4, 72, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x48x14x14
  count: 1
  inputs:
    x: {shape: [4, 48, 14, 14]}
    y: {shape: [4, 48, 14, 14]}
    dout: {shape: [4, 48, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x40x1x1+1x40x1x1
  count: 1
  inputs:
    x: {shape: [4, 40, 1, 1]}
    y: {shape: [1, 40, 1, 1]}
    dout: {shape: [4, 40, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x120x1x1+1x120x1x1
  count: 1
  inputs:
    x: {shape: [4, 120, 1, 1]}
    y: {shape: [1, 120, 1, 1]}
    dout: {shape: [4, 120, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x32x1x1+1x32x1x1
  count: 1
  inputs:
    x: {shape: [4, 32, 1, 1]}
    y: {shape: [1, 32, 1, 1]}
    dout: {shape: [4, 32, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x40x14x14
  count: 2
  inputs:
    x: {shape: [4, 40, 14, 14]}
    y: {shape: [4, 40, 14, 14]}
    dout: {shape: [4, 40, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x240x1x1+1x240x1x1
  count: 2
  inputs:
    x: {shape: [4, 240, 1, 1]}
    y: {shape: [1, 240, 1, 1]}
    dout: {shape: [4, 240, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x64x1x1+1x64x1x1
  count: 2
  inputs:
    x: {shape: [4, 64, 1, 1]}
    y: {shape: [1, 64, 1, 1]}
    dout: {shape: [4, 64, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x96x1x1+1x96x1x1
  count: 1
  inputs:
    x: {shape: [4, 96, 1, 1]}
    y: {shape: [1, 96, 1, 1]}
    dout: {shape: [4, 96, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x24x1x1+1x24x1x1
  count: 1
  inputs:
    x: {shape: [4, 24, 1, 1]}
    y: {shape: [1, 24, 1, 1]}
    dout: {shape: [4, 24, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x24x28x28
  count: 1
  inputs:
    x: {shape: [4, 24, 28, 28]}
    y: {shape: [4, 24, 28, 28]}
    dout: {shape: [4, 24, 28, 28]}
  attrs: {axis: -1}
- name: traced-4x16x1x1+1x16x1x1
  count: 1
  inputs:
    x: {shape: [4, 16, 1, 1]}
    y: {shape: [1, 16, 1, 1]}
    dout: {shape: [4, 16, 1, 1]}
  attrs: {axis: -1}
- name: traced-4x8x1x1+1x8x1x1
  count: 1
  inputs:
    x: {shape: [4, 8, 1, 1]}
    y: {shape: [1, 8, 1, 1]}
    dout: {shape: [4, 8, 1, 1]}
  attrs: {axis: -1}
---
kernel: matmul_grad
dtypes: [float32]
cases:
- name: traced-4x1024+1024x1000
  count: 1
  inputs:
    x: {shape: [4, 1024]}
    y: {shape: [1024, 1000]}
    dout: {shape: [4, 1000]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-4x576+576x1024
  count: 1
  inputs:
    x: {shape: [4, 576]}
    y: {shape: [576, 1024]}
    dout: {shape: [4, 1024]}
  attrs: {transpose_x: false, transpose_y: false}
---
kernel: dropout_grad
dtypes: [float32]
cases:
- name: traced-4x1024,p=0.2
  count: 1
  inputs:
    mask: {shape: [4, 1024]}
    out_grad: {shape: [4, 1024]}
  attrs: {p: 0.2, is_test: false, mode: upscale_in_train}
---
kernel: hardswish_grad
dtypes: [float32]
cases:
- name: traced-4x1024
  count: 1
  inputs:
    x: {shape: [4, 1024]}
    dout: {shape: [4, 1024]}
- name: traced-4x576x7x7
  count: 5
  inputs:
    x: {shape: [4, 576, 7, 7]}
    dout: {shape: [4, 576, 7, 7]}
- name: traced-4x288x7x7
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
    dout: {shape: [4, 288, 7, 7]}
- name: traced-4x288x14x14
  count: 1
  inputs:
    x: {shape: [4, 288, 14, 14]}
    dout: {shape: [4, 288, 14, 14]}
- name: traced-4x144x14x14
  count: 2
  inputs:
    x: {shape: [4, 144, 14, 14]}
    dout: {shape: [4, 144, 14, 14]}
- name: traced-4x120x14x14
  count: 2
  inputs:
    x: {shape: [4, 120, 14, 14]}
    dout: {shape: [4, 120, 14, 14]}
- name: traced-4x240x14x14
  count: 4
  inputs:
    x: {shape: [4, 240, 14, 14]}
    dout: {shape: [4, 240, 14, 14]}
- name: traced-4x96x14x14
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
    dout: {shape: [4, 96, 14, 14]}
- name: traced-4x96x28x28
  count: 1
  inputs:
    x: {shape: [4, 96, 28, 28]}
    dout: {shape: [4, 96, 28, 28]}
- name: traced-4x16x112x112
  count: 1
  inputs:
    x: {shape: [4, 16, 112, 112]}
    dout: {shape: [4, 16, 112, 112]}
---
kernel: flatten_grad
dtypes: [float32]
cases:
- name: traced-4x576x1x1+4x576
  count: 1
  inputs:
    x: {shape: [4, 576, 1, 1]}
    out_grad: {shape: [4, 576]}
---
kernel: pool2d_grad
dtypes: [float32]
cases:
- name: traced-4x576x7x7+4x576x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 3
  inputs:
    x: {shape: [4, 576, 7, 7]}
    out: {shape: [4, 576, 1, 1]}
    dout: {shape: [4, 576, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x288x7x7+4x288x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
    out: {shape: [4, 288, 1, 1]}
    dout: {shape: [4, 288, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x144x14x14+4x144x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 144, 14, 14]}
    out: {shape: [4, 144, 1, 1]}
    dout: {shape: [4, 144, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x120x14x14+4x120x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 120, 14, 14]}
    out: {shape: [4, 120, 1, 1]}
    dout: {shape: [4, 120, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x240x14x14+4x240x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 2
  inputs:
    x: {shape: [4, 240, 14, 14]}
    out: {shape: [4, 240, 1, 1]}
    dout: {shape: [4, 240, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x96x14x14+4x96x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
    out: {shape: [4, 96, 1, 1]}
    dout: {shape: [4, 96, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
- name: traced-4x16x56x56+4x16x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 16, 56, 56]}
    out: {shape: [4, 16, 1, 1]}
    dout: {shape: [4, 16, 1, 1]}
  attrs:
    kernel_size: [1, 1]
    strides: [1, 1]
    paddings: [0, 0]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: avg
    global_pooling: false
    adaptive: true
    padding_algorithm: EXPLICIT
---
kernel: batch_norm_grad
dtypes: [float32]
cases:
- name: traced-4x576x7x7+576,momentum=0.99,epsilon=0.001
  count: 5
  inputs:
    x: {shape: [4, 576, 7, 7]}
    scale: {shape: [576]}
    bias: {shape: [576]}
    mean: {shape: [576]}
    variance: {shape: [576]}
    saved_mean: {shape: [576]}
    saved_variance: {shape: [576]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 576, 7, 7]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x7x7+96,momentum=0.99,epsilon=0.001
  count: 3
  inputs:
    x: {shape: [4, 96, 7, 7]}
    scale: {shape: [96]}
    bias: {shape: [96]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    saved_mean: {shape: [96]}
    saved_variance: {shape: [96]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 96, 7, 7]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x288x7x7+288,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 288, 7, 7]}
    scale: {shape: [288]}
    bias: {shape: [288]}
    mean: {shape: [288]}
    variance: {shape: [288]}
    saved_mean: {shape: [288]}
    saved_variance: {shape: [288]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 288, 7, 7]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x288x14x14+288,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 288, 14, 14]}
    scale: {shape: [288]}
    bias: {shape: [288]}
    mean: {shape: [288]}
    variance: {shape: [288]}
    saved_mean: {shape: [288]}
    saved_variance: {shape: [288]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 288, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x48x14x14+48,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 48, 14, 14]}
    scale: {shape: [48]}
    bias: {shape: [48]}
    mean: {shape: [48]}
    variance: {shape: [48]}
    saved_mean: {shape: [48]}
    saved_variance: {shape: [48]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 48, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x144x14x14+144,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 144, 14, 14]}
    scale: {shape: [144]}
    bias: {shape: [144]}
    mean: {shape: [144]}
    variance: {shape: [144]}
    saved_mean: {shape: [144]}
    saved_variance: {shape: [144]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 144, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x120x14x14+120,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 120, 14, 14]}
    scale: {shape: [120]}
    bias: {shape: [120]}
    mean: {shape: [120]}
    variance: {shape: [120]}
    saved_mean: {shape: [120]}
    saved_variance: {shape: [120]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 120, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x40x14x14+40,momentum=0.99,epsilon=0.001
  count: 3
  inputs:
    x: {shape: [4, 40, 14, 14]}
    scale: {shape: [40]}
    bias: {shape: [40]}
    mean: {shape: [40]}
    variance: {shape: [40]}
    saved_mean: {shape: [40]}
    saved_variance: {shape: [40]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 40, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x240x14x14+240,momentum=0.99,epsilon=0.001
  count: 4
  inputs:
    x: {shape: [4, 240, 14, 14]}
    scale: {shape: [240]}
    bias: {shape: [240]}
    mean: {shape: [240]}
    variance: {shape: [240]}
    saved_mean: {shape: [240]}
    saved_variance: {shape: [240]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 240, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x14x14+96,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 96, 14, 14]}
    scale: {shape: [96]}
    bias: {shape: [96]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    saved_mean: {shape: [96]}
    saved_variance: {shape: [96]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 96, 14, 14]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x96x28x28+96,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 96, 28, 28]}
    scale: {shape: [96]}
    bias: {shape: [96]}
    mean: {shape: [96]}
    variance: {shape: [96]}
    saved_mean: {shape: [96]}
    saved_variance: {shape: [96]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 96, 28, 28]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x24x28x28+24,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 24, 28, 28]}
    scale: {shape: [24]}
    bias: {shape: [24]}
    mean: {shape: [24]}
    variance: {shape: [24]}
    saved_mean: {shape: [24]}
    saved_variance: {shape: [24]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 24, 28, 28]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x88x28x28+88,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 88, 28, 28]}
    scale: {shape: [88]}
    bias: {shape: [88]}
    mean: {shape: [88]}
    variance: {shape: [88]}
    saved_mean: {shape: [88]}
    saved_variance: {shape: [88]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 88, 28, 28]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x72x28x28+72,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 72, 28, 28]}
    scale: {shape: [72]}
    bias: {shape: [72]}
    mean: {shape: [72]}
    variance: {shape: [72]}
    saved_mean: {shape: [72]}
    saved_variance: {shape: [72]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 72, 28, 28]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x72x56x56+72,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 72, 56, 56]}
    scale: {shape: [72]}
    bias: {shape: [72]}
    mean: {shape: [72]}
    variance: {shape: [72]}
    saved_mean: {shape: [72]}
    saved_variance: {shape: [72]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 72, 56, 56]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x16x56x56+16,momentum=0.99,epsilon=0.001
  count: 2
  inputs:
    x: {shape: [4, 16, 56, 56]}
    scale: {shape: [16]}
    bias: {shape: [16]}
    mean: {shape: [16]}
    variance: {shape: [16]}
    saved_mean: {shape: [16]}
    saved_variance: {shape: [16]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 16, 56, 56]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x16x112x112+16,momentum=0.99,epsilon=0.001
  count: 1
  inputs:
    x: {shape: [4, 16, 112, 112]}
    scale: {shape: [16]}
    bias: {shape: [16]}
    mean: {shape: [16]}
    variance: {shape: [16]}
    saved_mean: {shape: [16]}
    saved_variance: {shape: [16]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 16, 112, 112]}
  attrs: {momentum: 0.99, epsilon: 0.001, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
---
kernel: conv2d_grad
dtypes: [float32]
cases:
- name: traced-4x96x7x7+576x96x1x1
  count: 3
  inputs:
    input: {shape: [4, 96, 7, 7]}
    filter: {shape: [576, 96, 1, 1]}
    out_grad: {shape: [4, 576, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x576x7x7+96x576x1x1
  count: 2
  inputs:
    input: {shape: [4, 576, 7, 7]}
    filter: {shape: [96, 576, 1, 1]}
    out_grad: {shape: [4, 96, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x1x1+576x144x1x1
  count: 2
  inputs:
    input: {shape: [4, 144, 1, 1]}
    filter: {shape: [576, 144, 1, 1]}
    out_grad: {shape: [4, 576, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x576x1x1+144x576x1x1
  count: 2
  inputs:
    input: {shape: [4, 576, 1, 1]}
    filter: {shape: [144, 576, 1, 1]}
    out_grad: {shape: [4, 144, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x288x7x7+96x288x1x1
  count: 1
  inputs:
    input: {shape: [4, 288, 7, 7]}
    filter: {shape: [96, 288, 1, 1]}
    out_grad: {shape: [4, 96, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x72x1x1+288x72x1x1
  count: 1
  inputs:
    input: {shape: [4, 72, 1, 1]}
    filter: {shape: [288, 72, 1, 1]}
    out_grad: {shape: [4, 288, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x288x1x1+72x288x1x1
  count: 1
  inputs:
    input: {shape: [4, 288, 1, 1]}
    filter: {shape: [72, 288, 1, 1]}
    out_grad: {shape: [4, 72, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x48x14x14+288x48x1x1
  count: 1
  inputs:
    input: {shape: [4, 48, 14, 14]}
    filter: {shape: [288, 48, 1, 1]}
    out_grad: {shape: [4, 288, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x14x14+48x144x1x1
  count: 1
  inputs:
    input: {shape: [4, 144, 14, 14]}
    filter: {shape: [48, 144, 1, 1]}
    out_grad: {shape: [4, 48, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x1x1+144x40x1x1
  count: 1
  inputs:
    input: {shape: [4, 40, 1, 1]}
    filter: {shape: [144, 40, 1, 1]}
    out_grad: {shape: [4, 144, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x144x1x1+40x144x1x1
  count: 1
  inputs:
    input: {shape: [4, 144, 1, 1]}
    filter: {shape: [40, 144, 1, 1]}
    out_grad: {shape: [4, 40, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x48x14x14+144x48x1x1
  count: 1
  inputs:
    input: {shape: [4, 48, 14, 14]}
    filter: {shape: [144, 48, 1, 1]}
    out_grad: {shape: [4, 144, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x120x14x14+48x120x1x1
  count: 1
  inputs:
    input: {shape: [4, 120, 14, 14]}
    filter: {shape: [48, 120, 1, 1]}
    out_grad: {shape: [4, 48, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x32x1x1+120x32x1x1
  count: 1
  inputs:
    input: {shape: [4, 32, 1, 1]}
    filter: {shape: [120, 32, 1, 1]}
    out_grad: {shape: [4, 120, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x120x1x1+32x120x1x1
  count: 1
  inputs:
    input: {shape: [4, 120, 1, 1]}
    filter: {shape: [32, 120, 1, 1]}
    out_grad: {shape: [4, 32, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x14x14+120x40x1x1
  count: 1
  inputs:
    input: {shape: [4, 40, 14, 14]}
    filter: {shape: [120, 40, 1, 1]}
    out_grad: {shape: [4, 120, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x240x14x14+40x240x1x1
  count: 2
  inputs:
    input: {shape: [4, 240, 14, 14]}
    filter: {shape: [40, 240, 1, 1]}
    out_grad: {shape: [4, 40, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x1x1+240x64x1x1
  count: 2
  inputs:
    input: {shape: [4, 64, 1, 1]}
    filter: {shape: [240, 64, 1, 1]}
    out_grad: {shape: [4, 240, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x240x1x1+64x240x1x1
  count: 2
  inputs:
    input: {shape: [4, 240, 1, 1]}
    filter: {shape: [64, 240, 1, 1]}
    out_grad: {shape: [4, 64, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x40x14x14+240x40x1x1
  count: 2
  inputs:
    input: {shape: [4, 40, 14, 14]}
    filter: {shape: [240, 40, 1, 1]}
    out_grad: {shape: [4, 240, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x96x14x14+40x96x1x1
  count: 1
  inputs:
    input: {shape: [4, 96, 14, 14]}
    filter: {shape: [40, 96, 1, 1]}
    out_grad: {shape: [4, 40, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x1x1+96x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 1, 1]}
    filter: {shape: [96, 24, 1, 1]}
    out_grad: {shape: [4, 96, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x96x1x1+24x96x1x1
  count: 1
  inputs:
    input: {shape: [4, 96, 1, 1]}
    filter: {shape: [24, 96, 1, 1]}
    out_grad: {shape: [4, 24, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x28x28+96x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 28, 28]}
    filter: {shape: [96, 24, 1, 1]}
    out_grad: {shape: [4, 96, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x88x28x28+24x88x1x1
  count: 1
  inputs:
    input: {shape: [4, 88, 28, 28]}
    filter: {shape: [24, 88, 1, 1]}
    out_grad: {shape: [4, 24, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x24x28x28+88x24x1x1
  count: 1
  inputs:
    input: {shape: [4, 24, 28, 28]}
    filter: {shape: [88, 24, 1, 1]}
    out_grad: {shape: [4, 88, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x72x28x28+24x72x1x1
  count: 1
  inputs:
    input: {shape: [4, 72, 28, 28]}
    filter: {shape: [24, 72, 1, 1]}
    out_grad: {shape: [4, 24, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x56x56+72x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 56, 56]}
    filter: {shape: [72, 16, 1, 1]}
    out_grad: {shape: [4, 72, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x56x56+16x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 56, 56]}
    filter: {shape: [16, 16, 1, 1]}
    out_grad: {shape: [4, 16, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x8x1x1+16x8x1x1
  count: 1
  inputs:
    input: {shape: [4, 8, 1, 1]}
    filter: {shape: [16, 8, 1, 1]}
    out_grad: {shape: [4, 16, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x16x1x1+8x16x1x1
  count: 1
  inputs:
    input: {shape: [4, 16, 1, 1]}
    filter: {shape: [8, 16, 1, 1]}
    out_grad: {shape: [4, 8, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x3x224x224+16x3x3x3,strides=2x2,paddings=1x1,only=filter_grad
  count: 1
  inputs:
    input: {shape: [4, 3, 224, 224]}
    filter: {shape: [16, 3, 3, 3]}
    out_grad: {shape: [4, 16, 112, 112]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
  outputs: [filter_grad]
---
kernel: multiply_grad
dtypes: [float32]
cases:
- name: traced-4x576x1x1+4x576x7x7
  count: 2
  inputs:
    x: {shape: [4, 576, 1, 1]}
    y: {shape: [4, 576, 7, 7]}
    dout: {shape: [4, 576, 7, 7]}
  attrs: {axis: -1}
- name: traced-4x288x1x1+4x288x7x7
  count: 1
  inputs:
    x: {shape: [4, 288, 1, 1]}
    y: {shape: [4, 288, 7, 7]}
    dout: {shape: [4, 288, 7, 7]}
  attrs: {axis: -1}
- name: traced-4x144x1x1+4x144x14x14
  count: 1
  inputs:
    x: {shape: [4, 144, 1, 1]}
    y: {shape: [4, 144, 14, 14]}
    dout: {shape: [4, 144, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x120x1x1+4x120x14x14
  count: 1
  inputs:
    x: {shape: [4, 120, 1, 1]}
    y: {shape: [4, 120, 14, 14]}
    dout: {shape: [4, 120, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x240x1x1+4x240x14x14
  count: 2
  inputs:
    x: {shape: [4, 240, 1, 1]}
    y: {shape: [4, 240, 14, 14]}
    dout: {shape: [4, 240, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x96x1x1+4x96x14x14
  count: 1
  inputs:
    x: {shape: [4, 96, 1, 1]}
    y: {shape: [4, 96, 14, 14]}
    dout: {shape: [4, 96, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x16x1x1+4x16x56x56
  count: 1
  inputs:
    x: {shape: [4, 16, 1, 1]}
    y: {shape: [4, 16, 56, 56]}
    dout: {shape: [4, 16, 56, 56]}
  attrs: {axis: -1}
---
kernel: hardsigmoid_grad
dtypes: [float32]
cases:
- name: traced-4x576x1x1
  count: 2
  inputs:
    out: {shape: [4, 576, 1, 1]}
    dout: {shape: [4, 576, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x288x1x1
  count: 1
  inputs:
    out: {shape: [4, 288, 1, 1]}
    dout: {shape: [4, 288, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x144x1x1
  count: 1
  inputs:
    out: {shape: [4, 144, 1, 1]}
    dout: {shape: [4, 144, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x120x1x1
  count: 1
  inputs:
    out: {shape: [4, 120, 1, 1]}
    dout: {shape: [4, 120, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x240x1x1
  count: 2
  inputs:
    out: {shape: [4, 240, 1, 1]}
    dout: {shape: [4, 240, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x96x1x1
  count: 1
  inputs:
    out: {shape: [4, 96, 1, 1]}
    dout: {shape: [4, 96, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
- name: traced-4x16x1x1
  count: 1
  inputs:
    out: {shape: [4, 16, 1, 1]}
    dout: {shape: [4, 16, 1, 1]}
  attrs: {slope: 0.1666667, offset: 0.5}
---
kernel: reshape_grad
dtypes: [float32]
cases:
- name: traced-576+1x576x1x1
  count: 2
  inputs:
    x: {shape: [576]}
    out_grad: {shape: [1, 576, 1, 1]}
- name: traced-144+1x144x1x1
  count: 3
  inputs:
    x: {shape: [144]}
    out_grad: {shape: [1, 144, 1, 1]}
- name: traced-288+1x288x1x1
  count: 1
  inputs:
    x: {shape: [288]}
    out_grad: {shape: [1, 288, 1, 1]}
- name: traced-72+1x72x1x1
  count: 1
  inputs:
    x: {shape: [72]}
    out_grad: {shape: [1, 72, 1, 1]}
- name: traced-40+1x40x1x1
  count: 1
  inputs:
    x: {shape: [40]}
    out_grad: {shape: [1, 40, 1, 1]}
- name: traced-120+1x120x1x1
  count: 1
  inputs:
    x: {shape: [120]}
    out_grad: {shape: [1, 120, 1, 1]}
- name: traced-32+1x32x1x1
  count: 1
  inputs:
    x: {shape: [32]}
    out_grad: {shape: [1, 32, 1, 1]}
- name: traced-240+1x240x1x1
  count: 2
  inputs:
    x: {shape: [240]}
    out_grad: {shape: [1, 240, 1, 1]}
- name: traced-64+1x64x1x1
  count: 2
  inputs:
    x: {shape: [64]}
    out_grad: {shape: [1, 64, 1, 1]}
- name: traced-96+1x96x1x1
  count: 1
  inputs:
    x: {shape: [96]}
    out_grad: {shape: [1, 96, 1, 1]}
- name: traced-24+1x24x1x1
  count: 1
  inputs:
    x: {shape: [24]}
    out_grad: {shape: [1, 24, 1, 1]}
- name: traced-16+1x16x1x1
  count: 1
  inputs:
    x: {shape: [16]}
    out_grad: {shape: [1, 16, 1, 1]}
- name: traced-8+1x8x1x1
  count: 1
  inputs:
    x: {shape: [8]}
    out_grad: {shape: [1, 8, 1, 1]}
---
kernel: relu_grad
dtypes: [float32]
cases:
- name: traced-4x144x1x1
  count: 2
  inputs:
    out: {shape: [4, 144, 1, 1]}
    dout: {shape: [4, 144, 1, 1]}
- name: traced-4x72x1x1
  count: 1
  inputs:
    out: {shape: [4, 72, 1, 1]}
    dout: {shape: [4, 72, 1, 1]}
- name: traced-4x40x1x1
  count: 1
  inputs:
    out: {shape: [4, 40, 1, 1]}
    dout: {shape: [4, 40, 1, 1]}
- name: traced-4x32x1x1
  count: 1
  inputs:
    out: {shape: [4, 32, 1, 1]}
    dout: {shape: [4, 32, 1, 1]}
- name: traced-4x64x1x1
  count: 2
  inputs:
    out: {shape: [4, 64, 1, 1]}
    dout: {shape: [4, 64, 1, 1]}
- name: traced-4x24x1x1
  count: 1
  inputs:
    out: {shape: [4, 24, 1, 1]}
    dout: {shape: [4, 24, 1, 1]}
- name: traced-4x88x28x28
  count: 2
  inputs:
    out: {shape: [4, 88, 28, 28]}
    dout: {shape: [4, 88, 28, 28]}
- name: traced-4x72x28x28
  count: 1
  inputs:
    out: {shape: [4, 72, 28, 28]}
    dout: {shape: [4, 72, 28, 28]}
- name: traced-4x72x56x56
  count: 1
  inputs:
    out: {shape: [4, 72, 56, 56]}
    dout: {shape: [4, 72, 56, 56]}
- name: traced-4x8x1x1
  count: 1
  inputs:
    out: {shape: [4, 8, 1, 1]}
    dout: {shape: [4, 8, 1, 1]}
- name: traced-4x16x56x56
  count: 1
  inputs:
    out: {shape: [4, 16, 56, 56]}
    dout: {shape: [4, 16, 56, 56]}
---
kernel: depthwise_conv2d_grad
dtypes: [float32]
cases:
- name: traced-4x576x7x7+576x1x5x5,paddings=2x2,groups=576
  count: 2
  inputs:
    input: {shape: [4, 576, 7, 7]}
    filter: {shape: [576, 1, 5, 5]}
    out_grad: {shape: [4, 576, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 576
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x288x14x14+288x1x5x5,strides=2x2,paddings=2x2,groups=288
  count: 1
  inputs:
    input: {shape: [4, 288, 14, 14]}
    filter: {shape: [288, 1, 5, 5]}
    out_grad: {shape: [4, 288, 7, 7]}
  attrs:
    strides: [2, 2]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 288
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x144x14x14+144x1x5x5,paddings=2x2,groups=144
  count: 1
  inputs:
    input: {shape: [4, 144, 14, 14]}
    filter: {shape: [144, 1, 5, 5]}
    out_grad: {shape: [4, 144, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 144
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x120x14x14+120x1x5x5,paddings=2x2,groups=120
  count: 1
  inputs:
    input: {shape: [4, 120, 14, 14]}
    filter: {shape: [120, 1, 5, 5]}
    out_grad: {shape: [4, 120, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 120
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x240x14x14+240x1x5x5,paddings=2x2,groups=240
  count: 2
  inputs:
    input: {shape: [4, 240, 14, 14]}
    filter: {shape: [240, 1, 5, 5]}
    out_grad: {shape: [4, 240, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 240
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x96x28x28+96x1x5x5,strides=2x2,paddings=2x2,groups=96
  count: 1
  inputs:
    input: {shape: [4, 96, 28, 28]}
    filter: {shape: [96, 1, 5, 5]}
    out_grad: {shape: [4, 96, 14, 14]}
  attrs:
    strides: [2, 2]
    paddings: [2, 2]
    padding_algorithm: EXPLICIT
    groups: 96
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x88x28x28+88x1x3x3,paddings=1x1,groups=88
  count: 1
  inputs:
    input: {shape: [4, 88, 28, 28]}
    filter: {shape: [88, 1, 3, 3]}
    out_grad: {shape: [4, 88, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 88
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x72x56x56+72x1x3x3,strides=2x2,paddings=1x1,groups=72
  count: 1
  inputs:
    input: {shape: [4, 72, 56, 56]}
    filter: {shape: [72, 1, 3, 3]}
    out_grad: {shape: [4, 72, 28, 28]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 72
    dilations: [1, 1]
    data_format: NCHW
- name: traced-4x16x112x112+16x1x3x3,strides=2x2,paddings=1x1,groups=16
  count: 1
  inputs:
    input: {shape: [4, 16, 112, 112]}
    filter: {shape: [16, 1, 3, 3]}
    out_grad: {shape: [4, 16, 56, 56]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    groups: 16
    dilations: [1, 1]
    data_format: NCHW
---
kernel: squared_l2_norm
dtypes: [float32]
cases:
- name: traced-16x3x3x3
  count: 1
  inputs:
    x: {shape: [16, 3, 3, 3]}
- name: traced-16
  count: 7
  inputs:
    x: {shape: [16]}
- name: traced-16x1x3x3
  count: 1
  inputs:
    x: {shape: [16, 1, 3, 3]}
- name: traced-8x16x1x1
  count: 1
  inputs:
    x: {shape: [8, 16, 1, 1]}
- name: traced-8
  count: 1
  inputs:
    x: {shape: [8]}
- name: traced-16x8x1x1
  count: 1
  inputs:
    x: {shape: [16, 8, 1, 1]}
- name: traced-16x16x1x1
  count: 1
  inputs:
    x: {shape: [16, 16, 1, 1]}
- name: traced-72x16x1x1
  count: 1
  inputs:
    x: {shape: [72, 16, 1, 1]}
- name: traced-72
  count: 5
  inputs:
    x: {shape: [72]}
- name: traced-72x1x3x3
  count: 1
  inputs:
    x: {shape: [72, 1, 3, 3]}
- name: traced-24x72x1x1
  count: 1
  inputs:
    x: {shape: [24, 72, 1, 1]}
- name: traced-24
  count: 5
  inputs:
    x: {shape: [24]}
- name: traced-88x24x1x1
  count: 1
  inputs:
    x: {shape: [88, 24, 1, 1]}
- name: traced-88
  count: 4
  inputs:
    x: {shape: [88]}
- name: traced-88x1x3x3
  count: 1
  inputs:
    x: {shape: [88, 1, 3, 3]}
- name: traced-24x88x1x1
  count: 1
  inputs:
    x: {shape: [24, 88, 1, 1]}
- name: traced-96x24x1x1
  count: 2
  inputs:
    x: {shape: [96, 24, 1, 1]}
- name: traced-96
  count: 11
  inputs:
    x: {shape: [96]}
- name: traced-96x1x5x5
  count: 1
  inputs:
    x: {shape: [96, 1, 5, 5]}
- name: traced-24x96x1x1
  count: 1
  inputs:
    x: {shape: [24, 96, 1, 1]}
- name: traced-40x96x1x1
  count: 1
  inputs:
    x: {shape: [40, 96, 1, 1]}
- name: traced-40
  count: 7
  inputs:
    x: {shape: [40]}
- name: traced-240x40x1x1
  count: 2
  inputs:
    x: {shape: [240, 40, 1, 1]}
- name: traced-240
  count: 10
  inputs:
    x: {shape: [240]}
- name: traced-240x1x5x5
  count: 2
  inputs:
    x: {shape: [240, 1, 5, 5]}
- name: traced-64x240x1x1
  count: 2
  inputs:
    x: {shape: [64, 240, 1, 1]}
- name: traced-64
  count: 2
  inputs:
    x: {shape: [64]}
- name: traced-240x64x1x1
  count: 2
  inputs:
    x: {shape: [240, 64, 1, 1]}
- name: traced-40x240x1x1
  count: 2
  inputs:
    x: {shape: [40, 240, 1, 1]}
- name: traced-120x40x1x1
  count: 1
  inputs:
    x: {shape: [120, 40, 1, 1]}
- name: traced-120
  count: 5
  inputs:
    x: {shape: [120]}
- name: traced-120x1x5x5
  count: 1
  inputs:
    x: {shape: [120, 1, 5, 5]}
- name: traced-32x120x1x1
  count: 1
  inputs:
    x: {shape: [32, 120, 1, 1]}
- name: traced-32
  count: 1
  inputs:
    x: {shape: [32]}
- name: traced-120x32x1x1
  count: 1
  inputs:
    x: {shape: [120, 32, 1, 1]}
- name: traced-48x120x1x1
  count: 1
  inputs:
    x: {shape: [48, 120, 1, 1]}
- name: traced-48
  count: 4
  inputs:
    x: {shape: [48]}
- name: traced-144x48x1x1
  count: 1
  inputs:
    x: {shape: [144, 48, 1, 1]}
- name: traced-144
  count: 7
  inputs:
    x: {shape: [144]}
- name: traced-144x1x5x5
  count: 1
  inputs:
    x: {shape: [144, 1, 5, 5]}
- name: traced-40x144x1x1
  count: 1
  inputs:
    x: {shape: [40, 144, 1, 1]}
- name: traced-144x40x1x1
  count: 1
  inputs:
    x: {shape: [144, 40, 1, 1]}
- name: traced-48x144x1x1
  count: 1
  inputs:
    x: {shape: [48, 144, 1, 1]}
- name: traced-288x48x1x1
  count: 1
  inputs:
    x: {shape: [288, 48, 1, 1]}
- name: traced-288
  count: 5
  inputs:
    x: {shape: [288]}
- name: traced-288x1x5x5
  count: 1
  inputs:
    x: {shape: [288, 1, 5, 5]}
- name: traced-72x288x1x1
  count: 1
  inputs:
    x: {shape: [72, 288, 1, 1]}
- name: traced-288x72x1x1
  count: 1
  inputs:
    x: {shape: [288, 72, 1, 1]}
- name: traced-96x288x1x1
  count: 1
  inputs:
    x: {shape: [96, 288, 1, 1]}
- name: traced-576x96x1x1
  count: 3
  inputs:
    x: {shape: [576, 96, 1, 1]}
- name: traced-576
  count: 12
  inputs:
    x: {shape: [576]}
- name: traced-576x1x5x5
  count: 2
  inputs:
    x: {shape: [576, 1, 5, 5]}
- name: traced-144x576x1x1
  count: 2
  inputs:
    x: {shape: [144, 576, 1, 1]}
- name: traced-576x144x1x1
  count: 2
  inputs:
    x: {shape: [576, 144, 1, 1]}
- name: traced-96x576x1x1
  count: 2
  inputs:
    x: {shape: [96, 576, 1, 1]}
- name: traced-576x1024
  count: 1
  inputs:
    x: {shape: [576, 1024]}
- name: traced-1024
  count: 1
  inputs:
    x: {shape: [1024]}
- name: traced-1024x1000
  count: 1
  inputs:
    x: {shape: [1024, 1000]}
- name: traced-1000
  count: 1
  inputs:
    x: {shape: [1000]}
---
kernel: stack
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x:
      list:
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
  attrs: {axis: 0}
- name: traced-0d
  count: 1
  inputs:
    x:
      list:
      - {shape: []}
  attrs: {axis: 0}
---
kernel: sum
dtypes: [float32]
cases:
- name: traced-142x1
  count: 1
  inputs:
    x: {shape: [142, 1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
---
kernel: sqrt
dtypes: [float32]
cases:
- name: traced-0d
  count: 1
  inputs:
    x: {shape: []}
---
kernel: maximum
dtypes: [float32]
cases:
- name: traced-0d+1
  count: 1
  inputs:
    x: {shape: []}
    y: {shape: [1]}
---
kernel: divide
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
    y: {shape: [1]}
---
kernel: momentum
dtypes: [float32]
cases:
- name: traced-16x3x3x3+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [16, 3, 3, 3]}
    grad: {shape: [16, 3, 3, 3]}
    velocity: {shape: [16, 3, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-16+0d,no=master_param
  count: 7
  inputs:
    param: {shape: [16]}
    grad: {shape: [16]}
    velocity: {shape: [16]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-16x1x3x3+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [16, 1, 3, 3]}
    grad: {shape: [16, 1, 3, 3]}
    velocity: {shape: [16, 1, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-8x16x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [8, 16, 1, 1]}
    grad: {shape: [8, 16, 1, 1]}
    velocity: {shape: [8, 16, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-8+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [8]}
    grad: {shape: [8]}
    velocity: {shape: [8]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-16x8x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [16, 8, 1, 1]}
    grad: {shape: [16, 8, 1, 1]}
    velocity: {shape: [16, 8, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-16x16x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [16, 16, 1, 1]}
    grad: {shape: [16, 16, 1, 1]}
    velocity: {shape: [16, 16, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-72x16x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [72, 16, 1, 1]}
    grad: {shape: [72, 16, 1, 1]}
    velocity: {shape: [72, 16, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-72+0d,no=master_param
  count: 5
  inputs:
    param: {shape: [72]}
    grad: {shape: [72]}
    velocity: {shape: [72]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-72x1x3x3+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [72, 1, 3, 3]}
    grad: {shape: [72, 1, 3, 3]}
    velocity: {shape: [72, 1, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-24x72x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [24, 72, 1, 1]}
    grad: {shape: [24, 72, 1, 1]}
    velocity: {shape: [24, 72, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-24+0d,no=master_param
  count: 5
  inputs:
    param: {shape: [24]}
    grad: {shape: [24]}
    velocity: {shape: [24]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-88x24x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [88, 24, 1, 1]}
    grad: {shape: [88, 24, 1, 1]}
    velocity: {shape: [88, 24, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-88+0d,no=master_param
  count: 4
  inputs:
    param: {shape: [88]}
    grad: {shape: [88]}
    velocity: {shape: [88]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-88x1x3x3+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [88, 1, 3, 3]}
    grad: {shape: [88, 1, 3, 3]}
    velocity: {shape: [88, 1, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-24x88x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [24, 88, 1, 1]}
    grad: {shape: [24, 88, 1, 1]}
    velocity: {shape: [24, 88, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-96x24x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [96, 24, 1, 1]}
    grad: {shape: [96, 24, 1, 1]}
    velocity: {shape: [96, 24, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-96+0d,no=master_param
  count: 11
  inputs:
    param: {shape: [96]}
    grad: {shape: [96]}
    velocity: {shape: [96]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-96x1x5x5+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [96, 1, 5, 5]}
    grad: {shape: [96, 1, 5, 5]}
    velocity: {shape: [96, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-24x96x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [24, 96, 1, 1]}
    grad: {shape: [24, 96, 1, 1]}
    velocity: {shape: [24, 96, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-40x96x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [40, 96, 1, 1]}
    grad: {shape: [40, 96, 1, 1]}
    velocity: {shape: [40, 96, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-40+0d,no=master_param
  count: 7
  inputs:
    param: {shape: [40]}
    grad: {shape: [40]}
    velocity: {shape: [40]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-240x40x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [240, 40, 1, 1]}
    grad: {shape: [240, 40, 1, 1]}
    velocity: {shape: [240, 40, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-240+0d,no=master_param
  count: 10
  inputs:
    param: {shape: [240]}
    grad: {shape: [240]}
    velocity: {shape: [240]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-240x1x5x5+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [240, 1, 5, 5]}
    grad: {shape: [240, 1, 5, 5]}
    velocity: {shape: [240, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64x240x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [64, 240, 1, 1]}
    grad: {shape: [64, 240, 1, 1]}
    velocity: {shape: [64, 240, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [64]}
    grad: {shape: [64]}
    velocity: {shape: [64]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-240x64x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [240, 64, 1, 1]}
    grad: {shape: [240, 64, 1, 1]}
    velocity: {shape: [240, 64, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-40x240x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [40, 240, 1, 1]}
    grad: {shape: [40, 240, 1, 1]}
    velocity: {shape: [40, 240, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-120x40x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [120, 40, 1, 1]}
    grad: {shape: [120, 40, 1, 1]}
    velocity: {shape: [120, 40, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-120+0d,no=master_param
  count: 5
  inputs:
    param: {shape: [120]}
    grad: {shape: [120]}
    velocity: {shape: [120]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-120x1x5x5+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [120, 1, 5, 5]}
    grad: {shape: [120, 1, 5, 5]}
    velocity: {shape: [120, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-32x120x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [32, 120, 1, 1]}
    grad: {shape: [32, 120, 1, 1]}
    velocity: {shape: [32, 120, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-32+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [32]}
    grad: {shape: [32]}
    velocity: {shape: [32]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-120x32x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [120, 32, 1, 1]}
    grad: {shape: [120, 32, 1, 1]}
    velocity: {shape: [120, 32, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-48x120x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [48, 120, 1, 1]}
    grad: {shape: [48, 120, 1, 1]}
    velocity: {shape: [48, 120, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-48+0d,no=master_param
  count: 4
  inputs:
    param: {shape: [48]}
    grad: {shape: [48]}
    velocity: {shape: [48]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-144x48x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [144, 48, 1, 1]}
    grad: {shape: [144, 48, 1, 1]}
    velocity: {shape: [144, 48, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-144+0d,no=master_param
  count: 7
  inputs:
    param: {shape: [144]}
    grad: {shape: [144]}
    velocity: {shape: [144]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-144x1x5x5+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [144, 1, 5, 5]}
    grad: {shape: [144, 1, 5, 5]}
    velocity: {shape: [144, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-40x144x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [40, 144, 1, 1]}
    grad: {shape: [40, 144, 1, 1]}
    velocity: {shape: [40, 144, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-144x40x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [144, 40, 1, 1]}
    grad: {shape: [144, 40, 1, 1]}
    velocity: {shape: [144, 40, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-48x144x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [48, 144, 1, 1]}
    grad: {shape: [48, 144, 1, 1]}
    velocity: {shape: [48, 144, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-288x48x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [288, 48, 1, 1]}
    grad: {shape: [288, 48, 1, 1]}
    velocity: {shape: [288, 48, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-288+0d,no=master_param
  count: 5
  inputs:
    param: {shape: [288]}
    grad: {shape: [288]}
    velocity: {shape: [288]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-288x1x5x5+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [288, 1, 5, 5]}
    grad: {shape: [288, 1, 5, 5]}
    velocity: {shape: [288, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-72x288x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [72, 288, 1, 1]}
    grad: {shape: [72, 288, 1, 1]}
    velocity: {shape: [72, 288, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-288x72x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [288, 72, 1, 1]}
    grad: {shape: [288, 72, 1, 1]}
    velocity: {shape: [288, 72, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-96x288x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [96, 288, 1, 1]}
    grad: {shape: [96, 288, 1, 1]}
    velocity: {shape: [96, 288, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-576x96x1x1+0d,no=master_param
  count: 3
  inputs:
    param: {shape: [576, 96, 1, 1]}
    grad: {shape: [576, 96, 1, 1]}
    velocity: {shape: [576, 96, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-576+0d,no=master_param
  count: 12
  inputs:
    param: {shape: [576]}
    grad: {shape: [576]}
    velocity: {shape: [576]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-576x1x5x5+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [576, 1, 5, 5]}
    grad: {shape: [576, 1, 5, 5]}
    velocity: {shape: [576, 1, 5, 5]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-144x576x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [144, 576, 1, 1]}
    grad: {shape: [144, 576, 1, 1]}
    velocity: {shape: [144, 576, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-576x144x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [576, 144, 1, 1]}
    grad: {shape: [576, 144, 1, 1]}
    velocity: {shape: [576, 144, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-96x576x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [96, 576, 1, 1]}
    grad: {shape: [96, 576, 1, 1]}
    velocity: {shape: [96, 576, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-576x1024+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [576, 1024]}
    grad: {shape: [576, 1024]}
    velocity: {shape: [576, 1024]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1024+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [1024]}
    grad: {shape: [1024]}
    velocity: {shape: [1024]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1024x1000+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [1024, 1000]}
    grad: {shape: [1024, 1000]}
    velocity: {shape: [1024, 1000]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1000+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [1000]}
    grad: {shape: [1000]}
    velocity: {shape: [1000]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
