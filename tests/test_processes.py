"""Jobs in forked processes."""

import os
import signal
import subprocess
import sys

import pytest

WAITING = """
import time
from evolve.processes import side_by_side

def wait():
    print("begun", flush=True)
    time.sleep(600)

side_by_side([wait, wait], 2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_ctrl_c_does_not_wait_for_jobs_that_have_begun():
    command = [sys.executable, "-c", WAITING]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(command, start_new_session=True, **pipes)
    try:
        assert process.stdout.readline().startswith(b"begun")
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)  # which ends when no child holds the pipes
    finally:
        process.kill()
    assert b"KeyboardInterrupt" in errors
