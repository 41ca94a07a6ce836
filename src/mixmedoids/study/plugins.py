"""Researchers' own functions, named as `module:function`."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError, quoted, suggestion


def check_reference(reference: str, folders: list[str]) -> None:
    """See that the module is there, without running it."""
    module, _, function = reference.partition(":")
    if not all(part.isidentifier() for part in [*module.split("."), function]):
        raise InputError(f"{quoted(reference)} is no `module:function`. Write it like mine:start.")
    if module.endswith(".py"):
        raise InputError(f"{quoted(reference)} names a file. Write {module[:-3]}:{function}.")
    package = module.partition(".")[0]
    local = PathFinder.find_spec(package, [str(Path(folder).resolve()) for folder in folders])
    if local and local.origin and package in sys.stdlib_module_names:
        raise InputError(f"Python has a module {package} of its own. Rename {package}.py.")
    if local is None and find_spec(package) is None:
        nearby = [path.stem for folder in folders for path in Path(folder).glob("*.py")]
        hint = suggestion(module, nearby) if nearby else "Put it beside the config file."
        raise InputError(f"There is no file {module}.py, and no such installed module. {hint}")


def load_plugin(reference: str, folders: list[str]) -> Callable[..., Any]:
    name, _, function = reference.partition(":")
    # Bytecode is keyed on whole seconds and size, and would hide a quick edit such as 1 to 2.
    before = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    sys.path[:0] = [
        path for folder in folders if (path := str(Path(folder).resolve())) not in sys.path
    ]
    try:
        module = import_module(name)
    except SyntaxError as error:
        place = f"{error.filename}, line {error.lineno}"
        raise InputError(f"{place}: {error.msg}. Correct the file.") from None
    except Exception as error:
        raise InputError(f"Importing {name} raised {error!r}. Correct the file.") from error
    finally:
        sys.dont_write_bytecode = before
    if not callable(found := getattr(module, function, None)):
        own = [key for key, item in vars(module).items() if inspect.isfunction(item)]
        raise InputError(
            f"{getattr(module, '__file__', name)} has no function {quoted(function)}. "
            + (suggestion(function, own) if own else "Define it, or rename your file.")
        )
    return found


def check_signature(reference: str, folders: list[str], arguments: str, params: dict) -> None:
    try:
        inspect.signature(load_plugin(reference, folders)).bind(*arguments.split(), **params)
    except TypeError as error:
        raise InputError(
            f"{reference} cannot be called with ({', '.join([*arguments.split(), *params])}): "
            f"{error}. Give it these parameters."
        ) from None
