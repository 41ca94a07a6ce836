"""Functions that a config names as `module:function`: researchers' own, or ours."""

import inspect
import random
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from mixmedoids.bundle import PACKAGE
from mixmedoids.clustering.methods import TooFewRowsError
from mixmedoids.errors import InputError, printable, quoted, suggestion

_PYTHON = sysconfig.get_path("stdlib")


@dataclass(frozen=True)
class Function:
    reference: str
    params: dict[str, Any] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # where a plug-in is looked for

    @classmethod
    def of_ours(cls, function: Callable[..., Any], params: dict[str, Any]) -> "Function":
        return cls(f"{function.__module__}:{function.__name__}", params)

    @classmethod
    def plugin(cls, reference: str, params: dict[str, Any], folders: list[str]) -> "Function":
        _check_reference(reference, folders)
        return cls(reference, params, folders)

    @property
    def is_plugin(self) -> bool:
        return bool(self.folders)

    @property
    def is_beside_config(self) -> bool:
        return _local_spec(self.module.partition(".")[0], self.folders) is not None

    @property
    def module(self) -> str:
        return self.reference.partition(":")[0]

    @cached_property
    def target(self) -> Any:
        return _load(self.reference, self.folders)

    def __call__(self, *arguments: Any, **more: Any) -> Any:
        target = self.target
        with self.blamed():
            return target(*arguments, **self.params, **more)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """What a plug-in raises is bad input, and is told with the user's own line."""
        try:
            yield
        except TooFewRowsError:
            raise
        except (Exception, SystemExit) as error:
            if not self.is_plugin:
                raise
            message = _told(error, self.reference)
            if lists := [key for key, value in self.params.items() if isinstance(value, list)]:
                message += f" It got `{lists[0]}` as one list; `sweep` tries each value of a list."
            raise InputError(message) from error

    def check_signature(self, *arguments: str, **more: Any) -> None:
        if not callable(self.target):
            raise InputError(f"{self.reference} is no function. Name one.")
        try:
            inspect.signature(self.target).bind(*arguments, **self.params, **more)
        except TypeError:
            parameters = list(inspect.signature(self.target).parameters)
            known = parameters[len(arguments) :]
            unknown = [name for name in self.params if name not in known]
            remedy = "Give it these parameters, or correct `params`."
            if unknown and known:
                remedy = suggestion(unknown[0], known)
            raise InputError(
                f"{self.reference} takes ({', '.join(parameters)}), but is called with "
                f"({', '.join([*arguments, *self.params])}). {remedy}"
            ) from None

    def requires(self, name: str) -> bool:
        """Whether it has this parameter, and neither a default nor `params` fill it."""
        parameter = inspect.signature(self.target).parameters.get(name)
        is_open = parameter is not None and parameter.default is inspect.Parameter.empty
        return is_open and name not in self.params

    def seed_globally(self, rng: np.random.Generator) -> None:
        """Much code draws from the global generators, and must give the same in every job."""
        if self.is_plugin:
            seed = int(rng.spawn(1)[0].integers(2**32))
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002


def is_users_file(path: Path) -> bool:
    is_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_ours_or_pythons = any(path.absolute().is_relative_to(root) for root in (PACKAGE, _PYTHON))
    return path.is_file() and not is_library and not is_ours_or_pythons


def _told(error: BaseException, otherwise: str) -> str:
    """Name the last line of the user's files that the error passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_users_file(Path(frame.filename))]
    where, remedy = otherwise, "Check its `params` and `input`."
    if own:
        line = own[-1]
        where = f"{Path(line.filename).name}, line {line.lineno}, `{line.line}`"
        remedy = "Correct it."
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    return printable(
        f"{where} raised {type(error).__name__}{': ' if cause else ''}{cause}. {remedy}"
    )


def _local_spec(package: str, folders: list[str]) -> ModuleSpec | None:
    return PathFinder.find_spec(package, [str(Path(folder).resolve()) for folder in folders])


def _check_reference(reference: str, folders: list[str]) -> None:
    """See that the module is there, without running it."""
    module, _, function = reference.partition(":")
    if not all(part.isidentifier() for part in [*module.split("."), function]):
        raise InputError(f"{quoted(reference)} is no `module:function`. Write it like mine:start.")
    if module.endswith(".py"):
        raise InputError(f"{quoted(reference)} names a file. Write {module[:-3]}:{function}.")
    package = module.partition(".")[0]
    local = _local_spec(package, folders)
    if local and local.origin and package in sys.stdlib_module_names:
        raise InputError(f"Python has a module {package} of its own. Rename {package}.py.")
    if local is None and find_spec(package) is None:
        nearby = [path.stem for folder in folders for path in Path(folder).glob("*.py")]
        hint = suggestion(module, nearby) if nearby else "Put it beside the config file."
        raise InputError(f"There is no file {module}.py, and no such installed module. {hint}")


def _load(reference: str, folders: list[str]) -> Any:
    name, _, member = reference.partition(":")
    # Bytecode is keyed on whole seconds and size, and would hide a quick edit such as 1 to 2.
    before = sys.dont_write_bytecode
    sys.dont_write_bytecode = before or bool(folders)
    sys.path[:0] = [
        path for folder in folders if (path := str(Path(folder).resolve())) not in sys.path
    ]
    try:
        module = import_module(name)
    except SyntaxError as error:
        place = f"{error.filename}, line {error.lineno}"
        raise InputError(f"{place}: {error.msg}. Correct the file.") from None
    except Exception as error:
        raise InputError(_told(error, f"Importing {name}")) from error
    finally:
        sys.dont_write_bytecode = before
    if not hasattr(module, member):
        defined = [key for key, item in vars(module).items() if callable(item) and key[0] != "_"]
        raise InputError(
            f"{getattr(module, '__file__', name)} has no function {quoted(member)}. "
            + (suggestion(member, defined) if defined else "Define it, or rename your file.")
        )
    return getattr(module, member)
