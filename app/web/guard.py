"""Keeps other web sites out: the workbench answers only its own page, at its own address."""

from __future__ import annotations

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_OWN_NAMES = ("127.0.0.1", "localhost")
# NiceGUI's page has inline scripts, and Vue compiles its templates in the browser.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval';"
    " style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Guard:
    """Wraps the whole application, so that it sees the websocket and static files too."""

    def __init__(self, inner: ASGIApp, port: int) -> None:
        self._inner, self._port = inner, port
        self._hosts = {f"{name}:{port}" for name in _OWN_NAMES}
        self._hosts.update(_OWN_NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        if scope["type"] == "lifespan" or self._is_own(Headers(scope=scope)):
            await self._inner(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = f"The workbench answers only its own page, at http://127.0.0.1:{self._port}/"
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _is_own(self, headers: Headers) -> bool:
        hosts = [host.lower() for host in headers.getlist("host")]
        # Another site may link to the page. It may not fetch from it, even without an Origin.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return (
            len(hosts) == 1
            and hosts[0] in self._hosts
            and all(origin == f"http://{hosts[0]}" for origin in headers.getlist("origin"))
            and not (is_foreign and headers.get("sec-fetch-dest") != "document")
        )
