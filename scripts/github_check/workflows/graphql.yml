# The check gives this the rights of one of the kernel's jobs, and puts that job's queries beside it as JSON files.
on: push
permissions: read-all
jobs:
  ask:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - env:
          TOKEN: ${{ github.token }}
        run: |
          for body in *.json; do
            curl -sS -H "Authorization: Bearer $TOKEN" -d "@$body" -o reply "$GITHUB_GRAPHQL_URL"
            jq -e '.errors == null and .data.repository != null' reply || { jq -c 'del(.data)' reply; exit 1; }
          done
