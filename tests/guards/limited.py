"""Go past each limit in a process whose memory and time are capped, and print the refusals."""

import io
import json
import resource
import sys
from functools import reduce
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
from commands import invoke
from homes import ring_home
from served import serving

from tunehelm import Library

MIB, GIB = 2**20, 2**30
MEMORY_BYTES, CPU_SECONDS = GIB, 60
HEADER = b"track_id,title,artist\n"
SPOTIFY = b'[{"ts": "", "master_metadata_track_name": '
# Expanded, the last entity would take a gigabyte.
ENTITIES = "<!DOCTYPE a [<!ENTITY e0 'aaaaaaaaaa'>{}]>".format(
    "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(8))
)
XSPF = "<playlist xmlns='http://xspf.org/ns/0/'><title>&e8;</title></playlist>"
PLIST = "<plist><dict><key>Tracks</key><string>&e8;</string></dict></plist>"


def zipped(content, method=ZIP_DEFLATED, *, claiming=None, copies=1):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        archive.writestr("a.json", content)
        archive.filelist[0].file_size = claiming or len(content)
        archive.filelist *= copies
    return buffer.getvalue()


def files():
    """Each file's name and content, and a size to which it is filled with holes."""
    yield "huge.csv", HEADER * 1000, 2 * GIB + 1
    yield "huge.json", SPOTIFY * 1000, GIB + 1
    yield "huge.m3u", b"#EXTM3U\n", 256 * MIB + 1
    yield "member.zip", zipped(SPOTIFY, claiming=GIB + 1), None
    yield "bomb.zip", zipped(SPOTIFY.ljust(65 * MIB)), None
    yield "bzip2.zip", zipped(SPOTIFY, ZIP_BZIP2), None
    yield "crowd.zip", zipped(SPOTIFY, copies=200_001), None
    yield "nested.zip", reduce(lambda inner, _: zipped(inner), range(5), SPOTIFY), None
    yield "nested.json", SPOTIFY + b"[" * 100_000, None
    yield "nested.jspf", b'{"playlist": {"a": ' + b"[" * 100_000, None
    yield "damaged.json", SPOTIFY * 300, None
    yield "entities.xspf", (ENTITIES + XSPF).encode(), None
    yield "entities.xml", (ENTITIES + PLIST).encode(), None
    yield "wide.csv", b"c," * 1000 + HEADER, None
    yield "row.csv", HEADER + b"t1,A," + b"x" * 2_100_000, None
    yield "id.csv", HEADER + b"1" * 1001 + b",One,A", None
    rows = io.BytesIO()
    pq.write_table(pa.table({"track_id": pa.nulls(100_000_001)}), rows)
    yield "rows.parquet", rows.getvalue(), None


def commands(folder):
    for name, content, size in files():
        with (folder / name).open("wb") as file:
            file.write(content)
            file.truncate(size)
        yield name, ["import", str(folder / name)]
    yield "length", ["mix", "--length", "10001"]
    yield "minutes", ["mix", "--minutes", "10001"]
    yield "batch", ["mix", "--method", "random", "--batch", str(folder / "line")]


def requests(client):
    yield "body", client.post("/v1/mix", content=b" " * (MIB + 1))
    yield "depth", client.post("/v1/mix", content="[" * 18 + "]" * 18)
    yield "http length", client.post("/v1/mix", json={"length": 1001})
    yield "records", client.post("/v1/tracks", json={"tracks": [{"track_id": "t"}] * 10_001})
    yield "field", client.post("/v1/tracks", json={"tracks": [{"track_id": "t" * 1001}]})
    yield "rate", next(it for it in (client.get("/v1/me") for _ in range(999)) if it.is_error)


def refusals(folder):
    home = ring_home(folder)
    with Library.open(home) as library:
        library.train("random")
    with (folder / "line").open("wb") as file:
        file.truncate(2 * GIB)
    for name, words in commands(folder):
        yield name, (2, invoke(["--home", home, *words], code=2).stderr)
    with serving(home, "random", rate_limit=2) as site:
        for name, reply in requests(site.owner):
            yield name, (reply.status_code, reply.json()["detail"])


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    print(json.dumps(dict(refusals(Path(sys.argv[1])))))
