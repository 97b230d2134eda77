version: 2
updates:
  - package-ecosystem: github-actions
    directories: ["/", "/actions/*"]
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    commit-message:
      prefix: ci
    groups:
      actions:
        patterns: ["*"]

  - package-ecosystem: npm
    directories: ["/.ci/node", "/.ci/agents", "/requirements/corepack"]
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    commit-message:
      prefix: build
    groups:
      npm:
        patterns: ["*"]
        update-types: [minor, patch]

  # Security updates only: these locks are resolved together, by scripts/lock.
  - package-ecosystem: pip
    directories: ["/requirements"]
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    commit-message:
      prefix: build
    open-pull-requests-limit: 0
