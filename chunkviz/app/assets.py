"""The route that hands out plotly.js and the charts' modules."""

import hashlib
from functools import cache

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

_FOLDER = "chunkviz-charts"


@cache
def folder() -> str:
    """Relative to the app's address. It changes with the files, so a browser may keep them for good."""
    from chunkviz.present.bundle import browser_files

    digest = hashlib.sha256(b"".join(path.read_bytes() for path in browser_files().values()))
    return f"{_FOLDER}/{digest.hexdigest()[:12]}/"


def _file(request: Request) -> Response:
    from chunkviz.present.bundle import browser_files  # not at the top: a first start shows its progress sooner

    if (path := browser_files().get(request.path_params["name"])) is None:
        return Response(status_code=404)
    kind = "text/css" if path.suffix == ".css" else "text/javascript"  # Windows may guess wrongly
    return FileResponse(path, media_type=kind, headers={"Cache-Control": "public, max-age=31536000, immutable"})


ROUTES = [Route(f"/{{base:path}}{_FOLDER}/{{version}}/{{name:path}}", _file)]
