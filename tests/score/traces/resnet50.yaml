# Traced from models.py resnet50
# left out, no specification: randint (1)
# models.py resnet50: it was stopped after step 1
kernel: gaussian
dtypes: [float32]
cases:
- name: traced-64x3x7x7,std=0.116642
  count: 1
  attrs: {shape: [64, 3, 7, 7], mean: 0.0, std: 0.11664237, seed: 0}
- name: traced-256x64x1x1,std=0.176777
  count: 4
  attrs: {shape: [256, 64, 1, 1], mean: 0.0, std: 0.17677669, seed: 0}
- name: traced-64x64x1x1,std=0.176777
  count: 1
  attrs: {shape: [64, 64, 1, 1], mean: 0.0, std: 0.17677669, seed: 0}
- name: traced-64x64x3x3,std=0.0589256
  count: 3
  attrs: {shape: [64, 64, 3, 3], mean: 0.0, std: 0.058925565, seed: 0}
- name: traced-64x256x1x1,std=0.0883883
  count: 2
  attrs: {shape: [64, 256, 1, 1], mean: 0.0, std: 0.088388346, seed: 0}
- name: traced-512x256x1x1,std=0.0883883
  count: 1
  attrs: {shape: [512, 256, 1, 1], mean: 0.0, std: 0.088388346, seed: 0}
- name: traced-128x256x1x1,std=0.0883883
  count: 1
  attrs: {shape: [128, 256, 1, 1], mean: 0.0, std: 0.088388346, seed: 0}
- name: traced-128x128x3x3,std=0.0416667
  count: 4
  attrs: {shape: [128, 128, 3, 3], mean: 0.0, std: 0.041666668, seed: 0}
- name: traced-512x128x1x1,std=0.125
  count: 4
  attrs: {shape: [512, 128, 1, 1], mean: 0.0, std: 0.125, seed: 0}
- name: traced-128x512x1x1,std=0.0625
  count: 3
  attrs: {shape: [128, 512, 1, 1], mean: 0.0, std: 0.0625, seed: 0}
- name: traced-1024x512x1x1,std=0.0625
  count: 1
  attrs: {shape: [1024, 512, 1, 1], mean: 0.0, std: 0.0625, seed: 0}
- name: traced-256x512x1x1,std=0.0625
  count: 1
  attrs: {shape: [256, 512, 1, 1], mean: 0.0, std: 0.0625, seed: 0}
- name: traced-256x256x3x3,std=0.0294628
  count: 6
  attrs: {shape: [256, 256, 3, 3], mean: 0.0, std: 0.029462783, seed: 0}
- name: traced-1024x256x1x1,std=0.0883883
  count: 6
  attrs: {shape: [1024, 256, 1, 1], mean: 0.0, std: 0.088388346, seed: 0}
- name: traced-256x1024x1x1,std=0.0441942
  count: 5
  attrs: {shape: [256, 1024, 1, 1], mean: 0.0, std: 0.044194173, seed: 0}
- name: traced-2048x1024x1x1,std=0.0441942
  count: 1
  attrs: {shape: [2048, 1024, 1, 1], mean: 0.0, std: 0.044194173, seed: 0}
- name: traced-512x1024x1x1,std=0.0441942
  count: 1
  attrs: {shape: [512, 1024, 1, 1], mean: 0.0, std: 0.044194173, seed: 0}
- name: traced-512x512x3x3,std=0.0208333
  count: 3
  attrs: {shape: [512, 512, 3, 3], mean: 0.0, std: 0.020833334, seed: 0}
- name: traced-2048x512x1x1,std=0.0625
  count: 3
  attrs: {shape: [2048, 512, 1, 1], mean: 0.0, std: 0.0625, seed: 0}
- name: traced-512x2048x1x1,std=0.03125
  count: 2
  attrs: {shape: [512, 2048, 1, 1], mean: 0.0, std: 0.03125, seed: 0}
- name: traced-4x3x224x224
  count: 1
  attrs: {shape: [4, 3, 224, 224], mean: 0.0, std: 1.0, seed: 0}
---
kernel: full
dtypes: [float32]
cases:
- name: traced-64,val=1
  count: 14
  attrs: {shape: [64], val: 1.0}
- name: traced-64
  count: 28
  attrs: {shape: [64], val: 0.0}
- name: traced-256,val=1
  count: 32
  attrs: {shape: [256], val: 1.0}
- name: traced-256
  count: 64
  attrs: {shape: [256], val: 0.0}
- name: traced-512,val=1
  count: 22
  attrs: {shape: [512], val: 1.0}
- name: traced-512
  count: 44
  attrs: {shape: [512], val: 0.0}
- name: traced-128,val=1
  count: 16
  attrs: {shape: [128], val: 1.0}
- name: traced-128
  count: 32
  attrs: {shape: [128], val: 0.0}
- name: traced-1024,val=1
  count: 14
  attrs: {shape: [1024], val: 1.0}
- name: traced-1024
  count: 28
  attrs: {shape: [1024], val: 0.0}
- name: traced-2048,val=1
  count: 8
  attrs: {shape: [2048], val: 1.0}
- name: traced-2048
  count: 16
  attrs: {shape: [2048], val: 0.0}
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
- name: traced-64x3x7x7
  count: 1
  attrs: {shape: [64, 3, 7, 7], val: 0.0}
- name: traced-64x64x1x1
  count: 1
  attrs: {shape: [64, 64, 1, 1], val: 0.0}
- name: traced-64x64x3x3
  count: 3
  attrs: {shape: [64, 64, 3, 3], val: 0.0}
- name: traced-256x64x1x1
  count: 4
  attrs: {shape: [256, 64, 1, 1], val: 0.0}
- name: traced-64x256x1x1
  count: 2
  attrs: {shape: [64, 256, 1, 1], val: 0.0}
- name: traced-128x256x1x1
  count: 1
  attrs: {shape: [128, 256, 1, 1], val: 0.0}
- name: traced-128x128x3x3
  count: 4
  attrs: {shape: [128, 128, 3, 3], val: 0.0}
- name: traced-512x128x1x1
  count: 4
  attrs: {shape: [512, 128, 1, 1], val: 0.0}
- name: traced-512x256x1x1
  count: 1
  attrs: {shape: [512, 256, 1, 1], val: 0.0}
- name: traced-128x512x1x1
  count: 3
  attrs: {shape: [128, 512, 1, 1], val: 0.0}
- name: traced-256x512x1x1
  count: 1
  attrs: {shape: [256, 512, 1, 1], val: 0.0}
- name: traced-256x256x3x3
  count: 6
  attrs: {shape: [256, 256, 3, 3], val: 0.0}
- name: traced-1024x256x1x1
  count: 6
  attrs: {shape: [1024, 256, 1, 1], val: 0.0}
- name: traced-1024x512x1x1
  count: 1
  attrs: {shape: [1024, 512, 1, 1], val: 0.0}
- name: traced-256x1024x1x1
  count: 5
  attrs: {shape: [256, 1024, 1, 1], val: 0.0}
- name: traced-512x1024x1x1
  count: 1
  attrs: {shape: [512, 1024, 1, 1], val: 0.0}
- name: traced-512x512x3x3
  count: 3
  attrs: {shape: [512, 512, 3, 3], val: 0.0}
- name: traced-2048x512x1x1
  count: 3
  attrs: {shape: [2048, 512, 1, 1], val: 0.0}
- name: traced-2048x1024x1x1
  count: 1
  attrs: {shape: [2048, 1024, 1, 1], val: 0.0}
- name: traced-512x2048x1x1
  count: 2
  attrs: {shape: [512, 2048, 1, 1], val: 0.0}
- name: traced-2048x1000
  count: 1
  attrs: {shape: [2048, 1000], val: 0.0}
---
kernel: uniform
dtypes: [float32]
cases:
- name: traced-2048x1000,min=-0.0443678,max=0.0443678
  count: 1
  attrs: {shape: [2048, 1000], min: -0.044367825470805686, max: 0.044367825470805686, seed: 0}
---
kernel: conv2d
dtypes: [float32]
cases:
- name: traced-4x3x224x224+64x3x7x7,strides=2x2,paddings=3x3
  count: 1
  inputs:
    input: {shape: [4, 3, 224, 224]}
    filter: {shape: [64, 3, 7, 7]}
  attrs:
    strides: [2, 2]
    paddings: [3, 3]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+64x64x1x1
  count: 1
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [64, 64, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+64x64x3x3,paddings=1x1
  count: 3
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [64, 64, 3, 3]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+256x64x1x1
  count: 4
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [256, 64, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+64x256x1x1
  count: 2
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [64, 256, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+128x256x1x1
  count: 1
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [128, 256, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x56x56+128x128x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 128, 56, 56]}
    filter: {shape: [128, 128, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x28x28+512x128x1x1
  count: 4
  inputs:
    input: {shape: [4, 128, 28, 28]}
    filter: {shape: [512, 128, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+512x256x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [512, 256, 1, 1]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+128x512x1x1
  count: 3
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [128, 512, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x28x28+128x128x3x3,paddings=1x1
  count: 3
  inputs:
    input: {shape: [4, 128, 28, 28]}
    filter: {shape: [128, 128, 3, 3]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+256x512x1x1
  count: 1
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [256, 512, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x28x28+256x256x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 256, 28, 28]}
    filter: {shape: [256, 256, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x14x14+1024x256x1x1
  count: 6
  inputs:
    input: {shape: [4, 256, 14, 14]}
    filter: {shape: [1024, 256, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+1024x512x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [1024, 512, 1, 1]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+256x1024x1x1
  count: 5
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [256, 1024, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x14x14+256x256x3x3,paddings=1x1
  count: 5
  inputs:
    input: {shape: [4, 256, 14, 14]}
    filter: {shape: [256, 256, 3, 3]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+512x1024x1x1
  count: 1
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [512, 1024, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x14x14+512x512x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 512, 14, 14]}
    filter: {shape: [512, 512, 3, 3]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x7x7+2048x512x1x1
  count: 3
  inputs:
    input: {shape: [4, 512, 7, 7]}
    filter: {shape: [2048, 512, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+2048x1024x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [2048, 1024, 1, 1]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x2048x7x7+512x2048x1x1
  count: 2
  inputs:
    input: {shape: [4, 2048, 7, 7]}
    filter: {shape: [512, 2048, 1, 1]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x7x7+512x512x3x3,paddings=1x1
  count: 2
  inputs:
    input: {shape: [4, 512, 7, 7]}
    filter: {shape: [512, 512, 3, 3]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
---
kernel: batch_norm
dtypes: [float32]
cases:
- name: traced-4x64x112x112+64
  count: 1
  inputs:
    x: {shape: [4, 64, 112, 112]}
    mean: {shape: [64]}
    variance: {shape: [64]}
    scale: {shape: [64]}
    bias: {shape: [64]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x64x56x56+64
  count: 6
  inputs:
    x: {shape: [4, 64, 56, 56]}
    mean: {shape: [64]}
    variance: {shape: [64]}
    scale: {shape: [64]}
    bias: {shape: [64]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x56x56+256
  count: 4
  inputs:
    x: {shape: [4, 256, 56, 56]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    scale: {shape: [256]}
    bias: {shape: [256]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x128x56x56+128
  count: 1
  inputs:
    x: {shape: [4, 128, 56, 56]}
    mean: {shape: [128]}
    variance: {shape: [128]}
    scale: {shape: [128]}
    bias: {shape: [128]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x128x28x28+128
  count: 7
  inputs:
    x: {shape: [4, 128, 28, 28]}
    mean: {shape: [128]}
    variance: {shape: [128]}
    scale: {shape: [128]}
    bias: {shape: [128]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x28x28+512
  count: 5
  inputs:
    x: {shape: [4, 512, 28, 28]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    scale: {shape: [512]}
    bias: {shape: [512]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x28x28+256
  count: 1
  inputs:
    x: {shape: [4, 256, 28, 28]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    scale: {shape: [256]}
    bias: {shape: [256]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x14x14+256
  count: 11
  inputs:
    x: {shape: [4, 256, 14, 14]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    scale: {shape: [256]}
    bias: {shape: [256]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x1024x14x14+1024
  count: 7
  inputs:
    x: {shape: [4, 1024, 14, 14]}
    mean: {shape: [1024]}
    variance: {shape: [1024]}
    scale: {shape: [1024]}
    bias: {shape: [1024]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x14x14+512
  count: 1
  inputs:
    x: {shape: [4, 512, 14, 14]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    scale: {shape: [512]}
    bias: {shape: [512]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x7x7+512
  count: 5
  inputs:
    x: {shape: [4, 512, 7, 7]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    scale: {shape: [512]}
    bias: {shape: [512]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
- name: traced-4x2048x7x7+2048
  count: 4
  inputs:
    x: {shape: [4, 2048, 7, 7]}
    mean: {shape: [2048]}
    variance: {shape: [2048]}
    scale: {shape: [2048]}
    bias: {shape: [2048]}
  attrs: {is_test: false, momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, use_global_stats: false, trainable_statistics: false}
---
kernel: relu
dtypes: [float32]
cases:
- name: traced-4x64x112x112
  count: 1
  inputs:
    x: {shape: [4, 64, 112, 112]}
- name: traced-4x64x56x56
  count: 6
  inputs:
    x: {shape: [4, 64, 56, 56]}
- name: traced-4x256x56x56
  count: 3
  inputs:
    x: {shape: [4, 256, 56, 56]}
- name: traced-4x128x56x56
  count: 1
  inputs:
    x: {shape: [4, 128, 56, 56]}
- name: traced-4x128x28x28
  count: 7
  inputs:
    x: {shape: [4, 128, 28, 28]}
- name: traced-4x512x28x28
  count: 4
  inputs:
    x: {shape: [4, 512, 28, 28]}
- name: traced-4x256x28x28
  count: 1
  inputs:
    x: {shape: [4, 256, 28, 28]}
- name: traced-4x256x14x14
  count: 11
  inputs:
    x: {shape: [4, 256, 14, 14]}
- name: traced-4x1024x14x14
  count: 6
  inputs:
    x: {shape: [4, 1024, 14, 14]}
- name: traced-4x512x14x14
  count: 1
  inputs:
    x: {shape: [4, 512, 14, 14]}
- name: traced-4x512x7x7
  count: 5
  inputs:
    x: {shape: [4, 512, 7, 7]}
- name: traced-4x2048x7x7
  count: 3
  inputs:
    x: {shape: [4, 2048, 7, 7]}
---
kernel: pool2d
dtypes: [float32]
cases:
- name: traced-4x64x112x112,kernel_size=3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    x: {shape: [4, 64, 112, 112]}
  attrs:
    kernel_size: [3, 3]
    strides: [2, 2]
    paddings: [1, 1]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: max
    global_pooling: false
    adaptive: false
    padding_algorithm: EXPLICIT
- name: traced-4x2048x7x7,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 2048, 7, 7]}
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
kernel: add
dtypes: [float32]
cases:
- name: traced-4x256x56x56
  count: 3
  inputs:
    x: {shape: [4, 256, 56, 56]}
    y: {shape: [4, 256, 56, 56]}
- name: traced-4x512x28x28
  count: 4
  inputs:
    x: {shape: [4, 512, 28, 28]}
    y: {shape: [4, 512, 28, 28]}
- name: traced-4x1024x14x14
  count: 6
  inputs:
    x: {shape: [4, 1024, 14, 14]}
    y: {shape: [4, 1024, 14, 14]}
- name: traced-4x2048x7x7
  count: 3
  inputs:
    x: {shape: [4, 2048, 7, 7]}
    y: {shape: [4, 2048, 7, 7]}
- name: traced-4x1000+1000
  count: 1
  inputs:
    x: {shape: [4, 1000]}
    y: {shape: [1000]}
---
kernel: flatten
dtypes: [float32]
cases:
- name: traced-4x2048x1x1,start_axis=1,stop_axis=3
  count: 1
  inputs:
    x: {shape: [4, 2048, 1, 1]}
  attrs: {start_axis: 1, stop_axis: 3}
---
kernel: matmul
dtypes: [float32]
cases:
- name: traced-4x2048+2048x1000
  count: 1
  inputs:
    x: {shape: [4, 2048]}
    y: {shape: [2048, 1000]}
  attrs: {transpose_x: false, transpose_y: false}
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
- name: traced-4x2048x7x7
  count: 3
  inputs:
    x: {shape: [4, 2048, 7, 7]}
    y: {shape: [4, 2048, 7, 7]}
    dout: {shape: [4, 2048, 7, 7]}
  attrs: {axis: -1}
- name: traced-4x1024x14x14
  count: 6
  inputs:
    x: {shape: [4, 1024, 14, 14]}
    y: {shape: [4, 1024, 14, 14]}
    dout: {shape: [4, 1024, 14, 14]}
  attrs: {axis: -1}
- name: traced-4x512x28x28
  count: 4
  inputs:
    x: {shape: [4, 512, 28, 28]}
    y: {shape: [4, 512, 28, 28]}
    dout: {shape: [4, 512, 28, 28]}
  attrs: {axis: -1}
- name: traced-4x256x56x56
  count: 3
  inputs:
    x: {shape: [4, 256, 56, 56]}
    y: {shape: [4, 256, 56, 56]}
    dout: {shape: [4, 256, 56, 56]}
  attrs: {axis: -1}
---
kernel: matmul_grad
dtypes: [float32]
cases:
- name: traced-4x2048+2048x1000
  count: 1
  inputs:
    x: {shape: [4, 2048]}
    y: {shape: [2048, 1000]}
    dout: {shape: [4, 1000]}
  attrs: {transpose_x: false, transpose_y: false}
---
kernel: flatten_grad
dtypes: [float32]
cases:
- name: traced-4x2048x1x1+4x2048
  count: 1
  inputs:
    x: {shape: [4, 2048, 1, 1]}
    out_grad: {shape: [4, 2048]}
---
kernel: pool2d_grad
dtypes: [float32]
cases:
- name: traced-4x2048x7x7+4x2048x1x1,kernel_size=1x1,pooling_type=avg,adaptive=True
  count: 1
  inputs:
    x: {shape: [4, 2048, 7, 7]}
    out: {shape: [4, 2048, 1, 1]}
    dout: {shape: [4, 2048, 1, 1]}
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
- name: traced-4x64x112x112+4x64x56x56,kernel_size=3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    x: {shape: [4, 64, 112, 112]}
    out: {shape: [4, 64, 56, 56]}
    dout: {shape: [4, 64, 56, 56]}
  attrs:
    kernel_size: [3, 3]
    strides: [2, 2]
    paddings: [1, 1]
    ceil_mode: false
    exclusive: true
    data_format: NCHW
    pooling_type: max
    global_pooling: false
    adaptive: false
    padding_algorithm: EXPLICIT
---
kernel: relu_grad
dtypes: [float32]
cases:
- name: traced-4x2048x7x7
  count: 3
  inputs:
    out: {shape: [4, 2048, 7, 7]}
    dout: {shape: [4, 2048, 7, 7]}
- name: traced-4x512x7x7
  count: 5
  inputs:
    out: {shape: [4, 512, 7, 7]}
    dout: {shape: [4, 512, 7, 7]}
- name: traced-4x512x14x14
  count: 1
  inputs:
    out: {shape: [4, 512, 14, 14]}
    dout: {shape: [4, 512, 14, 14]}
- name: traced-4x1024x14x14
  count: 6
  inputs:
    out: {shape: [4, 1024, 14, 14]}
    dout: {shape: [4, 1024, 14, 14]}
- name: traced-4x256x14x14
  count: 11
  inputs:
    out: {shape: [4, 256, 14, 14]}
    dout: {shape: [4, 256, 14, 14]}
- name: traced-4x256x28x28
  count: 1
  inputs:
    out: {shape: [4, 256, 28, 28]}
    dout: {shape: [4, 256, 28, 28]}
- name: traced-4x512x28x28
  count: 4
  inputs:
    out: {shape: [4, 512, 28, 28]}
    dout: {shape: [4, 512, 28, 28]}
- name: traced-4x128x28x28
  count: 7
  inputs:
    out: {shape: [4, 128, 28, 28]}
    dout: {shape: [4, 128, 28, 28]}
- name: traced-4x128x56x56
  count: 1
  inputs:
    out: {shape: [4, 128, 56, 56]}
    dout: {shape: [4, 128, 56, 56]}
- name: traced-4x256x56x56
  count: 3
  inputs:
    out: {shape: [4, 256, 56, 56]}
    dout: {shape: [4, 256, 56, 56]}
- name: traced-4x64x56x56
  count: 6
  inputs:
    out: {shape: [4, 64, 56, 56]}
    dout: {shape: [4, 64, 56, 56]}
- name: traced-4x64x112x112
  count: 1
  inputs:
    out: {shape: [4, 64, 112, 112]}
    dout: {shape: [4, 64, 112, 112]}
---
kernel: batch_norm_grad
dtypes: [float32]
cases:
- name: traced-4x2048x7x7+2048
  count: 4
  inputs:
    x: {shape: [4, 2048, 7, 7]}
    scale: {shape: [2048]}
    bias: {shape: [2048]}
    mean: {shape: [2048]}
    variance: {shape: [2048]}
    saved_mean: {shape: [2048]}
    saved_variance: {shape: [2048]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 2048, 7, 7]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x7x7+512
  count: 5
  inputs:
    x: {shape: [4, 512, 7, 7]}
    scale: {shape: [512]}
    bias: {shape: [512]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    saved_mean: {shape: [512]}
    saved_variance: {shape: [512]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 512, 7, 7]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x14x14+512
  count: 1
  inputs:
    x: {shape: [4, 512, 14, 14]}
    scale: {shape: [512]}
    bias: {shape: [512]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    saved_mean: {shape: [512]}
    saved_variance: {shape: [512]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 512, 14, 14]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x1024x14x14+1024
  count: 7
  inputs:
    x: {shape: [4, 1024, 14, 14]}
    scale: {shape: [1024]}
    bias: {shape: [1024]}
    mean: {shape: [1024]}
    variance: {shape: [1024]}
    saved_mean: {shape: [1024]}
    saved_variance: {shape: [1024]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 1024, 14, 14]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x14x14+256
  count: 11
  inputs:
    x: {shape: [4, 256, 14, 14]}
    scale: {shape: [256]}
    bias: {shape: [256]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    saved_mean: {shape: [256]}
    saved_variance: {shape: [256]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 256, 14, 14]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x28x28+256
  count: 1
  inputs:
    x: {shape: [4, 256, 28, 28]}
    scale: {shape: [256]}
    bias: {shape: [256]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    saved_mean: {shape: [256]}
    saved_variance: {shape: [256]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 256, 28, 28]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x512x28x28+512
  count: 5
  inputs:
    x: {shape: [4, 512, 28, 28]}
    scale: {shape: [512]}
    bias: {shape: [512]}
    mean: {shape: [512]}
    variance: {shape: [512]}
    saved_mean: {shape: [512]}
    saved_variance: {shape: [512]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 512, 28, 28]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x128x28x28+128
  count: 7
  inputs:
    x: {shape: [4, 128, 28, 28]}
    scale: {shape: [128]}
    bias: {shape: [128]}
    mean: {shape: [128]}
    variance: {shape: [128]}
    saved_mean: {shape: [128]}
    saved_variance: {shape: [128]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 128, 28, 28]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x128x56x56+128
  count: 1
  inputs:
    x: {shape: [4, 128, 56, 56]}
    scale: {shape: [128]}
    bias: {shape: [128]}
    mean: {shape: [128]}
    variance: {shape: [128]}
    saved_mean: {shape: [128]}
    saved_variance: {shape: [128]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 128, 56, 56]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x256x56x56+256
  count: 4
  inputs:
    x: {shape: [4, 256, 56, 56]}
    scale: {shape: [256]}
    bias: {shape: [256]}
    mean: {shape: [256]}
    variance: {shape: [256]}
    saved_mean: {shape: [256]}
    saved_variance: {shape: [256]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 256, 56, 56]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x64x56x56+64
  count: 6
  inputs:
    x: {shape: [4, 64, 56, 56]}
    scale: {shape: [64]}
    bias: {shape: [64]}
    mean: {shape: [64]}
    variance: {shape: [64]}
    saved_mean: {shape: [64]}
    saved_variance: {shape: [64]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 64, 56, 56]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
- name: traced-4x64x112x112+64
  count: 1
  inputs:
    x: {shape: [4, 64, 112, 112]}
    scale: {shape: [64]}
    bias: {shape: [64]}
    mean: {shape: [64]}
    variance: {shape: [64]}
    saved_mean: {shape: [64]}
    saved_variance: {shape: [64]}
    reserve_space: {shape: [0]}
    y_grad: {shape: [4, 64, 112, 112]}
  attrs: {momentum: 0.9, epsilon: 1.0e-05, data_layout: NCHW, is_test: false, use_global_stats: false, trainable_statistics: false}
---
kernel: conv2d_grad
dtypes: [float32]
cases:
- name: traced-4x512x7x7+2048x512x1x1
  count: 3
  inputs:
    input: {shape: [4, 512, 7, 7]}
    filter: {shape: [2048, 512, 1, 1]}
    out_grad: {shape: [4, 2048, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x7x7+512x512x3x3,paddings=1x1
  count: 2
  inputs:
    input: {shape: [4, 512, 7, 7]}
    filter: {shape: [512, 512, 3, 3]}
    out_grad: {shape: [4, 512, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x2048x7x7+512x2048x1x1
  count: 2
  inputs:
    input: {shape: [4, 2048, 7, 7]}
    filter: {shape: [512, 2048, 1, 1]}
    out_grad: {shape: [4, 512, 7, 7]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+2048x1024x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [2048, 1024, 1, 1]}
    out_grad: {shape: [4, 2048, 7, 7]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x14x14+512x512x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 512, 14, 14]}
    filter: {shape: [512, 512, 3, 3]}
    out_grad: {shape: [4, 512, 7, 7]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+512x1024x1x1
  count: 1
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [512, 1024, 1, 1]}
    out_grad: {shape: [4, 512, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x14x14+1024x256x1x1
  count: 6
  inputs:
    input: {shape: [4, 256, 14, 14]}
    filter: {shape: [1024, 256, 1, 1]}
    out_grad: {shape: [4, 1024, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x14x14+256x256x3x3,paddings=1x1
  count: 5
  inputs:
    input: {shape: [4, 256, 14, 14]}
    filter: {shape: [256, 256, 3, 3]}
    out_grad: {shape: [4, 256, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x1024x14x14+256x1024x1x1
  count: 5
  inputs:
    input: {shape: [4, 1024, 14, 14]}
    filter: {shape: [256, 1024, 1, 1]}
    out_grad: {shape: [4, 256, 14, 14]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+1024x512x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [1024, 512, 1, 1]}
    out_grad: {shape: [4, 1024, 14, 14]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x28x28+256x256x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 256, 28, 28]}
    filter: {shape: [256, 256, 3, 3]}
    out_grad: {shape: [4, 256, 14, 14]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+256x512x1x1
  count: 1
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [256, 512, 1, 1]}
    out_grad: {shape: [4, 256, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x28x28+512x128x1x1
  count: 4
  inputs:
    input: {shape: [4, 128, 28, 28]}
    filter: {shape: [512, 128, 1, 1]}
    out_grad: {shape: [4, 512, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x28x28+128x128x3x3,paddings=1x1
  count: 3
  inputs:
    input: {shape: [4, 128, 28, 28]}
    filter: {shape: [128, 128, 3, 3]}
    out_grad: {shape: [4, 128, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x512x28x28+128x512x1x1
  count: 3
  inputs:
    input: {shape: [4, 512, 28, 28]}
    filter: {shape: [128, 512, 1, 1]}
    out_grad: {shape: [4, 128, 28, 28]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+512x256x1x1,strides=2x2
  count: 1
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [512, 256, 1, 1]}
    out_grad: {shape: [4, 512, 28, 28]}
  attrs:
    strides: [2, 2]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x128x56x56+128x128x3x3,strides=2x2,paddings=1x1
  count: 1
  inputs:
    input: {shape: [4, 128, 56, 56]}
    filter: {shape: [128, 128, 3, 3]}
    out_grad: {shape: [4, 128, 28, 28]}
  attrs:
    strides: [2, 2]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+128x256x1x1
  count: 1
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [128, 256, 1, 1]}
    out_grad: {shape: [4, 128, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+256x64x1x1
  count: 4
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [256, 64, 1, 1]}
    out_grad: {shape: [4, 256, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+64x64x3x3,paddings=1x1
  count: 3
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [64, 64, 3, 3]}
    out_grad: {shape: [4, 64, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [1, 1]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x256x56x56+64x256x1x1
  count: 2
  inputs:
    input: {shape: [4, 256, 56, 56]}
    filter: {shape: [64, 256, 1, 1]}
    out_grad: {shape: [4, 64, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x64x56x56+64x64x1x1
  count: 1
  inputs:
    input: {shape: [4, 64, 56, 56]}
    filter: {shape: [64, 64, 1, 1]}
    out_grad: {shape: [4, 64, 56, 56]}
  attrs:
    strides: [1, 1]
    paddings: [0, 0]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
- name: traced-4x3x224x224+64x3x7x7,strides=2x2,paddings=3x3,only=filter_grad
  count: 1
  inputs:
    input: {shape: [4, 3, 224, 224]}
    filter: {shape: [64, 3, 7, 7]}
    out_grad: {shape: [4, 64, 112, 112]}
  attrs:
    strides: [2, 2]
    paddings: [3, 3]
    padding_algorithm: EXPLICIT
    dilations: [1, 1]
    groups: 1
    data_format: NCHW
  outputs: [filter_grad]
---
kernel: squared_l2_norm
dtypes: [float32]
cases:
- name: traced-64x3x7x7
  count: 1
  inputs:
    x: {shape: [64, 3, 7, 7]}
- name: traced-64
  count: 14
  inputs:
    x: {shape: [64]}
- name: traced-64x64x1x1
  count: 1
  inputs:
    x: {shape: [64, 64, 1, 1]}
- name: traced-64x64x3x3
  count: 3
  inputs:
    x: {shape: [64, 64, 3, 3]}
- name: traced-256x64x1x1
  count: 4
  inputs:
    x: {shape: [256, 64, 1, 1]}
- name: traced-256
  count: 32
  inputs:
    x: {shape: [256]}
- name: traced-64x256x1x1
  count: 2
  inputs:
    x: {shape: [64, 256, 1, 1]}
- name: traced-128x256x1x1
  count: 1
  inputs:
    x: {shape: [128, 256, 1, 1]}
- name: traced-128
  count: 16
  inputs:
    x: {shape: [128]}
- name: traced-128x128x3x3
  count: 4
  inputs:
    x: {shape: [128, 128, 3, 3]}
- name: traced-512x128x1x1
  count: 4
  inputs:
    x: {shape: [512, 128, 1, 1]}
- name: traced-512
  count: 22
  inputs:
    x: {shape: [512]}
- name: traced-512x256x1x1
  count: 1
  inputs:
    x: {shape: [512, 256, 1, 1]}
- name: traced-128x512x1x1
  count: 3
  inputs:
    x: {shape: [128, 512, 1, 1]}
- name: traced-256x512x1x1
  count: 1
  inputs:
    x: {shape: [256, 512, 1, 1]}
- name: traced-256x256x3x3
  count: 6
  inputs:
    x: {shape: [256, 256, 3, 3]}
- name: traced-1024x256x1x1
  count: 6
  inputs:
    x: {shape: [1024, 256, 1, 1]}
- name: traced-1024
  count: 14
  inputs:
    x: {shape: [1024]}
- name: traced-1024x512x1x1
  count: 1
  inputs:
    x: {shape: [1024, 512, 1, 1]}
- name: traced-256x1024x1x1
  count: 5
  inputs:
    x: {shape: [256, 1024, 1, 1]}
- name: traced-512x1024x1x1
  count: 1
  inputs:
    x: {shape: [512, 1024, 1, 1]}
- name: traced-512x512x3x3
  count: 3
  inputs:
    x: {shape: [512, 512, 3, 3]}
- name: traced-2048x512x1x1
  count: 3
  inputs:
    x: {shape: [2048, 512, 1, 1]}
- name: traced-2048
  count: 8
  inputs:
    x: {shape: [2048]}
- name: traced-2048x1024x1x1
  count: 1
  inputs:
    x: {shape: [2048, 1024, 1, 1]}
- name: traced-512x2048x1x1
  count: 2
  inputs:
    x: {shape: [512, 2048, 1, 1]}
- name: traced-2048x1000
  count: 1
  inputs:
    x: {shape: [2048, 1000]}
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
- name: traced-161x1
  count: 1
  inputs:
    x: {shape: [161, 1]}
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
kernel: multiply
dtypes: [float32]
cases:
- name: traced-64x3x7x7+1
  count: 1
  inputs:
    x: {shape: [64, 3, 7, 7]}
    y: {shape: [1]}
- name: traced-64+1
  count: 14
  inputs:
    x: {shape: [64]}
    y: {shape: [1]}
- name: traced-64x64x1x1+1
  count: 1
  inputs:
    x: {shape: [64, 64, 1, 1]}
    y: {shape: [1]}
- name: traced-64x64x3x3+1
  count: 3
  inputs:
    x: {shape: [64, 64, 3, 3]}
    y: {shape: [1]}
- name: traced-256x64x1x1+1
  count: 4
  inputs:
    x: {shape: [256, 64, 1, 1]}
    y: {shape: [1]}
- name: traced-256+1
  count: 32
  inputs:
    x: {shape: [256]}
    y: {shape: [1]}
- name: traced-64x256x1x1+1
  count: 2
  inputs:
    x: {shape: [64, 256, 1, 1]}
    y: {shape: [1]}
- name: traced-128x256x1x1+1
  count: 1
  inputs:
    x: {shape: [128, 256, 1, 1]}
    y: {shape: [1]}
- name: traced-128+1
  count: 16
  inputs:
    x: {shape: [128]}
    y: {shape: [1]}
- name: traced-128x128x3x3+1
  count: 4
  inputs:
    x: {shape: [128, 128, 3, 3]}
    y: {shape: [1]}
- name: traced-512x128x1x1+1
  count: 4
  inputs:
    x: {shape: [512, 128, 1, 1]}
    y: {shape: [1]}
- name: traced-512+1
  count: 22
  inputs:
    x: {shape: [512]}
    y: {shape: [1]}
- name: traced-512x256x1x1+1
  count: 1
  inputs:
    x: {shape: [512, 256, 1, 1]}
    y: {shape: [1]}
- name: traced-128x512x1x1+1
  count: 3
  inputs:
    x: {shape: [128, 512, 1, 1]}
    y: {shape: [1]}
- name: traced-256x512x1x1+1
  count: 1
  inputs:
    x: {shape: [256, 512, 1, 1]}
    y: {shape: [1]}
- name: traced-256x256x3x3+1
  count: 6
  inputs:
    x: {shape: [256, 256, 3, 3]}
    y: {shape: [1]}
- name: traced-1024x256x1x1+1
  count: 6
  inputs:
    x: {shape: [1024, 256, 1, 1]}
    y: {shape: [1]}
- name: traced-1024+1
  count: 14
  inputs:
    x: {shape: [1024]}
    y: {shape: [1]}
- name: traced-1024x512x1x1+1
  count: 1
  inputs:
    x: {shape: [1024, 512, 1, 1]}
    y: {shape: [1]}
- name: traced-256x1024x1x1+1
  count: 5
  inputs:
    x: {shape: [256, 1024, 1, 1]}
    y: {shape: [1]}
- name: traced-512x1024x1x1+1
  count: 1
  inputs:
    x: {shape: [512, 1024, 1, 1]}
    y: {shape: [1]}
- name: traced-512x512x3x3+1
  count: 3
  inputs:
    x: {shape: [512, 512, 3, 3]}
    y: {shape: [1]}
- name: traced-2048x512x1x1+1
  count: 3
  inputs:
    x: {shape: [2048, 512, 1, 1]}
    y: {shape: [1]}
- name: traced-2048+1
  count: 8
  inputs:
    x: {shape: [2048]}
    y: {shape: [1]}
- name: traced-2048x1024x1x1+1
  count: 1
  inputs:
    x: {shape: [2048, 1024, 1, 1]}
    y: {shape: [1]}
- name: traced-512x2048x1x1+1
  count: 2
  inputs:
    x: {shape: [512, 2048, 1, 1]}
    y: {shape: [1]}
- name: traced-2048x1000+1
  count: 1
  inputs:
    x: {shape: [2048, 1000]}
    y: {shape: [1]}
- name: traced-1000+1
  count: 1
  inputs:
    x: {shape: [1000]}
    y: {shape: [1]}
---
kernel: momentum
dtypes: [float32]
cases:
- name: traced-64x3x7x7+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [64, 3, 7, 7]}
    grad: {shape: [64, 3, 7, 7]}
    velocity: {shape: [64, 3, 7, 7]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64+0d,no=master_param
  count: 14
  inputs:
    param: {shape: [64]}
    grad: {shape: [64]}
    velocity: {shape: [64]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64x64x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [64, 64, 1, 1]}
    grad: {shape: [64, 64, 1, 1]}
    velocity: {shape: [64, 64, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64x64x3x3+0d,no=master_param
  count: 3
  inputs:
    param: {shape: [64, 64, 3, 3]}
    grad: {shape: [64, 64, 3, 3]}
    velocity: {shape: [64, 64, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-256x64x1x1+0d,no=master_param
  count: 4
  inputs:
    param: {shape: [256, 64, 1, 1]}
    grad: {shape: [256, 64, 1, 1]}
    velocity: {shape: [256, 64, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-256+0d,no=master_param
  count: 32
  inputs:
    param: {shape: [256]}
    grad: {shape: [256]}
    velocity: {shape: [256]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-64x256x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [64, 256, 1, 1]}
    grad: {shape: [64, 256, 1, 1]}
    velocity: {shape: [64, 256, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-128x256x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [128, 256, 1, 1]}
    grad: {shape: [128, 256, 1, 1]}
    velocity: {shape: [128, 256, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-128+0d,no=master_param
  count: 16
  inputs:
    param: {shape: [128]}
    grad: {shape: [128]}
    velocity: {shape: [128]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-128x128x3x3+0d,no=master_param
  count: 4
  inputs:
    param: {shape: [128, 128, 3, 3]}
    grad: {shape: [128, 128, 3, 3]}
    velocity: {shape: [128, 128, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512x128x1x1+0d,no=master_param
  count: 4
  inputs:
    param: {shape: [512, 128, 1, 1]}
    grad: {shape: [512, 128, 1, 1]}
    velocity: {shape: [512, 128, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512+0d,no=master_param
  count: 22
  inputs:
    param: {shape: [512]}
    grad: {shape: [512]}
    velocity: {shape: [512]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512x256x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [512, 256, 1, 1]}
    grad: {shape: [512, 256, 1, 1]}
    velocity: {shape: [512, 256, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-128x512x1x1+0d,no=master_param
  count: 3
  inputs:
    param: {shape: [128, 512, 1, 1]}
    grad: {shape: [128, 512, 1, 1]}
    velocity: {shape: [128, 512, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-256x512x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [256, 512, 1, 1]}
    grad: {shape: [256, 512, 1, 1]}
    velocity: {shape: [256, 512, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-256x256x3x3+0d,no=master_param
  count: 6
  inputs:
    param: {shape: [256, 256, 3, 3]}
    grad: {shape: [256, 256, 3, 3]}
    velocity: {shape: [256, 256, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1024x256x1x1+0d,no=master_param
  count: 6
  inputs:
    param: {shape: [1024, 256, 1, 1]}
    grad: {shape: [1024, 256, 1, 1]}
    velocity: {shape: [1024, 256, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1024+0d,no=master_param
  count: 14
  inputs:
    param: {shape: [1024]}
    grad: {shape: [1024]}
    velocity: {shape: [1024]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-1024x512x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [1024, 512, 1, 1]}
    grad: {shape: [1024, 512, 1, 1]}
    velocity: {shape: [1024, 512, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-256x1024x1x1+0d,no=master_param
  count: 5
  inputs:
    param: {shape: [256, 1024, 1, 1]}
    grad: {shape: [256, 1024, 1, 1]}
    velocity: {shape: [256, 1024, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512x1024x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [512, 1024, 1, 1]}
    grad: {shape: [512, 1024, 1, 1]}
    velocity: {shape: [512, 1024, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512x512x3x3+0d,no=master_param
  count: 3
  inputs:
    param: {shape: [512, 512, 3, 3]}
    grad: {shape: [512, 512, 3, 3]}
    velocity: {shape: [512, 512, 3, 3]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-2048x512x1x1+0d,no=master_param
  count: 3
  inputs:
    param: {shape: [2048, 512, 1, 1]}
    grad: {shape: [2048, 512, 1, 1]}
    velocity: {shape: [2048, 512, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-2048+0d,no=master_param
  count: 8
  inputs:
    param: {shape: [2048]}
    grad: {shape: [2048]}
    velocity: {shape: [2048]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-2048x1024x1x1+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [2048, 1024, 1, 1]}
    grad: {shape: [2048, 1024, 1, 1]}
    velocity: {shape: [2048, 1024, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-512x2048x1x1+0d,no=master_param
  count: 2
  inputs:
    param: {shape: [512, 2048, 1, 1]}
    grad: {shape: [512, 2048, 1, 1]}
    velocity: {shape: [512, 2048, 1, 1]}
    learning_rate: {shape: []}
  attrs: {mu: 0.9, use_nesterov: false, regularization_method: '', regularization_coeff: 0.0, multi_precision: false,
    rescale_grad: 1.0}
- name: traced-2048x1000+0d,no=master_param
  count: 1
  inputs:
    param: {shape: [2048, 1000]}
    grad: {shape: [2048, 1000]}
    velocity: {shape: [2048, 1000]}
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
