"""A match as a list of frames, made from a save or added to as it is played."""

from dataclasses import dataclass, field
from typing import Any

from highground.game import HighgroundError, InputError, Result, Session
from highground.game.history import PolicySet
from highground.game.inputs import Document
from highground.game.plugins import Plugins
from highground.game.runner import COUNT, STEP, Runner
from highground.game.savefile import Save
from highground.game.verify import Rerun, Verdict
from highground.tools.text.account import teller_of, verdict_of
from highground.tools.workshop.camera import Camera, Frame


def _camera_for(session: Session) -> Camera:
    """Each is imported when it is wanted, so that a skirmish does not load the patrol."""
    game: Any = session.game
    if game.ruleset.name == "skirmish":
        from highground.tools.workshop.skirmish_camera import SkirmishCamera

        return SkirmishCamera(game, teller_of(session))
    if game.ruleset.name == "patrol":
        from highground.tools.workshop.patrol_camera import PatrolCamera

        return PatrolCamera(game, teller_of(session))
    raise InputError(f"there is no viewer for the ruleset {game.ruleset.name!r}")


@dataclass
class Film:
    camera: Camera
    stage: Document
    frames: list[Frame] = field(default_factory=list)
    # Why the save's commands cannot be played again, so that the frames are from its events.
    flaw: str | None = None

    @classmethod
    def blank(cls, session: Session) -> "Film":
        camera, ruleset = _camera_for(session), session.game.ruleset.name
        rosters = {side: roster.name for side, roster in camera.game.rosters.items()}
        facts = {"ruleset": ruleset, "scenario": session.scenario, "rosters": rosters}
        return cls(camera, {**camera.stage(), **facts, "seed": str(session.seed)})

    def take(self, runner: Runner) -> None:
        self.frames.append(self.camera.frame(runner, self.frames[-1] if self.frames else None))

    def cut(self, frames: int | None = None) -> "Film":
        """A copy with only so many frames, which can then go another way."""
        return Film(self.camera, self.stage, self.frames[:frames], self.flaw)


def film_of(save: Save, session: Session, plugins: Plugins) -> tuple[Film, Verdict | None]:
    """The whole of a save, of which `session` is the loaded end, and the verdict of its re-run."""
    film, verdict = Film.blank(session), None
    try:
        verdict = _rerun(film, Rerun(save, plugins))
        film.flaw = verdict.mismatch
    except HighgroundError as error:
        film.flaw = str(error)
    if film.flaw:
        film.frames.clear()
        runner = Runner(session.game, session.seed)
        film.take(runner)
        for _ in film.camera.reenact(runner, save.events):
            film.take(runner)
        film.take(session._runner)
    return film, verdict


def _rerun(film: Film, rerun: Rerun) -> Verdict:
    runner, period, due = rerun.runner, film.camera.period, 0
    words = runner.words
    for pick in rerun.strides(period):
        if pick is None or (words[STEP] >= due and words[COUNT] != 1):
            film.take(runner)
            due = (words[STEP] // period + 1) * period
    return Verdict(Result(runner.state, runner.hash()), rerun.mismatch())


def standing(film: Film, session: Session) -> Document:
    """What the page says beside the film."""
    result = session.result
    return {
        "policies": session.policies,
        "seatings": [
            (change.step, change.side, change.policy)
            for change in session.changes
            if isinstance(change, PolicySet)
        ],
        "finished": result.finished,
        "winner": result.winner,
        "verdict": verdict_of(result),
        "hash": result.hash,
        "flaw": film.flaw,
    }
