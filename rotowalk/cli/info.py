"""`rotowalk info`."""

import json
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from rotowalk.cli.options import Input


def info(
    path: Input,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object.")] = False,
) -> None:
    """Count a video's frames by decoding it, and print its size and rate."""
    from rotowalk.indexing import index_video
    from rotowalk.progress import progress_bars
    from rotowalk.video.reading import open_video

    with progress_bars() as bars, closing(open_video(path, index_video(path, bars))) as video:
        facts = video.info
        seconds = video.time(facts.frames - 1) + 1 / facts.fps
    if as_json:
        print(json.dumps({**asdict(facts), "seconds": round(seconds, 6)}))
    else:
        size = f"{facts.width}x{facts.height}"
        print(f"{facts.frames} frames, {size}, {facts.fps:.5g} fps, {seconds:.2f} s")
