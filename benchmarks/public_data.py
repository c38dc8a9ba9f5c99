"""The public data sets, read as `tunehelm import` reads them."""

import argparse
from pathlib import Path

from tunehelm.catalog.dataset import Dataset
from tunehelm.services.frames import read_frames

PATHS = {
    "yes_small": "yes/yes_small",
    "yes_complete": "yes/yes_complete",
    "spotify_songs": "tidytuesday_spotify/spotify_songs.csv",
    "lastfm_1k": "lastfm_1k",
}


def load(data_folder: Path, name: str) -> Dataset:
    return read_frames(data_folder / PATHS[name])


def parser_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data_folder", type=Path, help=f"holds {', '.join(PATHS.values())}")
    return parser
