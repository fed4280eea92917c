incidents:
  - text: unexpected keyword argument 'pretrained_cfg
    cause: setup.version-mismatch
    title: the model was written for an older timm, which did not pass pretrained_cfg
    fixes:
      - text: Go back to the timm that the project asks for, often 0.4.12 or 0.5.4
        command: pip install timm==0.5.4
      - text: Or remove pretrained_cfg and pretrained_cfg_overlay from kwargs, in the function that builds the model
    links: https://github.com/ZK-Zhou/spikformer/issues/1
    match: "TypeError: __init__() got an unexpected keyword argument 'pretrained_cfg'"

  - text: "RuntimeError: Unknown model ("
    regex: 'Unknown model \((?<model>[^)]+)\)'
    confidence: possible
    cause: setup.version-mismatch
    title: timm has no model named {model}
    fixes:
      - text: If the project defines it, import that file before create_model(), so that @register_model runs
      - text: If it is one of timm's own, upgrade timm
        command: pip install -U timm
      - text: Check the name against timm.list_models()
    links: https://github.com/AILab-CVC/UniRepLKNet/issues/9
    match: "RuntimeError: Unknown model (tiny_net_224)"
