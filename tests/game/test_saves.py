import contextlib
import copy
import dataclasses
import os
import random
import sys
from pathlib import Path

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highground.game import HighgroundError, InputError, Policy, Session, Setup, System, replay
from highground.game.savefile import MAX_SAVE_BYTES, seal
from highground.policies import SafeApproach
from highground.systems.skirmish import Act
from highground.tools.text.account import account
from support import numbers, oddities, places

KEPT = Path(__file__).parent / "saves"


class Moody(Policy):
    def __init__(self, temper=0.5):
        self.temper, self.visits, self.own = temper, {}, random.Random(1)

    def choose(self, view):
        key = view.round, view.kind
        self.visits[key] = self.visits.get(key, 0) + 1
        rash = view.rng.random() < self.temper
        pick = self.own.randrange(99) if rash else sum(self.visits.values())
        return pick % len(view.options)


class Note:
    def __init__(self):
        self.lines = [1.0, {"seen"}]


class Diarist:
    def __init__(self):
        self.passes = 0

    def process(self, world):
        self.passes += 1


def late_save(steps=90, **keys):
    session = Session(Setup("citadel", seed=11, **keys))
    session.run(steps)
    return session


def rich_save():
    """One with something in every section."""
    session = late_save(70, a=Moody(), systems=[System(Diarist(), after="fire")])
    session.world.create_entity(Note())
    session.world.emit("aside", text="x")
    session.run(5)
    return session.to_bytes()


def resealed(data, change):
    document = msgpack.unpackb(data)
    del document["sha256"]
    change(document)
    return seal(document)


def test_a_late_save_keeps_the_dice_and_each_policys_parameters_memory_and_stream(tmp_path):
    session = late_save(a=Moody(temper=0.3), b="zonegoals,aggression=0.2")
    session.save(tmp_path / "late.hgs")
    loaded = Session.load(tmp_path / "late.hgs", plugins=[Moody])
    assert loaded.policies == {"a": "Moody,temper=0.3", "b": "zonegoals,aggression=0.2"}
    assert loaded.policy("a").visits == session.policy("a").visits
    assert not loaded.finished
    assert loaded.run() == session.run()
    assert loaded.to_bytes() == session.to_bytes()


@dataclasses.dataclass
class Collector(Policy):
    weights: Path = Path("weights.npy")
    seen: list = dataclasses.field(default_factory=list)

    def choose(self, view):
        self.seen.append(Act(view.options["act"][-1]))
        return len(self.seen) % len(view.options)


class Forwarding(SafeApproach):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)


class Timid(SafeApproach):
    aggression = 0.1


@pytest.mark.parametrize(
    "policy", [Collector(), Collector(Path("x"), [1]), Forwarding(0.1), Timid()]
)
def test_parameters_survive_however_they_are_declared_and_passed(policy):
    session = late_save(20, a=policy)
    loaded = Session.from_bytes(session.to_bytes(), [type(policy)])
    assert loaded.run() == session.run()
    if isinstance(policy, Collector):
        assert repr(loaded.policy("a")) == repr(session.policy("a"))
    else:
        assert session.result == late_save(999, a="safeapproach,aggression=0.1").result


def test_a_policy_may_hold_other_policies():
    class Committee(Policy):
        def __init__(self):
            self.members = [SafeApproach(0.2), Moody()]

        def choose(self, view):
            return self.members[view.round % 2].choose(view)

    session = late_save(60, a=Committee())
    assert Session.from_bytes(session.to_bytes(), [Committee, Moody]).run() == session.run()


def test_a_save_whose_policy_is_missing_inspects_replays_and_keeps_its_memory():
    data = late_save(a=Moody()).to_bytes()
    loaded = Session.from_bytes(data)
    assert (loaded.needs, loaded.to_bytes()) == (["Moody"], data)
    assert replay(data).result == loaded.result
    with pytest.raises(InputError, match=r"policy Moody.*--plugin FILE\.py"):
        loaded.run()
    loaded.set_policy("a", "random")
    assert loaded.run().finished


def test_loading_imports_nothing_that_the_file_names(tmp_path, monkeypatch):
    (tmp_path / "named.py").write_text("class Bot: pass")
    monkeypatch.syspath_prepend(tmp_path)
    data = late_save().to_bytes()
    for name in ("named", "named:Bot", f"{tmp_path}/named.py:Bot"):
        renamed = resealed(data, lambda save, name=name: save["players"][0].update(name=name))
        assert Session.from_bytes(renamed).needs == [name]
    assert not [m for m in list(sys.modules.values()) if "named.py" in str(vars(m).get("__file__"))]


def test_a_finished_foundry_save_is_one_msgpack_map_under_32_kb():
    for seed in range(10):
        session = Session(Setup(seed=seed))
        session.run()
        data = session.to_bytes()
        assert len(data) < 32_000
    document = msgpack.unpackb(data)
    assert (document["version"], document["rules_version"]) == (1, 1)
    assert document["setup"]["rules"]["rounds"] == 7


def test_a_save_of_format_1_opens_whole_and_resumes():
    path = KEPT / "skirmish-format-1.hgs"
    session = Session.load(path, plugins=[Moody, Note, Diarist])
    assert session.to_bytes() == path.read_bytes()
    assert (session.steps, session.world.get_component(Note)[0][1].lines) == (75, [1.0, {"seen"}])
    assert session.run().finished


def test_a_patrol_save_of_format_1_opens_whole_and_resumes():
    path = KEPT / "patrol-format-1.hgs"
    session = Session.load(path)
    assert session.to_bytes() == path.read_bytes()
    assert (session.steps, session.world.terrain.width) == (700, 60)
    assert session.run().finished


def test_a_replay_gives_the_same_verdict_twice_in_one_process():
    session = late_save(500, a="random")
    first, second = (replay(session.to_bytes()) for _ in range(2))
    assert first == second
    assert (first.verified, first.result) == (True, session.result)


@pytest.mark.parametrize(
    ("change", "mismatch"),
    [
        (lambda save: save["commands"].__setitem__(1, 0), "the save has the event"),
        (lambda save: save["commands"].__setitem__(1, 999), "at step 2, the pick 999 is not"),
        (lambda save: save["events"].pop(), "the save has the event None"),
        (lambda save: save["events"][3].update(unit="A9"), "A9"),
        (lambda save: save["world"]["tally"].update(score=[50, 0]), "tally differs"),
        (lambda save: save.update(seed=12), "at step"),
        (lambda save: save.update(passes=3), "left over"),
    ],
)
def test_a_replay_finds_where_a_doctored_save_parts_from_the_rules(change, mismatch):
    verdict = replay(resealed(late_save().to_bytes(), change))
    assert not verdict.verified
    assert mismatch in verdict.mismatch


def test_under_other_rules_a_save_resumes_but_is_never_verified():
    data = resealed(late_save().to_bytes(), lambda save: save.update(rules_version=0))
    session = Session.from_bytes(data)
    assert session.run().finished
    for saved in (data, session.to_bytes()):
        with pytest.raises(InputError, match="cannot verify it: it was played under version 0"):
            replay(saved)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path, session = tmp_path / "match.hgs", late_save(a=Moody())
    session.save(path)
    before = path.read_bytes()
    session.step()

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        with pytest.raises(InputError, match=r"match\.hgs: No space left"):
            session.save(path)
    session.policy("a").log = sys.stderr
    with pytest.raises(InputError, match=r"memory of Moody.*cannot be saved"):
        session.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_every_truncation_and_every_altered_byte_is_refused():
    data = late_save(3).to_bytes()
    for index in [*range(1, 60), *range(60, len(data), 37), *range(len(data) - 45, len(data))]:
        with pytest.raises(InputError, match="truncated"):
            Session.from_bytes(data[:index])
        with pytest.raises(InputError):
            Session.from_bytes(data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda save: save.update(version=2, novelty=1), "format version 2, newer than"),
        (lambda save: save.update(format="other"), "not a Highground save"),
        (lambda save: save.update(ruleset="chess"), "unknown ruleset 'chess'"),
        (lambda save: save.update(evnts=[]), "did you mean 'events'"),
        (lambda save: save["world"]["units/1"]["position"].update(row=20), "off the board"),
        (lambda save: save["world"]["units/1"]["position"].update(row=-1), "row must be from 0"),
        (
            lambda save: save["world"]["units/1"]["left_arm"].update(weapon=200),
            "not in the catalog",
        ),
        (lambda save: save["world"]["units/1"]["progress"].update(last_cell=640), "off the board"),
        (lambda save: save["world"]["turn"].update(destination=640), "out of range"),
        (lambda save: save["world"]["clock"].update(last_id=2), "last_id"),
        (lambda save: save["world"].pop("dice"), "dice must be a table"),
        (lambda save: save["setup"]["rules"].update(trooper_health=0), "must be from 1"),
        (
            lambda save: save["players"][0]["parameters"].update(aggression=7.0),
            "aggression must be",
        ),
        (lambda save: save["commands"].pop(), "number of commands"),
    ],
)
def test_a_valid_checksum_excuses_no_bad_value(change, message):
    with pytest.raises(InputError, match=message):
        Session.from_bytes(resealed(late_save(10).to_bytes(), change))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.hgs").open("wb") as file:
        file.truncate(MAX_SAVE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 512 MiB"):
        Session.load(tmp_path / "huge.hgs")


@given(st.binary(max_size=200), st.integers(0, 40))
def test_no_bytes_load_as_a_save(junk, prefix):
    with pytest.raises(InputError):
        Session.from_bytes((KEPT / "skirmish-format-1.hgs").read_bytes()[:prefix] + junk)


@pytest.fixture(scope="module")
def document():
    return {key: part for key, part in msgpack.unpackb(rich_save()).items() if key != "sha256"}


@settings(max_examples=int(os.environ.get("HIGHGROUND_FUZZ", "600")))
@given(st.data())
def test_a_resealed_save_with_any_values_is_refused_clearly_or_plays_safely(document, data):
    changed = copy.deepcopy(document)
    chance = data.draw(st.randoms(use_true_random=True))
    for _ in range(data.draw(st.integers(1, 2))):
        node, key = chance.choice(list(places(changed)))
        if chance.random() < 0.15:
            del node[key]
        else:
            node[key] = data.draw(
                numbers if type(node[key]) is int and chance.random() < 0.8 else oddities
            )
    saved, plugins = seal(changed), [Moody, Note, Diarist]
    with contextlib.suppress(HighgroundError):
        assert account(Session.from_bytes(saved, partial=True), 0)
    with contextlib.suppress(HighgroundError):
        replay(saved, plugins)
    with contextlib.suppress(HighgroundError):
        session = Session.from_bytes(saved, plugins)
        session.run(60)
        session.game.check(session._runner.state)
        session.to_bytes()
