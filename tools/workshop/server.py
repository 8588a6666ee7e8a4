"""The workshop over HTTP, for one user on this machine."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from highground.game import HighgroundError, InputError
from highground.tools.workshop.desk import Desk
from highground.tools.workshop.document import workshop_page

HOST = "127.0.0.1"
MAX_UPLOAD_BYTES = 64 << 20
MAX_REQUEST_BYTES = 64 << 10
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}; try --port 0") from None
    # asyncio sets this only on sockets of its own making. Without it, an answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def server_for(desk: Desk, listener: socket.socket) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    app = _application(desk, listener.getsockname()[1])
    config = uvicorn.Config(
        app, log_level="warning", ws="none", lifespan="off", proxy_headers=False
    )
    return uvicorn.Server(config)


def _application(desk: Desk, port: int) -> Starlette:
    # One thread does all the work, in order, and keeps the games' contexts warm.
    worker, page = ThreadPoolExecutor(1), workshop_page()
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def work(call: Callable[..., Any], *arguments: object) -> Any:
        return await asyncio.wrap_future(worker.submit(call, *arguments))

    async def guard(request: Request, go_on: Callable[[Request], Awaitable[Response]]) -> Response:
        """Another site can reach this port by a form, a script or a name of its own for it."""
        host = request.headers.get("host", "").lower()
        own = f"http://{host}"
        if host in hosts and request.headers.get("origin", own).lower() == own:
            response = await go_on(request)
        else:
            response = _json({"error": "the workshop answers only its own page"}, 403)
        response.headers.update(_HEADERS)
        return response

    async def home(request: Request) -> Response:
        return HTMLResponse(page)

    async def state(request: Request) -> Response:
        news = await work(desk.state)
        news["menu"]["max_upload_bytes"] = MAX_UPLOAD_BYTES
        return _json(news)

    def posted(call: Callable[[str, bytes], object], most_bytes: int) -> Route:
        async def answer(request: Request) -> Response:
            revision = request.query_params.get("revision")
            return _json(await work(call, revision, await request.body()))

        return Route(f"/{call.__name__}", answer, methods=["POST"], max_body_size=most_bytes)

    async def save(request: Request) -> Response:
        data = await work(lambda: desk.table.session.to_bytes())
        return Response(data, media_type="application/octet-stream")

    async def replay(request: Request) -> Response:
        return Response(await work(desk.replay), media_type="application/octet-stream")

    async def refuse(request: Request, error: Exception) -> Response:
        """A move that the rules refuse is an answer like any other, and no failure of HTTP."""
        return _json({"error": str(error)})

    return Starlette(
        routes=[
            Route("/", home),
            Route("/state", state),
            Route("/save", save),
            Route("/replay", replay),
            posted(desk.act, MAX_REQUEST_BYTES),
            posted(desk.ask, MAX_REQUEST_BYTES),
            posted(desk.upload, MAX_UPLOAD_BYTES),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)],
        exception_handlers={HighgroundError: refuse},
    )


def _json(document: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document), status, media_type="application/json")
