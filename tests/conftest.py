import gc
import os

# As the `worked` command does.
gc.set_threshold(100_000)
# Dozens of tests start Python, and each would otherwise compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
