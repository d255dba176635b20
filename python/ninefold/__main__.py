"""The program `lbm`, which is also `python -m ninefold`."""

import signal
import sys

from . import _ninefold


def main() -> int:
    """Run the command that the process's arguments name, and give its exit status."""
    # The program handles Ctrl-C itself. Python's handler would only raise once it had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _ninefold.run_command(["lbm", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
