"""From the checkpoint to a folder that `Network` can load."""

from pathlib import Path

import numpy as np
import onnx_ir as ir
from safetensors.numpy import load_file

from rotowalk.sam.graphs.decoder import decoder, mask_embedding
from rotowalk.sam.graphs.encoder import encoder
from rotowalk.sam.graphs.memory import memory_attention, memory_encoder
from rotowalk.sam.graphs.sketch import Sketch
from rotowalk.sam.graphs.weights import Weights

TABLES = {
    "background": "vision_encoder.backbone.pos_embed",
    "cell": "vision_encoder.backbone.pos_embed_window",
    "frequencies": "shared_image_embedding.positional_embedding",
    "point_kinds": "prompt_encoder.point_embed.weight",
    "no_point": "prompt_encoder.not_a_point_embed.weight",
    "no_mask": "prompt_encoder.no_mask_embed.weight",
    "no_memory": "no_memory_embedding",
    "no_object": "no_object_pointer",
    "ages": "memory_temporal_positional_encoding",
    "pointer_age_matrix": "temporal_positional_encoding_projection_layer.weight",
    "pointer_age_bias": "temporal_positional_encoding_projection_layer.bias",
    "mask_kernel": "mask_downsample.weight",
    "mask_bias": "mask_downsample.bias",
}
"""The small tensors that are used outside the graphs."""


def write_graphs(checkpoint: Path, folder: Path, quantised: bool) -> None:
    weights = Weights(load_file(checkpoint))
    for part in encoder, memory_attention, decoder, mask_embedding, memory_encoder:
        ir.save(part(Sketch(quantised), weights), folder / f"{part.__name__}.onnx")
    tables = {name: weights[source].squeeze() for name, source in TABLES.items()}
    np.savez(folder / "tables.npz", allow_pickle=False, **tables)
