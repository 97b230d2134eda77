name: Wrong verdict
description: The gate stopped honest work, or passed sloppy work.
body:
  - type: dropdown
    id: direction
    attributes:
      label: What went wrong?
      options:
        - It stopped a sound change
        - It passed a sloppy change
    validations:
      required: true
  - type: textarea
    id: change
    attributes:
      label: The change
      description: Link to a public commit, or paste the smallest diff that gets this verdict. Say what a reviewer would decide, and why.
    validations:
      required: true
  - type: textarea
    id: verdict
    attributes:
      label: What the kernel printed
      description: The output of `kernel check` and of `kernel profile`. Test output may hold secrets, so read it first.
      render: text
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Versions
      description: The output of `kernel --version` or the commit that your workflows pin, and your test runner's version.
    validations:
      required: true
