"""What brings agents to the kernel: context, the guard, tools, skills and roles."""

HOSTS = ("claude", "codex", "opencode", "pi")
