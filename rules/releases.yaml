# What the table of releases and the frames can show about a missing name or argument.
# src/diagnose/releases.c chooses the event, and docs/releases.md lists the facts.
causes:
  - id: setup.version-mismatch
    rules:
      - event: release-removed
        title: "{package} {release} removed {subject}"
        fixes: &after-removal
          - text: Upgrade {caller} to a release that no longer imports it
            command: pip install {caller_pin}
          - text: In your code, write {new_name} instead
            unless: [in_library, hub_code]
          - text: In your code, give {missing} to {settings_class} instead
            unless: [in_library, hub_code]
          - text: In your code, write Python's own {missing} instead of {subject}
            when: numpy-alias
            unless: [in_library, hub_code]
          - text: Write Image.LANCZOS instead, which is the same filter
            when: pillow-antialias
          - text: Use getbbox() or textbbox() instead. They return four numbers, and the last two are the size that you got before
            when: pillow-text-size
          - text: Write transforms.Resize instead
            when: torchvision-scale
          - &go-back-with-python
            text: In an environment with Python {pin_python}, install a release of {package} that the code works with
            command: pip install {pin}
          - &go-back
            text: Install a release of {package} that the code works with
            command: pip install {pin}
          - &go-forward
            text: Or upgrade {package} to a release in which it works again
            command: pip install {later_pin}
          - text: Or upgrade {caller}, which uses it
            command: pip install -U {caller}
            unless: caller_pin
          - &own-model-code
            text: If Transformers now has this model, load it without trust_remote_code. The model's code from the Hub is older than {package}
            when: hub_code
          - text: Or change the last file in the traceback to use {new_name}
            when: [caller, hub_code]
        candidates: &namesake
          - id: python.exception
            check: "{subject} is your own code, and has nothing to do with {assumed} of {package}"
            when: assumed

      # The installed version is not known, so it may be too old or too new.
      - event: release-added-and-removed
        title: "{subject} was added in {package} {first_release} and was removed in {release}"
        fixes: *after-removal
        candidates: *namesake

      - event: release-changed-call
        title: "{package} {release} changed the arguments of {subject}"
        fixes:
          - *go-back-with-python
          - *go-back
          - *go-forward
          - text: Or upgrade {caller}, which made the call
            command: pip install -U {caller}
          - *own-model-code
        candidates: *namesake

      - event: release-added
        title: "{subject} needs {package} {release} or newer"
        note: The job has {package} {installed}.
        fixes:
          - &upgrade
            text: Upgrade {package}
            command: pip install -U {pin}
          - text: Or go back to a release of {caller} that does not import it
            command: pip install {caller_pin}
          - text: Or install an older release of {caller}, which uses it
            unless: caller_pin
        candidates: *namesake

      - event: module-added
        confidence: possible
        title: "{subject} needs {package} {release} or newer, and must be imported"
        fixes:
          - text: Write `import {subject}` before the line that uses it
            unless: in_library
          - *upgrade

      - event: release-calls-otherwise
        title: "{package} {release} changed how it calls {subject}"
        note: The method that it called was written for an earlier release of {package}.
        fixes:
          - &upgrade-callee
            text: Upgrade {callee}, whose function is out of date
            command: pip install -U {callee}
          - text: If the method is yours, give it the same arguments as in the installed {package}. The error is about {missing|the number of arguments}
            unless: [callee, hub_code]
          - *go-back-with-python
          - *go-back
          - *own-model-code
        candidates: *namesake

      - event: release-uses-member
        title: "{package} {release} began to use {missing}, which this object lacks"
        note: The object was probably saved by an earlier release of {package}, or its class was written for one.
        fixes:
          - *upgrade-callee
          - *go-back-with-python
          - *go-back
          - *own-model-code
        candidates:
          - id: python.exception
            check: The object's class does not call the __init__ of its base class, or calls it too late

      - event: package-mixed
        title: the job has files of two releases of {package}
        note: One part of {package} asked for {subject}, which only some of its releases have.
        fixes:
          - text: If {package} was upgraded while Python was running, start Python or the notebook's kernel again
          - text: Remove every copy of {package}, and then install the release that you want
            command: pip uninstall {package}

      - event: hub-code-stale
        confidence: possible
        title: the model's code from the Hub does not fit the installed Transformers
        note: That code failed on {subject}. It is not upgraded when Transformers is.
        fixes:
          - text: Go back to the older Transformers that the model was made with. See transformers_version in its config.json
          - text: Or download the model's .py files again, in case its authors have updated them
          - text: Or, if Transformers now has this model, load it without trust_remote_code
        candidates: &not-versions
          - id: python.exception
            check: An object or argument of the wrong kind came from your own code or configuration

      - event: packages-disagree
        confidence: possible
        title: "{caller} needs {subject}, which the installed {callee} lacks"
        fixes:
          - text: Upgrade {caller}, in case it was written for an older {callee}
            command: pip install -U {caller}
          - text: If that does not help, install the release of {callee} that {caller} names in its requirements, or the one that was newest when {caller} came out
        candidates: *not-versions

      - event: package-calls-otherwise
        confidence: possible
        title: "{package} and {callee} disagree about the arguments of {subject}"
        fixes:
          - *upgrade-callee
          - text: If that does not help, install the release of {package} that was newest when your {callee} came out
        candidates: *not-versions

  - id: python.exception
    rules:
      - event: name-misspelt
        confidence: possible
        title: "{missing} looks like a misspelling of {suggestion}"
        candidates:
          - id: setup.version-mismatch
            check: The code works with another release of the library

signs:
  # Python suggests any name that is spelt alike. The table knows what became of the right one.
  - role: situation
    when: release
    rules_out: Did you mean
    match: "AttributeError: 'DynamicCache' object has no attribute 'get_max_length'. Did you mean: 'get_seq_length'?"
  # Successors that the table does not know.
  - {role: situation, tag: numpy-alias, when: release, regex: "module 'numpy' has no attribute '(?:float|int|bool|object|str|complex)'", unless: To avoid this error, match: "AttributeError: module 'numpy' has no attribute 'float'"}
  - {role: situation, tag: pillow-antialias, when: release, regex: "has no attribute 'ANTIALIAS'", match: "AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'"}
  - {role: situation, tag: pillow-text-size, when: release, regex: "has no attribute '(?:getsize|textsize)'", match: "AttributeError: 'FreeTypeFont' object has no attribute 'getsize'"}
  - {role: situation, tag: torchvision-scale, when: release, regex: "transforms' has no attribute 'Scale'", match: "AttributeError: module 'torchvision.transforms' has no attribute 'Scale'"}
