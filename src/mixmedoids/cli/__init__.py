"""The command line. A command imports what it needs only once it runs."""

import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from mixmedoids.cli.arguments import parse
from mixmedoids.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    # Arrow's own allocator reserves a gigabyte of addresses, which counts against a memory limit.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as do idle threads
    gc.set_threshold(200_000)  # most of a small run is imports, which make no garbage
    # As an exception, a request to stop still removes partial output.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(arguments)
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


def _run(arguments: Namespace) -> int:
    match arguments.command:
        case "cluster":
            from mixmedoids.cli.tables import cluster_command

            cluster_command(arguments)
        case "predict":
            from mixmedoids.cli.tables import predict_command

            predict_command(arguments)
        case "init":
            from mixmedoids.cli.studies import init_command

            init_command(arguments)
        case "run":
            from mixmedoids.cli.studies import run_command

            return run_command(arguments)
        case "list":
            from mixmedoids.cli.names import list_command

            list_command(arguments)
        case unknown:
            raise NotImplementedError(unknown)
    return 0
