"""The two ways to run the service, with parts that a test can kill and start again."""

from contextlib import ExitStack, contextmanager, suppress

import psutil

from tests.backends import Restartable, redis_at
from tests.processes import NO_MODEL, free_port, serving, working
from tests.service.api import Api


def workers(parent):
    return [child for child in parent.children() if "spawn_main" in " ".join(child.cmdline())]


class Deployment:
    """With a database URL, it also has Redis and a worker, which shares no disk with the server."""

    def __init__(self, folder, **settings):
        self.folder, self.settings, self._port = folder, NO_MODEL | settings, free_port()
        self.is_scaled, self._stack = "database" in settings, ExitStack()

    def __enter__(self):
        with self._stack as stack:
            if self.is_scaled:
                self.redis = stack.enter_context(redis_at(port := free_port()))
                self.settings["redis"] = f"redis://127.0.0.1:{port}"
            self.server = self.worker = stack.enter_context(Restartable(self._serve))
            if self.is_scaled:
                self.worker = stack.enter_context(Restartable(self._work))
            self.api = stack.enter_context(Api(self.service))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @contextmanager
    def _serve(self):
        with serving(self.folder / "server", self._port, **self.settings) as self.service:
            yield self.service.server

    def _work(self):
        return working(self.folder / "worker", **self.settings)

    def kill_workers(self):
        for process in workers(self.worker.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def pull_the_plug(self, part):
        """On a server or a worker, so that none of its processes gets to tidy up."""
        processes = [psutil.Process(part.process.popen.pid), *part.process.children()]
        for process in processes:
            process.suspend()
        for process in processes[1:]:
            process.kill()
        part.stop()
