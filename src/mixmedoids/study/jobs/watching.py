"""Watch what a job with a plug-in really reads and imports, through Python's audit events."""

import os
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import decode_source, source_from_cache
from pathlib import Path
from types import CodeType
from typing import Any

from mixmedoids.study.jobs.reads import ABSENT, UNSTEADY, Reads, content_of, origin_of, save_reads
from mixmedoids.study.jobs.surroundings import Surroundings
from mixmedoids.study.paths import from_here
from mixmedoids.study.plugins import Function, is_users_file

WRITING = os.O_WRONLY | os.O_TRUNC | os.O_CREAT | os.O_APPEND
LONGEST_NAME = 255
_INSTALLED = sysconfig.get_path("purelib")
_PYTHON = sysconfig.get_path("stdlib")
_NUMBA_FILES = (".nbi", ".nbc", "entry_points.txt")  # its cache, and its search for extensions


@contextmanager
def recording_reads(
    plugins: Sequence[Function], libraries: Iterable[str], batch: str
) -> Iterator[None]:
    """Record what the block reads, but for the libraries that the batch's digest covers."""
    if not plugins:
        yield
        return
    watcher = _Watcher(plugins[0].folders, libraries, Path(batch).parent.parent)
    sys.addaudithook(watcher.hear)
    try:
        for plugin in plugins:
            watcher.named(plugin.params, plugin.folders)
        yield
    finally:
        watcher.is_over = True  # a hook cannot be removed
    save_reads(watcher.result(), batch)


class _Watcher:
    def __init__(self, folders: Sequence[str], libraries: Iterable[str], output: Path) -> None:
        self.ignored = (
            "/proc/",
            "/sys/",
            "/dev/",
            *(f"{_INSTALLED}/{name}/" for name in libraries),
        )
        self.earlier_modules = set(sys.modules)
        self.surroundings = Surroundings(folders, output)
        self.search_path, self.began = [*folders, *sys.path], time.time()
        self.contents: dict[str, str] = {}
        self.no_inputs: set[str] = set()  # all that the job writes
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
        name = self.input_name(path)
        if name and name not in self.contents and name not in self.no_inputs:
            self.contents[name] = content_of(name)

    def wrote(self, path: Any) -> None:
        name = self.input_name(path)
        is_input = name in self.opened_to_read and self.contents.get(name, ABSENT) != ABSENT
        (self.rewritten if is_input else self.no_inputs).add(name)

    def opened(self, path: Any, mode: Any, flags: int) -> None:
        if flags & WRITING:
            self.wrote(path)
        else:
            self.read(path)
            self.opened_to_read.add(self.input_name(path))

    def made_folder(self, path: Any, *_: Any) -> None:
        if (name := self.input_name(path)) and not Path(name).exists():
            self.wrote(name)

    def listed(self, path: Any) -> None:
        caller = sys._getframe(2).f_globals.get("__name__", "")
        name = self.input_name("." if path is None else path)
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
        if isinstance(code, CodeType) and is_users_file(path := Path(code.co_filename)):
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
        sources = {}
        for module_name, module in list(sys.modules.items()):
            self.imported.add(module_name)
            name = self.input_name(getattr(module, "__dict__", {}).get("__file__"))
            if name and name not in contents and module_name not in ("__main__", "__mp_main__"):
                contents[name] = content_of(name)
            is_new = module_name not in self.earlier_modules
            if is_new and name.endswith(".py") and is_users_file(Path(name)):
                sources[name] = decode_source(Path(name).read_bytes())
        modules = {name.partition(".")[0] for name in self.imported} - sys.stdlib_module_names
        origins = {name: origin_of(name, self.search_path) for name in modules}
        guessed = self.rewritten | (
            set(self.surroundings.unheard_reads()) - self.no_inputs - self.contents.keys()
        )
        guesses = {name: content_of(name) for name in guessed}
        return Reads(contents, origins, guesses, sorted(self.rewritten), sources)

    def input_name(self, path: Any) -> str:
        """Return the name to record a path by, or "" if it cannot be an input."""
        if not isinstance(path, str | bytes | os.PathLike):
            return ""
        name = str(Path(os.fsdecode(path)).absolute())
        if name.endswith(".pyc") and "__pycache__" in name:
            with suppress(ValueError):
                name = source_from_cache(name)
        is_python = name.startswith(_PYTHON + os.sep) and "site-packages" not in name
        if is_python or name.startswith(self.ignored) or name.endswith(_NUMBA_FILES):
            return ""
        return from_here(name)
