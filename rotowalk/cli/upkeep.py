"""The commands for whoever has the service's data folder or database at hand."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rotowalk.cli.service import Data, Database, Storage, opened, settings_from

User = Annotated[str | None, typer.Option(metavar="NAME", help="By default, the owner.")]


def token(
    data: Data = None,
    database: Database = None,
    user: User = None,
    name: Annotated[str, typer.Option(help="To know the token by.")] = "command line",
    link: Annotated[
        bool, typer.Option("--link", help="Print a sign-in link for the browser instead.")
    ] = False,
    url: Annotated[
        str | None, typer.Option(help="The server's address, for --link, if not the default.")
    ] = None,
    metrics: Annotated[
        bool, typer.Option("--metrics", help="One that reads only the metrics.")
    ] = False,
) -> None:
    """Print a new API token."""
    from rotowalk.store import accounts

    settings = settings_from(data=data, database=database)
    kind = accounts.Credential.METRICS if metrics else accounts.Credential.TOKEN
    with opened(settings) as store, store.writing() as db:
        if link:
            secret = accounts.sign_in_link(db, url or settings.url(settings.port), user)
        else:
            secret = accounts.issue(db, accounts.named(db, user).id, kind, name)
    typer.echo(secret)


def password(data: Data = None, database: Database = None, user: User = None) -> None:
    """Set a password that was forgotten, and lift the limit on attempts. It can be piped in."""
    from rotowalk.store import accounts, passwords

    with opened(settings_from(data=data, database=database)) as store:
        with store.reading() as db:
            name = accounts.named(db, user).name
        if sys.stdin.isatty():
            new = typer.prompt(
                f"New password for {name}", hide_input=True, confirmation_prompt=True
            )
        else:
            new = sys.stdin.readline().rstrip("\r\n")
        hashed = passwords.hashed(new)
        with store.writing() as db:
            passwords.change(db, accounts.named(db, user), hashed)
    typer.echo(f"Sign in as {name} with the new password.")


def disable(
    name: Annotated[str, typer.Argument(help="The person's.")],
    data: Data = None,
    database: Database = None,
) -> None:
    """End somebody's password, tokens, sign-ins and invitations. Their work stays."""
    from rotowalk.store import accounts

    with opened(settings_from(data=data, database=database)) as store, store.writing() as db:
        accounts.disable(db, accounts.named(db, name))
    typer.echo(f"{name} is shut out. `rotowalk password --user` lets them back in.")


def backup(
    folder: Annotated[Path, typer.Argument(help="A new folder.")],
    data: Data = None,
    database: Database = None,
    storage: Storage = None,
) -> None:
    """Copy the accounts, videos and annotations as of now. The service can keep running."""
    from rotowalk.progress import bar, progress_bars
    from rotowalk.store import backups

    with progress_bars() as bars:
        settings = settings_from(data=data, database=database, storage=storage)
        backups.back_up(settings, folder, bar(bars, "Videos"))


def restore(
    folder: Annotated[Path, typer.Argument(help="A backup, or another data folder.")],
    data: Data = None,
    database: Database = None,
    storage: Storage = None,
) -> None:
    """Fill a new installation, which may be on PostgreSQL and S3."""
    from rotowalk.progress import bar, progress_bars
    from rotowalk.store import backups

    with progress_bars() as bars:
        settings = settings_from(data=data, database=database, storage=storage)
        backups.restore(folder, settings, bar(bars, "Videos"))
