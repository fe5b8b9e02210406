# Expected values were computed by PyTorch 2.13 in float64.
kernel: conv2d
cases:
  - name: strided
    inputs:
      input: [[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[0, 1, 0], [2, 0, -1], [1, 1, 3]]]]
      filter: [[[[1, 0], [-1, 2]], [[2, 1], [0, 3]]]]
    attrs: {strides: [2, 1], paddings: [1, 0, 0, 0]}
    expect: {out: [[[[6, 4], [20, 23]]]]}
  - name: invalid-channels
    inputs: {input: {shape: [1, 3, 4, 4]}, filter: {shape: [2, 2, 1, 1]}}
    expect: {error: invalid_argument}
  - name: invalid-window
    inputs: {input: {shape: [1, 1, 2, 2]}, filter: {shape: [1, 1, 3, 3]}}
    expect: {error: invalid_argument}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 3, 224, 224]}, filter: {shape: [64, 3, 7, 7]}}
    attrs: {strides: [2, 2], paddings: [3, 3]}
  - name: resnet50-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 64, 56, 56]}, filter: {shape: [64, 64, 3, 3]}}
    attrs: {paddings: [1, 1]}
  - name: resnet50-1x1
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 256, 56, 56]}, filter: {shape: [64, 256, 1, 1]}}
  - name: resnet50-3x3-strided
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 28, 28, 256]}, filter: {shape: [256, 256, 3, 3]}}
    attrs: {strides: [2, 2], paddings: [1, 1], data_format: NHWC}
  - name: resnet50-last-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 512, 7, 7]}, filter: {shape: [512, 512, 3, 3]}}
    attrs: {paddings: [1, 1]}
  - name: same-ignores-dilations-nchw
    inputs: {input: {shape: [2, 4, 9, 12]}, filter: {shape: [3, 4, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [1, 1], data_format: NCHW}
  - name: same-ignores-dilations-nhwc
    inputs: {input: {shape: [2, 9, 12, 4]}, filter: {shape: [3, 4, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [2, 3], data_format: NHWC}
---
kernel: conv2d_grad
cases:
  - name: strided
    inputs:
      input: [[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[0, 1, 0], [2, 0, -1], [1, 1, 3]]]]
      filter: [[[[1, 0], [-1, 2]], [[2, 1], [0, 3]]]]
      out_grad: [[[[1, 2], [-1, 3]]]]
    attrs: {strides: [2, 1], paddings: [1, 0, 0, 0]}
    expect:
      input_grad: [[[[-1, 0, 4], [-1, 3, 0], [1, -5, 6]], [[0, 3, 6], [-2, 5, 3], [0, -3, 9]]]]
      filter_grad: [[[[11, 13], [22, 27]], [[-2, -3], [4, 9]]]]
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 3, 224, 224]}, filter: {shape: [64, 3, 7, 7]}}
    attrs: {strides: [2, 2], paddings: [3, 3]}
  - name: resnet50-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 64, 56, 56]}, filter: {shape: [64, 64, 3, 3]}}
    attrs: {paddings: [1, 1]}
  - name: resnet50-1x1
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 256, 56, 56]}, filter: {shape: [64, 256, 1, 1]}}
  - name: resnet50-3x3-strided
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 28, 28, 256]}, filter: {shape: [256, 256, 3, 3]}}
    attrs: {strides: [2, 2], paddings: [1, 1], data_format: NHWC}
  - name: resnet50-last-3x3
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 512, 7, 7]}, filter: {shape: [512, 512, 3, 3]}}
    attrs: {paddings: [1, 1]}
  - name: same-ignores-dilations-nchw
    inputs: {input: {shape: [2, 4, 9, 12]}, filter: {shape: [3, 4, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [1, 1], data_format: NCHW}
  - name: same-ignores-dilations-nhwc
    inputs: {input: {shape: [2, 9, 12, 4]}, filter: {shape: [3, 4, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [2, 3], data_format: NHWC}
---
kernel: depthwise_conv2d
cases:
  - name: two-channels
    inputs:
      input: [[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[0, 1, 0], [2, 0, -1], [1, 1, 3]]]]
      filter: [[[[1, 0], [-1, 2]]], [[[2, 1], [0, 3]]]]
    attrs: {groups: 2}
    expect: {out: [[[[7, 9], [13, 15]], [[1, -1], [7, 8]]]]}
  - name: invalid-groups
    inputs: {input: {shape: [1, 2, 4, 4]}, filter: {shape: [2, 2, 1, 1]}}
    attrs: {groups: 1}
    expect: {error: invalid_argument}
  - name: resnet50-width
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 64, 56, 56]}, filter: {shape: [64, 1, 3, 3]}}
    attrs: {groups: 64, paddings: [1, 1]}
  - name: same-ignores-dilations-nchw
    inputs: {input: {shape: [2, 4, 9, 12]}, filter: {shape: [4, 1, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [1, 1], data_format: NCHW, groups: 4}
  - name: same-ignores-dilations-nhwc
    inputs: {input: {shape: [2, 9, 12, 4]}, filter: {shape: [4, 1, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [2, 3], data_format: NHWC, groups: 4}
---
kernel: depthwise_conv2d_grad
cases:
  - name: two-channels
    inputs:
      input: [[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[0, 1, 0], [2, 0, -1], [1, 1, 3]]]]
      filter: [[[[1, 0], [-1, 2]]], [[[2, 1], [0, 3]]]]
      out_grad: [[[[1, 2], [-1, 3]], [[0, 1], [2, -2]]]]
    attrs: {groups: 2}
    expect:
      input_grad: [[[[1, 2, 0], [-2, 3, 4], [1, -5, 6]], [[0, 2, 1], [4, -2, 1], [0, 6, -6]]]]
      filter_grad: [[[[16, 21], [31, 36]]], [[[5, 2], [0, -5]]]]
  - name: resnet50-width
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [16, 64, 56, 56]}, filter: {shape: [64, 1, 3, 3]}}
    attrs: {groups: 64, paddings: [1, 1]}
  - name: same-ignores-dilations-nchw
    inputs: {input: {shape: [2, 4, 9, 12]}, filter: {shape: [4, 1, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [1, 1], data_format: NCHW, groups: 4}
  - name: same-ignores-dilations-nhwc
    inputs: {input: {shape: [2, 9, 12, 4]}, filter: {shape: [4, 1, 3, 2]}}
    attrs: {padding_algorithm: SAME, dilations: [2, 3], strides: [2, 3], data_format: NHWC, groups: 4}
