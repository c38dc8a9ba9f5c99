"""Scanning every music folder again, as a schedule does."""

from tunehelm.progress import Progress, silent
from tunehelm.services.importing import ImportRun, ImportSummary, Unread
from tunehelm.services.scanning import take
from tunehelm.sources.folders.path_names import readable
from tunehelm.sources.folders.walking import walk
from tunehelm.store import Store
from tunehelm.store.files import read_roots


def rescan(store: Store, progress: Progress = silent) -> ImportSummary:
    """Only music and playlist files: a history in a folder may be any listener's."""
    with store.transaction() as connection:
        roots = read_roots(connection)
    walks, unread = [], []
    for root in roots:  # before writing begins, since a slow drive would hold up other writers
        try:
            walks.append(walk(root, progress))
        except OSError as error:
            unread.append(Unread(path=readable(str(root)), reason=f"{error.strerror}."))
    with store.writing() as writer:
        run = ImportRun(writer, None)
        for found in walks:
            take(writer.connection, found, run.write, progress)
    return ImportSummary(files=run.files, unread=unread)
