"""Keeps other sites from driving the lab, and requests small."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8192

_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """ASGI middleware. The Host check stops DNS rebinding; the Origin check, cross-site calls."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        names = ("127.0.0.1", "localhost")
        self._hosts = {f"{name}:{port}" for name in names}
        if port == 80:  # which browsers leave out
            self._hosts.update(names)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse a request, or pass it on."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = refusal or self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if headers.get("host") not in self._hosts:
            return _refuse(403, f"the Host must be one of {', '.join(sorted(self._hosts))}")
        own_origin = f"http://{headers['host']}"
        has_other_origin = headers.get("origin", own_origin) != own_origin
        from_other_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        calls_the_api = scope["path"].startswith("/api")  # another site may link to the page
        if has_other_origin or (from_other_site and calls_the_api):
            return _refuse(403, "only the lab's own page may call it")
        if "transfer-encoding" in headers:
            return _refuse(411, "a request must state its Content-Length")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return _refuse(413, f"a request may have at most {MAX_BODY_BYTES} bytes")
        return None


def _refuse(status: int, reason: str) -> JSONResponse:
    return JSONResponse({"detail": reason}, status)
