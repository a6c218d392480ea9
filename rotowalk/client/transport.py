"""Requests to a server, with timeouts, retries, and errors from Rotowalk's own tree."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from tenacity import Retrying, retry_if_exception_type, wait_exponential_jitter

from rotowalk.errors import BadInput, RotowalkError, Unavailable, Unreachable, error_for

type Query = Mapping[str, Any]

_PASSING = {502, 503, 504}
"""What a proxy answers while the server is away."""

_BINARY = {"image/jpeg", "image/png", "application/octet-stream"}

_PIECE = 1 << 20


class Transport:
    """Every write has an Idempotency-Key, which a retry repeats. So none is ever done twice."""

    def __init__(self, url: str, token: str, timeout: float, patience: float) -> None:
        if not url.startswith(("http://", "https://")):
            raise BadInput(f"the server's address must begin with http:// or https://, not {url!r}")
        if not (token.isascii() and token.isprintable()):
            raise BadInput("the token has characters that no token has: copy it again")
        try:
            self._http = httpx.Client(
                base_url=f"{url.rstrip('/').removesuffix('/api/v1')}/api/v1",
                headers={"Authorization": f"Bearer {token}"},
                timeout=httpx.Timeout(timeout, connect=min(timeout, 5)),
            )
        except httpx.InvalidURL as error:
            raise BadInput(f"{url!r} is no address: {error}") from error
        self.close, self._url, self._patience = self._http.close, url, patience
        self._has_answered = False

    def request(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        revision: int | None = None,
    ) -> Any:
        """Gives JSON, or a picture as bytes. The body is bytes, a file, or else sent as JSON."""
        headers = {} if method == "GET" else {"Idempotency-Key": secrets.token_hex(16)}
        if revision is not None:
            headers["If-Match"] = f'"{revision}"'
        params = {name: value for name, value in (query or {}).items() if value is not None}
        url = httpx.URL(path).copy_merge_params(params)
        send = partial(self._http.request, method, url, headers=headers)

        def attempt() -> Any:
            if isinstance(body, Path):
                with body.open("rb") as file:
                    response = send(content=file)
            else:
                response = send(content=body) if isinstance(body, bytes) else send(json=body)
            self._check(response)
            if response.headers.get("content-type") in _BINARY:
                return response.content
            return response.json() if response.content else None

        return self._persistently(attempt)

    def items(self, path: str, query: Query) -> Iterator[Any]:
        """Through every page."""
        page: Any = {"next_cursor": None}
        while True:
            page = self.request("GET", path, {**query, "cursor": page["next_cursor"]})
            yield from page["items"]
            if not page.get("next_cursor"):
                return

    def download(self, path: str, file: Path) -> str:
        """Gives its media type."""

        def attempt() -> str:
            with self._http.stream("GET", path) as response, file.open("wb") as out:
                self._check(response)
                out.writelines(response.iter_bytes(_PIECE))
                return str(response.headers.get("content-type"))

        return self._persistently(attempt)

    def _persistently[Result](self, attempt: Callable[[], Result]) -> Result:
        def explained() -> Result:
            try:
                return attempt()
            except httpx.RequestError as error:
                cause = str(error) or type(error).__name__
                raise Unreachable(f"no answer from {self._url}: {cause}") from error
            except ValueError as error:
                raise RotowalkError(f"{self._url} does not answer as Rotowalk does") from error

        # A server that has never answered is more likely a wrong address than a restart.
        patience = self._patience if self._has_answered else min(self._patience, 2)
        retrying = Retrying(
            retry=retry_if_exception_type(Unavailable),
            wait=wait_exponential_jitter(multiplier=0.2, max=5, jitter=0.2),
            stop=lambda state: state.idle_for >= patience,
            reraise=True,
        )
        return retrying(explained)

    def _check(self, response: httpx.Response) -> None:
        self._has_answered = True
        if response.is_success:
            return
        if response.headers.get("content-type") == "application/problem+json":
            response.read()
            raise error_for(response.json()["code"], response.json()["detail"])
        kind = Unreachable if response.status_code in _PASSING else RotowalkError
        raise kind(f"{self._url} answered {response.status_code}, and not as Rotowalk does")
