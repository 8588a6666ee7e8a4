from highground.maps import Ground
from highground.policies import SafeApproach


def woods(view):
    return 2.0 * (view.board.terrain[view.options["row"], view.options["column"]] == Ground.FOREST)


class Turtle(SafeApproach):
    """Keeps to the woods."""

    terms = {"woods": woods}
