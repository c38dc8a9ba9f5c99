import re

import pytest
from manual import PAGES, ROOT


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_every_link_leads_to_a_file_and_a_heading(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        return target.exists() and (not anchor or anchor in PAGES[target.stem].anchors)

    assert [link for link in page.links if "://" not in link and not resolves(link)] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES["README"]
    linked = {readme.path, *(readme.path.parent / link for link in readme.links)}
    assert [name for name, page in PAGES.items() if page.path not in linked] == []


def test_every_source_file_that_a_page_names_exists():
    folders = ("src", "tests", "benchmarks")
    files = "".join(f"{it.as_posix()} " for name in folders for it in (ROOT / name).rglob("*.py"))
    named = {it for page in PAGES.values() for it in page.spans if re.fullmatch(r"[\w/]+\.py", it)}
    assert [name for name in named if f"/{name} " not in files] == []
