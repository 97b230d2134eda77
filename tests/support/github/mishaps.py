"""What can go wrong with one request. Each mishap takes the function that carries it out, and returns the reply."""

import json


def refused(status, message):
    return lambda carry_out: (status, {}, json.dumps({"message": message}).encode())


def redirected(status, location):
    return lambda carry_out: (status, {"Location": location}, b"")


def bad_gateway(carry_out):
    return 502, {}, b"<html>Bad Gateway</html>"


def bad_gateway_afterwards(carry_out):
    carry_out()
    return bad_gateway(carry_out)


def empty(carry_out):
    status, headers, _ = carry_out()
    return status, headers, b""


def cut_short(carry_out):
    """The connection closes before the length that was announced."""
    status, headers, body = carry_out()
    return status, headers | {"Content-Length": len(body)}, body[: len(body) // 2]


def halved(carry_out):
    """A proxy passes on half of the body as if that were all."""
    status, headers, body = carry_out()
    return status, headers, body[: len(body) // 2]


def bare_403(carry_out):
    return 403, {}, b""


# Throttling need not come with a rate-limit header, nor with the words "rate limit".
abuse_detected = refused(403, "You have triggered an abuse detection mechanism. Please wait a few minutes.")
secondary_limit = refused(403, "You have exceeded a secondary rate limit. Please wait a few minutes.")
