"""Researchers' own functions, named as `module:function`."""

import ast
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.digests import files_digest


def plugin_digest(reference: str, folders: list[str]) -> str:
    """Digest the module and the files beside it that it imports, without running any."""
    module, _, function = reference.partition(":")
    if not all(part.isidentifier() for part in [*module.split("."), function]):
        raise InputError(f"{quoted(reference)} is no `module:function`. Write it like mine:start.")
    if module.endswith(".py"):
        raise InputError(f"{quoted(reference)} names a file. Write {module[:-3]}:{function}.")
    files: dict[Path, None] = {}
    _add_local_files(module, [Path(folder) for folder in folders], files)
    if files and module in sys.stdlib_module_names:
        raise InputError(f"Python has a module {module} of its own. Rename {module}.py.")
    if files:
        return files_digest(files)
    spec = find_spec(module.partition(".")[0])
    if spec is None:
        nearby = [path.stem for folder in folders for path in Path(folder).glob("*.py")]
        hint = suggestion(module, nearby) if nearby else "Put it beside the config file."
        raise InputError(f"There is no file {module}.py, and no such installed module. {hint}")
    roots = spec.submodule_search_locations or []
    found = sorted(path for root in roots for path in Path(root).rglob("*.py"))
    return files_digest(found or ([Path(str(spec.origin))] if spec.has_location else []))


def _add_local_files(module: str, folders: list[Path], files: dict[Path, None]) -> None:
    parts = module.split(".")
    for folder in folders:
        for depth in range(1, len(parts) + 1):
            base = folder.joinpath(*parts[:depth])
            for path in (base.with_suffix(".py"), base / "__init__.py"):
                if path.is_file() and path not in files:
                    files[path] = None
                    for name, level in _imports(path):
                        _add_local_files(
                            name, [path.parents[level - 1]] if level else folders, files
                        )


def _imports(path: Path) -> list[tuple[str, int]]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. Correct the file.") from None
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(alias.name, 0) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found += [(prefix + alias.name, node.level) for alias in node.names]
    return found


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
