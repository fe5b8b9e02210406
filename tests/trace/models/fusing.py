"""Runs a network in which the predictor fuses activations, a residual and attention's heads into oneDNN's kernels."""

import paddle
from paddle import inference, nn


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2D(3, 16, 3, padding=1), nn.BatchNorm2D(16), nn.ReLU())
        self.branch = nn.Sequential(nn.Conv2D(16, 16, 3, padding=1), nn.BatchNorm2D(16))
        activations = (nn.Hardswish(), nn.Hardsigmoid(), nn.ReLU6(), nn.Swish())
        self.mixers = nn.Sequential(*(layer for each in activations for layer in (nn.Conv2D(16, 16, 1), each)))
        self.encoder = nn.TransformerEncoderLayer(16, 2, 32, activation="gelu")

    def forward(self, x):
        x = self.stem(x)
        x = self.mixers(nn.functional.relu(x + self.branch(x)))
        return self.encoder(x.flatten(2).transpose([0, 2, 1]))


model = Net()
model.eval()
paddle.jit.save(model, "net", [paddle.static.InputSpec([2, 3, 6, 5])])
config = inference.Config("net.json", "net.pdiparams")
config.enable_onednn()
config.disable_glog_info()
inference.create_predictor(config).run([paddle.randn([2, 3, 6, 5])])
