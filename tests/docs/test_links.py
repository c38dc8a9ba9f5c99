import pytest
from manual import PAGES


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
