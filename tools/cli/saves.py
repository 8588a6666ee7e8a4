"""`inspect` and `replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from highground import game
from highground.game.files import write_atomically
from highground.game.inputs import located
from highground.tools.cli import options
from highground.tools.cli.output import note, say, say_json, users_code
from highground.tools.outputs import check_outputs

if TYPE_CHECKING:
    from highground.game.verify import Verdict


def inspect(
    path: options.SaveFile, plugins: options.PluginFiles = None, as_json: options.Json = False
) -> None:
    """Show a save's set-up, state and events. It needs none of your own code.

    Example: highground inspect trap.hgs
    """
    from highground.tools.text.account import account, summary

    with users_code():
        session = game.Session.load(path, plugins or (), partial=True)
    changes = [_in_words(change) for change in session.changes]
    if as_json:
        details = {
            "rules_version": session.rules_version,
            "systems": session.systems,
            "needs": session.needs,
            "changes": changes,
            "setup": session.game.resolved,
            "state": session.state(),
            "events": session.events(),
        }
        say_json(summary(session) | msgspec.to_builtins(details))
        return
    say(
        *account(session, 0),
        "",
        f"Rules: {session.game.ruleset.name}, version {session.rules_version}",
    )
    say(f"Systems: {', '.join(session.systems)}", *changes)
    if session.needs:
        say(f"To resume, it needs your own {', '.join(session.needs)}: use --plugin FILE.py")


def _in_words(change: object) -> str:
    from highground.game.history import Edit, PolicySet, SystemAdded

    match change:
        case PolicySet(step=step, side=side, policy=policy):
            return f"At step {step}, side {side} went to {policy}"
        case SystemAdded(step=step, name=name, where=where, anchor=anchor):
            place = "in place of" if where == "replace" else where
            return f"At step {step}, the system {name} was added {place} {anchor}"
    assert isinstance(change, Edit)
    parts = [*change.patch.changed, *change.patch.removed] or ["events"]
    return f"At step {change.step}, the world was edited: {', '.join(parts)}"


def replay(
    path: options.SaveFile,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a viewer, as one HTML file.")
    ] = None,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Play a save's commands again, with no policy, and verify them. Exits with 1 if they differ.

    Example: highground replay trap.hgs --html trap.html
    """
    from highground.tools.text.account import outcome

    with users_code():
        verdict = (
            _write_viewer(path, html, plugins or []) if html else game.replay(path, plugins or ())
        )
    if as_json:
        say_json({"verified": verdict.verified, "mismatch": verdict.mismatch, **verdict.result})
    elif verdict.verified:
        say(f"Verified: {verdict.result.steps} steps give the saved events and state.")
        say(outcome(verdict.result))
    else:
        say(f"Not verified: {verdict.mismatch}.")
    raise typer.Exit(0 if verdict.verified else 1)


def _write_viewer(path: Path, html: Path, plugins: list[Path]) -> "Verdict":
    """A save that cannot be verified gets its viewer all the same."""
    from highground.game.plugins import Plugins
    from highground.game.savefile import read_save
    from highground.tools.workshop.document import replay_page
    from highground.tools.workshop.film import film_of

    check_outputs({"--html": html}, {"the save": path})
    if html.suffix.lower() not in (".html", ".htm"):
        raise game.InputError(f"--html {html}: a viewer's name ends in .html")
    with located(path):
        save = read_save(path)
        session = game.Session.from_save(save, Plugins(plugins), partial=True)
        film, verdict = film_of(save, session, Plugins(plugins))
    write_atomically(html, replay_page(film, session))
    note(f"Wrote {html}{', from the events alone' * bool(film.flaw)}.")
    if verdict is None:
        raise game.InputError(f"{path}: {film.flaw}")
    return verdict
