# Expected values follow from the definitions, by exact arithmetic.
kernel: pool2d
cases:
  - name: largest
    inputs: {x: [[[[1, 8, 8], [4, 2, 6]]]]}
    attrs: {kernel_size: [2, 2]}
    expect: {out: [[[[8, 8]]]]}
  - name: exclusive-average
    inputs: {x: [[[[1, 8, 8], [4, 2, 6]]]]}
    attrs: {kernel_size: [2, 2], strides: [2, 2], paddings: [0, 1], pooling_type: avg}
    expect: {out: [[[[2.5, 6]]]]}
  - name: inclusive-average
    inputs: {x: [[[[1, 8, 8], [4, 2, 6]]]]}
    attrs: {kernel_size: [2, 2], strides: [2, 2], paddings: [0, 1], pooling_type: avg, exclusive: false}
    expect: {out: [[[[1.25, 6]]]]}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 64, 112, 112]}}
    attrs: {kernel_size: [3, 3], strides: [2, 2], paddings: [1, 1]}
  - name: resnet50-last
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 2048, 7, 7]}}
    attrs: {kernel_size: [1, 1], pooling_type: avg, adaptive: true}
---
kernel: pool2d_grad
cases:
  - name: first-of-a-tie-adds-up
    inputs: {x: [[[[1, 8, 8], [4, 2, 6]]]], out: [[[[8, 8]]]], dout: [[[[1, 2]]]]}
    attrs: {kernel_size: [2, 2]}
    expect: {dx: [[[[0, 3, 0], [0, 0, 0]]]]}
  - name: rounds-once
    dtypes: [float16, bfloat16]
    inputs: {x: [[[[0, 1, 0]]]], out: [[[[1, 1, 1]]]], dout: [[[[4096, 1, -4096]]]]}
    attrs: {kernel_size: [1, 3], strides: [1, 1], paddings: [0, 1]}
    expect: {dx: [[[[0, 1, 0]]]]}
  - name: resnet50-stem
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 64, 112, 112]}}
    attrs: {kernel_size: [3, 3], strides: [2, 2], paddings: [1, 1]}
  - name: resnet50-last
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [16, 2048, 7, 7]}}
    attrs: {kernel_size: [1, 1], pooling_type: avg, adaptive: true}
