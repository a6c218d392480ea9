"""Write golden.npz: what `transformers` computes on the scene.

Run it as `python -m tests.sam.make_golden`, with benchmarks/peer-requirements.txt installed.
"""

from pathlib import Path

import numpy as np
import torch
from transformers import Sam2VideoConfig, Sam2VideoInferenceSession, Sam2VideoModel

from benchmarks.peer import DEVIATION, MEAN, MODEL, REVISION
from tests.sam import scene


def small_model():
    config = Sam2VideoConfig.from_pretrained(MODEL, revision=REVISION)
    config.image_size = config.prompt_encoder_config.image_size = scene.SIDE
    config.vision_config.backbone_feature_sizes = [[scene.SIDE // n] * 2 for n in (4, 8, 16)]
    config.memory_attention_rope_feat_sizes = [scene.SIDE // 16] * 2
    return Sam2VideoModel.from_pretrained(MODEL, revision=REVISION, config=config).eval()


def tensors(model):
    pictures = np.array([scene.picture(n) for n in range(scene.FRAMES)])
    video = torch.from_numpy((pictures / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2).float()
    levels = model.get_image_features(video[:1], return_dict=True).fpn_hidden_states
    yield from zip(("fine", "middle", "coarse"), levels, strict=True)

    def prompted(**prompt):
        return model._single_frame_forward(pixel_values=video[:1], **prompt)

    clicks = torch.tensor([[scene.CLICKS]])
    one = prompted(input_points=clicks[:, :, :1, :2].float(), input_labels=clicks[:, :, :1, 2])
    yield from {"click": one.pred_masks, "click ious": one.iou_scores}.items()
    yield "click presence", one.object_score_logits
    two = {"input_points": clicks[..., :2].float(), "input_labels": clicks[..., 2]}
    yield "clicks", prompted(**two, input_masks=one.pred_masks, multimask_output=False).pred_masks
    box = torch.tensor([[scene.BOX]]).float()
    yield "box", prompted(input_boxes=box, multimask_output=False).pred_masks

    # In a clip of under 16 frames, it would scale the pointers' ages by the clip's length.
    longer = video.repeat(6, 1, 1, 1)
    session = Sam2VideoInferenceSession(longer, scene.SIDE, scene.SIDE, dtype=torch.float32)
    first = torch.from_numpy(scene.mask(0))[None, None]
    session.add_mask_inputs(session.obj_id_to_idx(1), 0, first)
    session.obj_with_new_inputs = [1]
    conditioned = []
    model.memory_attention.register_forward_hook(lambda *call: conditioned.append(call[-1]))
    for frame in range(scene.FRAMES):
        model(inference_session=session, frame_idx=frame)
        yield f"memory {frame}", session.get_output(0, frame, "maskmem_features", frame == 0)
        yield f"pointer {frame}", session.get_output(0, frame, "object_pointer", frame == 0)
        if frame:
            yield f"conditioned {frame}", conditioned[-1]
            yield f"mask {frame}", session.get_output(0, frame, "pred_masks", False)


if __name__ == "__main__":
    with torch.inference_mode():
        golden = {name: scene.sample(t.float().numpy()) for name, t in tensors(small_model())}
    np.savez_compressed(Path(__file__).with_name("golden.npz"), **golden)
