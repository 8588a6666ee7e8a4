"""Which commands there are."""

import typer

from highground.tools.cli import (
    bench,
    catalogue,
    check,
    debugging,
    lint,
    maps,
    matches,
    probe,
    route,
    saves,
    study,
    workshop,
)

app = typer.Typer(
    help="A deterministic tactics engine. Try: highground match",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(matches.match)
app.command()(catalogue.new)
app.command()(matches.resume)
app.command()(saves.inspect)
app.command()(saves.replay)
app.command()(debugging.diff)
app.command()(debugging.explain)
app.command()(debugging.plot)
app.command("list")(catalogue.list_all)
app.command()(route.route)
app.command()(probe.probe)
app.command()(check.check_policy)
app.command()(study.study)
app.command()(workshop.play)
app.command()(bench.bench)

map_app = typer.Typer(
    help="Map tools.\n\nExample: highground map show quarry",
    no_args_is_help=True,
    rich_markup_mode=None,
)
map_app.command()(maps.show)
map_app.command()(lint.lint)
map_app.command()(maps.convert)
map_app.command()(maps.generate)
app.add_typer(map_app, name="map")
