# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: lamb
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: [0.125, -0.875], grad: [-0.0, 0.375], learning_rate: [0.5], moment1: [-0.375, -0.375], moment2: [0.05702962551296663, 0.41033324791641085], beta1_pow: [0.8099999570846563], beta2_pow: [4.517916806295325e-05], master_param: [1.5, -1.25]}
    attrs: {weight_decay: 0.009999999776482582, beta1: 0.8999999761581421, beta2: 0.9990000128746033, epsilon: 9.999999974752427e-07}
    expect: {param_out: [0.5443601805717306, -0.7355383961412838], moment1_out: [-0.3374999910593033, -0.29999998211860657], moment2_out: [0.056972596621687466, 0.4100635431408811], beta1_pow_out: [0.7289999420642869], beta2_pow_out: [4.513398947655416e-05]}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: lars_momentum
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {param: {list: [[[-0.875, 0.625, -2.0], [0.375, 1.0, -1.25]]]}, velocity: {list: [[[0.25, -0.75, 0.5], [1.5, 3.125, 0.875]]]}, learning_rate: {list: [[0.5]]}, grad: {list: [[[-0.75, -0.125, 0.125], [-0.25, -1.0, 0.625]]]}, master_param: {list: [[[-1.5, -0.125, -1.875], [1.625, -0.375, -1.125]]]}}
    attrs: {weight_decay_arr: [0.25], mu: 0.8999999761581421, lars_coeff: 0.0010000000474974513}
    expect: {param_out: {list: [[[-1.0993629356480654, 1.2999794318479139, -2.44975338483076], [-0.9748972128837503, -1.812006718997572, -2.0377054818453004]]]}, velocity_out: {list: [[[0.22436293564806548, -0.674979431847914, 0.44975338483076005], [1.3498972128837503, 2.812006718997572, 0.7877054818453002]]]}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: update_loss_scaling
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {xs: {list: [[[2.0, -0.0, -0.625], [0.125, -0.5, 0.5]], [1.375, 0.0, -0.375]]}, found_infinite: [true], prev_loss_scaling: [1.5], in_good_steps: {shape: [1], data: [999], index_dtype: int32}, in_bad_steps: {shape: [1], data: [0], index_dtype: int32}}
    expect: {outs: {list: [[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], [0.0, 0.0, 0.0]]}, loss_scaling: [1.5], out_good_steps: {shape: [1], data: [0], index_dtype: int32}, out_bad_steps: {shape: [1], data: [1], index_dtype: int32}}
