name: Wheel

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    # Debian 12's static libraries use nothing newer than glibc 2.28.
    container: buildpack-deps:bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y python3-venv
      - uses: mamba-org/setup-micromamba@v2
      - run: make wheel
      - run: make wheel ARCH=aarch64
      - name: Install one with pip, pipx and uv, and run the other under qemu-user
        run: |
          make test-c # It builds the simulated card.
          python3 -m venv /tmp/test
          /tmp/test/bin/pip install --constraint tests/requirements.txt pytest
          TEST_WHEELS=dist /tmp/test/bin/pytest tests/test_install.py -k the_wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
          if-no-files-found: error
