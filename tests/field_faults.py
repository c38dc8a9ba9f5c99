"""Inputs that have broken similar tools. Every kind has at least one test.

`pytest -m field_fault` runs them all, and `pytest -m 'field_fault(kind="no beat")'` one kind.
"""

import pytest

KINDS = {
    "silent file": "It is marked and left out of mixes. No file can stall the analysis.",
    "no tags": "The path names the track, and it is analysed.",
    "no beat": "The tempo is unknown, and all that is stored is finite.",
    "very long track": "Analysis takes no more memory than for a short one.",
    "damaged stretch": "The rest of the file is used, and the track is flagged.",
    "wrong extension": "The content tells the format.",
    "album in one file": "Its CUE sheet makes tracks, each with a start and an end.",
    "guest artists": "Each counts for spacing, and a name with / or & stays whole.",
    "versions of a song": "A mix holds one, and any can be the seed.",
    "wrong merge": "Neither sound nor a near title joins two songs, and a match can be undone.",
    "name not in UTF-8": "A playlist gets the file's own bytes.",
    "playlist spellings": "Accents, scripts and backslashes resolve, and misses are listed.",
    "unmounted drive": "Its tracks are unavailable, and nothing is deleted.",
    "moved or renumbered": "A track keeps its id, history and analysis.",
    "podcast rows": "They are counted, and the rest are imported.",
    "song on several albums": "A listen goes to the copy on its own album, and to no other.",
    "one new track": "It can be used at once, and other tracks keep their neighbours.",
    "out of place": "Carols, speech, long sets and skits come only when asked for.",
    "bunched artist": "Spacing is planned to the end of a list, and a note says if it gave way.",
    "narrow library": "Sound and tags fill the mix, and a short one says why.",
    "files skipped": "The summary counts them, with the reason.",
    "fields left out": "A server's song needs only an id and a title.",
    "inexact seed": "A relative path resolves, and a misspelt name gets suggestions.",
    "listen told twice": "It counts once.",
    "hunting for a song": "A run of skips counts as one, and only repeated skips change taste.",
}


def field_fault(kind):
    assert kind in KINDS
    return pytest.mark.field_fault(kind=kind)
