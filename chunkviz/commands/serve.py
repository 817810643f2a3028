"""`chunkviz serve`"""

from typing import Annotated

import typer

from chunkviz.commands.common import steps, taking
from chunkviz.commands.opening import Opening, opening_options

_FILE = "A table or a .chunkviz project to offer to everyone who opens the app."
_DISK = "With --host: the most that is kept on disk for all visitors together, in MB. Usually 4096."


@taking(opening=opening_options)
def serve(
    opening: Opening,
    file: Annotated[str | None, typer.Argument(help=_FILE)] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Usually the first free one from 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets a class in.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    disk_limit: Annotated[int | None, typer.Option(min=1, help=_DISK)] = None,
) -> None:
    """Run the app."""
    from chunkviz.ui import hosting

    if file is not None:
        with steps("Reading"):
            hosting.offer(opening.project(file))
    hosting.serve(host, port, open_browser=not no_browser, disk_limit=disk_limit)
