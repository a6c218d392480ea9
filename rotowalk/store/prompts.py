"""A prompt as JSON: the form in which it is stored, and in which it travels to a worker."""

from base64 import b64decode, b64encode
from typing import Any

from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask

_MASKS = ("inside", "outside", "base")


def dump_prompt(prompt: Prompt) -> dict[str, Any]:
    masks: dict[str, Mask | None] = {name: getattr(prompt, name) for name in _MASKS}
    return {
        "points": [[point.x, point.y, point.include] for point in prompt.points],
        "box": prompt.box and list(prompt.box),
        **{name: b64encode(mask.to_bytes()).decode() for name, mask in masks.items() if mask},
    }


def load_prompt(stored: dict[str, Any]) -> Prompt:
    return Prompt(
        points=tuple(Point(*point) for point in stored["points"]),
        box=stored["box"] and Box(*stored["box"]),
        **{name: Mask.from_bytes(b64decode(stored[name])) for name in _MASKS if name in stored},
    )
