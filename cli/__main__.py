"""Where the program starts. It imports next to nothing before it can hear Ctrl-C."""

import signal
from typing import NoReturn

from podarki.cli.status import leave_interrupted


def main() -> NoReturn:
    signal.signal(signal.SIGINT, leave_interrupted)
    from podarki.cli.main import main

    main()


if __name__ == "__main__":
    main()
