"""What the readers make of files, before any store."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from tunehelm.errors import InputError
from tunehelm.progress import silent
from tunehelm.sources.finding import Given, Reading
from tunehelm.sources.histories.reader import Context


def batches_of(*paths):
    """If no file can be read, the first reason is raised."""
    given = [Given(path, [path], was_scanned=False, has_music=False) for path in paths]
    reading = Reading(Context("me"), {}, silent)
    batches = list(reading.batches(given))
    if not batches:
        raise InputError(reading.unread[0][1])
    return batches


def batch_of(*paths):
    [batch] = batches_of(*paths)
    return batch


def zipped(files):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
