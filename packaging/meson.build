# Finds the libraries, and sets `libraries`. Users often have neither root nor -dev packages, so
# what pkg-config lacks is taken from the active conda environment, or else is unpacked from the
# system's own packages into the build folder and linked statically.
fs = import('fs')
needed = [
  {'pc': 'libpcre2-8', 'lib': 'libpcre2-8', 'h': 'pcre2.h', 'deb': 'libpcre2-dev', 'conda': 'pcre2'},
  {'pc': 'jansson', 'lib': 'libjansson', 'h': 'jansson.h', 'deb': 'libjansson-dev', 'conda': 'jansson'},
  {'pc': 'yaml-0.1', 'lib': 'libyaml', 'h': 'yaml.h', 'deb': 'libyaml-dev', 'conda': 'yaml'},
  {'pc': 'zlib', 'lib': 'libz', 'h': 'zlib.h', 'deb': 'zlib1g-dev', 'conda': 'zlib'},
]
conda = run_command('sh', '-c', 'printf %s "${CONDA_PREFIX-}"', check: true).stdout()
# In a cross build, apt must fetch the packages of the other architecture.
apt_config = meson.get_external_property('apt_config', '')
apt_variables = apt_config == '' ? {} : {'APT_CONFIG': apt_config}
libraries = [cc.find_library('dl', required: false), cc.find_library('m', required: false)]
libraries += dependency('threads')
missing_names = []
missing_debs = []
missing_condas = []

foreach library : needed
  if not get_option('bundle') and apt_config == ''
    found = dependency(library['pc'], method: 'pkg-config', required: false)
    # What conda's own pkg-config finds needs the run path below, too.
    if found.found() and (conda == '' or found.get_variable('prefix', default_value: '') != conda)
      libraries += found
      continue
    endif
    shared = conda / 'lib' / library['lib'] + '.so'
    if conda != '' and fs.is_file(conda / 'include' / library['h']) and fs.is_file(shared)
      message('Taking', library['lib'], 'from', conda)
      libraries += declare_dependency(
        compile_args: '-isystem' + conda / 'include',
        link_args: [shared, '-Wl,-rpath=' + conda / 'lib'],
      )
      continue
    endif
  endif

  folder = meson.current_build_dir() / library['deb']
  if get_option('wrap_mode') != 'nodownload'
    message('Unpacking', library['deb'], 'into the build folder, with apt-get download')
    unpack = run_command(
      ['sh', files('unpack'), library['deb'], library['lib'], folder],
      env: apt_variables,
      check: false,
    )
    if unpack.returncode() == 0
      libraries += declare_dependency(
        compile_args: '-isystem' + folder / 'usr/include',
        link_args: folder / library['lib'] + '.a',
      )
      install_data(
        folder / 'copyright',
        rename: library['lib'] + '.txt',
        install_dir: share_dir / 'doc/rerail/licenses',
      )
      continue
    endif
    message(unpack.stderr().strip())
  endif
  missing_names += library['lib']
  missing_debs += library['deb']
  missing_condas += library['conda']
endforeach

if get_option('bundle')
  # The wheel has a limit on its size, so it leaves out symbols and whatever nothing uses.
  add_project_arguments('-ffunction-sections', '-fdata-sections', language: 'c')
  add_project_link_arguments('-s', '-Wl,--gc-sections', language: 'c')
endif

if missing_names != []
  error(
    '\n'.join([
      'cannot build rerail without the headers of ' + ', '.join(missing_names) + '.',
      'Install the rerail wheel, which needs nothing but glibc: see docs/install.md.',
      'Or, in a conda environment: conda install -c conda-forge ' + ' '.join(missing_condas),
      'Or, as root on Debian or Ubuntu: apt-get install pkg-config ' + ' '.join(missing_debs),
    ]),
  )
endif
