"""A compiled policy on the forward model, which runs inside the batch loop."""

from highground.game import CompiledPolicy, Setup, kernel, run_batch
from highground.game.forward import apply_pick, copy_match, playout_pick, roll_out
from highground.systems.skirmish import Phase


@kernel
def order_units(match, arena, seat):
    """Play as the playout policy does, but try out which unit should go next."""
    if match.turn.phase != Phase.UNIT:
        return playout_pick(copy_match(match, arena, 0, 0), arena)
    side, best, best_lead = match.decision.side, 0, -(10**9)
    for pick in range(match.decision.count):
        lead = 0
        for sample in range(int(seat.settings[0])):  # Every pick meets the same dice.
            copy = copy_match(match, arena, 0, sample)
            apply_pick(copy, arena, pick)
            roll_out(copy, arena, 24)
            lead += 5 * (copy.tally.score[side] - copy.tally.score[1 - side])
            lead += copy.tally.damage[side] - copy.tally.damage[1 - side]
        if lead > best_lead:
            best, best_lead = pick, lead
    return best


class Marshal(CompiledPolicy):
    def __init__(self, samples: int = 16):
        self.samples = samples

    def kernel_for(self, ruleset):
        return order_units

    def playout(self):
        return "safeapproach"


if __name__ == "__main__":
    for name, policy in ("safeapproach", "safeapproach"), ("Marshal", Marshal()):
        rows = run_batch(Setup(a=policy), range(200))
        print(f"{name} wins {(rows['winner'] == 'a').mean():.0%} as side a")
