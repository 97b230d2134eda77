name: Bug
description: A command, an action or a workflow fails, or the docs say something untrue.
body:
  - type: markdown
    attributes:
      value: "`docs/troubleshooting.md` covers the usual causes. Report a vulnerability privately, as `SECURITY.md` says."
  - type: textarea
    id: steps
    attributes:
      label: What you did, and what you expected
    validations:
      required: true
  - type: textarea
    id: output
    attributes:
      label: What happened
      description: >-
        The command's output with `KERNEL_DEBUG=1` set, or the job's log. For a fault on GitHub, add the output of
        `kernel doctor` or of `scripts/check-github`. Remove any secret first.
      render: text
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Versions
      description: The output of `kernel --version` or the commit that your workflows pin, and your operating system.
    validations:
      required: true
