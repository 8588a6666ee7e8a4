import numpy as np
import pytest

from highground.game import PluginError, Session, Setup, kernel, run_batch
from highground.policies import SafeApproach


def northward(view):
    return -0.9 * view.options["row"]


@kernel
def compiled_northward(match, context, index):
    return -0.9 * match.options[index].row


class InPython(SafeApproach):
    terms = {"north": northward}


class Compiled(SafeApproach):
    terms = {"north": compiled_northward}


@pytest.mark.parametrize("scenario", ["foundry", "valley"])
def test_a_term_plays_alike_in_python_and_compiled_and_changes_the_match(scenario):
    keys = {"rules.minutes": 3} if scenario == "valley" else {}
    plain, slow, fast = (
        run_batch(Setup(scenario, a=policy, **keys), range(2), threads=1)["hash"]
        for policy in (SafeApproach, InPython, Compiled)
    )
    assert (slow == fast).all()
    assert (fast != plain).all()
    assert (InPython().is_compiled, Compiled().is_compiled) == (False, True)


@pytest.mark.parametrize("kind", [InPython, Compiled])
def test_a_term_is_a_column_of_the_scores_which_add_up_to_the_pick(kind):
    session = Session(Setup(a="human"))
    session.submit(0)
    view = session.pending
    scores, usual = kind().scores(view), SafeApproach().scores(view)
    assert scores["north"] == pytest.approx(northward(view))
    assert scores["score"] == pytest.approx(usual["score"] + northward(view))
    assert scores["score"][kind().choose(view)] == scores["score"].max()
    assert usual["score"][kind().choose(view)] < usual["score"].max()


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (lambda view: [1.0], "a number for each option"),
        (lambda view: northward(view) * np.nan, "NaN"),
    ],
)
def test_a_bad_term_is_named(term, message):
    class Broken(SafeApproach):
        terms = {"odd": term}

    with pytest.raises(PluginError, match=f"Broken.*{message}"):
        Session(Setup(a=Broken())).run()


def test_a_subclass_that_overrides_choose_is_played_through_it_and_keeps_its_memory():
    class Counting(SafeApproach):
        def __init__(self, start=0):
            super().__init__(0.5)
            self.count = start

        def choose(self, view):
            self.count += 1
            return super().choose(view)

    session = Session(Setup(a=Counting(100)))
    session.run(40)
    loaded = Session.from_bytes(session.to_bytes(), [Counting])
    assert loaded.policy("a").count == session.policy("a").count > 100
    assert loaded.run() == Session(Setup(a="safeapproach,aggression=0.5")).run()
