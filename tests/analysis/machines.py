"""A real Dask scheduler and its workers, each a process started here, on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from distributed import Client

ROOT = Path(__file__).parents[2]
# Even with no dashboard, Dask serves HTTP, by default on every interface.
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Machines:
    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        note = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", "0", "--scheduler-file", note)
        self.address = None
        while self.address is None:
            assert self.scheduler.poll() is None
            try:
                self.address = json.loads(note.read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.1)

    def _start(self, program, *options, path=ROOT):
        return subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{program}", *LOCAL, *map(str, options)],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": f"{path}{os.pathsep}{ROOT}"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def add_workers(self, count, **more):
        options = (self.address, "--no-nanny", "--nthreads", 1, "--local-directory", self.folder)
        self.workers += [self._start("dask_worker", *options, **more) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(len(self.workers), timeout=120)

    def kill_worker(self):
        worker = self.workers.pop()
        worker.kill()
        worker.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self.workers:
            self.kill_worker()
        self.scheduler.kill()
        self.scheduler.wait()
