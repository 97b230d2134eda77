# Pushed twice. The `free` jobs show that there were runners enough for the `grouped` ones to overlap.
on: push
permissions: {}
jobs:
  grouped:
    runs-on: ubuntu-latest
    concurrency: probe
    steps:
      - { name: Hold, run: sleep 45 }
  free:
    runs-on: ubuntu-latest
    steps:
      - { name: Hold, run: sleep 45 }
