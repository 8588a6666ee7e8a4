"""The errors that users see. The command line prints them and exits with status 2."""

import difflib
from collections.abc import Iterable


class HighgroundError(Exception):
    """Something that the user can mend, with a message that says what."""


class InputError(HighgroundError, ValueError):
    """A file, option, pick or change to the world that cannot be accepted."""


class PluginError(HighgroundError):
    """A user's policy or system failed. Its own exception is the `__cause__`."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that is not one of `known`, with the nearest that is.

    >>> print(unknown("policy", "baselin", ["baseline", "random"]))
    unknown policy 'baselin'; did you mean 'baseline'?
    """
    names = sorted(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    if nearest:
        hint = f"did you mean {nearest[0]!r}?"
    else:
        hint = f"choose from {', '.join(names)}" if names else "there are none to choose from"
    return InputError(f"unknown {what} {name!r}; {hint}")


def missing_extra(extra: str, what: str) -> InputError:
    return InputError(
        f"{what} needs the {extra} extra: run pip install '.[{extra}]' in a clone of Highground"
    )


def not_text(error: UnicodeEncodeError) -> InputError:
    """For a file's name or an argument in another encoding, which Python holds as surrogates."""
    return InputError(f"{error.object!a:.80} is not UTF-8 text")
