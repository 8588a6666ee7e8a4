"""From a row back to its match, and which rows deserve a look."""

import contextlib
import shlex
from collections.abc import Iterator

from highground.game import HighgroundError, InputError, Session
from highground.game.inputs import Document
from highground.game.registry import POLICIES, RULESETS
from highground.tools.study.plan import Code, Leg, Matchup
from highground.tools.study.rows import ERROR, sided
from highground.tools.study.sources import Sources
from highground.tools.study.stage import Job, stored_setup
from highground.tools.study.store import Store

_EACH_KIND = 2
_FAILURES = 6


class Matches:
    def __init__(self, store: Store, sources: Sources, timeout: float) -> None:
        self.store, self._sources, self.timeout = store, sources, timeout

    def matchup(self, row: Document) -> Matchup:
        return self.store.plan.matchups[row["matchup"]]

    def leg(self, row: Document) -> Leg:
        return self.matchup(row).leg(row["pair"], row["swapped"])

    def _codes(self, leg: Leg) -> tuple[Code, ...]:
        return *leg.policies, *self.store.plan.systems

    def job(self, leg: Leg) -> Job:
        """A result file may come from anyone, so nothing that it names is run unless it is an
        installed policy or has been handed in."""
        plan = self.store.plan
        if (version := RULESETS.load(plan.ruleset).version) != plan.rules_version:
            raise InputError(
                f"the study was played under version {plan.rules_version} of the rules, "
                f"and these are version {version}"
            )
        for code in self._codes(leg):
            is_installed = (
                code in leg.policies and not code.digest and code.name in POLICIES.entries
            )
            if not (is_installed or code.digest in self._sources):
                raise InputError(
                    f"this needs {code.spec}: hand in the code with --plugin FILE.py, "
                    "or plugins=[...]"
                )
        return Job.of(plan, leg, self.store.resolved(leg.setup), self._sources)

    def session(self, match: int) -> Session:
        if not 1 <= match <= self.store.count:
            raise InputError(f"there is no match {match}; they run from 1 to {self.store.count}")
        (row,) = self.store.select('WHERE "match" = ?', int(match))
        session = Session(stored_setup(self.job(self.leg(row))).with_seed(row["seed"]))
        if row["reason"] == ERROR:
            with contextlib.suppress(HighgroundError, SystemExit):
                session.run()
        elif row["winner"] != ERROR and session.run().hash != row["hash"]:
            raise HighgroundError(
                f"match {match} no longer plays as it did. Has a policy changed, or does one draw "
                "on chance other than view.rng?"
            )
        return session

    def command(self, row: Document) -> str:
        """A line for a POSIX shell that writes the match as a save."""
        leg, number = self.leg(row), row["match"]
        if any(code.digest and not code.file for code in self._codes(leg)):
            return f"result.session({number})"
        if self.store.path:
            files = dict.fromkeys(code.file for code in self._codes(leg) if code.file)
            words = ["study", _operand(str(self.store.path)), "--match", str(number)]
            words += [word for file in files for word in ("--plugin", file)]
        else:
            (scenario, *options), (a, b) = leg.options, leg.policies
            words = ["match", _operand(scenario), "--a", a.spec, "--b", b.spec, *options]
            words += ["--seed", str(row["seed"])]
        return shlex.join(["highground", *words, "--save", f"match-{number}.hgs"])

    def suspicious(self) -> Iterator[tuple[str, Document]]:
        """Failures, then the extremes of what should be rare: why each is here, and its row."""
        each_message = (
            'WHERE "match" IN (SELECT min("match") FROM matches WHERE error IS NOT NULL '
            "GROUP BY error ORDER BY 1 LIMIT ?)"
        )
        for row in self.store.select(each_message, _FAILURES):
            yield row["error"], row
        seen: set[int] = set()
        for why, condition, badness in _suspicions(sided(self.store.plan.tally)):
            # The worst of each matchup. Beside max, SQLite gives that same row's number.
            worst = self.store.select(
                f'JOIN (SELECT "match", max({badness}) AS badness FROM matches '
                f'WHERE error IS NULL AND {condition} GROUP BY matchup) USING ("match") '
                'ORDER BY badness DESC, "match" LIMIT ?',
                _EACH_KIND + len(seen),
            )
            for row in [row for row in worst if row["match"] not in seen][:_EACH_KIND]:
                seen.add(row["match"])
                yield why.format_map(row), row


def _suspicions(counted: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each as words to fill from a row, then in SQL which rows it fits and how bad each is."""
    for name in ("stranded", "stalls", "falls"):
        if name in counted:
            both = f"{name}_a + {name}_b"
            yield f"{name}: A {{{name}_a}}, B {{{name}_b}}", f"{both} > 0", both
    if {"score", "kills"} <= set(counted):
        yield "no points and no kills", "score_a + score_b + kills_a + kills_b = 0", "steps"
    yield "a quick wipe, in {steps} steps", "reason = 'wipe'", "-steps"


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
