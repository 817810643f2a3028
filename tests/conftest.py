import os

from hypothesis import settings

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

os.environ["SCIPY_ARRAY_API"] = "1"  # without it, one of scikit-learn's estimator checks skips
