"""A Markdown page's code, links and headings, as GitHub reads them."""
import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt


class Piece(NamedTuple):
    page: Path
    line: int
    text: str
    language: str = ""


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.blocks, self.spans, self.links, self.anchors = [], [], [], set()
        line, previous = 1, None
        for token in MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8")):
            line = token.map[0] + 1 if token.map else line  # A table's cell has no line, but its row does.
            if token.type in ("fence", "code_block"):
                self.blocks.append(Piece(path, line + (token.type == "fence"), token.content, token.info))
            if previous == "heading_open":
                self.anchors.add(re.sub(r"[^\w -]", "", token.content.lower()).replace(" ", "-"))
            self._read_inline(token.children or [], line)
            previous = token.type

    def _read_inline(self, tokens: list, line: int) -> None:
        for token in tokens:
            line += token.type in ("softbreak", "hardbreak")
            if token.type == "code_inline":
                self.spans.append(Piece(self.path, line, token.content))
            if token.type in ("link_open", "image"):
                self.links.append(Piece(self.path, line, token.attrGet("href") or token.attrGet("src")))
