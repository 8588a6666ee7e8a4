"""The share of matches that each roster wins against each other, a draw counting a half.

Every pairing plays on each bundled board, from both sides, going first and second.
Give the number of seeds for each of those as the argument.
"""

import itertools
import sys

from highground.game import Setup, run_batch

ROSTERS = ("armored", "melee", "ranged", "combined")
BOARDS = ("foundry", "quarry", "crossing", "citadel")


def matchups(seeds):
    shares = {pair: [] for pair in itertools.permutations(ROSTERS, 2)}
    for (a, b), board, first in itertools.product(list(shares), BOARDS, "ab"):
        winners = run_batch(Setup(board, roster_a=a, roster_b=b, first=first), seeds)["winner"]
        share = (winners == "a").mean() + (winners == "").mean() / 2
        shares[a, b].append(share)
        shares[b, a].append(1 - share)
    return {pair: sum(values) / len(values) for pair, values in shares.items()}


if __name__ == "__main__":
    table = matchups(range(10_000, 10_000 + int(sys.argv[1] if sys.argv[1:] else 1000)))
    print(" " * 9 + "".join(f"{name:>10}" for name in ROSTERS))
    for ours in ROSTERS:
        cells = (f"{table[ours, other]:.0%}" if other != ours else "-" for other in ROSTERS)
        print(f"{ours:9}" + "".join(f"{cell:>10}" for cell in cells))
