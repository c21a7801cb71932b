"""A real Dask scheduler and worker processes, on loopback."""

import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lexcli
from lexcli.core.sources import Sources, locate
from tests.released.test_rows import RELEASE

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def scheduler():
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(scope="module")
def workers(scheduler, tmp_path_factory):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--nthreads", "1"]
    command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    place = {"cwd": tmp_path_factory.mktemp("workers"), "stderr": subprocess.DEVNULL}
    processes = [subprocess.Popen(command, **place) for _ in range(2)]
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


def test_a_game_and_its_agents_are_named_from_the_users_folder(cli, scheduler, workers):
    shutil.copy(RELEASE / "files" / "game.py", "game.py")
    command = ["train", "--env", "game.py:Lamps-v0", "--steps", 256, "--episodes", 9, "--seed", 1]
    command += ["--save", "agents.npz", "--messages", "said.jsonl", "--overwrite"]
    rows = cli(*command, "--cluster", scheduler).stdout
    written = [Path(name).read_bytes() for name in ("agents.npz", "said.jsonl")]
    assert rows == cli(*command).stdout
    assert written == [Path(name).read_bytes() for name in ("agents.npz", "said.jsonl")]


def test_dask_takes_no_draws_from_a_games_generator(scheduler, workers):
    def draws(progress, elsewhere):
        import random

        import dask.sizeof

        state = random.getstate()
        dask.sizeof.sizeof(list(range(99)))  # As a heartbeat does, on another thread.
        return state != random.getstate()

    from lexcli.runs.cluster import connect

    with connect(scheduler) as cluster:
        assert not cluster.submit(draws).result()


def test_a_worker_without_the_users_files_gets_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.py").write_text("sent")
    sources = Sources.read(["game.py"])
    Path("game.py").write_text("the worker's own")
    with sources.in_use(elsewhere=True):
        assert locate("game.py").read_text() == "sent"
    assert Path("game.py").read_text() == "the worker's own"


def test_ctrl_c_stops_the_workers_runs(spawn, scheduler, workers):
    def wait_until(running):
        for _ in range(1200):
            counts = workers[0].run(lambda dask_worker: len(dask_worker.active_threads))
            if any(counts.values()) == running:
                return
            time.sleep(0.05)
        pytest.fail("a run of an hour never started" if running else "it was left running")

    process = spawn("filex", "--beta", "1e9", "--iterations", "1e9", "--cluster", scheduler)
    wait_until(running=True)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    wait_until(running=False)


def test_a_scheduler_without_lexcli_or_a_lost_one_is_one_message(spawn, tmp_path):
    (tmp_path / "bare" / "lexcli").mkdir(parents=True)
    (tmp_path / "bare" / "lexcli" / "__init__.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    command += ["--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=tmp_path / "bare", stderr=subprocess.PIPE, text=True) as own:
        try:
            address = next(line for line in own.stderr if "Scheduler at" in line).split()[-1]
            (message,) = spawn("filex", "--cluster", address).communicate()[1].splitlines()
            assert "the scheduler has no lexcli" in message

            shutil.rmtree(tmp_path / "bare" / "lexcli")
            process = spawn("filex", "--cluster", address)
            assert "no workers" in process.stderr.readline()
        finally:
            own.kill()
    (message,) = process.communicate()[1].splitlines()
    assert "its scheduler has stopped" in message
    assert process.returncode == 1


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
