"""Real agent programs, against a scripted model on loopback."""

import json
import os
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.isolated import assert_loopback_only
from tests.support.repo import COMMAND
from tests.support.tools import PROJECT, lacking

_PACKAGES = PROJECT / ".ci/agents/node_modules"


def bash(command):
    return "bash", {"command": command, "description": "Run it"}


class _Model(BaseHTTPRequestHandler):
    """The script takes the messages so far, and gives a tool's name and arguments, or the text to end with."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = "A title"
        if request.get("tools"):
            self.server.requests.append(request)
            step = self.server.script(request["messages"])
        delta, end = {"role": "assistant", "content": step}, "stop"
        if not isinstance(step, str):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": f"call{len(self.server.requests)}", "type": "function", "function": function}
            delta, end = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice in ({"delta": delta}, {"delta": {}, "finish_reason": end}):
            chunk = {"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [{"index": 0, **choice}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def results(messages):
    return [str(message["content"]) for message in messages if message["role"] == "tool"]


def in_turn(steps, messages):
    done = len(results(messages))
    return steps[done] if done < len(steps) else "Done."


@contextmanager
def scripted(host, script, folder):
    """The requests that the model gets, and the variables under which `host` and `kernel` are on PATH."""
    assert_loopback_only()
    found = sorted(_PACKAGES.glob(".bin/pi" if host == "pi" else "opencode-*/bin/opencode"))
    (folder / "bin").mkdir()
    (folder / "bin" / host).symlink_to(found[0] if found else lacking(f"{host} is not installed"))
    (folder / "bin/kernel").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    (folder / "bin/kernel").chmod(0o755)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as server:
        server.script, server.requests, url = script, [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        own = _for_pi(url, folder) if host == "pi" else _for_opencode(url)
        try:
            yield server.requests, {"PATH": f"{folder}/bin:{os.environ['PATH']}", "HOME": str(folder), **own}
        finally:
            server.shutdown()


def _for_pi(url, home):
    provider = {"baseUrl": url, "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m"}]}
    (home / ".pi/agent").mkdir(parents=True)
    (home / ".pi/agent/models.json").write_text(json.dumps({"providers": {"mock": provider}}))
    (home / ".pi/agent/settings.json").write_text(json.dumps({"defaultProvider": "mock", "defaultModel": "m"}))
    return {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}


def _for_opencode(url):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url, "apiKey": "dummy"}, "models": {"m": {}}}
    config = {"model": "mock/m", "small_model": "mock/m", "enabled_providers": ["mock"], "provider": {"mock": provider}}
    off = {
        f"OPENCODE_DISABLE_{name}": "1" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    }
    content = json.dumps(config | {"autoupdate": False, "share": "disabled"})
    return {**off, "npm_config_offline": "true", "OPENCODE_CONFIG_CONTENT": content}
