import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ENDLESS_FIT = """
import os, signal, sys, numpy, exactclust
signal.signal(signal.SIGINT, signal.default_int_handler)  # even in a shell's background job
X = numpy.random.default_rng(0).normal(size=(400, 12))
try:
    exactclust.ExactClustering(9, verbose=1).fit(X, proof=sys.argv[1] or None)
except KeyboardInterrupt:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("no child is left")
"""


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("whole_group", [False, True], ids=["notebook", "terminal"])
@pytest.mark.parametrize("proof", ["", "saved.proof"])
def test_ctrl_c_stops_the_child(tmp_path, whole_group, proof):
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_FIT, proof],
        stdout=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
    ) as python:
        next(line for line in python.stdout if "bound" in line)  # the log's heading
        (os.killpg if whole_group else os.kill)(python.pid, signal.SIGINT)
        assert "no child is left" in python.communicate(timeout=60)[0]
    assert [path.name for path in tmp_path.iterdir()] == ([proof] if proof else [])


def test_the_wheel_installs_the_command():
    script = Path(sysconfig.get_path("scripts"), "exactclust")
    assert len(subprocess.check_output([script, "generate"]).splitlines()) == 22
    assert subprocess.run([script, "solve"], capture_output=True, check=False).returncode == 2
