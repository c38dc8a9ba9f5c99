"""The pages of the manual, as Markdown parses them."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return self.path.stem

    @cached_property
    def _tokens(self):
        return MarkdownIt().enable("table").parse(self.path.read_text(encoding="utf-8"))

    def _inline(self, kind):
        return [it for token in self._tokens for it in token.children or () if it.type == kind]

    def blocks(self, *kinds):
        """The fenced blocks that have one of these after their opening backticks."""
        return [token for token in self._tokens if token.type == "fence" and token.info in kinds]

    @property
    def spans(self):
        """What is in backticks."""
        return [token.content for token in self._inline("code_inline")]

    @property
    def links(self):
        images = [token.attrs["src"] for token in self._inline("image")]
        return images + [token.attrs["href"] for token in self._inline("link_open")]

    @property
    def anchors(self):
        """As GitHub names them."""
        tokens = self._tokens
        titles = [tokens[n + 1].content for n, it in enumerate(tokens) if it.type == "heading_open"]
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PAGES = {path.stem: Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
