name: %name

on:
  pull_request:
  merge_group:
  push:
    branches: [%branch]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
%steps
