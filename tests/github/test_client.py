import os
import time

import pytest
import requests
import responses

from thin_kernel.findings import Refusal
from thin_kernel.github import issues, rest
from thin_kernel.github.access import Access
from thin_kernel.github.client import Client

URL = "http://127.0.0.1:9/api/v3/repos/acme/shop/issues"


@pytest.fixture
def mock():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mocked:
        yield mocked


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(time, "sleep", waited.append)
    return waited


@pytest.fixture
def client():
    return Client(Access("http://127.0.0.1:9", "acme/shop", "token"))


def refusal(call, *args, **kwargs):
    with pytest.raises(Refusal) as refused:
        call(*args, **kwargs)
    assert refused.value.finding.outcome == "error"
    return refused.value.finding.id


def test_a_read_is_repeated_after_a_server_error(mock, client):
    mock.get(URL, status=503)
    mock.get(URL, json=[1])
    assert rest.get(client, list[int], "issues") == [1]


@pytest.mark.parametrize("fault", [{"status": 502}, {"body": requests.ReadTimeout()}], ids=["5xx", "time-out"])
def test_a_write_is_never_repeated(mock, client, fault):
    mock.post(URL, **fault)
    assert (refusal(rest.write, client, "POST", "issues", title="x"), len(mock.calls)) == ("github-failed", 1)


@pytest.mark.parametrize("status", [403, 429])
def test_a_short_rate_limit_is_waited_out_once(mock, client, waits, status):
    mock.get(URL, status=status, headers={"Retry-After": "7"}, json={"message": "Slow down"})
    assert (refusal(rest.get, client, list[int], "issues"), waits, len(mock.calls)) == ("github-rate-limited", [7], 2)


def test_a_long_rate_limit_is_an_error_at_once(mock, client, waits):
    mock.get(URL, status=403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(2**32)}, json={})
    assert (refusal(rest.get, client, list[int], "issues"), waits) == ("github-rate-limited", [])


def test_a_reply_that_is_not_json_is_an_error(mock, client):
    mock.get(URL, body="<html>Sign in to this network</html>")
    assert refusal(rest.get, client, list[int], "issues") == "github-failed"


@pytest.mark.parametrize("reply", [{}, {"message": "Hello"}, [{"title": "No number"}], [1]])
def test_a_reply_of_another_shape_is_not_an_empty_list(mock, client, waits, reply):
    mock.get(URL, json=reply)
    assert refusal(issues.labelled, client, "task") == "github-failed"


def test_a_link_to_the_next_page_takes_the_token_to_no_other_server(mock, client):
    mock.get(URL, json=[{"number": 1}], headers={"Link": '<http://localhost:9/api/v3/issues?page=2>; rel="next"'})
    assert (refusal(issues.labelled, client, "task"), len(mock.calls)) == ("github-failed", 1)


@pytest.mark.parametrize(
    ("remote", "api"),
    [
        ("https://github.com/acme/shop.git", "https://api.github.com"),
        ("git@github.com:acme/shop.git", "https://api.github.com"),
        ("git@github.com-work:acme/shop", "https://api.github.com"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "https://api.github.com"),
        ("https://me:secret@git.example.com:8443/acme/shop/", "https://git.example.com:8443/api/v3"),
        ("git@github.example.com:acme/shop.git", "https://github.example.com/api/v3"),
        ("https://acme.ghe.com/acme/shop", "https://api.acme.ghe.com"),
    ],
)
def test_a_remote_names_its_api(monkeypatch, remote, api):
    monkeypatch.setenv("GITHUB_TOKEN", "token")
    access = Access.to(remote)
    assert (access.api_url, access.name) == (api, "acme/shop")


@pytest.mark.parametrize("remote", [None, "/srv/git/shop.git", "git@gitlab.com:acme/shop.git"])
def test_the_token_goes_to_no_other_forge(remote):
    assert refusal(Access.to, remote) == "no-github-remote"


def test_the_token_comes_from_the_environment_and_then_from_gh(tmp_path, monkeypatch):
    remote = "https://git.example.com/acme/shop"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert refusal(Access.to, remote) == "no-token"
    (tmp_path / "gh").write_text('#!/bin/sh\necho "$*"\n')
    os.chmod(tmp_path / "gh", 0o755)
    assert Access.to(remote).token == "auth token --hostname git.example.com"
    for name in ("GITHUB_TOKEN", "GH_TOKEN"):
        monkeypatch.setenv(name, name)
        assert Access.to(remote).token == name
