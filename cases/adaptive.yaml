# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: adagrad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [-0.375, 0.625], grad: [-0.875, -0.375], moment: [0.36475030324491037, 0.6075670283648027], learning_rate: [0.001], master_param: [-0.625, 1.375]}
    attrs: {epsilon: 9.999999974752427e-07}
    expect: {param_out: [-0.37417700667208137, 0.6254335350626494], moment_out: [1.1303753032449104, 0.7481920283648027]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: adadelta
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [0.875, 1.375], grad: [-1.5, -0.5], avg_squared_grad: [0.9181566506936146, 1.4036626554903102], avg_squared_update: [1.551863873291793, 0.451047570421898], learning_rate: [0.5], master_param: [1.25, -0.5]}
    attrs: {rho: 0.949999988079071, epsilon: 9.999999974752427e-07}
    expect: {param_out: [1.8165106928289407, 1.5197212411829653], avg_squared_grad_out: [0.9847488340357439, 1.3459795089630642], avg_squared_update_out: [1.6515591803386576, 0.43268403505250375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: adamax
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [2.625, 2.0], grad: [-0.125, 0.625], learning_rate: [0.03], moment: [-2.625, -1.125], inf_norm: [0.17915133303252462, 0.6331301359108067], beta1_pow: [0.8099999570846563], master_param: [-0.75, 0.25]}
    attrs: {beta1: 0.8999999761581421, beta2: 0.9990000128746033, epsilon: 9.99999993922529e-09}
    expect: {param_out: [4.720297026279207, 2.237155202091664], moment_out: [-2.3749999403953552, -0.9499999582767487], inf_norm_out: [0.17897219400599437, 0.6324970239261951]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: rmsprop
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [1.25, -1.5], mean_square: [1.3057153026534445, 3.514361093335041], grad: [-1.75, -0.125], moment: [-1.375, 1.25], learning_rate: [0.001], mean_grad: [-0.869690047397104, -0.10120599352867449], master_param: [-0.75, 0.375]}
    attrs: {epsilon: 1.000000013351432e-10, decay: 0.8999999761581421, momentum: 0.8999999761581421}
    expect: {param_out: [2.4889377814730693, -2.6249297020787656], moment_out: [-1.2389377814730695, 1.1249297020787654], mean_square_out: [1.4813938142731111, 3.164487400585168]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: nadam
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [-2.125, -0.75], grad: [0.25, -0.125], learning_rate: [0.03], momentum_decay_pow: [0.69253399582448, 0.69253399582448], beta2_pow: [0.9990000128746033, 0.9990000128746033], mu_product: [1.0, 1.0], moment1: [1.25, 1.75], moment2: [0.2268162468587569, 1.1834220939647202], master_param: [-0.375, -0.5]}
    attrs: {beta1: 0.8999999761581421, beta2: 0.9990000128746033, epsilon: 9.99999993922529e-09, momentum_decay: 0.004000000189989805}
    expect: {param_out: [-2.1275374259343045, -0.7509363080925535], momentum_decay_pow_out: [0.6648326359915008, 0.6648326359915008], beta2_pow_out: [0.9980010257234575, 0.9980010257234575], mu_product_out: [0.4507341844055422, 0.4507341844055422], moment1_out: [1.149999976158142, 1.5624999552965164], moment2_out: [0.22665193272740464, 1.1822543119056799]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: radam
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [0.25, 1.125], grad: [0.375, 0.875], learning_rate: [0.03], beta1_pow: [1.7478249495597477e-46, 1.7478249495597477e-46], beta2_pow: [1.0, 1.0], rho: [999.012874769029, 999.012874769029], moment1: [0.75, 0.0], moment2: [0.3867658226011914, 0.29579800007648543], master_param: [1.625, -1.5]}
    attrs: {beta1: 0.8999999761581421, beta2: 0.9990000128746033, epsilon: 9.99999993922529e-09}
    expect: {param_out: [0.2286250002682209, 1.1223749993741512], beta1_pow_out: [1.573042412932379e-46, 1.573042412932379e-46], beta2_pow_out: [0.9990000128746033, 0.9990000128746033], rho_out: [999.012874769029, 999.012874769029], moment1_out: [0.7124999910593033, 0.08750002086162567], moment2_out: [0.3865196849475557, 0.2962678210275727]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: asgd
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [0.25, -1.0], grad: [0.5, 1.375], learning_rate: [0.03], d: [-0.5, -2.5], y: [1.25, 0.75], n: [3.0], master_param: [1.375, 0.25]}
    expect: {param_out: [0.2625, -0.98125], d_out: [-1.25, -1.875], y_out: [0.5, 1.375]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: rprop
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [1.25, -1.125], grad: [0.5, 0.625], prev: [1.25, 1.125], learning_rate: [1.295429513999324, 1.1697251704808576], master_param: [0.75, 0.125], learning_rate_range: [1.0e-05, 50.0], etas: [0.5, 1.2]}
    expect: {param_out: [-0.3045154167991886, -2.528670204577029], prev_out: [0.5, 0.625], learning_rate_out: [1.5545154167991886, 1.403670204577029]}
