"""The browser front end: static files that the server sends as they are."""

from pathlib import Path

STATIC_DIR = Path(__file__).parent / "static"
