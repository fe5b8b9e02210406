# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: gelu
cases:
  - name: exact
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.04550026389635842, 0, 0.34573123063700656, 2.99595030590511]}
  - name: tanh-form
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {approximate: true}
    expect: {out: [-0.04540230591222494, 0, 0.34571400982514394, 2.996362607918227]}
  - name: gpt2-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 3072]}}
    attrs: {approximate: true}
---
kernel: gelu_grad
cases:
  - name: exact
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    expect: {x_grad: [-0.08523180107819692, 1, -0.8674951246561629, 0.505972823602092]}
  - name: tanh-form
    inputs: {x: [-2, 0, 0.5, 3], out_grad: [1, 2, -1, 0.5]}
    attrs: {approximate: true}
    expect: {x_grad: [-0.0860992566236183, 1, -0.8673699035346424, 0.5057920833154848]}
  - name: gpt2-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 3072]}}
    attrs: {approximate: true}
---
kernel: tanh
cases:
  - name: both-signs
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.9640275800758169, 0, 0.46211715726000974, 0.9950547536867305]}
---
kernel: tanh_grad
cases:
  - name: from-out
    inputs: {out: [-0.5, 0, 0.75], dout: [2, 1, -4]}
    expect: {dx: [1.5, 1, -1.75]}
---
kernel: tanh_double_grad
cases:
  - name: from-out
    inputs: {out: [-0.5, 0, 0.75], dout: [2, 1, -4], ddx: [1, 3, 0.5]}
    expect: {dout_new: [2, 0, 3], ddout: [0.75, 3, 0.21875]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {out: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dout_new: [-20+40j], ddout: [16-8j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [0.94921875], dout: [0.68359375], ddx: [0.5]}
    expect: {dout_new: [-0.6488800048828125], ddout: [0.04949188232421875]}
---
kernel: tanh_triple_grad
cases:
  - name: by-value
    inputs:
      out: [-0.75, 0, 0.125, 0.5]
      dout: [1, 2, -1, 0.5]
      ddx: [0.5, -1, 3, 2]
      d_dout_new: [2, 0.25, -0.5, 1]
      d_ddout: [-1, 1.5, 2, 0.5]
    expect: {d_out_new: [-2.75, 1, -4.5, -3], d_dout: [1.5, 0, 0.375, -2], d_ddx: [2.5625, 1.5, 1.84375, -0.125]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {out: [1+2j], dout: [3+1j], ddx: [3+1j], d_dout_new: [3+1j], d_ddout: [3+1j]}
    expect: {d_out_new: [-80+60j], d_dout: [8-44j], d_ddx: [-12+56j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [0.75], dout: [-1.3125], ddx: [-1.3125], d_dout_new: [-1.3125], d_ddout: [-1.3125]}
    expect: {d_out_new: [1.93798828125], d_dout: [-2.583984375], d_ddx: [-3.158203125]}
---
kernel: stanh
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.495702374161884, 0, 0.5542465365876736, 1.6553755594458273]}
---
kernel: stanh_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.27613225428836424, 2.2993059826436024, -1.0297061462660393, 0.03983616172291574]}
---
kernel: tanh_shrink
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-1.035972419924183, 0, 0.03788284273999026, 2.0049452463132695]}
---
kernel: tanh_shrink_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.9293491751468356, 0, -0.2135522670340726, 0.4950669814172799]}
---
kernel: sigmoid
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0.11920292202211755, 0.5, 0.6224593312018546, 0.9525741268224334]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5]}
    expect: {out: [0.6224593312018546]}
---
kernel: sigmoid_grad
cases:
  - name: by-value
    inputs: {out: [0.125, 0.25, 0.5, 0.875], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.109375, 0.375, -0.25, 0.0546875]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {out: [0.6953125], dout: [0.4609375]}
    # Written values get twice the bound, which would hide it. In float64: {dx: [0.09765100479125977]}
---
kernel: sigmoid_double_grad
cases:
  - name: by-value
    inputs: {out: [0.125, 0.25, 0.5, 0.875], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect: {dout_new: [0.375, -1, 0, -0.75], ddout: [0.0546875, -0.1875, 0.75, 0.21875]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {out: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dout_new: [-10+40j], ddout: [14-2j]}
---
kernel: sigmoid_triple_grad
cases:
  - name: by-value
    inputs:
      out: [0.125, 0.25, 0.5, 0.875]
      dout: [1, 2, -1, 0.5]
      ddx: [0.5, -1, 3, 2]
      d_dout_new: [2, 0.25, -0.5, 1]
      d_ddout: [-1, 1.5, 2, 0.5]
    expect:
      d_out_new: [-2.375, 0.25, -3, -2.75]
      d_dout: [0.75, -0.125, 0, -1.5]
      d_ddx: [1.390625, 0.53125, 0.5, -0.3203125]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {out: [1+2j], dout: [3+1j], ddx: [3+1j], d_dout_new: [3+1j], d_ddout: [3+1j]}
    expect: {d_out_new: [-70+60j], d_dout: [16-38j], d_ddx: [50j]}
---
kernel: logsigmoid
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-2.1269280110429727, -0.6931471805599453, -0.4740769841801067, -0.04858735157374206]}
  - name: minus-infinity
    dtypes: [float32, float64]
    inputs: {x: [-.inf]}
    expect: {out: [-.inf]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5]}
    expect: {out: [-0.4740769841801067]}
---
kernel: logsigmoid_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.8807970779778824, 1, -0.37754066879814546, 0.023712936588783394]}
  - name: minus-infinity
    dtypes: [float32, float64]
    inputs: {x: [-.inf], dout: [1]}
    expect: {dx: [1]}
  - name: exp-overflows
    dtypes: [complex64, complex128]
    inputs: {x: [-1000], dout: [1]}
    expect: {dx: [1]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5], dout: [1]}
    expect: {dx: [0.37754066879814546]}
---
kernel: logit
cases:
  - name: by-value
    inputs: {x: [0.125, 0.25, 0.5, 0.875]}
    expect: {out: [-1.9459101490553135, -1.0986122886681098, 0, 1.9459101490553132]}
---
kernel: logit_grad
cases:
  - name: by-value
    inputs: {x: [0.125, 0.25, 0.5, 0.875], dout: [1, 2, -1, 0.5]}
    expect: {dx: [9.142857142857142, 10.666666666666666, -4, 4.571428571428571]}
---
kernel: silu
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.2384058440442351, 0, 0.3112296656009273, 2.8577223804672998]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5]}
    expect: {out: [0.3112296656009273]}
  - name: llama-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}}
---
kernel: silu_grad
cases:
  - name: by-value
    inputs:
      x: [-2, 0, 0.5, 3]
      out: [-0.2384058440442351, 0, 0.3112296656009273, 2.8577223804672998]
      dout: [0.5, -1, 3, 2]
    expect: {dx: [-0.04539212439244773, -0.5, 2.2198835619079555, 2.1762082120303385]}
  - name: exp-overflows
    dtypes: [float32, float64]
    inputs: {x: [-1000], out: [0], dout: [1]}
    expect: {dx: [0]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5], out: [0.3112296656009273], dout: [1]}
    expect: {dx: [0.7399611873026519]}
  - name: exp-overflows-2
    dtypes: [complex64]
    inputs: {x: [-84.75+23.25j], out: [0+0j], dout: [1+0j]}
    expect: {dx: [7.468924131694002e-36-1.1332202840132186e-35j]}
  - name: llama-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}}
---
kernel: swish
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.2384058440442351, 0, 0.3112296656009273, 2.8577223804672998]}
---
kernel: swish_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-0.09078424878489547, 1, -0.7399611873026519, 0.5440520530075846]}
---
kernel: softplus
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [0.1269280110429725, 0.6931471805599453, 0.9740769841801067, 3.048587351573742]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5]}
    expect: {out: [0.9740769841801067]}
---
kernel: softplus_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.11920292202211755, 1, -0.6224593312018546, 0.4762870634112166]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5], dout: [1]}
    expect: {dx: [0.6224593312018546]}
---
kernel: softplus_double_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5], ddx: [0.5, -1, 3, 2]}
    expect:
      dx: [0.05249679270175325, -0.5, -0.7050111366047834, 0.045176659730912]
      ddout: [0.05960146101105877, -0.5, 1.8673779936055637, 1.9051482536448665]
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j], ddx: [3+1j]}
    expect: {dx: [1.4088880756994153+4.207182797053217j], ddout: [2.6608073864349993+2.231731482416808j]}
  - name: rounds-once
    dtypes: [float16]
    inputs: {x: [0.3125], dout: [0.9375], ddx: [0.9375]}
    expect: {dx: [0.2144482632199667], ddout: [0.5414019048616986]}
  - name: full-precision
    dtypes: [complex128]
    inputs: {x: [0.5], dout: [1], ddx: [1]}
    expect: {dx: [0.2350037122015945], ddout: [0.6224593312018546]}
---
kernel: mish
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.2525014826957089, 0, 0.3752452113048951, 2.9865350049679575]}
---
kernel: mish_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [-0.1083550924203939, 1.2, -0.8864243753577272, 0.5105534554647218]}
  - name: above-threshold
    dtypes: [float32, float64]
    inputs: {x: [3], dout: [1]}
    attrs: {threshold: 2.5}
    expect: {dx: [1.024652865183051]}
---
kernel: softsign
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3]}
    expect: {out: [-0.6666666666666666, 0, 0.3333333333333333, 0.75]}
---
kernel: softsign_grad
cases:
  - name: by-value
    inputs: {x: [-2, 0, 0.5, 3], dout: [1, 2, -1, 0.5]}
    expect: {dx: [0.1111111111111111, 2, -0.4444444444444444, 0.03125]}
  - name: conjugates
    dtypes: [complex64, complex128]
    inputs: {x: [1+2j], dout: [3+1j]}
    expect: {dx: [0.7135254915624211-0.11803398874989479j]}
---
kernel: swiglu
cases:
  - name: halves
    inputs: {x: [[1, -2, 3, 0.5]]}
    expect: {z: [[2.193175735890015, -0.11920292202211755]]}
  - name: invalid-odd-extent
    inputs: {x: {shape: [3]}}
    expect: {error: invalid_argument}
  - name: llama-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}, y: {shape: [1, 2048, 11008]}}
---
kernel: swiglu_grad
cases:
  - name: two-operands
    inputs: {x: [1, -2], y: [3, 0.5], dz: [2, -1]}
    expect: {dx: [5.566023071228921, 0.04539212439244773], dy: [1.4621171572600098, 0.2384058440442351]}
  - name: llama-hidden
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}, y: {shape: [1, 2048, 11008]}}
