# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_dequantize_max_abs
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.0, -0.875], scale: [0.75]}
    expect: {out: [0.0, -0.00516732283464567]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dequantize_abs_max
cases:
  - name: recorded
    dtypes: [int8]
    inputs: {x: [-33, 60], scale: [0.75]}
    expect: {out: [-0.1948818862438202, 0.35433071851730347]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: fake_channel_wise_dequantize_max_abs
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[1.125, -0.625, -0.875], [-0.25, 2.0, 0.5]], scales: {list: [[0.003, 2.1]]}}
    expect: {out: [[2.65748031496063e-05, -1.4763779527559055e-05, -2.066929133858268e-05], [-0.004133858267716535, 0.03307086614173228, 0.00826771653543307]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: quantize_linear
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {x: [[-2.125, -1.625, -0.375], [1.375, 1.375, 1.125]], scale: [0.003000000026077032], zero_point: [0.0], in_accum: [40.0], in_state: [1.899999976158142]}
    attrs: {quant_axis: -1}
    expect: {out: [[-128.0, -128.0, -128.0], [127.0, 127.0, 127.0]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: dequantize_linear
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [[-1.75, -1.625, -0.75], [0.5, 1.0, -1.625]], scale: [40.0], zero_point: [0.0], in_accum: [-0.75], in_state: [-0.125]}
    attrs: {quant_axis: -1}
    expect: {out: [[-0.5511811023622047, -0.5118110236220472, -0.23622047244094488], [0.15748031496062992, 0.31496062992125984, -0.5118110236220472]]}
