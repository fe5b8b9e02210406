"""`predictor.py LAYOUT on|off` exports a small CNN, and runs it with oneDNN or without."""

import sys

import numpy as np
import paddle
from paddle import inference, nn

layout = {"data_format": sys.argv[1]}
shape = [2, 3, 12, 10] if sys.argv[1] == "NCHW" else [2, 12, 10, 3]
layers = [nn.Conv2D(3, 16, 3, bias_attr=False, **layout), nn.MaxPool2D(2, **layout), nn.BatchNorm2D(16, **layout)]
layers += [nn.ReLU(), nn.BatchNorm2D(16, **layout), nn.Flatten(), nn.LayerNorm(320), nn.Linear(320, 4), nn.Softmax()]
model = nn.Sequential(*layers)
model.eval()
paddle.jit.save(model, "net", [paddle.static.InputSpec(shape)])
config = inference.Config("net.json", "net.pdiparams")
config.enable_onednn() if sys.argv[2] == "on" else config.disable_onednn()
config.disable_glog_info()
predictor = inference.create_predictor(config)
for seed in range(2):
    predictor.run([paddle.to_tensor(np.random.default_rng(seed).random(shape, np.float32))])
