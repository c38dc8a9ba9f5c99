"""The files of an export that are about the person and not the music. They are never opened."""

import re
from pathlib import PurePath

# Spotify's, then ListenBrainz's and Google's.
_NAMES = re.compile(
    r"(userdata|useraddress|userattributes|userprompts|identity|identifiers|payments|purchases"
    r"|follow|familyplan|duonewfamily|inferences|searchqueries|voiceinput|messagedata|marquee"
    r"|adsidentitygraph|customerservicehistory|podcastinteractivity\w*|wrapped\d*|yoursoundcapsule"
    r"|endvideo|user|search-history|suchverlauf)(_\d+)?\.json"
)
# These exports hold dozens of files, so the few that are wanted are named instead.
_APPLE = re.compile(r"apple.(media.services|music.activity)")
_APPLE_WANTED = re.compile(
    rf"(play.activity|daily.tracks|library.tracks|{_APPLE.pattern}.*\.zip)[^/]*$"
)
_GOOGLE = re.compile(r"(^|/)takeout(/|-\d{8}t[^/]*/)")
_GOOGLE_WANTED = re.compile(r"youtube.*\.(json|html)$|takeout[^/]*\.zip$")


def is_personal(path: PurePath) -> bool:
    """Told from its name, and from the folders and zips that `path` passes through."""
    whole, name = path.as_posix().lower(), path.name.lower()
    if _NAMES.fullmatch(name) or "spotify technical log information/" in whole:
        return True
    if _APPLE.search(whole.removesuffix(name)):
        return not _APPLE_WANTED.search(name)
    return bool(_GOOGLE.search(whole)) and not _GOOGLE_WANTED.search(whole)
