"""Python imports this as it starts. A test's process then draws its keys and deals from a seed."""

import os
import random

if seed := os.environ.get("UNO_TUI_TEST_SEED"):
    os.urandom = random.Random(seed).randbytes
