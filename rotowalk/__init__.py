"""Rotowalk: a mask for every object on every frame of a video, from a few clicks."""

from importlib import import_module
from typing import TYPE_CHECKING

from rotowalk.errors import RotowalkError

if TYPE_CHECKING:
    from rotowalk.client.client import Client
    from rotowalk.segmentation import Segmentation, segment

__all__ = ["Client", "RotowalkError", "Segmentation", "segment"]


def __getattr__(name: str) -> object:
    """They load on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'rotowalk' has no attribute {name!r}")
    module = "client.client" if name == "Client" else "segmentation"
    return getattr(import_module(f"rotowalk.{module}"), name)
