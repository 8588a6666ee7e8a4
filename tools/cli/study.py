"""`study`. It imports the study package only when it runs, so other commands start quickly."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from highground.game import InputError
from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.files import write_atomically
from highground.game.inputs import located
from highground.tools.cli import options
from highground.tools.cli.output import note, say, say_json, users_code
from highground.tools.outputs import check_outputs
from highground.tools.text.layout import table

Subject = Annotated[
    str,
    Argument(metavar="[SCENARIO|STUDY|RESULTS]", help="A scenario, a study file or a result file."),
]
Pairs = Annotated[
    int | None,
    Option(metavar="N", help="Seeds for each matchup. [default: 1000; with --sprt, 100000]"),
]
Compare = Annotated[
    str | None,
    Option(metavar="policy|roster", help="What swaps sides; roster, if the policies are equal."),
]
Sprt = Annotated[
    str | None, Option(metavar="ELO0,ELO1", help="Stop once it is clear which lead is nearer.")
]
Out = Annotated[
    Path | None, Option(metavar="FILE", help="Keep the results here; the same command resumes.")
]
Workers = Annotated[int | None, Option(metavar="N", help="Cores to use. [default: all]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on a Dask cluster.")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="For one match of your own code. [default: 30]")
]
Export = Annotated[Path | None, Option(metavar="FILE", help="Write the rows: .csv or .parquet.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Write a report with plots.")]
Match = Annotated[int | None, Option(metavar="N", help="With --save: the match to play again.")]
Save = Annotated[Path | None, Option(metavar="FILE", help="Write that match as a save.")]
_INTERRUPTED = 130


def study(
    subject: Subject = DEFAULT_SCENARIO,
    a: options.PolicyA = None,
    b: options.PolicyB = None,
    map_name: options.Map = None,
    roster_a: options.RosterA = None,
    roster_b: options.RosterB = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    systems: options.Systems = None,
    compare: Compare = None,
    pairs: Pairs = None,
    sprt: Sprt = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    export: Export = None,
    report: Report = None,
    match: Match = None,
    save: Save = None,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Find which policy or roster is better, from paired matches.

    Example: highground study foundry --a safeapproach --b baseline --pairs 5000 --report r.html
    """
    from highground.tools.study import Study, StudyResult, run_study
    from highground.tools.study.export import writer_for
    from highground.tools.study.grid import Grid
    from highground.tools.study.meter import meter
    from highground.tools.study.question import is_study_file
    from highground.tools.study.store import is_sqlite

    path = Path(subject)
    outputs = {"--out": out, "--export": export, "--report": report, "--save": save}
    check_outputs(outputs, {"the file being read": path if path.is_file() else None})
    if export:
        writer_for(export)
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report {report}: a report's name ends in .html")
    options.spare_sources(save)
    if (match is None) != (save is None):
        raise InputError("--match N and --save FILE go together")
    named = {"a": a, "b": b, "map": map_name, "roster_a": roster_a, "roster_b": roster_b}
    keys = options.given_keys(settings, seed=seed, systems=systems or None, **named)
    own = {"compare": compare, "pairs": pairs, "sprt": _bounds(sprt)}
    with users_code():
        if is_sqlite(path):
            if keys or any(x is not None for x in (*own.values(), out, workers, scheduler)):
                raise InputError(
                    f"{path}: a result file is only read. To play more, give the command that "
                    f"began the study, with --out {path}"
                )
            result = StudyResult.load(path, plugins or (), timeout)
        else:
            if plugins:
                raise InputError("--plugin is for a result file; name a policy as FILE.py:Class")
            if is_study_file(path):
                stated = Study.load(path).overridden(keys, timeout=timeout, **own)
                with located(path):
                    grid = Grid(stated)
            else:
                grid = Grid(Study(subject).overridden(keys, timeout=timeout, **own))
            try:
                with meter(note) as progress:
                    result = run_study(
                        grid, out, workers=workers, scheduler=scheduler, progress=progress
                    )
            except KeyboardInterrupt:
                kept = f"The same command resumes {out}." if out else "--out FILE keeps results."
                note(f"Stopped. {kept}")
                raise typer.Exit(_INTERRUPTED) from None
    with result:
        if match is not None and save:
            with users_code():
                session = result.session(match)
                write_atomically(save, session.to_bytes())
            short = "" if session.finished else ", as far as it is safe to play it,"
            note(f"Saved match {match}{short} to {save}. Try: highground inspect {save}")
        if as_json:
            say_json(dict(result))
        elif match is None:
            _tell(result)
        for target, write in ((export, result.export), (report, result.report)):
            if target:
                with users_code():
                    write(target)
                note(f"Wrote {target}.")


def _bounds(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--sprt {text}: write it as ELO0,ELO1, such as 0,20") from None
    return elo0, elo1


def _tell(figures: Mapping[str, Any]) -> None:
    from highground.tools.study import tables

    say(tables.heading(figures), "", tables.verdict(figures))
    for part in tables.in_brief(figures):
        if rows := [*[part.header] * bool(part.header), *part.rows]:
            align = ("<" * part.labels).ljust(len(rows[0]), ">")
            say("", part.title, *table(rows, align, "  "))
    say("", *tables.cautions(figures), f"Digest {figures['digest']}.")
