"""The work on one track, as a plain function."""

import os
from contextlib import AbstractContextManager, nullcontext
from hashlib import blake2b
from typing import BinaryIO

from tunehelm.audio.decoding import AudioFaultError, Reader, reading
from tunehelm.audio.descriptors import describe
from tunehelm.audio.excerpts import excerpts, middle
from tunehelm.catalog.sounds import Analysis, Fault

Source = str | os.PathLike[str] | BinaryIO


def hear(source: Source, start_ms: int = 0, end_ms: int | None = None, known: str = "") -> Analysis:
    """Analyse a file, or a seekable stream of one. What is wrong with it is returned, not raised.

    known: the digest of an earlier analysis. If it still holds, only the digest is returned.
    """
    try:
        with _opened(source) as file, reading(file, start_ms, end_ms) as reader:
            return _analysis(reader, known)
    except AudioFaultError as error:
        return Analysis(fault=error.fault, detail=str(error))
    except (FileNotFoundError, NotADirectoryError):
        return Analysis(fault=Fault.MISSING)
    except OSError as error:
        return Analysis(fault=Fault.UNREADABLE, detail=error.strerror or str(error))


def _opened(source: Source) -> AbstractContextManager[BinaryIO]:
    if not isinstance(source, str | os.PathLike):
        return nullcontext(source)
    # FFmpeg would take a file's name as a hint of its format, and a descriptor has none.
    return os.fdopen(os.open(source, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")


def _analysis(reader: Reader, known: str) -> Analysis:
    first = middle(reader)
    digest = blake2b(first.tobytes(), digest_size=12, salt=b"%d" % reader.duration).hexdigest()
    if digest == known:
        return Analysis(digest=digest)
    if heard := excerpts(reader, first):
        fault = Fault.DAMAGED if reader.damage else None
        return Analysis(describe(heard), digest, fault, reader.damage)
    if reader.decoded:
        return Analysis(fault=Fault.SILENT)
    return Analysis(fault=Fault.UNDECODABLE, detail="none of its audio decodes")
