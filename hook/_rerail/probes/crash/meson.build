foreach name : ['__init__', 'batches', 'collate', 'files', 'indices', 'layer', 'sample', 'stack']
  file = name + '.py'
  configure_file(input: file, output: file, copy: true, install_dir: hook_dir / '_rerail/probes/crash')
endforeach
