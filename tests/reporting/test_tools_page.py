"""The table of tools in docs/tools.md comes from the descriptors. `--snapshot-update` writes it."""

import re

from skillc.backends.filters import FILTERS
from skillc.backends.registry import main_names, shipped_tool
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs" / "tools.md"
GENERATED = re.compile(r"(?<=<!-- generated: main -->\n).*?(?=<!-- end -->)", re.DOTALL)


def main_tools():
    tools = map(shipped_tool, main_names())
    rows = (f"| `{tool.name}` | {tool.title} | {tool.evidence} |\n" for tool in tools)
    return "| Target | Tool | Evidence |\n|---|---|---|\n" + "".join(rows)


def test_the_table_is_current(request):
    page = PAGE.read_text(encoding="utf-8")
    wanted, tables = GENERATED.subn(main_tools(), page)
    assert tables == 1
    if request.config.getoption("--snapshot-update"):
        PAGE.write_text(page := wanted, encoding="utf-8", newline="\n")
    assert page == wanted, f"run `pytest {request.node.location[0]} --snapshot-update`"


def test_every_filter_is_described():
    section = PAGE.read_text(encoding="utf-8").partition("| Filter |")[2]
    assert [name for name in FILTERS if not re.search(rf"`{name}[`(]", section)] == []
