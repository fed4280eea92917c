# Hydra and OmegaConf.
incidents:
  - text: mutable default <class 'hydra.conf.
    cause: setup.version-mismatch
    title: Hydra before 1.3 does not work with Python 3.11 or newer
    misleads: true
    fixes:
      - text: Upgrade Hydra
        command: pip install 'hydra-core>=1.3'
      - text: If a package needs the old Hydra, as fairseq does, use Python 3.10
    links: https://github.com/facebookresearch/co-tracker/issues/85
    match: "ValueError: mutable default <class 'hydra.conf.JobConf'> for field job is not allowed: use default_factory"

  - text: [argument of type 'LazyCompletionHelp' is not, badly formed help string]
    frames: 'hydra[/\\]_internal[/\\]utils\.py in get_args_parser'
    cause: setup.version-mismatch
    title: Hydra 1.3 does not work with Python 3.14
    fixes:
      - text: Use Python 3.13 or older
    links: https://github.com/justin13601/ACES/pull/210
    match: |
      Traceback (most recent call last):
        File "/env/hydra/_internal/utils.py", line 9, in get_args_parser
      ValueError: badly formed help string

  - text: Could not deserialize ATN with version
    regex: 'expected 4'
    frames: '[/\\](?:omegaconf|hydra)[/\\]'
    cause: setup.version-mismatch
    title: the ANTLR runtime is too new for this OmegaConf or Hydra
    fixes:
      - text: Install the ANTLR version that they need. Packages that parse LaTeX often replace it
        command: pip install antlr4-python3-runtime==4.9.3
    links: https://github.com/antlr/antlr4/issues/3895
    match: |
      Traceback (most recent call last):
        File "/env/omegaconf/grammar/gen/OmegaConfGrammarLexer.py", line 9, in OmegaConfGrammarLexer
      Exception: Could not deserialize ATN with version 3 (expected 4).

  - text: mismatched input '=' expecting <EOF>
    only: anywhere
    cause: job.bad-arguments
    title: a value on the command line has an equals sign in it
    fixes:
      - text: Quote the value twice, for the shell and for Hydra, as in 'ckpt="epoch=3.ckpt"'
      - text: Or write a backslash before each equals sign in the value, as in 'ckpt=epoch\=3.ckpt'
    links: https://github.com/Lightning-AI/pytorch-lightning/issues/2696
    match: "mismatched input '=' expecting <EOF>"

  - text: "LexerNoViableAltException: "
    only: anywhere
    cause: job.bad-arguments
    title: an override has a character that Hydra accepts only inside quotes
    fixes:
      - text: 'Quote that value twice, for the shell and for Hydra, as in ''name="run #1"'''
      - text: If the value has no special character, look for an extra backslash, or for Windows line endings in the script, which dos2unix removes
    links: https://github.com/hydra-ecosystem/hydra/issues/2891
    match: "LexerNoViableAltException: name=run#1"

  - text: [HydraConfig was not set, Unsupported interpolation type hydra]
    cause: job.bad-arguments
    title: the settings use Hydra's own values, which exist only inside @hydra.main
    fixes:
      - text: After compose(..., return_hydra_config=True), call HydraConfig.instance().set_config(cfg)
      - text: In a worker process, pass settings that the main process has already resolved with OmegaConf.resolve(cfg)
    links: https://github.com/hydra-ecosystem/hydra/issues/2226
    match: "ValueError: HydraConfig was not set"
