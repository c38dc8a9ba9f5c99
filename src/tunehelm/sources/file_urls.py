"""file: URLs, as players and library managers write them."""

import re
from urllib.parse import unquote

# What stands before the path. A host other than this one stays, as a network share.
_START = re.compile(r"file:(?://(?:localhost)?(?=/)|//(?=[a-z]:))?(?:/(?=[a-z]:))?", re.IGNORECASE)


def path_of_url(location: str) -> str | None:
    """None for anything but a file: URL. Bytes that are not UTF-8 are kept."""
    if not (start := _START.match(location)):
        return None
    return unquote(location[start.end() :], errors="surrogateescape").replace("\0", "")
