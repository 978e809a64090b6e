import re
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs/guide/python.md").read_text()


@pytest.mark.parametrize("number", [0, 1])
def test_the_guides_examples_run(number):
    exec(re.findall(r"```python\n(.*?)```", GUIDE, re.S)[number], {})
