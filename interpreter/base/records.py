"""Documents of a fixed shape, read into attrs classes.

cattrs follows the annotations, and is handed a `Field` for each value. So a record refuses bad
input in the words of any other document, with its place, and at the first mistake. A value with
rules of its own is `Annotated[type, read]`, where `read` takes the field.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, TypeVar, get_args, get_origin

from attrs import NOTHING, fields, has

from .document import Field

if TYPE_CHECKING:
    from cattrs import Converter

_Record = TypeVar("_Record")


def structured(field: Field, shape: type[_Record]) -> _Record:
    """Raises `DataError`. The keys are the attributes; one with a default may be left out."""
    return _converter().structure(field, shape)


@cache
def _converter() -> Converter:
    from cattrs import Converter  # which starting a new game does not need
    from cattrs.gen import make_dict_structure_fn

    converter = Converter(detailed_validation=False)

    def record(shape: type) -> Callable[[Field, type], object]:
        build: Callable[..., object] = make_dict_structure_fn(shape, converter)
        keys = [it.name for it in fields(shape)]
        required = [it.name for it in fields(shape) if it.default is NOTHING]
        return lambda field, _: build(field.members(keys, *required), shape)

    def sequence(field: Field, shape: type) -> object:
        (item,) = get_args(shape)
        return tuple(converter.structure(it, item) for it in field.items())

    def mapping(field: Field, shape: type) -> object:
        _, item = get_args(shape)
        return {key: converter.structure(it, item) for key, it in field.members(None).items()}

    def annotated(field: Field, shape: type) -> object:
        _, read = get_args(shape)
        return read(field)

    converter.register_structure_hook(str, lambda field, _: field.text())
    converter.register_structure_hook(int, lambda field, _: field.number())
    converter.register_structure_hook(bool, lambda field, _: field.boolean())
    converter.register_structure_hook_factory(has, record)
    converter.register_structure_hook_func(partial(_is_a, Sequence), sequence)
    converter.register_structure_hook_func(partial(_is_a, Mapping), mapping)
    converter.register_structure_hook_func(partial(_is_a, Annotated), annotated)
    return converter


def _is_a(generic: object, shape: object) -> bool:
    return get_origin(shape) is generic
