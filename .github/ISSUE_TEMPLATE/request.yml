name: Request
description: A language, a test runner or a way of working that the kernel does not support.
body:
  - type: textarea
    id: need
    attributes:
      label: What are you trying to do, and what stops you?
    validations:
      required: true
  - type: input
    id: example
    attributes:
      label: A public repository that has this need
      description: We try new support on real projects.
