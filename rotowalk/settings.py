"""The service's settings. Each can be set in the environment, as ROTOWALK_DATA and so on."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rotowalk.errors import BadInput
from rotowalk.video.limits import DEFAULT_LIMITS, Limits

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


def _split_paths(value: object) -> object:
    return [*filter(None, value.split(os.pathsep))] if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROTOWALK_", env_ignore_empty=True, frozen=True)

    data: Folder = user_data_path("rotowalk", appauthor=False)
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8470
    redis: str | None = None
    database: str | None = None
    storage: str | None = None
    folders: Annotated[tuple[Folder, ...], NoDecode, BeforeValidator(_split_paths)] = ()
    """From which videos may be added in place."""

    cache_quota: ByteSize = ByteSize(5 * 10**9)
    disk_reserve: ByteSize = ByteSize(500 * 10**6)
    """With less free, only edits are written."""
    proxies: str = "127.0.0.1,::1"
    """The addresses and networks whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    worker_memory: ByteSize = ByteSize(4 * 10**9)
    lease_seconds: PositiveFloat = 60
    """How long a worker may go without progress before it is taken for hung."""

    max_bytes: ByteSize = ByteSize(DEFAULT_LIMITS.bytes)
    max_pixels: PositiveInt = DEFAULT_LIMITS.pixels
    max_frames: PositiveInt = DEFAULT_LIMITS.frames
    max_zip_expansion: PositiveInt = DEFAULT_LIMITS.zip_expansion

    @property
    def limits(self) -> Limits:
        return Limits(self.max_bytes, self.max_pixels, self.max_frames, self.max_zip_expansion)

    def url(self, port: int) -> str:
        """The address of the server from this machine."""
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def load_settings(**options: object) -> Settings:
    """Options that are not None beat the environment."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        source = f"--{name}" if name in given else f"ROTOWALK_{name.upper()}"
        raise BadInput(f"{source} cannot be {first['input']!r}: {first['msg']}") from error
