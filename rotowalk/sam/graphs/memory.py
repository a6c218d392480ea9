"""The memory encoder, and the attention that reads its memories."""

from onnx_ir import Model, Value

from rotowalk.sam.graphs.sketch import Sketch
from rotowalk.sam.graphs.weights import Weights, without_dead
from rotowalk.sam.grid import CHANNELS, MEMORY_CHANNELS


def memory_encoder(g: Sketch, checkpoint: Weights) -> Model:
    """From features (1, rows, columns, channels) and a mask's probabilities at 16 times that."""
    weights = checkpoint / "memory_encoder"
    features = g.input("features", 1, None, None, CHANNELS)
    x = g("Sub", g("Mul", g.input("mask", 1, 1, None, None), 20.0), 10.0)
    for layer in weights.numbered("mask_downsampler.layers"):
        # With the kernels centred, the norm over channels has no mean to take away.
        kernel, bias = (layer[name] - layer[name].mean(0) for name in ("conv.weight", "conv.bias"))
        x = g("Conv", x, kernel, bias, strides=[2, 2], pads=[1] * 4)
        spread = g("Sqrt", g("Add", g("ReduceMean", g("Mul", x, x), [1]), 1e-6))
        scale, shift = (layer[f"layer_norm.{name}"][:, None, None] for name in ("weight", "bias"))
        x = g.gelu(g("Add", g("Mul", g("Div", x, spread), scale), shift))
    x = g.linear(_channels_last(g, x), weights.linear("mask_downsampler.final_conv"), exact=True)
    x = g("Add", x, g.linear(features, weights.linear("feature_projection"), exact=True))

    for layer in weights.numbered("memory_fuser.layers"):
        depthwise = layer["depthwise_conv.weight"], layer["depthwise_conv.bias"]
        planes = g("Transpose", x, perm=[0, 3, 1, 2])
        mixed = _channels_last(g, g("Conv", planes, *depthwise, group=CHANNELS, pads=[3] * 4))
        normal, affine = g.standardised(mixed, layer, "layer_norm", 1e-6)
        hidden = g.gelu(g.linear(normal, affine.then(layer.linear("pointwise_conv1"))))
        x = g("Add", x, g.linear(hidden, layer.linear("pointwise_conv2").scaled(layer["scale"])))
    memory = g.linear(x, weights.linear("projection"), exact=True)
    return g.finish(memory=g.rows(memory, MEMORY_CHANNELS))


def memory_attention(g: Sketch, checkpoint: Weights) -> Model:
    """Memory tokens may be any selection. Each brings its rotation and the log of its weight."""
    weights = checkpoint / "memory_attention"
    x = g.input("features", None, CHANNELS)
    keys, values = (g.input(name, None, MEMORY_CHANNELS) for name in ("keys", "values"))
    log_weights = g.input("log_weights", None)
    here, there = (
        [g.input(f"{name}_{part}", 1, None, CHANNELS // 2) for part in ("cos", "sin")]
        for name in ("query", "key")
    )

    def rotated(tokens: Value, angles: list[Value]) -> Value:
        batch = g("Unsqueeze", tokens, [0])
        return g.rows(g("RotaryEmbedding", batch, *angles, interleaved=1, num_heads=1), CHANNELS)

    def attend(queries: Value, keys: Value, values: Value, bias: Value | None = None) -> Value:
        return g("MatMul", g("Softmax", g.scores(queries, keys, CHANNELS**-0.5, bias)), values)

    # With one head, the projection of the values can wait until after they are averaged.
    for layer in weights.numbered("layers"):
        own, cross = layer / "self_attn", layer / "cross_attn_image"
        normal, affine = g.standardised(x, layer, "layer_norm1", 1e-5)
        queries, own_keys = (
            rotated(g.linear(normal, affine.then(own.linear(name))), here)
            for name in ("q_proj", "k_proj")
        )
        out = affine.then(own.linear("v_proj")).then(own.linear("o_proj"))
        x = g("Add", x, g.linear(attend(queries, own_keys, normal), out))

        normal, affine = g.standardised(x, layer, "layer_norm2", 1e-5)
        queries = rotated(g.linear(normal, affine.then(cross.linear("q_proj"))), here)
        past_keys = rotated(g.linear(keys, cross.linear("k_proj")), there)
        out = cross.linear("v_proj").then(cross.linear("o_proj"))
        x = g("Add", x, g.linear(attend(queries, past_keys, values, log_weights), out, exact=True))

        normal, affine = g.standardised(x, layer, "layer_norm3", 1e-5)
        first, second = without_dead(layer.linear("linear1"), layer.linear("linear2"))
        x = g("Add", x, g.linear(g("Relu", g.linear(normal, affine.then(first))), second))
    return g.finish(conditioned=g.norm(x, weights / "layer_norm", 1e-5))


def _channels_last(g: Sketch, planes: Value) -> Value:
    return g("Transpose", planes, perm=[0, 2, 3, 1])
