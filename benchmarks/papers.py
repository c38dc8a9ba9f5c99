"""Rebuild the tables, sweeps and claims of both papers, and print them as Markdown."""

from itertools import chain

import sakurai
import wang
from public_data import parser_of

if __name__ == "__main__":
    data_folder = parser_of(__doc__).parse_args().data_folder
    for block in chain(sakurai.run(data_folder), wang.run(data_folder)):
        print(block, end="\n\n", flush=True)
