"""What every request passes before a route sees it: who is calling, from where, with how much."""

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rotowalk.errors import RotowalkError, Unauthorized
from rotowalk.store import callers
from rotowalk.store.accounts import Credential
from rotowalk.store.store import Store
from rotowalk_server.problems import problem, problem_of
from rotowalk_server.reading import briefly

API = "/api/v1"
OPEN = f"{API}/auth/"

MAX_JSON_BYTES = 10**6

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, so two servers would sign each other out."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"rotowalk_{port}" if port.isascii() and port.isdigit() else "rotowalk"


def allow_body(request: Request, size: int) -> None:
    """For a route that takes a file, to call before it reads any of it."""
    request.state.max_body = size


class Gate:
    def __init__(self, app: ASGIApp, store: Store) -> None:
        self._app, self._store = app, store

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, received = Request(scope), 0
        in_api = f"{scope['path']}/".startswith(f"{API}/")
        allow_body(request, MAX_JSON_BYTES)

        async def receive_within_limit() -> Message:
            nonlocal received
            _check_size(request, int(request.headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(request, received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "no-store" if in_api else "no-cache")
            await send(message)

        refusal = await self._refusal(request) if in_api else None
        await (refusal or self._app)(scope, receive_within_limit, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        by_token = scheme.lower() == "bearer"
        if not request.scope["path"].startswith(OPEN):
            secret = token.strip() if by_token else request.cookies.get(cookie_name(request), "")
            kinds = (Credential.TOKEN, Credential.METRICS) if by_token else (Credential.COOKIE,)
            parts = [*request.scope["path"].removeprefix(f"{API}/").split("/"), ""]
            subject = request.state.subject = parts[0], parts[1].replace("\0", "")
            try:
                caller = await briefly(self._store, callers.identify, self._store, secret, *subject)
            except RotowalkError as error:
                return problem_of(error)
            if caller is None or caller.credential not in kinds:
                return problem(
                    401,
                    Unauthorized.code,
                    "sign in, or send `Authorization: Bearer TOKEN` with a token that "
                    "was made for this server and has not been revoked",
                )
            request.state.caller = caller
        if not by_token and request.method not in ("GET", "HEAD") and _is_cross_origin(request):
            return problem(403, "cross_origin", "a page from another origin may not write here")
        return None


def _is_cross_origin(request: Request) -> bool:
    """A browser sends at least one of these headers with every write. Other clients send none."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _check_size(request: Request, size: int) -> None:
    # FastAPI turns any other exception from a JSON body into a plain 400.
    if size > request.state.max_body:
        raise HTTPException(413, f"the body is over the limit of {request.state.max_body:,} bytes")
