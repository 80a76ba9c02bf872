"""Keeps other web sites away from the server, and the page away from them."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
MAX_BODY_BYTES = 8 * 2**20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = _refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(path: str, headers: Headers) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not LOOPBACK.fullmatch(host):
        return 403, "This server answers only at 127.0.0.1 and localhost."
    foreign = path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign or headers.get("origin") not in (None, f"http://{host}"):
        return 403, "This server answers only its own page."
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal():
        return 411, "A request must state its length."
    if int(length) > MAX_BODY_BYTES:
        return 413, f"That is too large for a saved game: the limit is {MAX_BODY_BYTES // 2**20} MB."
    return None
