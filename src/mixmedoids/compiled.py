"""The decorator that turns a function into a compiled kernel.

A kernel may use names from its own file only: numba's cache does not notice an edit elsewhere.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_loading = Lock()


class _Pending:
    """Stands in for a kernel until one of its file is called, since numba is slow to import."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled is None:
            with _loading:
                _replace_pending(self.function.__globals__)
        assert self.compiled is not None
        return self.compiled(*arguments)


def _replace_pending(namespace: dict[str, Any]) -> None:
    from numba import njit

    pending = {name: item for name, item in namespace.items() if isinstance(item, _Pending)}
    for name, item in pending.items():
        if item.function.__globals__ is namespace:
            options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
            try:
                namespace[name] = njit(cache=True, **options)(item.function)
            except RuntimeError:  # no writable folder for the cache
                namespace[name] = njit(**options)(item.function)
    # Only now may another thread start a kernel, as its callees are all in place.
    for name, item in pending.items():
        if item.function.__globals__ is namespace:
            item.compiled = namespace[name]


def kernel(function: Function) -> Function:
    return cast(Function, _Pending(function))
