"""The fake GitHub on loopback. Git is served by `git http-backend`, to tokens that have the right."""

import base64
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.github.state import State


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.reply(*self.git())

    do_POST = do_GET

    @property
    def actor(self):
        scheme, _, credential = self.headers.get("Authorization", "").partition(" ")
        token = base64.b64decode(credential).decode().partition(":")[2] if scheme.lower() == "basic" else credential
        return self.server.state.tokens.get(token)

    def git(self):
        if not self.actor:
            return 401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b""
        if not self.actor.may("contents", "write" if "receive-pack" in self.path else "read"):
            return 403, {}, b""
        path, _, query = self.path.partition("?")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.state.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "REMOTE_USER": self.actor.login,
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        backend = ["git", "-c", "uploadpack.allowAnySHA1InWant=true", "http-backend"]
        head, _, body = subprocess.run(backend, env=env, input=self.body, capture_output=True).stdout.partition(
            b"\r\n\r\n"
        )
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), headers, body

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.state = State(folder)
        server.state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.state
        finally:
            server.shutdown()
