"""Jobs in forked processes."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from evolve import processes

WAITING = """
import signal
import time
from evolve.processes import side_by_side

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it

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


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it needs POSIX signals")
def test_a_ctrl_c_that_another_thread_hears_waits_until_a_child_has_started():
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    other = threading.Timer(60, print)
    other.start()
    steps = []
    with pytest.raises(KeyboardInterrupt), processes.children_ignore_ctrl_c():
        signal.pthread_kill(other.ident, signal.SIGINT)
        time.sleep(0.1)
        steps.append("started")
    other.cancel()
    signal.signal(signal.SIGINT, handler)
    assert steps == ["started"]
