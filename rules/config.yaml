# Libraries that build a job from its configuration: Hydra, pydantic and mmengine.
causes:
  - id: job.bad-arguments
    rules:
      # Hydra prints this for any error of a constructor, so an error with a rule of its own comes first.
      - text: "Error in call to target '"
        regex: 'Error in call to target ''(?<target>[^'']+)'
        role: symptom
        confidence: possible
        title: Hydra could not create {target} from its settings
        fixes:
          - text: Check the settings under the full_key that Hydra prints. The line before full_key gives the reason
          - text: Make Hydra show the whole traceback
            command: export HYDRA_FULL_ERROR=1
        candidates:
          - id: python.exception
            check: The traceback shows an error inside {target}, and its settings are correct
        match:
          - |
            Error in call to target 'nets.Encoder':
            ValueError('depth must be positive')
            full_key: model.encoder

            Set the environment variable HYDRA_FULL_ERROR=1 for a complete stack trace.
        no_match: ["Instantiating target 'nets.Encoder'"]
      - text:
          - "Could not delete from config"
          - "No match in the defaults list"
          - "Interpolation key '"
          - "Unsupported interpolation type "
          - "' could not be converted to "
          - "You must specify '"
          - "Available options in '"
        regex: '^(?:[\w.]+(?:Error|Exception)(?: raised while resolving interpolation)?: )*(?:Could not (?:delete|override) |Interpolation key ''.*'' not found|Unsupported interpolation type |Value ''.*'' could not be converted to |You must specify ''.*=<OPTION>|Available options in '')'
        title: Hydra or OmegaConf refused the configuration
        fixes:
          - text: Correct the key or the option that the message names. To list the job's config groups and their options, add this flag
            command: --help
        match:
          - "You must specify 'dataset', e.g, dataset=<OPTION>"
          - "In 'train': Could not find 'model/huge'\n\nAvailable options in 'model':\n\tsmall"
        no_match: ["You must specify 'name' to log this run"]

      - text: "Could not override '"
        regex: 'Could not override ''(?<key>[^'']+)''(?!\. No match in the defaults)'
        unless: &about-something-else 'Error in call to target|Warning'
        title: the Hydra config has no key {key}
        fixes:
          - text: Correct the spelling of {key}. To list the keys that exist, run the job without that override and with these flags
            command: --cfg job
          - text: If you want to add a new key, write a plus sign before it, as in +{key}=...
        match: ["Could not override 'optim.lrr'.\nTo append to your config use +optim.lrr=0.1\nKey 'lrr' is not in struct"]
        no_match: ["UserWarning: Could not override 'optim.lr'."]
      - text: "Could not append to config. An item is already at '"
        regex: 'already at ''(?<key>[^'']+)'
        unless: *about-something-else
        title: the override +{key} adds a key that the Hydra config already has
        fixes:
          - text: Remove the plus sign before {key}. Or write ++{key}, which works whether the key exists or not
        match: ["Could not append to config. An item is already at 'optim.lr'."]
        no_match: ["An item is already at 'optim.lr'."]
      - text: "Error parsing override '"
        regex: 'Error parsing override ''(?<override>.*?)''(?: |$)'
        unless: *about-something-else
        title: Hydra cannot parse the argument {override}
        fixes:
          - text: Write each override as key=value, with no dashes before the key and no spaces around the equals sign
          - text: If the value has spaces or special characters, quote it twice, for the shell and for Hydra, as in 'name="a b"'
        match: ["Error parsing override 'optim.lr'\nmissing EQUAL at '<EOF>'"]
        no_match: ["Parsing override 'optim.lr=1'"]
      - text: "Error locating target '"
        regex: 'Error locating target ''(?<target>[^'']+)'
        unless: *about-something-else
        misleads: true
        title: Hydra cannot import {target}
        fixes:
          - text: Check the spelling of {target} in _target_, and check that its package is installed or on PYTHONPATH
          - text: If the name is correct, importing its module failed. To see that error, run again with this setting
            command: export HYDRA_FULL_ERROR=1
        match: ["Error locating target 'nets.Encodr', set env var HYDRA_FULL_ERROR=1 to see chained exception.\nfull_key: model"]
        no_match: ["Locating target 'nets.Encoder'"]
      # Without HYDRA_FULL_ERROR, Hydra prints a constructor's error as Type(arguments), with no traceback.
      - text: 'TypeError("'
        regex: '^TypeError\("(?:(?<target>\w+)\.)?\w+\(\) got an unexpected keyword argument ''(?<key>\w+)'
        when: hydra
        title: "{target|the _target_ in the config} does not accept the argument {key}"
        fixes:
          - text: Remove {key} from the config, or correct its spelling. Hydra passes every key next to _target_ as an argument
          - text: If the config was written for another version of the library, install that version
        match: ["Error executing job with overrides: []\nError in call to target 'nets.Encoder':\nTypeError(\"Encoder.__init__() got an unexpected keyword argument 'dept'\")"]
        no_match: ["TypeError(\"Encoder.__init__() got an unexpected keyword argument 'dept'\")"]
      - text: 'TypeError("'
        regex: '^TypeError\("Trainer\.__init__\(\) got an unexpected keyword argument ''gpus'''
        when: hydra
        specificity: 1
        title: the config sets gpus, which Lightning 2.0 removed from Trainer
        fixes:
          - text: 'Remove gpus from the trainer''s config. Write "accelerator: gpu", and set devices to the value that gpus had'
        match: ["Error executing job with overrides: []\nError in call to target 'lightning.Trainer':\nTypeError(\"Trainer.__init__() got an unexpected keyword argument 'gpus'\")"]
        no_match: ["Error executing job with overrides: []\nTypeError(\"Encoder.__init__() got an unexpected keyword argument 'gpus'\")"]
      - text: 'TypeError("'
        regex: '^TypeError\("(?:(?<target>\w+)\.)?\w+\(\) missing \d+ required [\w-]+ arguments?: (?<keys>[^"]+)'
        when: hydra
        title: "the config does not set {keys}, which {target|its _target_} needs"
        fixes:
          - text: Add {keys} to the config, next to that _target_
          - text: 'If your code passes the value later, as for the params of an optimizer, set "_partial_: true" there'
        match: ["Error executing job with overrides: []\nError in call to target 'nets.Encoder':\nTypeError(\"Encoder.__init__() missing 1 required positional argument: 'depth'\")"]
        no_match: ["TypeError(\"Encoder.__init__() missing 1 required positional argument: 'depth'\")"]

      - text: " validation error"
        regex: 'validation errors? for (?<settings>\w*(?:Config|Arg|Settings|Params|Options)\w*) +(?<field>[A-Za-z_][\w.]*) +(?<reason>(?:Input should|Field required|Extra inputs|field required|extra fields|value is not)[^[(]*?) *[[(]type'
        only: exception
        title: "{settings} refused {field}: {reason}"
        fixes:
          - text: Correct {field} in the configuration. If the message calls it extra, it may belong to another version of the library
        match:
          - |
            pydantic_core._pydantic_core.ValidationError: 1 validation error for RunConfig
            optim.lr
              Field required [type=missing, input_value={}, input_type=dict]
        no_match: ["pydantic_core._pydantic_core.ValidationError: 1 validation error for Answer score Field required [type=missing]"]

      - text: [" registry", "No object named '"]
        regex: '(?<name>[\w.]+)(?: is not in the [\w: ]+|'' found in ''\w+'') registry'
        only: exception
        title: the configuration names {name}, which is not registered
        fixes:
          - text: Check the spelling, and import the module that registers {name}; in OpenMMLab, list it in custom_imports
          - text: If the name belongs to another OpenMMLab package, write that package's name and a dot before it
        candidates:
          - id: setup.version-mismatch
            check: The configuration was written for another version or a fork of the library
        match:
          - "KeyError: 'TinyHead is not in the mmdet::model registry. Please check whether the value of `TinyHead` is correct'"
          - "KeyError: \"No object named 'TinyHead' found in 'META_ARCH' registry!\""
        no_match: ["RuntimeError: cannot log in to the registry"]
      - text:
          - Duplicate key is not allowed among bases
          - in child config cannot inherit from base
          - should be either all None or not None
          - must contain the key "type"
          - ConfigParsingError
          - "'ConfigDict' object has no attribute"
        only: exception
        title: the configuration lacks a key, or its parts contradict each other
        fixes:
          - text: Print the merged configuration, and compare it with one made for this version of the library
        match: ["AttributeError: 'ConfigDict' object has no attribute 'train_dataloader'"]
        no_match: ["AttributeError: 'dict' object has no attribute 'train_dataloader'"]
      - text: [InstantiationException, "Error instantiating '"]
        regex: 'Top level config |Cannot instantiate config|Error instantiating ''[^'']+'' : .*(?:required (?:positional|keyword-only)|unexpected keyword) argument'
        only: exception
        title: Hydra could not create an object from its settings
        fixes:
          - text: Compare the keys next to _target_ with the arguments of the class. To print the job's settings, add these flags
            command: --cfg job
        match:
          - "hydra.errors.InstantiationException: Cannot instantiate config of type int."
          - "TypeError: Error instantiating 'nets.Encoder' : __init__() missing 1 required positional argument: 'depth'"
        no_match: ["KeyError: Error instantiating 'nets.Encoder' : 'small'"]
      # A notebook prints an exception's type without its module.
      - text: [ConfigKeyError, ConfigAttributeError, ConfigTypeError, InterpolationKeyError, InterpolationResolutionError, MissingMandatoryValue]
        regex: '^(?:Config\w+Error|Interpolation\w+Error|MissingMandatoryValue):'
        only: exception
        title: Hydra or OmegaConf refused the configuration
        match: ["ConfigAttributeError: Missing key depth"]
        no_match: ["KeyError: 'ConfigKeyError'"]

  - id: setup.version-mismatch
    rules:
      - text: [PydanticUserError, PydanticSchemaGenerationError]
        frames: '-packages[/\\](?!pydantic)[^\n]* in <module>\n(?:(?![^\n]*\.py in )[^\n]*\n)*[^\n]*-packages[/\\]pydantic[/\\]'
        only: exception
        title: an installed package was written for another version of pydantic
        fixes:
          - text: Upgrade the package that was being imported, or install the pydantic that it asks for
        match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/tuner/config.py", line 8, in <module>
                class Options(BaseModel):
              File "/env/site-packages/pydantic/deprecated/class_validators.py", line 240, in root_validator
                raise PydanticUserError(
            pydantic.errors.PydanticUserError: If you use `@root_validator` with pre=False (the default) you MUST specify `skip_on_failure=True`.
        no_match: ["pydantic.errors.PydanticUserError: `Options` is not fully defined"]
      - text: "'FieldInfo' object has no attribute"
        only: exception
        title: a package written for pydantic 1 runs with pydantic 2
        fixes:
          - text: Upgrade the last package in the traceback
          - text: Or go back to pydantic 1, if no other package needs version 2
            command: pip install 'pydantic<2'
        match: ["AttributeError: 'FieldInfo' object has no attribute 'required'"]
        no_match: ["AttributeError: 'Field' object has no attribute 'vocab'"]

  # More errors of constructors, as Hydra prints them.
  - id: data.missing-file
    rules:
      - text: FileNotFoundError(
        regex: '^FileNotFoundError\('
        when: hydra
        title: a file that the configuration names does not exist
        fixes:
          - text: Use an absolute path, because Hydra may change the working directory
        match: ["Error executing job with overrides: []\nError in call to target 'sets.Images':\nFileNotFoundError(2, 'No such file or directory')"]
        no_match: ["FileNotFoundError(2, 'No such file or directory')"]

  - id: setup.missing-module
    rules:
      - text: ModuleNotFoundError(
        regex: '^ModuleNotFoundError\("No module named '
        when: hydra
        title: the Python module {module|that it imports} is not installed
        match: ["Error executing job with overrides: []\nError in call to target 'nets.Encoder':\nModuleNotFoundError(\"No module named 'einops'\")"]
        no_match: ["ModuleNotFoundError(\"No module named 'einops'\")"]

  - id: unknown
    rules:
      - text: "Error executing job with overrides: ["
        role: exit
        specificity: -1
        names_rank: false
        title: a job under Hydra failed, and its error is not in this log
        match: ["Error executing job with overrides: ['model=small']"]
        no_match: ["Launching job with overrides: ['model=small']"]
