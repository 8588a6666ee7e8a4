"""If a rule or a policy is meant to change, change these. If a rule did, raise its version too."""

import os
import subprocess
import sys

import pytest

from highground.tools.signature import signature

FULL, SHORT = "4c90989dd9544969", "acc84bedd5c33084"


def test_behaviour_is_as_recorded():
    assert (signature(), signature(short=True)) == (FULL, SHORT)


@pytest.mark.parametrize(
    ("variable", "value", "flags", "expected"),
    [
        ("NUMBA_CPU_NAME", "generic", [], FULL),
        ("NUMBA_BOUNDSCHECK", "1", [], FULL),
        ("NUMBA_DISABLE_JIT", "1", ["--short"], SHORT),
    ],
)
def test_it_is_the_same_on_any_cpu_with_bounds_checked_and_with_no_compiler(
    variable, value, flags, expected
):
    command = [sys.executable, "-m", "highground.tools.cli", "bench", "--signature", *flags]
    printed = subprocess.check_output(command, env=os.environ | {variable: value}, text=True)
    assert printed.strip() == expected


def test_a_short_soak_passes_with_bounds_checked():
    """It is here to share what the test above compiles."""
    command = [sys.executable, "-m", "highground.tools.soak", "--matches", "6000", "--patrols", "3"]
    printed = subprocess.check_output(
        command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, text=True
    )
    assert "skirmishes: 6,000 matches" in printed
    assert "patrols: 3 matches" in printed
