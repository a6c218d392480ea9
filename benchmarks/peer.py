"""Time the peer, SAM 2.1 tiny on whole frames, and print its seconds a frame as JSON.

This runs in an environment of its own, which has PyTorch and not Rotowalk.
Usage: python peer.py IMAGE_FOLDER FIRST_MASK
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import Sam2VideoInferenceSession, Sam2VideoModel

MODEL = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
SIDE = 1024
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

FRAMES = 12
FIRST_TIMED = 7
"""Its memory of past frames is full from the eighth frame on."""


def seconds_a_frame(folder: Path, first_mask: Path, dtype: Any, give_up: float) -> float | None:
    """None if even a frame with less memory to attend to takes longer than `give_up`."""
    pictures = [Image.open(file).convert("RGB") for file in sorted(folder.iterdir())[:FRAMES]]
    pixels = np.array([p.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for p in pictures])
    video = torch.from_numpy((pixels / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2).contiguous()
    mask = np.array(Image.open(first_mask).resize((SIDE, SIDE), Image.Resampling.NEAREST)) > 0

    model = Sam2VideoModel.from_pretrained(MODEL, revision=REVISION, dtype=dtype).eval()
    width, height = pictures[0].size
    session = Sam2VideoInferenceSession(video, height, width, dtype=dtype)
    session.add_mask_inputs(session.obj_id_to_idx(1), 0, torch.from_numpy(mask)[None, None])
    session.obj_with_new_inputs = [1]
    times = []
    with torch.inference_mode():
        for frame in range(FRAMES):
            started = time.perf_counter()
            output = model(inference_session=session, frame_idx=frame)
            times.append(time.perf_counter() - started)
            if not (output.pred_masks > 0).any():
                sys.exit(f"the peer lost the object on frame {frame}, so it is not set up right")
            if 0 < frame < FIRST_TIMED and times[-1] > give_up:
                return None
    return float(np.mean(times[FIRST_TIMED:]))


if __name__ == "__main__":
    clip = Path(sys.argv[1]), Path(sys.argv[2])
    full = seconds_a_frame(*clip, torch.float32, np.inf)
    half = seconds_a_frame(*clip, torch.bfloat16, 2 * (full or 0))
    print(json.dumps({"float32": full, "bfloat16": half}))
