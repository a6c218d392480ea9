"""The `rotowalk` command. Commands import what is heavy when they run, so that help is quick."""

import signal
import sys

import typer

from rotowalk.cli import remote, service, upkeep
from rotowalk.cli.fetch import fetch
from rotowalk.cli.info import info
from rotowalk.cli.segment import segment
from rotowalk.errors import RotowalkError

app = typer.Typer(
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
    # SIGTERM unwinds just as Ctrl-C does, so that no draft or worker stays behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except RotowalkError as error:
        sys.exit(f"Error: {error}")
