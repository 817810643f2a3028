"""Browser tests run against the wheel, installed elsewhere and started from an empty folder."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, FLAGS, SCREEN, Visitor, free_port, running
from tests.helpers.paths import ROOT

# With no graphics card, and pages that live for seconds, these spare a third of the processor's time.
_UNUSED = (  # this list replaces Playwright's own
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,AimEnabled,HttpsUpgrades,LensOverlay,"
    "MediaRouter,DialMediaRouteProvider,GlobalMediaControls,NetworkTimeServiceQuerying,OptimizationHints,"
    "PaintHolding,Translate,DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync"
)
THRIFTY = [
    f"--disable-features={_UNUSED}",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--disable-accelerated-2d-canvas",
    "--process-per-site",  # so that a new tab finds the scripts compiled
    "--js-flags=--no-maglev --no-opt --no-flush-bytecode --min-semi-space-size=32 --initial-old-space-size=256",
]


def needs(program, name):
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name} on PATH.")
    return program


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture
def firefox(playwright):
    program = needs(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=program) as launched:
        yield launched


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=needs(CHROMIUM, "chromium"), args=[*FLAGS, *THRIFTY])


class Installation:
    """The wheel in a folder of its own."""

    def __init__(self, wheel, folders):
        self.folder, self._folders = folders.mktemp("installed"), folders
        install = ["install", "--quiet", "--no-deps", "--no-index", "--target", self.folder, wheel]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        self.environment = os.environ | {"PYTHONPATH": str(self.folder)}

    def __call__(self, port, *arguments, **options):
        """Start the installed command."""
        command = [self.folder / "bin" / "chunkviz", "serve", *arguments, "--no-browser", "--port", str(port)]
        return running(command, port, cwd=self._folders.mktemp("elsewhere"), env=self.environment, **options)

    def compiled(self):
        return {path: path.stat().st_mtime for path in self.folder.rglob("*.nb[ic]")}

    def forget_kernels(self):
        for path in self.compiled():
            path.unlink()

    def take_kernels(self, folder):
        """Kernels are known by the content of their sources, so stale ones are compiled again."""
        for path in (folder / "chunkviz").rglob("*.nb[ic]"):
            if (place := self.folder / path.parent.relative_to(folder)).parent.is_dir():
                place.mkdir(exist_ok=True)
                shutil.copy(path, place)


@pytest.fixture(scope="session")
def serve(wheel, tmp_path_factory):
    installation = Installation(wheel, tmp_path_factory)
    installation.take_kernels(ROOT)
    return installation


@pytest.fixture(scope="session")
def server(serve):
    """The one that most tests share."""
    with serve(port := free_port()) as process:
        process.address = f"http://127.0.0.1:{port}"
        yield process


@pytest.fixture(scope="session")
def address(browser, request):
    """CHUNKVIZ_TEST_ADDRESS names a server that is already running, which spares building and compiling."""
    return os.environ.get("CHUNKVIZ_TEST_ADDRESS") or request.getfixturevalue("server").address


@pytest.fixture(scope="session")
def kept_open(browser, address):
    """A tab for each part that tests give a visitor. It keeps alive a profile that has the app's scripts at hand."""

    @cache
    def tab(part):
        page = browser.new_context(viewport=SCREEN).new_page()
        page.goto(f"{address}/_stcore/health")
        return page

    return tab


def new_visitor(kept, address):
    """The server has never seen this one. After the test, no request may have left for another host."""
    context = kept.context
    context.set_offline(False)
    context.clear_cookies()
    context.clear_permissions()
    kept.evaluate("localStorage.clear()")
    visitor = Visitor(None, address, context)
    yield visitor
    for page in context.pages:
        if page != kept:
            page.close()
    assert [url for url in visitor.requests if not url.startswith((address, "data:", "blob:", "file:"))] == []


@pytest.fixture
def visitor(kept_open, address):
    yield from new_visitor(kept_open("visitor"), address)


@pytest.fixture
def stranger(kept_open, address):
    """A second visitor, in another browser."""
    yield from new_visitor(kept_open("stranger"), address)
