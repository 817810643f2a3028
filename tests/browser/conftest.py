"""Browser tests run against the wheel, installed elsewhere and started from an empty folder."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, FLAGS, Visitor, free_port, running
from tests.helpers.paths import ROOT


def pytest_collection_modifyitems(items):
    """The test of a first start must come before any other server has compiled the engines."""
    items.sort(key=lambda item: "cold_server" not in item.name)


def needs(program, name):
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name} on PATH.")
    return program


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=needs(CHROMIUM, "chromium"), args=FLAGS)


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
def serve(wheel, tmp_path_factory):
    """Starts the installed command. The first server has nothing compiled."""
    target = tmp_path_factory.mktemp("installed")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--target", target, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def serve_(port, *arguments, **options):
        command = [target / "bin" / "chunkviz", "serve", *arguments, "--no-browser", "--port", str(port)]
        return running(command, port, cwd=tmp_path_factory.mktemp("elsewhere"), env=serve_.environment, **options)

    serve_.environment = os.environ | {"PYTHONPATH": str(target)}
    serve_.compiled = lambda: {path: path.stat().st_mtime for path in target.rglob("*.nb[ic]")}
    return serve_


@pytest.fixture(scope="session")
def address(browser, request):
    """CHUNKVIZ_TEST_ADDRESS names a server that is already running, which spares building and compiling."""
    if running_at := os.environ.get("CHUNKVIZ_TEST_ADDRESS"):
        yield running_at
        return
    with request.getfixturevalue("serve")(port := free_port()):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def visitor(browser, address):
    """After every test, no request may have left for another host."""
    visitor = Visitor(browser, address)
    yield visitor
    visitor.page.context.close()
    assert [url for url in visitor.requests if not url.startswith((address, "data:", "blob:", "file:"))] == []
