import os
import resource
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import lexcli
from lexcli.core.compile_cache import UNUSED_DAYS
from lexcli.core.kernels import call_python, kernel, pointer

SCRIPT = """
import logging, sys; logging.basicConfig(level="INFO", stream=sys.stdout)
from lexcli.demo.outer import outer; print(outer())
"""


@pytest.fixture
def run(tmp_path):
    """Run a kernel that calls a step of another module, in a package and a process of its own."""
    package = tmp_path / "lexcli"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(lexcli.__file__).parent / "core", package / "core", ignore=ignored)
    (package / "__init__.py").touch()
    (package / "demo").mkdir()
    (package / "demo" / "outer.py").write_text(
        "from lexcli.core.kernels import kernel\nfrom lexcli.demo.inner import inner\n"
        "@kernel\ndef outer():\n    return inner()\n"
    )

    def run(value, preexec_fn=None, **variables):
        (package / "demo" / "inner.py").write_text(
            f"from lexcli.core.kernels import step\n@step\ndef inner():\n    return {value}\n"
        )
        return subprocess.run(
            [sys.executable, "-Bc", SCRIPT],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables,
            preexec_fn=preexec_fn,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ).stdout

    return run


def test_the_cache_is_announced_reused_and_never_stale_or_damaged(run, tmp_path):
    assert "Compiling" in run(1)
    (file,) = (tmp_path / "cache").glob("*/*/*")
    whole = file.read_bytes()
    file.write_bytes(whole[:500] + bytes([whole[500] ^ 1]) + whole[501:])
    assert run(1).endswith("at once.\n1\n")
    assert run(1, NUMBA_CPU_NAME="generic").endswith("at once.\n1\n")

    # Of what is old, only our own folders go, and only if nothing has loaded from them since.
    used, root = file.parent, file.parent.parent
    theirs = [root / "notes", root.parent / used.name]
    for folder in theirs:
        folder.mkdir()
    (unused,) = set(root.glob("lexcli.*")) - {used}
    for folder in (used, unused, *theirs):
        os.utime(folder, (time.time() - (UNUSED_DAYS + 1) * 86_400,) * 2)
    assert run(1) == "1\n"
    assert run(2).endswith("\n2\n")
    assert not unused.exists()
    assert all(folder.exists() for folder in (used, *theirs))


def test_kernels_run_where_nothing_can_be_written(run, tmp_path):
    full_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    assert run(4, full_disk).endswith("\n4\n")
    # A file in a folder's place stops even the superuser from writing there.
    (blocked := tmp_path / "lexcli" / "__pycache__").touch()
    assert run(3, NUMBA_CACHE_DIR=str(blocked)).endswith("to compile only once.\n3\n")


def test_a_disabled_compiler_is_named(run):
    assert run(1, NUMBA_DISABLE_JIT="1").endswith("unset NUMBA_DISABLE_JIT\n")


def test_an_error_in_python_comes_back_through_a_pointer():
    calls = []

    def fail_the_third_time():
        calls.append(1 / (2 - len(calls)))

    @kernel(allocates=False)
    def repeat(function, address):
        for _ in range(5):
            function(address)

    with pytest.raises(ZeroDivisionError):
        repeat(pointer(lambda address: call_python(address), "void(intp)"), id(fail_the_third_time))
    assert calls == [0.5, 1]
