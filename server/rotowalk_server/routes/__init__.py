"""The REST API, a module for each kind of thing."""

from typing import Any

NOT_MODIFIED: dict[int | str, dict[str, Any]] = {
    304: {"description": "It still has the ETag given in If-None-Match"}
}


def binary(*media_types: str) -> dict[str, Any]:
    """How OpenAPI describes a body that is a file."""
    schema = {"schema": {"type": "string", "format": "binary"}}
    return {"content": dict.fromkeys(media_types, schema)}


FILE_BODY = {"requestBody": binary("application/octet-stream")}
