"""What brings agents to the kernel: context, the guard, tools, skills and roles."""
