# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [0.75, -0.5]}
    expect: {out: [127.0, -85.0], out_scale: [0.75]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_dequantize_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [1.625, 1.375]}
    expect: {out: [1.625, 1.3690944910049438], out_scale: [1.625]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_channel_wise_quantize_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [[-0.125, 0.125, 1.5], [-1.5, 0.5, 1.0]]}
    expect: {out: [[-11.0, 11.0, 127.0], [-127.0, 42.0, 85.0]], out_scale: [1.5, 1.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_channel_wise_quantize_dequantize_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [[0.875, 1.5, 1.125], [0.875, 1.375, 0.0]]}
    expect: {out: [[0.874015748500824, 1.5, 1.1220471858978271], [0.876968502998352, 1.375, 0.0]], out_scale: [1.5, 1.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_moving_average_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [0.625, 2.0], in_scale: [2.0999999046325684], in_accum: [40.0], in_state: [1.899999976158142]}
    attrs: {moving_rate: 0.8999999761581421}
    expect: {out: [6.0, 18.0], out_scale: [14.022139549255371], out_state: [2.7100000381469727], out_accum: [38.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_dequantize_moving_average_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [0.625, -0.5], in_scale: [0.75], in_accum: [40.0], in_state: [1.0]}
    attrs: {moving_rate: 0.8999999761581421}
    expect: {out: [0.6071280241012573, -0.4553460478782654], out_scale: [19.276315689086914], out_state: [1.899999976158142], out_accum: [36.625]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: moving_average_abs_max_scale
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [0.5, -1.0], in_accum: [2.0999999046325684], in_state: [1.899999976158142]}
    attrs: {moving_rate: 0.8999999761581421}
    expect: {out: [0.5, -1.0], out_scale: [1.066420555114746], out_state: [2.7100000381469727], out_accum: [2.8899998664855957]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_range_abs_max
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [-1.375, 0.75], in_scale: [2.0999999046325684], iter: [1]}
    attrs: {window_size: 9}
    expect: {out: [-83.0, 45.0], out_scale: [2.0999999046325684], out_scales: [4.484155085839415e-44, 1.375, 1.5974802493302915e-43, 4.484155085839415e-44, 1.401298464324817e-43, 1.471363387541058e-43, 1.5974802493302915e-43, 1.4153114489680652e-43, 1.3872854796815689e-43]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: straight_through_estimator_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {out_grad: [-0.25, 1.0]}
    expect: {x_grad: [-0.25, 1.0]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_dequantize_abs_max_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {dout: [-0.25, -0.75]}
    expect: {dx: [-0.25, -0.75]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_channel_wise_quantize_dequantize_abs_max_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {dout: [0.5, 0.5]}
    expect: {dx: [0.5, 0.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_quantize_dequantize_moving_average_abs_max_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {dout: [-0.5, -0.875]}
    attrs: {moving_rate: 0.8999999761581421}
    expect: {dx: [-0.5, -0.875]}
