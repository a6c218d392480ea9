"""The image encoder: Hiera and its feature pyramid.

Tokens stay in the order of `Grid` throughout. Then every attention window and every 2x2 pool is a
run of neighbouring rows, and nothing is ever moved.
"""

import numpy as np
from onnx_ir import DataType, Model, Value

from rotowalk.sam.graphs.sketch import Sketch
from rotowalk.sam.graphs.weights import Weights

MEAN = 255 * np.array([0.485, 0.456, 0.406])
DEVIATION = 255 * np.array([0.229, 0.224, 0.225])

HEAD_CHANNELS = 96
EPSILON = 1e-6

GLOBAL_BLOCKS = (5, 7, 9)


def encoder(g: Sketch, checkpoint: Weights) -> Model:
    weights = checkpoint / "vision_encoder"
    pixels = g.input("pixels", 1, 3, None, None, dtype=DataType.UINT8)
    order = g.input("order", None, dtype=DataType.INT64)
    positions = g.input("positions", None, None)
    cells, groups = (g.input(name, 1, dtype=DataType.INT64) for name in ("cells", "groups"))

    patches = weights / "backbone.patch_embed.projection"
    x = g("Sub", g("Cast", pixels, to=DataType.FLOAT), MEAN[:, None, None])
    kernel = patches["weight"] / DEVIATION[:, None, None]
    x = g("Conv", x, kernel, patches["bias"], strides=[4, 4], pads=[3] * 4)
    x = g("Gather", g.rows(g("Transpose", x, perm=[0, 2, 3, 1]), len(kernel)), order)
    x = g("Add", x, positions)

    stages: list[Value] = []
    for number, block in enumerate(weights.numbered("backbone.blocks")):
        windows = cells if len(stages) < 2 else groups
        if "proj" in block:
            stages.append(x)
        x = _block(g, block, x, [1] if number in GLOBAL_BLOCKS else windows)

    neck, decoder = weights / "neck.convs", checkpoint / "mask_decoder"
    fine, middle, coarse = stages
    fours = g.rows(g.linear(coarse, neck.linear(1), exact=True), 4, 256)
    return g.finish(
        fine=g.linear(fine, neck.linear(3).then(decoder.linear("conv_s0")), exact=True),
        middle=g.linear(middle, neck.linear(2).then(decoder.linear("conv_s1")), exact=True),
        coarse=g.rows(g("Add", fours, g.rows(g.linear(x, neck.linear(0), True), 1, 256)), 256),
    )


def _block(g: Sketch, weights: Weights, x: Value, windows: Value | list[int]) -> Value:
    """The first block of a stage has a projection, and pools its queries."""
    normal, affine = g.standardised(x, weights, "layer_norm1", EPSILON)
    layers = affine.then(weights.linear("attn.qkv")).split(3)
    channels = len(layers[0].bias)
    queries, keys, values = (g.linear(normal, layer) for layer in layers)
    if "proj" in weights:
        wider = g.linear(normal, affine.then(weights.linear("proj")))
        x, queries = (
            g("ReduceMax", g.rows(each, 4, channels), [1], keepdims=0) for each in (wider, queries)
        )
    shape = g("Concat", windows, [-1, channels], axis=0)
    queries, keys, values = (g("Reshape", each, shape) for each in (queries, keys, values))
    attended = g.rows(g.attention(queries, keys, values, channels // HEAD_CHANNELS), channels)
    x = g("Add", x, g.linear(attended, weights.linear("attn.proj")))

    normal, affine = g.standardised(x, weights, "layer_norm2", EPSILON)
    hidden = g.gelu(g.linear(normal, affine.then(weights.linear("mlp.proj_in"))))
    return g("Add", x, g.linear(hidden, weights.linear("mlp.proj_out")))
