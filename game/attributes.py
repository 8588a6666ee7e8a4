"""The state of a user's object, whether it has a dictionary or slots, and frozen or not."""

from types import MemberDescriptorType
from typing import Any


def attributes(value: object) -> dict[str, Any]:
    """An object's own attributes, from its dictionary and its slots, in order of name."""
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items():
            if isinstance(slot, MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    return dict(sorted(found.items()))


def set_attributes(value: object, wanted: dict[str, Any]) -> None:
    for name in attributes(value).keys() - wanted.keys():
        object.__delattr__(value, name)
    for name, item in wanted.items():
        object.__setattr__(value, name, item)
