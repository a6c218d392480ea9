"""Every error as application/problem+json (RFC 9457), with a stable `code`."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from rotowalk.errors import (
    BadInput,
    Conflict,
    EditConflict,
    Expired,
    Forbidden,
    FrameOutOfRange,
    InvalidRequest,
    NoModel,
    NotFound,
    RotowalkError,
    StorageFailed,
    TooLarge,
    TooManyAttempts,
    Unauthorized,
    Unavailable,
)

MEDIA_TYPE = "application/problem+json"

STATUSES: Mapping[type, int] = {
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Expired: 410,
    EditConflict: 412,
    TooLarge: 413,
    BadInput: 422,
    NoModel: 424,
    TooManyAttempts: 429,
    RotowalkError: 500,
    Unavailable: 503,
    StorageFailed: 507,
}

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "900"},
    503: {"Retry-After": "2"},
}

log = logging.getLogger(__name__)


class Problem(BaseModel):
    title: str
    status: int
    code: str = Field(description="A stable name for programs.")
    detail: str = Field(description="What happened and what to do, for a person.")


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "A problem",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
}


def problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
    return JSONResponse(body.model_dump(), status, headers or _HEADERS.get(status), MEDIA_TYPE)


def problem_of(error: RotowalkError) -> JSONResponse:
    status = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
    if status >= 500:
        log.warning("%s: %s", error, getattr(error.__cause__, "orig", error.__cause__))
    return problem(status, error.code, str(error))


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(RotowalkError)
    async def ours(request: Request, error: RotowalkError) -> JSONResponse:
        if isinstance(error, FrameOutOfRange) and request.method == "GET":
            return problem(404, error.code, str(error))
        return problem_of(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):  # FastAPI parses only what is declared as JSON.
            return problem(
                422, InvalidRequest.code, "send JSON as `Content-Type: application/json`"
            )
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        return problem(422, InvalidRequest.code, "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def http(request: Request, error: HTTPException) -> JSONResponse:
        target = f"{request.method} {request.url.path}"
        code, detail = {
            404: (NotFound.code, f"there is no route for {target}"),
            405: ("method_not_allowed", f"there is no route for {target}"),
            413: (TooLarge.code, error.detail),
        }.get(error.status_code, ("bad_request", error.detail))
        return problem(error.status_code, code, detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, __: ClientDisconnect) -> JSONResponse:
        return problem(400, "bad_request", "the connection closed before the request was done")

    @app.exception_handler(Exception)
    async def unexpected(_: Request, __: Exception) -> JSONResponse:
        return problem(500, "internal_error", "the server failed: its log has the details")
