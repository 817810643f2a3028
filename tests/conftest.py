import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.helpers", "tests.browser.steps")
pytest_plugins = ["tests.helpers.command"]

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

os.environ["SCIPY_ARRAY_API"] = "1"  # without it, one of scikit-learn's estimator checks skips


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """No test, and no server that one starts, touches the user's own projects."""
    os.environ["CHUNKVIZ_DATA"] = str(folder := tmp_path_factory.mktemp("data"))
    return folder
