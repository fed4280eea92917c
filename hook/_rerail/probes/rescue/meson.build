foreach name : ['__init__']
  file = name + '.py'
  configure_file(input: file, output: file, copy: true, install_dir: hook_dir / '_rerail/probes/rescue')
endforeach
