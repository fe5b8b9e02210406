"""One step of small models of many kinds: python kinds.py NAME. A NAME of paddle.vision.models is that model."""

import sys

import paddle
import paddle.nn.functional as F
from paddle import nn
from paddle.vision import ops


def train(model, loss, optimizer=paddle.optimizer.AdamW):
    step = optimizer(0.01, parameters=model.parameters(), grad_clip=nn.ClipGradByGlobalNorm(1.0))
    loss.backward()
    step.step()


def experts():
    model = nn.LayerList(
        [nn.Linear(16, 4), *(nn.Sequential(nn.Linear(16, 32), nn.Silu(), nn.Linear(32, 16)) for _ in range(4))]
    )
    x = paddle.randn([24, 16])
    shares = F.softmax(model[0](x))
    weights, chosen = paddle.topk(shares, 2)
    out = paddle.zeros_like(x)
    for number in range(4):
        tokens, slots = paddle.nonzero(chosen == number).unbind(1)
        out = paddle.index_add(out, tokens, 0, model[number + 1](x[tokens]) * weights[tokens, slots].unsqueeze(1))
    load = paddle.bincount(chosen.flatten(), minlength=4).astype("float32")
    train(model, out.square().mean() + paddle.dot(load, shares.mean(0)) + shares.var())


def generation():
    embed, layer = nn.Embedding(50, 16), nn.TransformerEncoderLayer(16, 2, 32)
    layer.eval()
    ids = paddle.randint(0, 50, [2, 3])
    for _ in range(2):
        places = paddle.arange(ids.shape[1])
        angles = paddle.outer(places.astype("float32"), 1e4 ** -paddle.linspace(0, 1, 8))
        x = embed(ids) + paddle.concat([angles.sin(), angles.cos()], -1)
        mask = paddle.zeros([len(places)] * 2).masked_fill(places[:, None] < places[None], -1e9)
        logits = paddle.einsum("bd,vd->bv", layer(x, mask)[:, -1], embed.weight)
        logits = paddle.put_along_axis(logits, ids, paddle.take_along_axis(logits, ids, 1) / 1.2, 1)
        order = paddle.argsort(logits, descending=True)
        shares = F.softmax(paddle.index_sample(logits, order))
        dropped = paddle.roll(shares.cumsum(-1) > 0.9, 1, -1)
        dropped[:, 0] = False
        shares[dropped] = 0
        ids = paddle.concat([ids, paddle.index_sample(order, paddle.multinomial(shares))], 1)


def lstm():
    model = nn.LayerList([nn.Embedding(30, 8), nn.LSTM(8, 12, 2, "bidirect"), nn.GRU(24, 6), nn.Linear(6, 1)])
    lengths = paddle.to_tensor([7, 4, 5])
    out, _ = model[1](model[0](paddle.randint(0, 30, [3, 7])), sequence_length=lengths)
    out = model[2](out)[0] * F.sequence_mask(lengths, dtype="float32").unsqueeze(-1)
    loss = F.binary_cross_entropy(F.sigmoid(model[3](out.sum(1))), paddle.bernoulli(paddle.full([3, 1], 0.5)))
    train(model, loss, paddle.optimizer.RMSProp)


def ocr():
    stem = nn.Sequential(nn.Conv2D(1, 4, 3, padding=1), nn.BatchNorm2D(4), nn.PReLU(), nn.MaxPool2D([8, 2]))
    model = nn.LayerList([stem, nn.LSTM(4, 8), nn.Linear(8, 6), nn.Linear(2, 6)])
    grid = F.affine_grid(model[3](paddle.rand([2, 2])).reshape([2, 2, 3]), [2, 1, 8, 24])
    # Paddle's grid_sample_grad crashes unless the image wants a gradient too.
    image = paddle.to_tensor(paddle.rand([2, 1, 10, 30]), stop_gradient=False)
    features = stem(F.grid_sample(image, grid)).squeeze(2).transpose([0, 2, 1])
    logits, labels = model[2](model[1](features)[0]), paddle.randint(1, 6, [2, 4], "int32")
    loss = F.ctc_loss(logits.transpose([1, 0, 2]), labels, paddle.to_tensor([12, 10]), paddle.to_tensor([4, 3]))
    paddle.unique_consecutive(logits.argmax(-1)[0])
    train(model, loss, paddle.optimizer.Adadelta)


def detector():
    model = nn.LayerList([nn.Conv2D(3, 8, 3, 2, 1), nn.Conv2D(8, 8, 3, 2, 1), nn.Conv2D(8, 5, 1), nn.Linear(32, 4)])
    fine = F.relu(model[0](paddle.rand([1, 3, 16, 16])))
    fine = fine + F.interpolate(model[1](fine), scale_factor=2)
    found = model[2](fine).flatten(2)[0].t()
    centres = paddle.stack(paddle.meshgrid(paddle.arange(8.0), paddle.arange(8.0)), -1).reshape([-1, 2])
    boxes = paddle.concat([centres - found[:, :2].exp(), centres + found[:, 2:4].exp()], 1).clip(0, 8).detach()
    kept = boxes[ops.nms(boxes, 0.5, found[:, 4].detach())[:5]]
    refined = model[3](ops.roi_align(fine, kept, paddle.to_tensor([len(kept)], "int32"), 2).flatten(1))
    positive = paddle.rand([64]) > 0.7
    loss = F.smooth_l1_loss(refined, kept) + F.binary_cross_entropy_with_logits(found[:, 4], positive.astype("float32"))
    train(model, loss + paddle.masked_select(found[:, 0], positive).abs().sum(), paddle.optimizer.Momentum)


def segmenter():
    down = nn.Conv2D(3, 8, 3, 2, 1), nn.InstanceNorm2D(8), nn.LeakyReLU()
    up = nn.Conv2DTranspose(8, 12, 2, 2), nn.PixelShuffle(2), nn.Upsample([12, 12], mode="bilinear")
    model = nn.Sequential(nn.Pad2D(1, "reflect"), *down, *up)
    x = paddle.rand([2, 3, 8, 8])
    logits = model(paddle.concat([x, x.flip(3)])).transpose([0, 2, 3, 1])
    target = F.label_smooth(F.one_hot(paddle.randint(0, 3, [4, 12, 12]), 3))
    train(model, F.kl_div(F.log_softmax(logits), target), paddle.optimizer.Adamax)


def speech():
    model = nn.Sequential(nn.Conv1D(9, 8, 3), nn.GELU(), nn.AdaptiveAvgPool1D(1), nn.Flatten(), nn.Linear(8, 4))
    wave = paddle.randn([2, 100])
    wave.stop_gradient = False
    spectrum = paddle.signal.stft(wave, 16).abs().log1p()
    logits, labels = model((spectrum - spectrum.mean()) / spectrum.std()), paddle.randperm(4)[:2].unsqueeze(1)
    paddle.metric.accuracy(logits, labels)
    train(model, F.cross_entropy(F.normalize(logits), labels), paddle.optimizer.Adagrad)


def vision(name):
    model, side = getattr(paddle.vision.models, name)(num_classes=10), SIDES.get(name, 32)
    logits = model(paddle.rand([2, 1 if name == "LeNet" else 3, side, side]))
    loss = sum(
        F.cross_entropy(each, paddle.to_tensor([3, 7])) for each in (logits if name == "googlenet" else [logits])
    )
    train(model, loss, paddle.optimizer.Momentum)


SIDES = {"LeNet": 28, "alexnet": 224, "googlenet": 224, "inception_v3": 75}
# On smaller images their last batch norms see two values each, and the gradients explode.
SIDES |= dict.fromkeys(("densenet121", "mobilenet_v1", "mobilenet_v2", "mobilenet_v3_small", "shufflenet_v2_x0_25"), 96)

if __name__ == "__main__":
    paddle.seed(0)
    name = sys.argv[1]
    globals()[name]() if name in globals() else vision(name)
