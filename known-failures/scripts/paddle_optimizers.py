import paddle


def parameter(value, dtype="float32"):
    """Its gradient is 1."""
    made = paddle.create_parameter([1], dtype, default_initializer=paddle.nn.initializer.Constant(value))
    made.sum().backward()
    return made


# %% adamw-lr-ratio
param, grad, rate, beta1, beta2 = (paddle.to_tensor([value]) for value in (1.0, 1.0, 0.5, 0.9, 0.999))
state = paddle.zeros([1]), paddle.zeros([1]), None, beta1, beta2, None, None
lr_ratio = 0.5
paddle._C_ops.adamw_(param, grad, rate, *state, 0.9, 0.999, 1e-8, lr_ratio, 0.0, True, False, 1000, False, False, False)
print(round(param.item(), 3))  # 0.5, not 0.75

# %% momentum-rescale
p = parameter(1)
paddle.optimizer.Momentum(0.5, parameters=[p], rescale_grad=0.25).step()
print(p.item())  # 0.5, not 0.875

# %% master-param
p = parameter(1, "bfloat16")
optimizer = paddle.optimizer.SGD(2**-10, parameters=[p], multi_precision=True)
for _ in range(256):
    optimizer.step()
print(p.item())  # 1.0, not 0.75

# %% sgd-bfloat16
p = parameter(0.30078125, "bfloat16")
paddle.optimizer.SGD(0.3, parameters=[p]).step()
print(p.item())  # 0.0, not 0.00078
