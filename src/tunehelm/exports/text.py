"""Names and paths as playlist files need them."""

import re
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import quote

# What ends a line for some reader, and what XML 1.0 cannot hold even when escaped.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


def one_line(text: str) -> str:
    return _UNSAFE.sub(" ", text).strip()


def as_uri(location: str) -> str:
    """A path or a URL, percent-encoded. A relative path stays relative."""
    if URL.match(location):
        return quote(location, safe=":/?#[]@!$&'()*+,;=%", errors="surrogateescape")
    for path in (PurePosixPath(location), PureWindowsPath(location)):
        if path.is_absolute():
            return path.as_uri()
    return quote(location, errors="surrogateescape")
