"""The words of a shell command."""

import shlex


def simple_commands(command: str) -> list[list[str]]:
    """The words of each command in a chain or a pipe. Raises ValueError for a quote that is never closed."""
    lexer = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars="();|&\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    commands: list[list[str]] = [[]]
    for word in lexer:
        if word and not word.strip("();|&\n"):
            commands.append([])
        else:
            commands[-1].append(word)
    return [words for words in commands if words]
