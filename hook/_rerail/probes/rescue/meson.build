foreach name : [
  '__init__',
  'buffers',
  'endings',
  'identity',
  'launchers',
  'lightning',
  'lightning_files',
  'lightning_resume',
  'plain',
  'plain_loop',
  'plain_names',
  'randomness',
  'saving',
  'settings',
  'trainer',
  'trainer_files',
  'training',
  'weights',
  'wrapping',
]
  file = name + '.py'
  configure_file(input: file, output: file, copy: true, install_dir: hook_dir / '_rerail/probes/rescue')
endforeach
