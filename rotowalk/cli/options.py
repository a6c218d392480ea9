"""Arguments and options that several commands have."""

import re
from pathlib import Path
from typing import Annotated

import typer

from rotowalk.engines import ENGINES, QUALITIES
from rotowalk.errors import BadInput
from rotowalk.formats import FORMATS

Input = Annotated[
    Path, typer.Argument(metavar="INPUT", help="A video, or a folder or zip of images.")
]
Engine = Annotated[str, typer.Option(metavar="|".join(ENGINES))]
Quality = Annotated[str, typer.Option(metavar="|".join(QUALITIES))]
Refine = Annotated[
    bool, typer.Option("--refine", help="Fit each tracked outline to the picture's pixels.")
]
Frames = Annotated[
    str, typer.Option(metavar="START:STOP[:STEP]", show_default="all", help="STOP is excluded.")
]
Format = Annotated[str, typer.Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}.")]
Images = Annotated[
    bool, typer.Option("--images", help="Add the labelled frames, in a format for training.")
]
Every = Annotated[int, typer.Option(metavar="N", help="Export only every n-th labelled frame.")]
Scale = Annotated[
    float | None, typer.Option(metavar="LENGTH", help="For csv: the length of a pixel, in --unit.")
]
Unit = Annotated[str | None, typer.Option(metavar="NAME", help="Such as mm.")]
Clip = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which video, in annotations of several.")
]
Offset = Annotated[
    int | None, typer.Option(metavar="N", help="Added to the annotations' frame numbers.")
]
Server = Annotated[
    str | None,
    typer.Option(metavar="URL", help="By default ROTOWALK_URL, or else this machine's port 8470."),
]
Token = Annotated[str | None, typer.Option(help="By default ROTOWALK_TOKEN, which is safer.")]
Project = Annotated[
    str | None, typer.Option(metavar="NAME", help="A project's name or id; by default your first.")
]


def parse_frames(text: str) -> slice[int, int | None, int]:
    """START:STOP[:STEP]. An end that is left out is the video's."""
    match = re.fullmatch(r"(\d{0,9}):(\d{0,9})(?::(\d{1,9}))?", text.replace(" ", ""))
    if match is None:
        raise BadInput(f"--frames {text!r} is not START:STOP[:STEP], such as 100:500 or 0:900:3")
    return slice(int(match[1] or 0), int(match[2]) if match[2] else None, int(match[3] or 1))
