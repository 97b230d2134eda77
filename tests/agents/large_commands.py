"""Shell commands that are costly to read, each made at a given size. They are only ever given to the guard as text."""

import json

_MINIFIED = "function(e,t){var n=$(e).find(\"a.b\");return n&&t<<2?`${n}px`:e.run([1,2],{k:'v'})};"


def _json(size):
    return json.dumps([{"id": number, "name": f"item {number}", "tags": ["a", "b"]} for number in range(size // 54)])


def _repeated(text, size):
    return text * (size // len(text))


def _loops(depth, body, values="1 2 3 4 5 6 7 8 9 10"):
    return "".join(f"for v{level} in {values}; do " for level in range(depth)) + body + "; done" * depth


def _calls(depth):
    """Each function calls the one before it twice."""
    return "f0() { :; }\n" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }}\n" for n in range(depth)) + f"f{depth}"


# At a size of 1 each is large for an agent, and the guard must still allow it at 10.
HONEST = {
    "heredoc of minified code": lambda n: f"cat > app.min.js <<'EOF'\n{_repeated(_MINIFIED, 20_000 * n)}\nEOF",
    "heredoc of JSON": lambda n: f"cat > data.json <<'EOF'\n{_json(20_000 * n)}\nEOF",
    "unquoted heredoc of JSON": lambda n: f"cat > data.json <<EOF\n{_json(20_000 * n)}\nEOF",
    "unquoted heredoc of code": lambda n: f"cat > app.min.js <<EOF\n{_repeated(_MINIFIED, 10_000 * n)}\nEOF",
    "unquoted heredoc with $ref": lambda n: "cat > a.json <<EOF\n" + _repeated('{"$ref":"#/a"},', 20_000 * n) + "\nEOF",
    "heredoc of Chinese": lambda n: f"cat > a.txt <<EOF\n{_repeated('购物车', 7_000 * n)}\nEOF",
    "heredoc of many lines": lambda n: "cat > a.txt <<EOF\n" + _repeated("a << b in $HOME\n", 20_000 * n) + "EOF",
    "heredoc in a message": lambda n: f"git commit -m \"$(cat <<'EOF'\n{_repeated('word ', 20_000 * n)}\nEOF\n)\"",
    "heredoc for Python": lambda n: f"python - <<'EOF'\nx = {_repeated('api.github.com,run(', 20_000 * n)}\nEOF",
    "many heredocs": lambda n: "".join(f"cat > f{each}.txt <<'EOF'\ntext\nEOF\n" for each in range(50 * n)),
    "one long word": lambda n: f"echo {_repeated('QUJD', 20_000 * n)} | base64 -d > a.bin",
    "quoted code": lambda n: f"echo '{_repeated('$(a)$(b,', 20_000 * n)}' > a.js",
    "long request": lambda n: f"curl -d '{_json(20_000 * n)}' localhost:8000",
    "many lines": lambda n: "".join(f"echo line {each} >> notes.txt\n" for each in range(200 * n)),
    "many arguments": lambda n: "git add " + " ".join(f"src/file{each}.py" for each in range(1000 * n)),
    "many arguments of an unknown program": lambda n: "lint " + " ".join(f"src/f{each}.py" for each in range(1000 * n)),
    "many variables": lambda n: "".join(f"V{each}=1; echo $V{each}\n" for each in range(100 * n)),
    "long chain": lambda n: " && ".join(["make test"] * 200 * n),
    "long pipeline": lambda n: " | ".join(["grep a"] * 200 * n),
    "nested loops": lambda n: _loops(7, "echo $v0 $v6 >> out.txt", " ".join(map(str, range(2 * n)))),
    "nested loops that only count": lambda n: _loops(7, "n=$v6", " ".join(map(str, range(2 * n)))),
    "doubled variable": lambda n: "x=ab; " + _loops(2, 'x="$x $x"', " ".join(map(str, range(2 * n)))) + "; echo $x",
    "functions that fan out": lambda n: _calls(4 * n),
    "brace expansion": lambda n: "echo " + "{a,b}" * 100 * n + " {1..999999999}",
}

# The guard may allow or refuse these, but must do so within its limits.
EXTREME = {
    "too long": lambda n: "echo " + "a" * 200_000 * n,
    "too many commands": lambda n: "a;" * 45_000 * n,
    "too many words": lambda n: "rm " + "a " * 45_000 * n,
    "too many files": lambda n: "rm " + " ".join(f"a/b/c/d/{each}" for each in range(2_000 * n)),
    "endless pipeline": lambda n: "a|" * 20_000 * n + "a",
    "nested subshells": lambda n: "( " * 5_000 * n + "a" + " )" * 5_000 * n,
    "nested substitutions": lambda n: "echo " + '"$(' * 5_000 * n + "a" + ')"' * 5_000 * n,
    "nested evals": lambda n: "eval " * 5_000 * n + "a",
    "evals that fan out": lambda n: "x='" + 'eval "$x"; ' * 2 * n + '\'; eval "$x"',
    "shells that fan out": lambda n: "export x='" + 'bash -c "$x"; ' * 2 * n + '\'; bash -c "$x"',
    "nested wrappers": lambda n: "env " * 5_000 * n + "a",
    "many nested loops": lambda n: _loops(7 * n, "a"),
    "loops over new values": lambda n: "v=a; " + "for v in ${v}1 ${v}2 ${v}3; do " * 3 * n + "a" + "; done" * 3 * n,
    "doubled arguments": lambda n: "".join(f'f{e + 1}() {{ f{e} "$@" "$@"; }}\n' for e in range(5 * n)) + f"f{5 * n} a",
    "multiplied variable": lambda n: f'x={"a" * 20_000 * n}; echo "{"$x" * 2_000 * n}"',
    "multiplied by braces": lambda n: f"echo {'a' * 20_000 * n}{{{'b,' * 2_000 * n}}}",
    "multiplied by xargs": lambda n: f"echo {'a' * 20_000 * n} | xargs -I@ echo {'@' * 2_000 * n}",
    "many unknown git commands": lambda n: "".join(f"git verb{each}\n" for each in range(200 * n)),
    "many commands behind a prefix": lambda n: "rtk " + "npm rm git " * 2_000 * n,
    "open heredocs": lambda n: "cat" + " <<A" * 2_000 * n,
    "broken syntax": lambda n: _repeated('("${a[$((`<<', 20_000 * n),
}
