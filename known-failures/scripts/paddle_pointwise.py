import paddle

# %% relu-nan
print(paddle.nn.functional.relu(paddle.to_tensor([float("nan")])).item())  # 0.0, not nan

# %% equal-within-1e-15
print(paddle.equal(paddle.to_tensor([1e-16]), paddle.to_tensor([0.0])).item())  # True, not False
