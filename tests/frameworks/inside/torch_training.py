"""Two small models, trained through `cpu`'s kernels alone, have PyTorch's losses."""

from functools import partial

import numpy as np
import torch
from torch.nn import functional

from phi_run.runner import call

run = partial(call, backend="cpu", threads=1)
STEPS = 5


class Tape:
    """Each kernel that runs leaves the call of its gradient, which maps the upstream gradient to those of `sources`."""

    def __init__(self):
        self.entries = []

    def keep(self, out, sources, gradient):
        self.entries.append((out, sources, gradient))
        return out

    def gradients(self, loss, weights):
        found = {id(loss): [run("full_like", x=loss, val=1)]}
        for out, sources, gradient in reversed(self.entries):
            shares = gradient(run("add_n", x=found[id(out)]))
            for source, share in zip(sources, shares if isinstance(shares, tuple | list) else [shares], strict=True):
                found.setdefault(id(source), []).append(share)
        return {name: run("add_n", x=found[id(each)]) for name, each in weights.items()}

    def binary(self, name, x, y, **attrs):
        gradient = partial(run, f"{name}_grad", x=x, y=y, **attrs)
        return self.keep(run(name, x=x, y=y, **attrs), [x, y], lambda up: gradient(dout=up))

    def reshape(self, x, shape):
        return self.keep(run("reshape", x=x, shape=shape), [x], lambda up: run("reshape_grad", x=x, out_grad=up))

    def transpose(self, x, axis):
        return self.keep(
            run("transpose", x=x, axis=axis), [x], lambda up: run("transpose_grad", out_grad=up, axis=axis)
        )

    def layer_norm(self, x, scale, bias):
        given = {"x": x, "scale": scale, "bias": bias, "begin_norm_axis": 2}
        out, mean, variance = run("layer_norm", **given)
        gradient = partial(run, "layer_norm_grad", mean=mean, variance=variance, **given)
        return self.keep(out, [x, scale, bias], lambda up: gradient(out_grad=up))

    def loss(self, logits, label):
        softmax, each = run("cross_entropy_with_softmax", logits=logits, label=label)
        gradient = partial(run, "cross_entropy_with_softmax_grad", label=label, softmax=softmax)
        self.keep(each, [logits], lambda up: gradient(loss_grad=up))
        return self.keep(run("mean_all", x=each), [each], lambda up: run("mean_all_grad", x=each, out_grad=up))


def drawn(rng, **shapes):
    return {name: (0.3 * rng.standard_normal(shape)).astype(np.float32) for name, shape in shapes.items()}


def torch_losses(weights, loss_of, optimizer):
    weights = {name: torch.tensor(each, requires_grad=True) for name, each in weights.items()}
    optimizer, losses = optimizer(weights.values()), []
    for _ in range(STEPS):
        optimizer.zero_grad()
        losses.append((loss := loss_of(weights)).item())
        loss.backward()
        optimizer.step()
    return losses


def transformer(tape, w, ids, label):
    x = run("embedding", inputx=ids, weight=w["words"])
    tape.keep(x, [w["words"]], lambda up: run("embedding_grad", input=ids, weight=w["words"], out_grad=up))
    packed = tape.binary("matmul", tape.layer_norm(x, w["scale"], w["bias"]), w["qkv"])

    def heads(at):
        box = {"axes": [2], "starts": [8 * at], "ends": [8 * at + 8]}
        part = tape.keep(
            run("slice", input=packed, **box), [packed], lambda up: run("slice_grad", input=packed, out_grad=up, **box)
        )
        return tape.transpose(tape.reshape(part, [3, 5, 2, 4]), [0, 2, 1, 3])

    scores = tape.binary("matmul", heads(0), heads(1), transpose_y=True)
    scaled = tape.keep(run("scale", x=scores, scale=0.5), [scores], lambda up: run("scale", x=up, scale=0.5))
    masked = tape.binary("add", scaled, run("triu", x=run("full", shape=[5, 5], val=-np.inf), diagonal=1))
    chances = run("softmax", x=masked)
    tape.keep(chances, [masked], lambda up: run("softmax_grad", out=chances, out_grad=up))
    mixed = tape.reshape(tape.transpose(tape.binary("matmul", chances, heads(2)), [0, 2, 1, 3]), [3, 5, 8])
    x = tape.binary("add", x, mixed)
    wide = tape.binary("matmul", x, w["up"])
    gated = tape.keep(run("swiglu", x=wide), [wide], lambda up: run("swiglu_grad", x=wide, dz=up)[0])
    x = tape.binary("add", x, tape.binary("matmul", gated, w["down"]))
    return tape.loss(tape.binary("matmul", x, w["words"], transpose_y=True), label)


def test_a_transformer():
    rng = np.random.default_rng(0)
    w = drawn(rng, words=(11, 8), scale=(8,), bias=(8,), qkv=(8, 24), up=(8, 32), down=(16, 8))
    ids, label = rng.integers(11, size=(3, 5)), rng.integers(11, size=(3, 5, 1))

    def loss_of(w):
        x = functional.embedding(torch.tensor(ids), w["words"])
        packed = functional.layer_norm(x, (8,), w["scale"], w["bias"]) @ w["qkv"]
        heads = (each.reshape(3, 5, 2, 4).transpose(1, 2) for each in packed.split(8, 2))
        x = x + functional.scaled_dot_product_attention(*heads, is_causal=True).transpose(1, 2).reshape(3, 5, 8)
        gate, up = (x @ w["up"]).chunk(2, -1)
        x = x + (functional.silu(gate) * up) @ w["down"]
        return functional.cross_entropy((x @ w["words"].T).reshape(15, 11), torch.tensor(label).reshape(15))

    expected, losses = torch_losses(w, loss_of, partial(torch.optim.AdamW, lr=0.03, weight_decay=0.1)), []
    names = ("moment1", "moment2", "moment2_max", "beta1_pow", "beta2_pow")
    states = {name: [0 * each, 0 * each, None, np.float32([0.9]), np.float32([0.999])] for name, each in w.items()}
    for _ in range(STEPS):
        losses.append(loss := transformer(tape := Tape(), w, ids, label))
        for name, grad in tape.gradients(loss, w).items():
            state = dict(zip(names, states[name], strict=True))
            w[name], *states[name], _ = run(
                "adamw", param=w[name], grad=grad, learning_rate=np.float32([0.03]), coeff=0.1, **state
            )
    np.testing.assert_allclose(losses, expected, rtol=1e-5)
    assert losses[-1] < 0.8 * losses[0]


def convnet(tape, w, running, images, label):
    def convolved(name, x, filter, **attrs):
        gradient = partial(run, f"{name}_grad", input=x, filter=filter, **attrs)
        return tape.keep(run(name, input=x, filter=filter, **attrs), [x, filter], lambda up: gradient(out_grad=up))

    def pooled(x, **attrs):
        out = run("pool2d", x=x, **attrs)
        return tape.keep(out, [x], lambda up: run("pool2d_grad", x=x, out=out, dout=up, **attrs))

    given = {
        "x": convolved("conv2d", images, w["stem"], strides=[2, 2], paddings=[1, 1]),
        "scale": w["scale"],
        "bias": w["bias"],
    }
    y, running["mean"], running["variance"], mean, inverse, _ = run("batch_norm", **given, **running)
    gradient = partial(run, "batch_norm_grad", saved_mean=mean, saved_variance=inverse, **given)
    tape.keep(y, list(given.values()), lambda up: gradient(y_grad=up))
    active = run("relu", x=y)
    tape.keep(active, [y], lambda up: run("relu_grad", out=active, dout=up))
    x = pooled(active, kernel_size=[3, 3], strides=[2, 2], paddings=[1, 1])
    x = tape.binary("add", x, convolved("depthwise_conv2d", x, w["block"], paddings=[1, 1], groups=6))
    x = pooled(x, kernel_size=[1, 1], pooling_type="avg", adaptive=True)
    flat = tape.keep(run("flatten", x=x, start_axis=1), [x], lambda up: run("flatten_grad", x=x, out_grad=up))
    return tape.loss(tape.binary("matmul", flat, w["classes"]), label)


def test_a_convolutional_network():
    rng = np.random.default_rng(0)
    w = drawn(rng, stem=(6, 3, 3, 3), scale=(6,), bias=(6,), block=(6, 1, 3, 3), classes=(6, 4))
    images, label = drawn(rng, x=(5, 3, 12, 12))["x"], rng.integers(4, size=(5, 1))
    mean, variance = torch.zeros(6), torch.ones(6)

    def loss_of(w):
        x = functional.conv2d(torch.tensor(images), w["stem"], stride=2, padding=1)
        x = functional.max_pool2d(functional.batch_norm(x, mean, variance, w["scale"], w["bias"], True).relu(), 3, 2, 1)
        x = x + functional.conv2d(x, w["block"], padding=1, groups=6)
        return functional.cross_entropy(x.mean((2, 3)) @ w["classes"], torch.tensor(label[:, 0]))

    sgd = partial(torch.optim.SGD, lr=0.1, momentum=0.9, nesterov=True, weight_decay=0.01)
    expected, losses, velocities = torch_losses(w, loss_of, sgd), [], {name: 0 * each for name, each in w.items()}
    running = {"mean": np.zeros(6, np.float32), "variance": np.ones(6, np.float32)}
    attrs = {"use_nesterov": True, "regularization_method": "l2_decay", "regularization_coeff": 0.01}
    for _ in range(STEPS):
        losses.append(loss := convnet(tape := Tape(), w, running, images, label))
        for name, grad in tape.gradients(loss, w).items():
            step = partial(run, "momentum", learning_rate=np.float32([0.1]), **attrs)
            w[name], velocities[name], _ = step(param=w[name], grad=grad, velocity=velocities[name])
    np.testing.assert_allclose(losses, expected, rtol=1e-5)
    np.testing.assert_allclose(running["mean"], mean, atol=1e-6)
    assert losses[-1] < 0.95 * losses[0]
