"""Short ways to ask about a piece of source."""

from thin_kernel.languages.sources import read_source


def source(path, code):
    return read_source(path, code.encode())


def behaviour(path, code):
    parsed = source(path, code)
    assert parsed.readable
    return parsed.behaviour


def broken(path, old, new):
    before, after = source(path, old), source(path, new)
    assert before.readable
    assert after.readable
    return [
        name for name, was in before.exports.items() if not (name in after.exports and after.exports[name].keeps(was))
    ]
