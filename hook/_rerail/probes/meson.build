foreach name : [
  '__init__',
  'bar',
  'batch',
  'collectives',
  'dump',
  'ending',
  'fork',
  'imports',
  'kept',
  'output',
  'pace',
  'ranks',
  'scaler',
  'spill',
  'stacks',
  'steps',
  'versions',
  'weights',
]
  file = name + '.py'
  configure_file(input: file, output: file, copy: true, install_dir: hook_dir / '_rerail/probes')
endforeach
subdir('crash')
subdir('memory')
subdir('rescue')
