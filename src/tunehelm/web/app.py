"""The application: its routers, behind the gate."""

import mimetypes
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from tunehelm.mixing.schema import build_schemas
from tunehelm.model.small_arrays import for_small_arrays
from tunehelm.web.dialect import Dialect
from tunehelm.web.faults import explain_errors
from tunehelm.web.gate import STATIC, Gate
from tunehelm.web.routes import (
    account,
    bans,
    intake,
    jobs,
    media,
    mixes,
    playlists,
    plugin,
    radio,
    saved,
    scrobbles,
    search,
    status,
)
from tunehelm.web.serving import Serving

# A new module of routes is added here, and needs a token from then on.
ROUTES = (account, search, mixes, radio, bans, playlists, saved, media, intake, jobs, status)
FOREIGN_ROUTES = (scrobbles, plugin)  # other programs' APIs
OPEN_PATHS = frozenset({"/", "/v1/health"})

_PAGE = Path(__file__).with_name("static")


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With the token, which FastAPI cannot see since the gate checks it."""
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if path in OPEN_PATHS else [{"token": []}]
        return document


def create_app(serving: Serving) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # The limit is the process's, so requests that set and restore it would undo each other.
        with for_small_arrays():
            yield

    build_schemas()
    # FastAPI silences this one, but not for a schema whose build is deferred.
    warnings.filterwarnings("ignore", message="The 'alias' attribute")
    app = _App(
        title="tunehelm",
        version=version("tunehelm"),
        openapi_url="/v1/openapi.json",
        servers=[{"url": serving.address.prefix or "/"}],
        docs_url=None,  # both of these load scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.serving = serving
    for module in ROUTES + FOREIGN_ROUTES:
        app.include_router(module.router)
    _add_page(app)
    explain_errors(app, str(serving.library.home))
    app.add_middleware(Gate, serving=serving, open_paths=OPEN_PATHS)
    app.add_middleware(Dialect, prefix=serving.address.prefix)
    return app


def _add_page(app: FastAPI) -> None:
    # Windows' registry may call it text/plain, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount(STATIC.rstrip("/"), StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")
