"""Makes a copy of a syntax tree with some of its names replaced."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from attrs import evolve, fields

from houserule.dsl.syntax import tree as t

_Tree = TypeVar("_Tree")
# Is given a name, the node that holds it, and the name of the attribute that it is in.
_Replace = Callable[[t.Name, t.Node | None, str], t.Value]


def renamed(tree: _Tree, new: Mapping[str, str]) -> _Tree:
    """Stores and fields keep their names, which are in another space."""

    def replace(name: t.Name, holder: t.Node | None, attribute: str) -> t.Value:
        holds_store = (t.Dot, t.Field, t.Setting, t.Shift, t.Cost, t.Let)
        is_store = isinstance(holder, t.Store) and holder.word.text != "roll"
        stays = (is_store or isinstance(holder, holds_store)) and attribute in ("name", "store")
        return (
            name
            if stays or attribute == "word"
            else evolve(name, text=new.get(name.text, name.text))
        )

    return cast("_Tree", _rewritten(tree, replace))


def substituted(tree: _Tree, arguments: Mapping[str, t.Value], stores: set[str]) -> _Tree:
    """With each parameter's argument in its place. `my NAME` means the store, if there is one."""

    def replace(name: t.Name, holder: t.Node | None, attribute: str) -> t.Value:
        argument = arguments.get(name.text)
        is_declared = isinstance(holder, t.Definition | t.Field | t.Let) and attribute == "name"
        is_store = isinstance(holder, t.Dot | t.Setting | t.Shift) and attribute == "name"
        if not argument or is_declared or attribute == "word" or (is_store and name.text in stores):
            return name
        return argument if isinstance(argument, t.Name) or _takes_value(holder, attribute) else name

    def told(part: str | t.Value) -> str | t.Value:
        argument = arguments.get(part.text) if isinstance(part, t.Name) else None
        return shown(argument) if isinstance(argument, t.Name | t.Text | t.Dice) else part

    def prepare(node: t.Node) -> t.Node:
        return (
            evolve(node, parts=tuple(map(told, node.parts))) if isinstance(node, t.Text) else node
        )

    return cast("_Tree", _rewritten(tree, replace, prepare))


def shown(argument: t.Value) -> str:
    """An argument as it reads in a title or a sentence."""
    if isinstance(argument, t.Text):
        return argument.text.replace("_", " ")
    return t.spelt(argument).replace("me.", "my ").replace("_", " ")


def with_instances(tree: _Tree, templates: Mapping[str, object]) -> _Tree:
    """Among values, `resist(fire)` has been read as a call."""

    def prepare(node: t.Node) -> t.Node:
        match node:
            case t.Apply(function=t.Name() as name) if name.text in templates:
                return t.instance(node.span, name, node.arguments)
        return node

    return cast("_Tree", _rewritten(tree, lambda name, *_: name, prepare))


def _takes_value(holder: t.Node | None, attribute: str) -> bool:
    return (
        holder is None
        or "Value" in getattr(fields(type(holder)), attribute).type
        or (isinstance(holder, t.If))
    )


def _rewritten(
    tree: Any,
    replace: _Replace,
    prepare: Callable[[t.Node], t.Node] = lambda node: node,
    holder: t.Node | None = None,
    attribute: str = "",
) -> Any:
    """Whatever has nothing to replace is not copied."""
    if isinstance(tree, tuple):
        items = tuple(_rewritten(each, replace, prepare, holder, attribute) for each in tree)
        return tree if all(new is old for new, old in zip(items, tree, strict=True)) else items
    if not isinstance(tree, t.Node):
        return tree
    if type(tree) is t.Name:
        return replace(tree, holder, attribute)
    tree = prepare(tree)
    old = {each.name: getattr(tree, each.name) for each in fields(type(tree))}
    new = {name: _rewritten(part, replace, prepare, tree, name) for name, part in old.items()}
    if all(new[name] is part for name, part in old.items()):
        return tree
    if isinstance(tree, t.Instance):
        return t.instance(tree.span, new["template"], new["arguments"])
    return evolve(tree, **new)
