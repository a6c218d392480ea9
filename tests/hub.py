"""A stand-in for the Hugging Face hub on loopback, which serves the real checkpoint."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from rotowalk.sam import checkpoint

PAUSE_AT = 45 * 10**6


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content = checkpoint.obtain().read_bytes()
        self.starts = []
        """The byte at which each request began."""
        self.flowing = threading.Event()
        """While it is clear, a download waits at PAUSE_AT."""
        self.flowing.set()
        self.available = True


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        path = f"/{checkpoint.REPOSITORY}/resolve/{checkpoint.REVISION}/{checkpoint.NAME}"
        if self.path != path or not hub.available:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        hub.starts.append(start)
        content = memoryview(hub.content)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(content[start:PAUSE_AT])
            hub.flowing.wait()
            self.wfile.write(content[max(start, PAUSE_AT) :])

    def log_message(self, *_):
        pass


@contextmanager
def new_machine(folder, monkeypatch):
    """Gives the hub. Processes that start in the block have no model, and download from it."""
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        for name in "HF_HUB_OFFLINE", "ROTOWALK_MODEL":
            monkeypatch.delenv(name, raising=False)
        try:
            yield hub
        finally:
            hub.flowing.set()
            hub.shutdown()
