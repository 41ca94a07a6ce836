"""The command line. A command imports what it needs only once it runs."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from mixmedoids.cli.arguments import parse
from mixmedoids.errors import InputError

_HOMES = {
    "cluster": "tables",
    "predict": "tables",
    "init": "studies",
    "run": "studies",
    "list": "names",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    # Arrow's own allocator reserves a gigabyte of addresses, which counts against a memory limit.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as do idle threads
    gc.set_threshold(200_000)  # most of a small run is imports, which make no garbage
    # As an exception, a request to stop still removes partial output.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    try:
        module = import_module(f"mixmedoids.cli.{_HOMES[arguments.command]}")
        return getattr(module, f"{arguments.command}_command")(arguments) or 0
    except InputError as error:
        message = str(error)
    except BrokenPipeError:
        return 1
    except OSError as error:
        message = f"{error}. Check the permissions, and the free disk space and memory."
    except MemoryError:
        message = "The memory ran out. Use fewer rows or columns, or lower --max-exact-rows."
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
        if argv is None:
            gc.freeze()  # the process is about to end, and need not tidy up
    print(f"error: {message}", file=sys.stderr)
    return 2
