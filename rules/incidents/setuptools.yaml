incidents:
  - text: No module named 'pkg_resources'
    cause: setup.missing-module
    title: pkg_resources is missing; it was part of setuptools before 82
    fixes:
      - text: Install a setuptools that has it
        command: pip install "setuptools<82"
    links: https://github.com/mbsantiago/whombat/issues/89
    match: "ModuleNotFoundError: No module named 'pkg_resources'"

  - text: cannot import name 'packaging' from 'pkg_resources'
    cause: setup.version-mismatch
    title: setuptools 70 removed pkg_resources.packaging
    fixes:
      - text: Go back to the last setuptools that has it
        command: pip install setuptools==69.5.1
      - text: In your own code, write "import packaging.version" instead of that import
    links: https://github.com/aws-neuron/aws-neuron-sdk/issues/893
    match: "ImportError: cannot import name 'packaging' from 'pkg_resources' (/env/site-packages/pkg_resources/__init__.py)"
