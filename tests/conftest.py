import gc
import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.helpers", "tests.browser.steps")
pytest_plugins = ["tests.helpers.command"]

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

os.environ["SCIPY_ARRAY_API"] = "1"  # without it, one of scikit-learn's estimator checks skips
for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # idle ones spin, and take the core of another worker
    os.environ.setdefault(threads, "1")
gc.set_threshold(50_000)  # Python's 700 has it look for garbage all through every import and page


def pytest_collection_modifyitems(items):
    """The test of a first start is the longest, and leaves its worker the kernels that it has compiled."""
    items.sort(key=lambda item: "cold_server" not in item.name)


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """No test, and no server that one starts, touches the user's own projects."""
    os.environ["CHUNKVIZ_DATA"] = str(folder := tmp_path_factory.mktemp("data"))
    return folder


def pytest_collection_finish():
    """What is imported by now stays, so no collection of garbage need look at it again."""
    gc.freeze()
