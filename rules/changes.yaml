# Advice from what a recorded run was made of, and from what differs from its last success.
# src/diagnose/pins.c gives each event and its facts. An event applies only to the causes in its
# `confirmed_by`.
signs:
  # These two come before the cause's own fixes.
  - event: changed-package-and-cause-of-versions
    role: context
    confirmed_by: [setup.version-mismatch, setup.abi-mismatch, setup.arch-mismatch]
    fixes: &go-back
      - text: Run the job with {python_before} again, as in the last successful run
      - text: &back Go back to the packages that were installed when the job last succeeded
        command: "{python|python} -m pip install {pins}"
        unless: [uv, torch_build]
      - text: Go back to {pins}, as in the last successful run. Get the {torch_build} builds from PyTorch's own index, as pytorch.org/get-started shows
        unless: uv
      - text: *back
        command: uv pip install --python {python|python} {pins}
        when: uv
        unless: torch_build
      - text: *back
        command: uv pip install --python {python|python} {pins} --torch-backend {torch_build}
        when: uv
      - text: &remove Remove {added}, which the last successful run did not have
        command: "{python|python} -m pip uninstall {added}"
        unless: [pins, uv]
      - text: *remove
        command: uv pip uninstall --python {python|python} {added}
        when: uv
        unless: pins

  - event: changed-package-in-traceback
    role: context
    confirmed_by: &in-traceback
      - python.exception
      - setup.*
      - model.*
      - cuda.*
      - host.native-crash
      - checkpoint.mismatch
      - checkpoint.weights-only
    fixes: *go-back

  # This one comes after them.
  - event: changed-package
    role: context
    confirmed_by: &may-be-a-package
      - python.exception
      - unknown
      - setup.*
      - model.*
      - cuda.*
      - data.*
      - dist.*
      - checkpoint.*
      - gpu-memory.*
      - host.native-crash
      - host.oom
      - job.hang
    fixes:
      - text: &maybe Go back to the packages of the last successful run, in case a change in them is the cause
        command: "{python|python} -m pip install {pins}"
        unless: [uv, torch_build]
      - text: Go back to {pins}, as in the last successful run. Get the {torch_build} builds from PyTorch's own index, as pytorch.org/get-started shows
        unless: uv
      - text: *maybe
        command: uv pip install --python {python|python} {pins}
        when: uv
        unless: torch_build
      - text: *maybe
        command: uv pip install --python {python|python} {pins} --torch-backend {torch_build}
        when: uv

  # The user's own file in the traceback may have changed. That is looked at before any package.
  - event: changed-code
    role: context
    confirmed_by: python.exception
    fixes: &own-code
      - text: &look Check line {frame_line} of {frame_file} first. Your own code has changed since the last successful run
        command: git -C {repository} diff {commit_before}
      - text: *look

  - event: changed-code-and-package
    role: context
    confirmed_by: *in-traceback
    fixes: *own-code

  - event: unmet-requirement
    role: context
    confirmed_by: *may-be-a-package
    note: "{package} {package_version} requires {requirement}, but {needed} {needed_version} is installed."
    fixes:
      - text: &meet Install a version of {needed} that {package} accepts
        command: "{python|python} -m pip install {requirement}"
        unless: uv
      - text: *meet
        command: uv pip install --python {python|python} {requirement}
        when: uv
