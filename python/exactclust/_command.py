"""Runs the command that the wheel carries.

A child process, unlike a shared library, survives fork and can be stopped at any moment.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from exactclust._errors import InfeasibleError

COMMAND = Path(__file__).with_name("bin") / ("exactclust.exe" if os.name == "nt" else "exactclust")

ERRORS = {1: ValueError, 2: ValueError, 3: InfeasibleError, 5: TimeoutError}  # by exit status
ERROR_PREFIX = "exactclust: "
SECONDS_TO_SAVE = 30


def main() -> NoReturn:
    """Become the command."""
    arguments = [str(COMMAND), *sys.argv[1:]]
    if os.name == "nt":  # Windows cannot replace a process, so wait, and leave Ctrl-C to the child.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(arguments))
    os.execv(COMMAND, arguments)


def run(arguments: Sequence[str], *, verbose: bool = False, saves_proof: bool = False) -> tuple[Any, str]:
    """Return the JSON that the command prints, and its complaint if it has one as well.

    A complaint without an answer is raised as an error.
    """
    log: deque[str] = deque(maxlen=100)
    # A second signal ends the command before it has saved its proof. So if there is one to save,
    # the terminal's Ctrl-C is kept from it, and only ours is sent. Other threads never hear Ctrl-C.
    shielded = saves_proof and threading.current_thread() is threading.main_thread()
    with tempfile.TemporaryFile() as answer:
        with subprocess.Popen(
            [COMMAND, *arguments, "--json"],
            stdin=subprocess.DEVNULL,
            stdout=answer,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=shielded,
        ) as child:
            try:
                for line in child.stderr or ():
                    log.append(line)
                    if verbose:
                        print(line, end="", flush=True)
                child.wait()
            except BaseException:
                stop(child, patience=SECONDS_TO_SAVE if saves_proof else 0)
                raise
        answer.seek(0)
        printed = answer.read()

    complaint = "".join(log).rpartition(ERROR_PREFIX)[2].strip() if child.returncode else ""
    if printed and child.returncode in (0, 1):
        return json.loads(printed), complaint
    if child.returncode in ERRORS and any(line.startswith(ERROR_PREFIX) for line in log):
        raise ERRORS[child.returncode](complaint)
    raise RuntimeError(f"exactclust ended with status {child.returncode}:\n{complaint}")


def stop(child: "subprocess.Popen[str]", patience: float) -> None:
    """Ask the child to stop, and kill it once the seconds of patience are over."""
    try:
        child.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.communicate(timeout=patience)
    finally:
        child.kill()
        child.wait()
