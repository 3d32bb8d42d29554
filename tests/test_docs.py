"""The sessions in the README and the manual run as they are printed."""

import doctest
import re

import pytest

from belief_journal.conf import Settings
from example_project.servers import ROOT

PAGES = {
    str(path.relative_to(ROOT)): "\n".join(blocks)
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if (blocks := re.findall(r"^```pycon\n(.*?)^```", path.read_text("utf-8"), re.M | re.S))
}


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_print_what_it_shows(configure, page):
    examples = doctest.DocTestParser().get_doctest(PAGES[page], {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


def test_every_setting_and_command_is_documented():
    settings, commands = (
        (ROOT / f"docs/reference/{n}.md").read_text() for n in ("settings", "commands")
    )
    assert [name for name in Settings.__struct_fields__ if f"`{name}`" not in settings] == []
    files = (ROOT / "belief_journal/management/commands").glob("belief_*.py")
    assert [path.stem for path in files if path.stem not in commands] == []
