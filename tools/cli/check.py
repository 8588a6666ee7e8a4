"""`check-policy`."""

from typing import Annotated

import typer
from typer import Argument, Option

from highground.game.defaults import DEFAULT_SCENARIO
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json, users_code
from highground.tools.text.layout import table


def check_policy(
    policy: Annotated[str, Argument(metavar="POLICY", help="NAME or FILE.py:Class.")],
    scenario: Annotated[
        str, Option("--scenario", metavar="SCENARIO", help="What to play.")
    ] = DEFAULT_SCENARIO,
    seeds: Annotated[int, Option(min=1, metavar="N", help="How many matches.")] = 4,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Test that a policy picks legally, repeats itself, writes nothing and survives a save.

    Exits with 1 if it does not.

    Example: highground check-policy mine/policy.py:Hunter --scenario quarry
    """
    from highground.tools import policy_check

    with users_code():
        report = policy_check.check_policy(policy, scenario, seeds, plugins or ())
    timing = report.timing_us()
    if as_json:
        checks = {
            name: {"passed": not failure, "failure": failure}
            for name, failure in report.failures.items()
        }
        found = {"checks": checks, "decisions": len(report.seconds), "decision_us": timing}
        say_json({"policy": policy, "passed": report.passed, **found})
    else:
        rows = (
            ("FAILS" if why else "ok", name, why or "") for name, why in report.failures.items()
        )
        times = ", ".join(f"{name} {value:,.1f}" for name, value in timing.items())
        say(
            *table(rows, "<<<"),
            f"Microseconds for each of {len(report.seconds)} decisions: {times}",
        )
    raise typer.Exit(0 if report.passed else 1)
