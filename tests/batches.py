"""What the readers make of files, before any store."""

from tunehelm.progress import silent
from tunehelm.sources.finding import Given, Reading
from tunehelm.sources.histories.reader import Context


def batch_of(*paths):
    """The one batch that the files make."""
    given = [Given(path, [path], was_scanned=False, has_music=False) for path in paths]
    [batch] = Reading(Context("me"), {}, silent).batches(given)
    return batch
