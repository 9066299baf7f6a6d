"""attrs classes whose methods are only generated once they are needed.

Generating them takes a tenth of a short command, and most classes of a ruleset that comes from the
cache are never called. Without slots, attrs changes a class in place, so it can do that later.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import Any

from attrs import define

_TRIGGERS = ("__init__", "__attrs_attrs__", "__match_args__")
_defining = RLock()


class _Trigger:
    """Stands in for one of the attributes that attrs adds, until that is looked up."""

    def __init__(self, name: str, finish: Callable[[], None]) -> None:
        self._name, self._finish = name, finish

    def __get__(self, instance: object, owner: type) -> Any:
        self._finish()
        return getattr(owner if instance is None else instance, self._name)


def lazily(**options: Any) -> Callable[[type], type]:
    """As `attrs.define`, with no slots and no repr."""

    def decorate(cls: type) -> type:
        def finish() -> None:
            with _defining:
                if isinstance(vars(cls).get("__init__"), _Trigger):
                    _define_on_a_twin(cls, options)

        for name in _TRIGGERS:
            setattr(cls, name, _Trigger(name, finish))
        return cls

    return decorate


def _define_on_a_twin(cls: type, options: dict[str, Any]) -> None:
    """So that another thread finds either a trigger or the real thing, and never a base's."""
    body = {k: v for k, v in vars(cls).items() if k not in (*_TRIGGERS, "__dict__", "__weakref__")}
    twin = define(type(cls.__name__, cls.__bases__, body), slots=False, repr=False, **options)
    made = {name: value for name, value in vars(twin).items() if body.get(name, twin) is not value}
    for name in sorted(made.keys() - {"__dict__", "__weakref__"}, key="__init__".__eq__):
        setattr(cls, name, made[name])
