"""A worker process: jobs on standard input, analyses on standard output, until the input ends."""

import faulthandler
import json
import os
import sys

NICENESS = 19


def main(time_limit: float) -> None:
    if sys.platform != "win32":  # there the parent sets the priority
        os.nice(NICENESS)
    from tunehelm.audio.hearing import hear
    from tunehelm.audio.jobs import READY, as_line

    print(READY, end="", flush=True)
    for line in sys.stdin:
        # The parent ends a job that hangs. This ends it if the parent has been killed.
        faulthandler.dump_traceback_later(2 * time_limit, exit=True)
        analysis = hear(*json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        print(as_line(analysis), end="", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]))
