foreach name : ['__init__', 'batches', 'costs', 'graph', 'measure', 'stack', 'tensors', 'walk']
  file = name + '.py'
  configure_file(input: file, output: file, copy: true, install_dir: hook_dir / '_rerail/probes/memory')
endforeach
