"""The fake GitHub on loopback: REST, artifacts, and git through `git http-backend`, for tokens that have the right."""

import base64
import json
import os
import re
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

from tests.support.github import graph, rest_actions, rest_issues  # noqa: F401 (they add their routes)
from tests.support.github.description import operation
from tests.support.github.rest import ROUTES, Refused, Request, refuse
from tests.support.github.state import FORMER_NAME, NAME, State

API = "/api/v3"
GRAPHQL = "/api/graphql"
BY_ID = "/repositories/1"  # how GitHub names the repository in a redirect, and in a link to the next page
GREETING = (f"/{NAME}/info/refs", "service=git-upload-pack", "version=2")
_greetings = {}


def _backend(env, body):
    command = ["git", "-c", "uploadpack.allowAnySHA1InWant=true", "http-backend"]
    return subprocess.run(command, env=env, input=body, capture_output=True).stdout


def _greet(env):
    """In version 2 of git's protocol, the first reply lists no refs, so it depends on the configuration alone."""
    config = Path(env["GIT_PROJECT_ROOT"], NAME, "config").read_text()
    if config not in _greetings:
        _greetings[config] = _backend(env, b"")
    return _greetings[config]


@cache
def _pattern(template):
    return re.compile(re.sub(r"\{\w+\}", "([^/]+)", template.replace("refs/{ref}", "refs/(.+)")))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        state = self.server.state
        if state.writes_left == 0:
            return self.reply(400, {}, b"{}")
        try:
            answer = self.next_mishap()(self.carry_out)
            if state.writes_left and self.called[0] not in ("GET", "QUERY") and "upload-pack" not in self.path:
                state.writes_left -= 1
            self.reply(*((400, {}, b"{}") if state.writes_left == 0 else answer))
        except Refused as refused:
            self.reply(refused.args[0], {}, json.dumps({"message": refused.args[1]}).encode())
        except Exception as fault:
            self.server.state.faults.append(f"{self.command} {self.path}: {fault!r:.1000}")
            self.reply(400, {}, b"{}")

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    @property
    def called(self):
        """The verb and the path. For GraphQL, they are QUERY or MUTATION, and the operation's name."""
        if self.path != GRAPHQL:
            return self.command, self.path.partition("?")[0]
        body = json.loads(self.body)
        return body["query"].split()[0].upper(), graph.name_of(body)

    def next_mishap(self):
        own_verb, path = self.called
        for (verb, end), mishaps in self.server.state.mishaps.items():
            if mishaps and verb == own_verb and path.endswith(end):
                return mishaps.pop(0)
        return lambda carry_out: carry_out()

    def carry_out(self):
        if f"/{FORMER_NAME}" in self.path:
            return self.moved()
        if self.path == GRAPHQL:
            return self.graphql()
        if self.path.startswith(API):
            return self.within_the_limit(self.rest)
        return self.blob() if "/blobs/" in self.path else self.git()

    def moved(self):
        location = self.server.state.url + self.path.replace(f"/repos/{FORMER_NAME}", BY_ID).replace(FORMER_NAME, NAME)
        status, message = (301, "Moved Permanently") if self.command == "GET" else (307, "Temporary Redirect")
        return status, {"Location": location}, json.dumps({"message": message, "url": location}).encode()

    def graphql(self):
        self.server.state.requests.append(" ".join(self.called))
        actor = self.actor or refuse(401, "Bad credentials")
        self.let_things_happen(*self.called)
        state = self.server.state
        limit = {"limit": 1000, "remaining": state.points_left, "reset": state.reset, "resource": "graphql"}
        answer = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}
        if state.points_left:
            answer = graph.answer(state, actor, json.loads(self.body))
        return 200, {f"X-RateLimit-{name}": value for name, value in limit.items()}, json.dumps(answer).encode()

    def let_things_happen(self, verb, path):
        before = self.server.state.before
        for key in [key for key in before if key[0] == verb and path.endswith(key[1])]:
            before.pop(key)()

    def within_the_limit(self, carry_out):
        state = self.server.state
        if time.time() >= state.reset:
            state.requests_left, state.reset = 1000, state.reset + 3600
        refusal = 403, {}, b'{"message": "API rate limit exceeded for installation."}'
        status, headers, body = carry_out() if state.requests_left else refusal
        state.requests_left = max(state.requests_left - 1, 0)
        limit = {"limit": 1000, "remaining": state.requests_left, "reset": state.reset, "resource": "core"}
        return status, headers | {f"X-RateLimit-{name}": value for name, value in limit.items()}, body

    def rest(self):
        state = self.server.state
        path, _, query = self.path.removeprefix(API).replace(BY_ID, f"/repos/{NAME}").partition("?")
        query, body = dict(parse_qsl(query)), json.loads(self.body or "null")
        state.requests.append(f"{self.command} {path}")
        assert self.headers["X-GitHub-Api-Version"] == "2022-11-28"
        [(template, words, scope, status, handler), *_] = [
            (template, found.groups()[2 * template.startswith("/repos/") :], *rest)
            for verb, template, *rest in ROUTES
            if verb == self.command and (found := _pattern(template).fullmatch(path))
        ]
        described = operation(self.command, template)
        described.check_request(query, body)
        if not (self.actor or refuse(401, "Bad credentials")).may(scope, "read" if self.command == "GET" else "write"):
            refuse(403, "Resource not accessible by integration")
        self.let_things_happen(self.command, path)
        answer = handler(Request(state, self.actor, query, body), *map(unquote, words))
        if status == 204:
            return status, {}, b""
        if status == 302:
            return status, {"Location": answer}, b""
        answer, headers = self.page(answer, path, query)
        return status, headers, described.reply(status, answer)

    def page(self, answer, path, query):
        if isinstance(answer, dict):
            if len(answer) != 1 or not isinstance(items := next(iter(answer.values())), list):
                return answer, {}
            items, headers = self.page(items, path, query)
            return dict.fromkeys(answer, items), headers
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        path = path.replace(f"/repos/{NAME}", BY_ID)
        link = f'<{self.server.state.url}{API}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        return answer[size * (page - 1) : size * page], {"Link": link} if len(answer) > size * page else {}

    def blob(self):
        assert "Authorization" not in self.headers, "the token followed a redirect"
        self.server.state.requests.append(f"GET {self.path}")
        state = self.server.state
        found = next(each for each in (*state.artifacts, *state.jobs) if self.path.endswith(f"/{each['id']}"))
        return 200, {}, found["zip"] if "zip" in found else found["log"].encode()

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
        is_greeting = (path, query, env["GIT_PROTOCOL"]) == GREETING
        head, _, body = (_greet(env) if is_greeting else _backend(env, self.body)).partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), headers, body

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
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
    assert server.state.faults == [], server.state.faults
