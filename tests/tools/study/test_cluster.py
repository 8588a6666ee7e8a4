import logging
import os
import signal
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from highground.game import InputError
from highground.game.registry import RULESETS
from highground.tools.study import Study, run_study


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # Its status pages listen even with no dashboard.
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
        sockets = [socket for process in processes for socket in process.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        yield client


def test_a_cluster_that_loses_a_worker_gives_the_same_digest(client):
    stated, victims = Study(b="baseline", pairs=3000), client.run(os.getpid)
    killed = []

    def kill_one(now):
        if now.done and not killed:
            busy = [name for name, tasks in client.processing().items() if tasks]
            killed.append(now.done)
            os.kill(victims[(busy or list(victims))[0]], signal.SIGKILL)

    result = run_study(stated, scheduler=client.scheduler.address, progress=kill_one)
    assert killed[0] < 6000
    assert dict(result) == dict(run_study(stated))
    client.wait_for_workers(2)


def test_policy_files_travel_and_a_policy_that_dies_costs_no_worker(client):
    stated = Study(a="bots.py:Faulty,how=kill", b="bots.py:Quiet,step=1", pairs=3)
    here, workers = run_study(stated), client.run(os.getpid)

    def remove_files(now):
        for name in ("bots.py", "manners.py"):
            Path(name).unlink(missing_ok=True)

    there = run_study(stated, scheduler=client.scheduler.address, progress=remove_files)
    assert dict(there) == dict(here)
    assert 0 < there.errors < 6
    assert client.run(os.getpid) == workers


def test_a_worker_whose_rules_differ_is_refused_at_the_start_or_later(client, shell):
    def set_version(version):
        type(RULESETS.load("skirmish")).version = version

    address, version = client.scheduler.address, RULESETS.load("skirmish").version
    try:
        with pytest.raises(InputError, match=r"refused: its rules differ.*version 99"):
            run_study(Study(), scheduler=address, progress=lambda _: client.run(set_version, 99))
        complaint = shell(f"study --scheduler {address} --out r.db", status=2).err
        assert "the worker tcp://127.0.0.1" in complaint
        assert not Path("r.db").exists()
    finally:
        client.run(set_version, version)
