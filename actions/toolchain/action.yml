name: Thin Kernel toolchain
description: Set up the versions of Python, Node, Go, Rust and Java that the checked-out project asks for.

inputs:
  python-version:
    description: Use this Python, whatever the project says.
    required: false
  node-version:
    description: Use this Node, whatever the project says.
    required: false
  go-version:
    description: Use this Go, whatever the project says.
    required: false
  rust-version:
    description: Use this Rust toolchain, whatever the project says.
    required: false
  java-version:
    description: Use this Temurin JDK, whatever the project says.
    required: false
  cache:
    description: "`false` turns off the cache of downloaded packages."
    required: false
    default: "true"

outputs:
  outcome:
    description: "`pass`, or `error` when the checkout cannot be read."
    value: ${{ steps.kernel.outputs.outcome }}
  toolchains:
    description: A JSON object with the `version` and the `source` of each language, for `fromJSON`.
    value: ${{ steps.kernel.outputs.toolchains }}
  json-path:
    description: A file that holds the whole result, for `jq` or an upload.
    value: ${{ steps.kernel.outputs.json-path }}

runs:
  using: composite
  steps:
    - name: Look for a Python that the kernel runs on
      id: launcher
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/../../scripts/python" 2>&1 || status=$?
        if [[ ${status:-0} == 1 ]]; then echo "missing=true" >> "$GITHUB_OUTPUT"; else exit "${status:-0}"; fi
    - if: steps.launcher.outputs.missing
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
    - name: Read the project's versions
      id: kernel
      shell: bash
      env:
        KERNEL_PYTHON_VERSION: ${{ inputs.python-version }}
        KERNEL_NODE_VERSION: ${{ inputs.node-version }}
        KERNEL_GO_VERSION: ${{ inputs.go-version }}
        KERNEL_RUST_VERSION: ${{ inputs.rust-version }}
        KERNEL_JAVA_VERSION: ${{ inputs.java-version }}
        # In a container the workspace belongs to another user.
        GIT_CONFIG_COUNT: "1"
        GIT_CONFIG_KEY_0: safe.directory
        GIT_CONFIG_VALUE_0: "*"
      run: |
        "$GITHUB_ACTION_PATH/provide" kernel-python
        exec "$GITHUB_ACTION_PATH/../../scripts/kernel" toolchain --step

    - id: python
      if: fromJSON(steps.kernel.outputs.toolchains).python.version
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      continue-on-error: true # the next step tries again, and fails the job if it must
      with:
        python-version: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').python.version }}
        allow-prereleases: true
    - if: steps.python.outcome == 'failure'
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').python.fallback || fromJSON(steps.kernel.outputs.toolchains || '{}').python.version }}
        allow-prereleases: true
    - if: fromJSON(steps.kernel.outputs.toolchains).node.version
      uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
      with:
        node-version: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').node.version }}
        package-manager-cache: false
    - if: fromJSON(steps.kernel.outputs.toolchains).go.version
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').go.version }}
        cache: false
    - if: fromJSON(steps.kernel.outputs.toolchains).java.version
      uses: actions/setup-java@b6effb05e454b25005698d916606bdc6ffcbf961 # v5.7.0
      with:
        java-version: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').java.version }}
        distribution: temurin
        overwrite-settings: false
    - name: Set up Rust
      if: fromJSON(steps.kernel.outputs.toolchains).rust.version
      shell: bash
      env:
        VERSION: ${{ fromJSON(steps.kernel.outputs.toolchains || '{}').rust.version }}
      run: exec "$GITHUB_ACTION_PATH/provide" rust "$VERSION"
    - name: Provide the package managers
      if: steps.kernel.outputs.package-managers != '[]'
      shell: bash
      env:
        MANAGERS: ${{ join(fromJSON(steps.kernel.outputs.package-managers || '[]'), ' ') }}
      run: for manager in $MANAGERS; do "$GITHUB_ACTION_PATH/provide" "$manager"; done

    # The cache is saved after the tests have run, so only code from someone with write access may fill it.
    - if: >-
        inputs.cache != 'false' && steps.kernel.outputs.download-cache && runner.environment != 'self-hosted' && (
        (github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository) ||
        (github.event_name == 'push' && github.ref_type == 'branch'))
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ fromJSON(steps.kernel.outputs.download-cache || '{}').key }}-${{ runner.os }}-${{ runner.arch }}
        path: ${{ join(fromJSON(steps.kernel.outputs.download-cache || '{}').paths, fromJSON('"\n"')) }} # zizmor: ignore[obfuscation] an expression has no other newline
