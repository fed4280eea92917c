foreach name : [
  '__init__.py',
  'calls.py',
  'compiler.py',
  'descriptor.py',
  'errors.py',
  'lifecycle.py',
  'link.py',
  'loaders.py',
  'peek.py',
]
  configure_file(input: name, output: name, copy: true, install_dir: hook_dir / '_rerail')
endforeach
subdir('probes')
