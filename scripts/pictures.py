"""Regenerate the README's screenshot and animation from the running app: `python -m scripts.pictures`."""

import io
import sys

from PIL import Image
from playwright.sync_api import sync_playwright

from chunkviz.common import APP_FOLDER
from tests.browser.driver import CHROMIUM, FLAGS, Visitor, free_port, running

IMAGES = APP_FOLDER / "docs" / "images"


def tour(visitor: Visitor) -> list[Image.Image]:
    """Grow the tree, select a branch, and then prune harder and harder."""
    frames = []

    def shoot() -> None:
        visitor.page.mouse.move(1000, 20)
        visitor.page.wait_for_timeout(300)
        frames.append(Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB"))

    for link in (*(f"?depth={depth}" for depth in range(1, 7)), "?depth=6&node=E", "?depth=6&node=EW"):
        visitor.open(link)
        shoot()
    for wriggle in (0.7, 0.3, 0.2, 0.1, 0.02, 0):
        visitor.open(f"prune?sample=guns&prune=true&depthMin=0&wriggle={wriggle}")
        shoot()
    return frames


def main() -> None:
    port = free_port()
    command = [sys.executable, "-m", "chunkviz", "serve", "--no-browser", "--port", str(port)]
    with running(command, port), sync_playwright() as playwright:
        visitor = Visitor(playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS), f"http://127.0.0.1:{port}")
        visitor.open().page.screenshot(path=IMAGES / "explore.png")
        first, *rest = (frame.resize((800, 450), Image.Resampling.LANCZOS) for frame in tour(visitor))
    first.save(IMAGES / "tour.gif", save_all=True, append_images=rest, duration=900, loop=0, optimize=True)


if __name__ == "__main__":
    main()
