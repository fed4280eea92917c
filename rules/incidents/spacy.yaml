incidents:
  - text: "] Can't find model '"
    regex: '\[E(?:050|941)\] Can''t find model ''(?<model>[a-z]{2}(?:_(?:core|ent|dep)_\w+)?)'''
    cause: setup.missing-module
    title: spaCy's model {model} is not installed
    fixes:
      - text: Download the data
        command: python -m spacy download {model}
      - text: With spaCy 3, load it by its full name, such as en_core_web_sm, and not by en
    links: https://github.com/explosion/spaCy/issues/8820
    match: "OSError: [E050] Can't find model 'de_core_news_sm'."
