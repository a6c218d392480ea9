"""The clip that a newcomer can try. scripts/make_demo.py draws it."""

from pathlib import Path

DEMO_CLIP = Path(__file__).with_name("koi.mp4")
