from pathlib import Path


def test_reachability_walks_three_squads_from_each_gate(cli):
    found = cli.json("probe reachability --seeds 1000,marmot --plot times.png")
    assert (found["holds"], len(found["rows"])) == (True, 6)
    assert all(row["planned_s"] > 100 for row in found["rows"] if row["to"] != "any")
    assert Path("times.png").read_bytes().startswith(b"\x89PNG")


def test_balance_reports_both_planners_with_intervals(cli):
    found = cli.json("probe balance --seeds 1000-1002 --plot counts.svg")
    wounded = [row["wia"] for row in found["rows"]]
    mean = sum(wounded) / 3
    error = (sum((count - mean) ** 2 for count in wounded) / 2 / 3) ** 0.5
    assert found["summary"]["wia_mean"] == mean > 0
    assert abs(found["summary"]["wia_95%_margin"] - 4.3027 * error) < 0.01
    assert wounded != [row["valley_wia"] for row in found["rows"]]
    assert found["holds"]
