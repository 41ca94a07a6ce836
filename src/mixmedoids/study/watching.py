"""Watch what a job with a plug-in really reads and imports, through Python's audit events."""

import os
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType
from typing import Any

from mixmedoids.bundle import PACKAGE
from mixmedoids.study.digests import STAGES
from mixmedoids.study.reads import (
    ABSENT,
    UNSTEADY,
    Reads,
    content_of,
    from_here,
    origin_of,
    save_reads,
)
from mixmedoids.study.surroundings import Surroundings

WRITING = os.O_WRONLY | os.O_TRUNC | os.O_CREAT | os.O_APPEND
LONGEST_NAME = 255
_INSTALLED = sysconfig.get_path("purelib")
_PYTHON = sysconfig.get_path("stdlib")
# The versions of these libraries are in every batch's digest already.
_NO_INPUT = ("/proc/", "/sys/", "/dev/", *(f"{_INSTALLED}/{name}/" for name in STAGES["fit"][1]))
_NUMBA_FILES = (".nbi", ".nbc", "entry_points.txt")  # its cache, and its search for extensions


@contextmanager
def recording_reads(spec: dict[str, Any], batch: str, known: Sequence[str]) -> Iterator[None]:
    """Record the block's reads, other than the `known` ones, if the job has a plug-in."""
    if "folders" not in spec:
        yield
        return
    watcher = _Watcher(spec["folders"], known, Path(batch).parent.parent)
    sys.addaudithook(watcher.hear)
    try:
        for item in (*spec["distances"], *(method["method"] for method in spec["methods"])):
            watcher.named(item.get("params"), spec["folders"])
        yield
    finally:
        watcher.is_over = True  # a hook cannot be removed
    save_reads(watcher.result(), batch)


class _Watcher:
    def __init__(self, folders: Sequence[str], known: Sequence[str], output: Path) -> None:
        self.surroundings = Surroundings(folders, output)
        self.search_path, self.began = [*folders, *sys.path], time.time()
        self.contents: dict[str, str] = {}
        self.no_inputs = set(map(from_here, known))  # and all that the job writes
        self.opened_to_read: set[str] = set()
        self.rewritten: set[str] = set()
        self.imported: set[str] = set()
        self.is_over = self.ran_a_program = False
        self.busy_threads: set[int] = set()
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self.opened,
            "os.listdir": self.listed,
            "os.scandir": self.listed,
            "os.mkdir": self.made_folder,
            "os.rename": lambda source, target, *_: self.wrote(target),
            "sqlite3.connect": self.read,
            "ctypes.dlopen": self.read,
            "subprocess.Popen": lambda program, words, *_: self.started(words),
            "os.system": self.started,
            "import": lambda name, *_: self.imported.add(name),
            "exec": self.executing,
        }

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_over or event not in self.handlers:
            return
        if (thread := threading.get_ident()) not in self.busy_threads:
            self.busy_threads.add(thread)  # taking a checksum opens the file too
            with suppress(OSError, ValueError):
                self.handlers[event](*arguments)
            self.busy_threads.remove(thread)

    def read(self, path: Any) -> None:
        """Note the content now, so that a later edit is not taken for what was read."""
        name = _input_name(path)
        if name and name not in self.contents and name not in self.no_inputs:
            self.contents[name] = content_of(name)

    def wrote(self, path: Any) -> None:
        name = _input_name(path)
        is_input = name in self.opened_to_read and self.contents.get(name, ABSENT) != ABSENT
        (self.rewritten if is_input else self.no_inputs).add(name)

    def opened(self, path: Any, mode: Any, flags: int) -> None:
        if flags & WRITING:
            self.wrote(path)
        else:
            self.read(path)
            self.opened_to_read.add(_input_name(path))

    def made_folder(self, path: Any, *_: Any) -> None:
        if (name := _input_name(path)) and not Path(name).exists():
            self.wrote(name)

    def listed(self, path: Any) -> None:
        caller = sys._getframe(2).f_globals.get("__name__", "")
        name = _input_name("." if path is None else path)
        # importlib lists every folder that it imports from.
        if (
            name
            and not caller.startswith("importlib")
            and not self.surroundings.is_ours(Path(name))
        ):
            self.read(name)

    def started(self, words: Any) -> None:
        self.ran_a_program = True
        for word in map(os.fsdecode, words if isinstance(words, list | tuple) else [words]):
            self.named([word, *word.split()], ["."])

    def executing(self, code: Any) -> None:
        if isinstance(code, CodeType) and (path := Path(code.co_filename)).is_file():
            is_library = "site-packages" in path.parts or path.is_relative_to(_PYTHON)
            if not (is_library or path.is_relative_to(PACKAGE)):
                self.named(code, [str(path.parent), "."])

    def named(self, value: Any, folders: Sequence[str]) -> None:
        """Compiled code and other programs read unheard, so a file that is named counts as read.

        So does a missing one, since `if path.exists()` raises no event either.
        """
        if isinstance(value, CodeType):
            self.named(value.co_consts, folders)
        elif isinstance(value, dict):
            self.named(list(value.values()), folders)
        elif isinstance(value, list | tuple):
            for item in value:
                self.named(item, folders)
        elif isinstance(value, str) and len(value) < LONGEST_NAME and value.isprintable():
            for path in (Path(folder, value) for folder in folders):
                with suppress(OSError):
                    if path.is_file() or (path.suffix[1:].isalnum() and not path.exists()):
                        self.read(path)

    def result(self) -> Reads:
        contents = {}
        for name, content in self.contents.items():
            if name in self.no_inputs or name in self.rewritten:
                continue
            is_untouched = Path(name).exists() and Path(name).stat().st_ctime < self.began - 1
            if is_untouched or content_of(name) == content:
                contents[name] = content
            elif name.endswith(".py") or not self.ran_a_program:  # else it is the program's answer
                contents[name] = UNSTEADY
        for module_name, module in list(sys.modules.items()):
            self.imported.add(module_name)
            name = _input_name(getattr(module, "__dict__", {}).get("__file__"))
            if name and name not in contents and module_name not in ("__main__", "__mp_main__"):
                contents[name] = content_of(name)
        modules = {name.partition(".")[0] for name in self.imported} - sys.stdlib_module_names
        origins = {name: origin_of(name, self.search_path) for name in modules}
        guessed = self.rewritten | (
            set(self.surroundings.unheard_reads()) - self.no_inputs - self.contents.keys()
        )
        return Reads(
            contents, origins, {name: content_of(name) for name in guessed}, sorted(self.rewritten)
        )


def _input_name(path: Any) -> str:
    """Return the name to record a path by, or "" if it cannot be an input."""
    if not isinstance(path, str | bytes | os.PathLike):
        return ""
    name = str(Path(os.fsdecode(path)).absolute())
    if name.endswith(".pyc") and "__pycache__" in name:
        with suppress(ValueError):
            name = source_from_cache(name)
    is_python = name.startswith(_PYTHON + os.sep) and "site-packages" not in name
    if is_python or name.startswith(_NO_INPUT) or name.endswith(_NUMBA_FILES):
        return ""
    return from_here(name)
