"""The app, and serving it on this machine alone."""

import mimetypes
import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from evolve.errors import EvolveError
from evolve.lab.catalog import Catalog
from evolve.lab.guard import Guard
from evolve.lab.play_routes import play_routes
from evolve.lab.run_routes import run_routes
from evolve.lab.study_routes import study_routes
from evolve.lab.supervisor import Supervisor
from evolve.lab.wording import for_the_page

HOST = "127.0.0.1"
_MAX_CONNECTIONS = 100
_INTERRUPTED = 130  # the exit status after Ctrl-C
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(runs: Path, port: int) -> FastAPI:
    """Return the lab for the runs in a folder."""
    catalog = Catalog(runs)
    supervisor = Supervisor()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        supervisor.pause_those_cut_off(catalog.runs().values())
        yield
        supervisor.close()

    for suffix, kind in _MEDIA_TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, suffix)
    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Guard, port=port)
    app.include_router(run_routes(catalog, supervisor), prefix="/api")
    app.include_router(study_routes(catalog), prefix="/api")
    app.include_router(play_routes(catalog), prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))

    @app.exception_handler(EvolveError)
    @app.exception_handler(OSError)
    def refuse(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": for_the_page(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def name_the_field(_: Request, error: RequestValidationError) -> JSONResponse:
        problems = (f"{problem['loc'][-1]!a}: {problem['msg']}" for problem in error.errors())
        return JSONResponse({"detail": "; ".join(problems)}, 422)

    return app


class _PromptServer(uvicorn.Server):
    """A server that stops at once on Ctrl-C, without waiting for requests in progress.

    A request may be a long search, whose thread cannot be interrupted. Leaving it loses nothing.
    """

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self.server_state.tasks:
            await self.lifespan.shutdown()
            os._exit(_INTERRUPTED)
        await super().shutdown(sockets)


def serve(runs: Path, port: int, *, open_browser: bool) -> None:
    """Serve until interrupted."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise EvolveError(f"cannot use port {port} ({error.strerror}); try --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else replies wait 40 ms
    port = listener.getsockname()[1]
    address = f"http://{HOST}:{port}/"
    print(f"The Evolution Lab is at {address} (Ctrl-C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    app = create_app(runs, port)
    config = uvicorn.Config(app, log_level="warning", limit_concurrency=_MAX_CONNECTIONS)
    _PromptServer(config).run([listener])
