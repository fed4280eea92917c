# Code that was written for Transformers 3.
incidents:
  - text: No module named 'transformers.
    regex: '''transformers\.(?<part>modeling|tokenization|configuration)_(?<model>bert|roberta|gpt2|albert|bart|t5|xlnet|electra|distilbert|auto|longformer|xlm_roberta|openai)'''
    cause: setup.version-mismatch
    title: Transformers 4 moved each model's modules to transformers.models
    fixes:
      - text: Write transformers.models.{model}.{part}_{model} instead
      - text: Or go back to Transformers 3
        command: pip install 'transformers<4'
    links: https://github.com/jwzhanggy/Graph-Bert/issues/16
    match: "ModuleNotFoundError: No module named 'transformers.modeling_bert'"
