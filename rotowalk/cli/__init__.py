"""The `rotowalk` command. Commands import what is heavy when they run, so that help is quick."""

import signal
import sys
from io import TextIOWrapper
from typing import Any, cast

import typer
from typer.core import TyperGroup, TyperOption

from rotowalk.cli import remote, service, upkeep
from rotowalk.cli.fetch import fetch
from rotowalk.cli.info import info
from rotowalk.cli.segment import segment
from rotowalk.errors import RotowalkError


class _Commands(TyperGroup):
    def get_help_option(self, ctx: Any) -> TyperOption | None:
        """Typer would import pydantic to check the default of None, even for `COMMAND --help`."""
        if option := super().get_help_option(ctx):
            option.default = False
        return option


app = typer.Typer(
    cls=_Commands,
    help="A mask for every object on every frame of a video, from a few clicks.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    *(service.serve, service.worker, segment, info, fetch),
    *(remote.upload, remote.batch, remote.export),
    *(upkeep.token, upkeep.password, upkeep.disable, upkeep.backup, upkeep.restore),
):
    app.command()(command)
app.command("import")(remote.import_annotations)


def main() -> None:
    # SIGTERM and Ctrl-Break unwind just as Ctrl-C does, so that no draft or worker stays behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    # On Windows a pipe or a file gets the local code page, which lacks most letters.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        app()
    except RotowalkError as error:
        sys.exit(f"Error: {error}")
