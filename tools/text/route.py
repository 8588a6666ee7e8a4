"""A route in words."""

from highground.systems.patrol import Route


def planner_title(asked: str, route: Route) -> str:
    return asked if asked == route.planner or not route.reached else f"{asked} ({route.planner})"


def clock(seconds: float) -> str:
    """
    >>> clock(42.26), clock(119.7), clock(7500)
    ('42.3 s', '2 min 0 s', '2 h 5 min')
    """
    if seconds < 60:
        return f"{seconds:.1f} s"
    if seconds < 3600:
        return "{} min {} s".format(*divmod(round(seconds), 60))
    return "{:,} h {} min".format(*divmod(round(seconds / 60), 60))


def measures(route: Route) -> str:
    if not route.reached:
        return "not reached"
    return (
        f"{clock(route.time_s)}, {route.length_m:,.0f} m, detour {route.detour:.2f}, "
        f"{route.reversals} reversal{'s' * (route.reversals != 1)}"
    )
