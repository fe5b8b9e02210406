# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: bce_loss
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0.2648599148920171, 0.20393656004274427], label: [0.46475203118843983, 0.5920216289743594]}
    expect: {out: [0.7821409690918193, 1.0343328438838522]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: bce_loss_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [0.37629645515298993, 0.28560879957931296], label: [0.0, 0.2757514474174935], out_grad: [1.375, -0.5]}
    expect: {input_grad: [2.2045730080583037, -0.02415586514211597]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: sigmoid_cross_entropy_with_logits
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.625, 0.5], label: [0.3347568911586684, 0.6221557782330865], pos_weight: [0.7343984137071103, 0.6283542450965318]}
    expect: {out: [0.3580591636225492, 0.4868103963955881]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: sigmoid_cross_entropy_with_logits_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [0.0, 2.0], label: [0.5124277357118728, 0.8769123804472911], pos_weight: [0.12466984556203779, 0.9556710876161655], out_grad: [-0.125, 0.375]}
    expect: {in_grad: [-0.053154667688388536, 0.00343831253130256]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: huber_loss
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [-0.375, 0.5], label: [0.375, 0.375]}
    expect: {out: [0.28125, 0.0078125], residual: [0.75, -0.125]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: huber_loss_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {residual: [0.15491496746419875, -0.7204204842038489], out_grad: [0.625, 0.125]}
    expect: {input_grad: [-0.09682185466512422, 0.0900525605254811], label_grad: [0.09682185466512422, -0.0900525605254811]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kldiv_loss
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.125, -0.125], label: [0.1717592513627184, 0.14980916910344383]}
    expect: {out: -0.27339114158905575}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: kldiv_loss_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.875, 1.625], label: [0.8294166924987297, 1.6237933588073727], d_out: -0.25}
    expect: {d_x: [0.10367708656234122, 0.2029741698509216]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: log_loss
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {input: [[0.547031044960022], [0.05245305970311165]], label: [[0.2662446200847626], [0.1299976110458374]]}
    attrs: {epsilon: 9.999999747378752e-05}
    expect: {out: [[0.7414854764938354], [0.42974695563316345]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: log_loss_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {input: [[0.14318832755088806], [0.9197097420692444]], label: [[0.4828402101993561], [0.09274628013372421]], out_grad: [[0.125], [0.375]]}
    attrs: {epsilon: 9.999999747378752e-05}
    expect: {in_grad: [[-0.3457743525505066], [4.1942949295043945]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: hinge_loss
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {logits: [[-0.125], [-0.875]], labels: [[1.0], [0.0]]}
    expect: {loss: [[1.125], [0.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: hinge_loss_grad
cases:
  - name: recorded
    dtypes: [float32]
    inputs: {logits: [[0.125], [0.125]], labels: [[0.0], [1.0]], loss_grad: [[-0.5], [1.125]]}
    expect: {logits_grad: [[-0.5], [-1.125]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: identity_loss
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.5, -0.375]}
    expect: {out: -0.4375}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: identity_loss_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {x: [-0.625, 1.5], out_grad: -1.0}
    expect: {x_grad: [-0.5, -0.5]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: label_smooth
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {label: [[1.125, 1.0, -2.0], [-0.5, 0.75, -1.625]], prior_dist: [[0.25, 1.25, 0.0]]}
    attrs: {epsilon: 0.10000000149011612}
    expect: {out: [[1.0374999735504389, 1.0249999780207872, -1.7999999523162842], [-0.424999987706542, 0.7999999839812517, -1.462499961256981]]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: label_smooth_grad
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {out_grad: [[-0.75, 0.5, -1.25], [-1.125, 0.375, -0.25]]}
    attrs: {epsilon: 0.10000000149011612}
    expect: {label_grad: [[-0.6749999821186066, 0.44999998807907104, -1.1249999701976776], [-1.0124999731779099, 0.3374999910593033, -0.22499999403953552]]}
