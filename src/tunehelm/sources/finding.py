"""Finding the reader for each file, and going on past those that cannot be read."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tunehelm.catalog.batch import Batch
from tunehelm.errors import InputError
from tunehelm.progress import Progress
from tunehelm.sources.histories import reader_for
from tunehelm.sources.histories.reader import Context, Reader
from tunehelm.sources.members import ZIP_STARTS, Member
from tunehelm.sources.personal import is_personal
from tunehelm.sources.research import million_song
from tunehelm.sources.research.recognising import data_set_reader, is_companion
from tunehelm.sources.tables.layout import find_layout
from tunehelm.sources.tables.loading import load_file, load_frame
from tunehelm.sources.tables.reading import read_batch
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import Table, empty_table
from tunehelm.sources.text import UnknownFormatError, UnreadableError

KNOWN_FORMATS = (
    "tunehelm reads music folders; M3U, PLS, XSPF and JSPF playlists; exports from Spotify, "
    "Exportify, Last.fm, ListenBrainz, Apple Music, iTunes, YouTube Music, Rockbox and beets; "
    "tables (CSV, TSV, JSON Lines, Parquet); and the Yes.com, Million Playlist, Million Song, "
    "Taste Profile, Last.fm-1K and HetRec data sets."
)
# In a folder, a .txt file is never a table: a README may well quote a header.
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq"}
_SUFFIXES = _TABLE_SUFFIXES | {".txt", ".dat", ".xml", ".log", ".db", ".blb", ".h5", ".zip", ""}
_EXPORT_NAME = re.compile(r"(Streaming_?History|endsong|Playlist\d|YourLibrary|watch-hi).*\.json")
_HTML_HISTORY = re.compile(r"(watch-history|Wiedergabeverlauf)\.html")


@dataclass(frozen=True)
class Frame:
    name: str
    table: object


@dataclass(frozen=True)
class Given:
    """A path that the user named, and the files there that are neither music nor playlists."""

    path: Path
    files: Sequence[Path]
    was_scanned: bool  # whether it gave music or playlists
    has_music: bool


class Reading:
    """The files of one import."""

    def __init__(self, context: Context, columns: Mapping[str, str], progress: Progress) -> None:
        self.unread: list[tuple[Path, str]] = []  # with the cause and the next step
        self.passed_over: list[Path] = []  # of no known kind
        self._context, self._progress = context, progress
        self._roles = Roles(columns)
        self._readers: dict[type[Reader], Reader] = {}
        self._files_of = defaultdict[Reader, list[Path]](list)
        self._songs = million_song.SongFiles()
        self._files_read = 0

    def batches(self, inputs: Sequence[Given | Frame]) -> Iterator[Batch]:
        """One for each table, so that memory holds one at a time; then one for each service."""
        for item in inputs:
            if isinstance(item, Frame):
                with _naming(item.name), empty_table() as table:
                    load_frame(table, item.table)
                    batch = self._batch_of(table, Path(item.name))
                yield batch
            else:
                yield from self._read_given(item)
        if self._songs.paths:
            yield self._gathered_songs()
        for reader, files in self._files_of.items():
            reader.finish()
            if reason := reader.history.fault:
                self.unread.append((files[0], f"None of its rows can be used ({reason})."))
            else:
                yield reader.history.batch(_common_path(files), reader.format)
        if not self.unread:
            self._roles.check_all_seen()

    def _read_given(self, given: Given) -> Iterator[Batch]:
        before = self._files_read, len(self.unread)
        with _naming(given.path):
            is_folder = given.path.is_dir()
            if is_folder:
                files = [Member.at(path) for path in given.files if not is_companion(path)]
                yield from self._read_all(files, given)
            else:
                given.path.stat()
                try:
                    yield from self._read_named(given)
                except UnknownFormatError as error:
                    self.unread.append((given.path, f"{error} {KNOWN_FORMATS}"))
                except UnreadableError as error:
                    self.unread.append((given.path, str(error)))
        if not given.was_scanned and (self._files_read, len(self.unread)) == before:
            advice = "" if is_folder else " Unpack it if it holds music or playlist files."
            self.unread.append((given.path, f"It holds nothing to import.{advice} {KNOWN_FORMATS}"))

    def _read_named(self, given: Given) -> Iterator[Batch]:
        if not given.path.is_file():
            raise UnreadableError("It is not an ordinary file. Save the data to one first.")
        if is_personal(Path(given.path.name)):
            raise UnreadableError("It is named as an export's personal file, so it is never read.")
        if given.path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise UnknownFormatError("It is a spreadsheet. Save it as CSV in UTF-8.")
        self._progress(_stage(given), 0)
        yield from self._read(Member.at(given.path), given)
        self._progress(_stage(given), 1)

    def _read_all(self, members: Sequence[Member], given: Given) -> Iterator[Batch]:
        for done, member in enumerate(members):
            if not _worth_opening(member.path, given):
                self.passed_over.append(member.path)
                continue
            self._progress(_stage(given), done / len(members))
            try:
                yield from self._read(member, given)
            except UnknownFormatError:
                self.passed_over.append(member.path)
            except InputError as error:
                self.unread.append((member.path, str(error)))
            except OSError as error:
                self.unread.append((member.path, f"{error.strerror or error}."))

    def _read(self, member: Member, given: Given) -> Iterator[Batch]:
        if _HTML_HISTORY.fullmatch(member.path.name):
            raise UnreadableError("It is a web page. In Google Takeout, choose JSON for history.")
        head = member.head()
        if head.startswith(ZIP_STARTS) or member.path.suffix.lower() == ".zip":
            with member.unzipped() as members:
                yield from self._read_all(members, given)
            return
        if head.startswith(million_song.START):
            with member.on_disk() as path:
                self._songs.read(path, member.path)
            if self._songs.is_full:
                yield self._gathered_songs()
        elif kind := reader_for(head):
            reader = self._readers.setdefault(kind, kind(self._context))
            reader.read(member)
            self._files_of[reader].append(member.path)
        elif read := data_set_reader(member.path, head):
            with member.on_disk() as path:
                batch = read(path)
            batch.path = member.path if member.depth else batch.path
            yield batch
        else:
            yield self._read_table(member, given)
        self._files_read += 1

    def _gathered_songs(self) -> Batch:
        songs, self._songs = self._songs, million_song.SongFiles()
        return songs.batch(_common_path(songs.paths))

    def _read_table(self, member: Member, given: Given) -> Batch:
        try:
            if not _may_be_table(member.path, given):
                raise UnknownFormatError
            with member.on_disk() as path, empty_table() as table:
                load_file(table, path, self._roles)
                return self._batch_of(table, member.path)
        except InputError as error:
            if _EXPORT_NAME.fullmatch(member.path.name):
                raise UnreadableError("It is empty or damaged. Export it again.") from error
            if member.path.suffix.lower() not in _TABLE_SUFFIXES:
                raise UnknownFormatError(str(error)) from error
            raise

    def _batch_of(self, table: Table, path: Path) -> Batch:
        table.zone = self._context.zone
        return read_batch(find_layout(table, self._roles), path)


def _worth_opening(path: Path, given: Given) -> bool:
    is_hidden = path.name.startswith(".") and not path.name.startswith(".scrobbler")
    may_be_data = path.suffix.lower() in _SUFFIXES or _HTML_HISTORY.fullmatch(path.name)
    return bool(may_be_data) and not is_hidden and not is_personal(_within(path, given))


def _may_be_table(path: Path, given: Given) -> bool:
    """Among music, files that look like tables are mostly left by rippers and downloaders."""
    suffix = path.suffix.lower()
    if given.has_music and (suffix == ".json" or len(_within(path, given).parts) > 2):
        return False
    return path == given.path or suffix in _TABLE_SUFFIXES


def _within(path: Path, given: Given) -> Path:
    """From the name of the folder or zip that the user gave."""
    return Path(given.path.name, path.relative_to(given.path))


def _common_path(files: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([file.absolute() for file in files])) if files[1:] else files[0]


def _stage(given: Given) -> str:
    return f"Importing {given.path.name}"


@contextmanager
def _naming(what: Path | str) -> Iterator[None]:
    """Say which input an error is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{what}: {error}") from error
    except OSError as error:
        raise InputError(f"{error.filename or what}: {error.strerror}. Check the path.") from error
