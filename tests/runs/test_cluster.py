"""A real Dask scheduler and worker processes, on loopback."""

import socket
import subprocess
import sys

import pytest

import lexcli

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def scheduler():
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(scope="module")
def workers(scheduler):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--nthreads", "1"]
    command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
    with distributed.Client(scheduler, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        yield client, processes
    for process in processes:
        process.kill()
        process.wait()


def test_tiny_runs_go_in_batches_and_give_the_local_rows(scheduler, workers):
    client, _ = workers
    sweep = {"beta": "1,5", "iterations": 5, "runs": 5000, "seed": 1}
    assert lexcli.sweep(**sweep, cluster=scheduler) == lexcli.sweep(**sweep)
    tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert 0 < sum(tasks.values()) < 10


def test_a_study_runs_there_too(scheduler, workers):
    study = {"only": "size", "size": "4,8,16", "steps": 300, "episodes": 20, "keep_failed": True}
    local = lexcli.compare(**study, seed=1).rows
    assert lexcli.compare(**study, seed=1, cluster=scheduler).rows == local


def test_workers_with_another_version_are_refused(cli, scheduler, workers):
    client, _ = workers

    def claim(version):
        __import__("lexcli").__version__ = version

    client.run(claim, "0.0.1")
    try:
        result = cli("filex", "--runs", 2, "--cluster", scheduler)
    finally:
        client.run(claim, lexcli.__version__)
    assert result.exit_code == 2
    assert "has lexcli 0.0.1" in result.stderr


def test_killing_a_worker_in_mid_sweep_loses_nothing(scheduler, workers, tmp_path):
    _, (victim, _) = workers
    killed_at = []

    def progress(done, total):
        if done and not killed_at:
            victim.kill()
            killed_at.append(done / total)

    sweep = {"beta": "100:1000:400", "iterations": 1e4, "seed": 2}
    lexcli.sweep(**sweep, cluster=scheduler, output=tmp_path / "there.csv", progress=progress)
    lexcli.sweep(**sweep, output=tmp_path / "here.csv")
    assert killed_at[0] < 1
    assert (tmp_path / "there.csv").read_text() == (tmp_path / "here.csv").read_text()


def test_an_unreachable_scheduler_is_one_clear_error(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = cli("filex", "--cluster", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: --cluster: no Dask scheduler answers")
