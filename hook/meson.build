hook_dir = shipped_dir / 'hook'
configure_file(input: 'sitecustomize.py', output: 'sitecustomize.py', copy: true, install_dir: hook_dir)
shared_module(
  '_rerail_native',
  files('../src/native/module.c', '../src/native/output_copy.c', '../src/native/watch_call.c'),
  files('../src/native/side_call.c', '../src/native/term.c'),
  name_prefix: '',
  include_directories: includes,
  gnu_symbol_visibility: 'hidden',
  c_args: loaded_into_jobs['c_args'],
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: hook_dir,
)
subdir('_rerail')
