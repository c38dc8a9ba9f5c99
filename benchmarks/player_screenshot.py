"""Make the README's picture: the demo library's radio after two skips.

python benchmarks/player_screenshot.py docs/player.png
"""

import argparse
import shutil

from playwright.sync_api import expect, sync_playwright

from tunehelm import Library
from tunehelm.services.demo import running_demo
from tunehelm.web.server import running


def photograph(link: str, file: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1320, "height": 900}, color_scheme="dark", reduced_motion="reduce"
        )
        page.goto(link)
        page.get_by_role("button", name="Play my radio").click()
        player = page.get_by_role("region", name="Player")
        played = page.get_by_role("list", name="Just played").get_by_role("listitem")
        position = player.get_by_role("slider", name="Position")
        for skips in range(3):
            if skips:
                player.get_by_role("button", name="Skip").click()
            expect(played).to_have_count(skips)
            expect(position).to_have_value("4", timeout=30_000)
        page.get_by_role("heading", name="Up next").click()  # takes the pointer off the button
        page.screenshot(path=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    file = parser.parse_args().file
    with running_demo() as demo, Library.open(demo.home) as library, running(library) as server:
        photograph(server.link(), file)


if __name__ == "__main__":
    main()
