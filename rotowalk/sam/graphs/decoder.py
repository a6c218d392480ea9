"""The mask decoder, and the embedding of a mask that prompts it."""

import numpy as np
from onnx_ir import Model, Value

from rotowalk.sam.graphs.sketch import Sketch
from rotowalk.sam.graphs.weights import Weights
from rotowalk.sam.grid import CHANNELS

HEADS = 8
MASKS = 4


def mask_embedding(g: Sketch, checkpoint: Weights) -> Model:
    """From one logit for each fine token."""
    weights = checkpoint / "prompt_encoder.mask_embed"
    x = g.input("logits", None)
    for number in 1, 2:
        layer = weights.linear(f"conv{number}")
        x = g.linear(g.rows(x, len(layer.matrix)), layer, exact=True)
        x = g.gelu(g.norm(x, weights / f"layer_norm{number}", 1e-6))
    return g.finish(embedding=g.linear(x, weights.linear("conv3"), exact=True))


def decoder(g: Sketch, checkpoint: Weights) -> Model:
    """Four masks, each with its predicted IoU and its object pointer."""
    weights = checkpoint / "mask_decoder"
    fine, middle = g.input("fine", None, 32), g.input("middle", None, 64)
    image, places, prompts = (g.input(n, None, CHANNELS) for n in ("image", "places", "prompts"))
    learnt = [weights[f"{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
    tokens = g("Concat", np.concatenate(learnt), prompts, axis=0)
    tokens, image = _two_way(g, weights / "transformer", tokens, image, places)

    x = g.rows(g.linear(image, weights.upscaling("upscale_conv1"), exact=True), 64)
    x = g.gelu(g.norm(g("Add", x, middle), weights / "upscale_layer_norm", 1e-6))
    x = g.rows(g.linear(x, weights.upscaling("upscale_conv2"), exact=True), 32)
    x = g.gelu(g("Add", x, fine))

    def head(layers: Weights, rows: list[int]) -> Value:
        return _perceptron(g, layers, g("Gather", tokens, rows))

    mask_rows = [2 + i for i in range(MASKS)]
    networks = weights.numbered("output_hypernetworks_mlps")
    filters = [head(each, [row]) for each, row in zip(networks, mask_rows, strict=True)]
    return g.finish(
        logits=g("Gemm", g("Concat", *filters, axis=0), x, transB=1),
        ious=g("Sigmoid", head(weights / "iou_prediction_head", [1])),
        pointers=head(checkpoint / "object_pointer_proj", mask_rows),
        presence=head(weights / "pred_obj_score_head", [0]),
    )


def _two_way(
    g: Sketch, weights: Weights, prompts: Value, image: Value, places: Value
) -> tuple[Value, Value]:
    def attend(layer: Weights, *inputs: Value) -> Value:
        queries, keys, values = (
            g("Unsqueeze", g.linear(x, layer.linear(f"{name}_proj"), exact=True), [0])
            for name, x in zip("qkv", inputs, strict=True)
        )
        attended = g("Squeeze", g.attention(queries, keys, values, HEADS), [0])
        return g.linear(attended, layer.linear("o_proj"), exact=True)

    def add(x: Value, change: Value, norm: Weights) -> Value:
        return g.norm(g("Add", x, change), norm, 1e-5)

    tokens = prompts
    for number, layer in enumerate(weights.numbered("layers")):
        if number == 0:
            tokens = attend(layer / "self_attn", tokens, tokens, tokens)
            tokens = g.norm(tokens, layer / "layer_norm1", 1e-5)
        else:
            asking = g("Add", tokens, prompts)
            change = attend(layer / "self_attn", asking, asking, tokens)
            tokens = add(tokens, change, layer / "layer_norm1")
        placed = g("Add", image, places)
        asking = g("Add", tokens, prompts)
        change = attend(layer / "cross_attn_token_to_image", asking, placed, image)
        tokens = add(tokens, change, layer / "layer_norm2")
        tokens = add(tokens, _perceptron(g, layer / "mlp", tokens), layer / "layer_norm3")
        asking = g("Add", tokens, prompts)
        change = attend(layer / "cross_attn_image_to_token", placed, asking, tokens)
        image = add(image, change, layer / "layer_norm4")
    asking, placed = g("Add", tokens, prompts), g("Add", image, places)
    change = attend(weights / "final_attn_token_to_image", asking, placed, image)
    return add(tokens, change, weights / "layer_norm_final_attn"), image


def _perceptron(g: Sketch, weights: Weights, x: Value) -> Value:
    hidden = ["proj_in", *(f"layers.{n}" for n in range(len(weights.numbered("layers"))))]
    for name in hidden:
        x = g("Relu", g.linear(x, weights.linear(name), exact=True))
    return g.linear(x, weights.linear("proj_out"), exact=True)
