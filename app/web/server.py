"""Listens on loopback, and serves the page until Ctrl-C."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from houserule.dsl.text.diagnostics import UsageError
from houserule.web.folder import Folder

if TYPE_CHECKING:
    from starlette.types import ASGIApp

_LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    listener = socket.socket()
    if os.name == "posix":
        # Else the port stays taken for a minute after a workbench stops.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((_LOOPBACK, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise UsageError(
                f"Port {port} is in use. If a workbench is running there already, open"
                f" {address(port)} in your browser. For another one, add: --port"
                f" {port + 1 if port < 65535 else port - 1}"
            ) from None
        raise UsageError(
            f"Port {port} cannot be used: {error.strerror}. Give --port a number above 1023."
        ) from None
    return listener


def address(port: int) -> str:
    return f"http://{_LOOPBACK}:{port}/"


def run(folder: Folder, listener: socket.socket, ready: Callable[[str], None]) -> None:
    """`ready` is given the page's address, once that will answer."""
    import uvicorn

    port = listener.getsockname()[1]
    application = _application(folder, port, lambda: ready(address(port)))
    config = uvicorn.Config(
        application, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _application(folder: Folder, port: int, ready: Callable[[], None]) -> ASGIApp:
    from fastapi import FastAPI
    from nicegui import ui

    from houserule.web.guard import Guard
    from houserule.web.page.widgets import STATIC
    from houserule.web.pages import PAGES, register
    from houserule.web.pool import Pool

    quick, slow = Pool(folder), Pool(folder, niceness=3)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        quick.warm()
        slow.warm()
        ready()
        try:
            yield
        finally:
            quick.close()
            slow.close()

    for page in PAGES:
        register(page, folder, quick, slow)
    application = FastAPI(lifespan=lifespan, openapi_url=None)
    ui.run_with(
        application,
        title="houserule",
        favicon=STATIC / "icon.svg",
        dark=None,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return Guard(application, port)
