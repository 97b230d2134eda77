# GitHub signs a commit that a bot makes through the API, if the request names no author and no committer.
on: push
permissions: { contents: write }
jobs:
  commit:
    runs-on: ubuntu-latest
    steps:
      - env:
          TOKEN: ${{ github.token }}
        run: >-
          curl -sS --fail-with-body -X PUT -H "Authorization: Bearer $TOKEN" -H 'X-GitHub-Api-Version: 2022-11-28'
          -d '{"branch": "probe/signing", "message": "test: commit as the bot", "content": "Cg=="}'
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/contents/signed.txt"
