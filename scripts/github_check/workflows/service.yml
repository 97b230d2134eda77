on: push
permissions: {}
jobs:
  service:
    runs-on: ubuntu-latest
    services:
      web:
        image: nginx:stable-alpine
        ports: [80]
    steps:
      - env:
          PORT: ${{ job.services.web.ports['80'] }}
        run: curl -sS --retry 10 --retry-all-errors --retry-delay 1 "http://127.0.0.1:${PORT:?}" | grep nginx
