"""Package attributes that are imported on first use, so that a short command starts fast."""

import sys
from collections.abc import Callable
from importlib import import_module


def exports(
    package: str, **modules: str
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given the submodule that defines each name."""
    namespace = vars(sys.modules[package])

    def get(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{modules[name]}")
        namespace[name] = module if name == modules[name] else getattr(module, name)
        return namespace[name]

    return get, lambda: sorted({*namespace, *modules})
