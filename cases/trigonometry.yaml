# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: sin
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.9092974268256817, 0, 0.479425538604203, 0.1411200080598672]}
---
kernel: sin_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-0.4161468365471424, 2, -0.8775825618903728, -0.4949962483002227]}
---
kernel: sin_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect:
      dx: [0.45464871341284085, 0, 1.438276615812609, -0.1411200080598672]
      ddout: [-0.2080734182735712, -1, 2.6327476856711183, -1.9799849932008908]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dx: [-31.65778513216168+19.596010414216064j], ddout: [9.150066820210796-7.122970390435735j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.6875], dout: [-0.875], ddx: [-0.875]}
    expect: {dx: [-0.4858710456366906], ddout: [-0.6762305778834126]}
---
kernel: sin_triple_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs:
      x: [-2, 0, 0.5, 3]
      dout: [1, 2, -1, 0.5]
      ddx: [0.5, -1, 3, 2]
      d_dx_new: [2, 0.25, -0.5, 1]
      d_ddout: [-1, 1.5, 2, 0.5]
    expect:
      d_x_new: [-0.03850187686569845, 0.5, -4.192927074460777, 0.8488724885405782]
      d_dout: [0.9092974268256817, 0, 0.7191383079063045, -0.2822400161197344]
      d_ddx: [2.234741690198506, 1.5, 1.515452354478644, -0.5655562523301563]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j], d_dx_new: [3+1j], d_ddout: [3+1j]}
    expect:
      d_x_new: [-123.15845333426964-51.63369349014128j]
      d_dout: [-13.568621857199709-34.67147941066986j]
      d_ddx: [-28.611513910254484+30.78442681869113j]
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.75], dout: [0.9375], ddx: [0.9375], d_dx_new: [0.9375], d_ddout: [0.9375]}
    expect: {d_x_new: [-1.2019896163411006], d_dout: [-0.5990965664267585], d_ddx: [0.08686174814244862]}
---
kernel: cos
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.4161468365471424, 1, 0.8775825618903728, -0.9899924966004454]}
---
kernel: cos_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.9092974268256817, 0, 0.479425538604203, -0.0705600040299336]}
---
kernel: cos_double_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect:
      dx: [0.2080734182735712, 2, 2.6327476856711183, 0.9899924966004454]
      ddout: [0.45464871341284085, 0, -1.438276615812609, -0.2822400161197344]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dx: [-20.327230070196656-30.518977991518j], ddout: [-7.537734498226898-9.044581637480988j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.765625], dout: [0.80859375], ddx: [0.40234375]}
    expect: {dx: [-0.2345483665640746], ddout: [-0.2788192808842607]}
---
kernel: cos_triple_grad
cases:
  - name: by-value
    dtypes: [float32, float64, complex64, complex128, float16, bfloat16]
    inputs:
      x: [-2, 0, 0.5, 3]
      dout: [1, 2, -1, 0.5]
      ddx: [0.5, -1, 3, 2]
      d_dx_new: [2, 0.25, -0.5, 1]
      d_ddout: [-1, 1.5, 2, 0.5]
    expect:
      d_x_new: [-1.117370845099253, 1.5, -4.5463570634359325, 1.1311125046603125]
      d_dout: [0.4161468365471424, 0.25, 1.3163738428355591, 1.9799849932008908]
      d_ddx: [-0.0770037537313969, -0.5, -1.3976423581535924, 0.4244362442702891]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j], d_dx_new: [3+1j], d_ddout: [3+1j]}
    expect:
      d_x_new: [55.050114912072324-120.96479436632787j]
      d_dout: [-34.57317085106813+12.218844351096408j]
      d_ddx: [-31.784166651266766-27.805953380469347j]
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.75], dout: [0.9375], ddx: [0.9375], d_dx_new: [0.9375], d_ddout: [0.9375]}
    expect: {d_x_new: [-0.0814328888835455], d_dout: [-0.6430859199086316], d_ddx: [-1.2821222574305073]}
---
kernel: tan
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [2.185039863261519, 0, 0.5463024898437905, -0.1425465430742778]}
---
kernel: tan_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [5.774399204041917, 2, -1.2984464104095248, 0.5101597584712134]}
---
kernel: asin
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5]}
    expect: {out: [-0.848062078981481, 0, 0.1253278311680654, 0.5235987755982989]}
---
kernel: asin_grad
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1.5118578920369088, 2, -1.0079052613579391, 0.5773502691896258]}
---
kernel: acos
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5]}
    expect: {out: [2.4188584057763776, 1.5707963267948966, 1.445468495626831, 1.0471975511965976]}
---
kernel: acos_grad
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-1.5118578920369088, -2, 1.0079052613579391, -0.5773502691896258]}
---
kernel: atan
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.1071487177940904, 0, 0.4636476090008061, 1.2490457723982544]}
---
kernel: atan_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.2, 2, -0.8, 0.05]}
---
kernel: atan2
cases:
  - name: by-value
    dtypes: [float32, float64, float16, bfloat16]
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5]}
    expect: {out: [-1.1071487177940904, 0, 2.677945044588987, 1.4056476493802699]}
---
kernel: atan2_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], y: [1, 2, -1, 0.5], out_grad: [0.5, -1, 3, 2]}
    expect:
      x_grad: [0.1, -0.5, -2.4000000000000004, 0.10810810810810811]
      y_grad: [0.2, 0, -1.2000000000000002, -0.6486486486486487]
  - name: empty-one-output
    dtypes: [float32]
    inputs: {x: {shape: [0], data: []}, y: {shape: [0], data: []}, out_grad: {shape: [0], data: []}}
    outputs: [x_grad]
    expect: {x_grad: {shape: [0], data: []}}
---
kernel: sinh
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-3.626860407847019, 0, 0.5210953054937474, 10.017874927409903]}
  - name: early-overflow
    dtypes: [float32, bfloat16]
    inputs: {x: {fill: 89, shape: [64]}}
    expect: {out: {fill: 2.2448064095871728e+38, shape: [64]}}
  - name: early-overflow-2
    dtypes: [float64]
    inputs: {x: {fill: 710, shape: [64]}}
    expect: {out: {fill: 1.1169973830808557e+308, shape: [64]}}
---
kernel: sinh_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [3.7621956910836314, 2, -1.1276259652063807, 5.033830997888883]}
---
kernel: cosh
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [3.7621956910836314, 1, 1.1276259652063807, 10.067661995777765]}
  - name: early-overflow
    dtypes: [float32, bfloat16]
    inputs: {x: {fill: 89, shape: [64]}}
    expect: {out: {fill: 2.2448064095871728e+38, shape: [64]}}
  - name: early-overflow-2
    dtypes: [float64]
    inputs: {x: {fill: 710, shape: [64]}}
    expect: {out: {fill: 1.1169973830808557e+308, shape: [64]}}
---
kernel: cosh_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-3.626860407847019, 0, -0.5210953054937474, 5.008937463704951]}
---
kernel: asinh
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.4436354751788103, 0, 0.48121182505960347, 1.8184464592320668]}
---
kernel: asinh_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.4472135954999579, 2, -0.8944271909999159, 0.15811388300841897]}
  - name: square-overflows
    dtypes: [float32]
    inputs: {x: {fill: 1e+30, shape: [64]}, dout: {fill: 1, shape: [64]}}
    expect: {dx: {fill: 9.999999999999999e-31, shape: [64]}}
---
kernel: acosh
cases:
  - name: by-value
    inputs: {x: [1.25, 2, 3, 10]}
    expect: {out: [0.6931471805599453, 1.3169578969248166, 1.762747174039086, 2.993222846126381]}
---
kernel: acosh_grad
cases:
  - name: by-value
    inputs: {x: [1.25, 2, 3, 10], dout: [1, 2, -1, 0.5]}
    expect: {dx: [1.3333333333333333, 1.1547005383792517, -0.35355339059327373, 0.050251890762960605]}
  - name: square-overflows
    dtypes: [float32]
    inputs: {x: {fill: 1e+30, shape: [64]}, dout: {fill: 1, shape: [64]}}
    expect: {dx: {fill: 9.999999999999999e-31, shape: [64]}}
  - name: left-half-plane
    dtypes: [complex64, complex128]
    inputs: {x: [-1+2j], dout: [1]}
    expect: {dx: [-0.16089856322639565+0.3884434935075093j]}
---
kernel: atanh
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5]}
    expect: {out: [-0.9729550745276566, 0, 0.12565721414045303, 0.5493061443340548]}
---
kernel: atanh_grad
cases:
  - name: by-value
    inputs: {x: [-0.75, 0, 0.125, 0.5], dout: [1, 2, -1, 0.5]}
    expect: {dx: [2.2857142857142856, 2, -1.0158730158730158, 0.6666666666666666]}
