import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "how-to" / "capture.md"


def test_the_examples_in_the_guide_run(configure):
    examples = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    assert len(examples) == 5
    exec("\n".join(examples), {})
