project(
  'rerail',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DRERAIL_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla'),
  language: 'c',
)
if host_machine.cpu_family() != 'x86_64'
  # As on x86-64, so that every machine reads text and rounds a printed figure in the same way.
  add_project_arguments('-fsigned-char', '-ffp-contract=off', language: 'c')
endif

includes = include_directories('src')
# meson-python takes the data folder for the root of the environment.
share_dir = get_option('wheel') ? get_option('datadir') / 'share' : get_option('datadir')
shipped_dir = share_dir / 'rerail'
subdir('packaging')

subdir('rules')
subdir('src/base')
base = static_library('base', base_sources, include_directories: includes, dependencies: libraries)
foreach folder : ['log', 'rules', 'findings', 'diagnose', 'probe', 'record', 'doctor', 'report', 'run', 'cli']
  subdir('src' / folder)
endforeach

core = declare_dependency(
  include_directories: includes,
  dependencies: libraries,
  link_with: static_library(
    'core',
    log_sources + rules_sources + findings_sources + diagnose_sources,
    probe_sources + record_sources + doctor_sources + report_sources + run_sources,
    link_with: base,
    include_directories: includes,
    dependencies: libraries,
  ),
)

rerail = executable('rerail', cli_sources, dependencies: core, install: true)

# What rerail finds with file_shipped() is built beside it.
configure_file(
  input: 'src/doctor/try_torch.py',
  output: 'try_torch.py',
  copy: true,
  install_dir: shipped_dir,
)

loaded_into_jobs = {
  'include_directories': includes,
  'gnu_symbol_visibility': 'hidden',
  # Fortified calls would ask for symbols of the building machine's glibc.
  'c_args': ['-U_FORTIFY_SOURCE'],
  # Before glibc 2.34, dlsym is in this part of it; since then, the part is empty.
  'link_args': ['-Wl,--push-state,--no-as-needed,-l:libdl.so.2,--pop-state', '-Wl,-z,nodelete'],
}
subdir('hook')
subdir('src/preload')
subdir('src/spill')
foreach name, library : {'rerail-hook': preload_library, 'rerail-spill': spill_library}
  shared_library(
    name,
    kwargs: library,
    override_options: ['b_sanitize=none'],
    install: true,
    install_dir: shipped_dir,
  )
endforeach

if meson.can_run_host_binaries()
  foreach file, how : {
    'rerail.1': [['manual'], 'man/man1'],
    '_rerail': [['completion', 'zsh'], 'zsh/site-functions'],
    'rerail.bash': [['completion', 'bash'], 'bash-completion/completions'],
    'rerail.fish': [['completion', 'fish'], 'fish/vendor_completions.d'],
  }
    custom_target(
      file,
      output: file,
      command: [rerail, how[0]],
      capture: true,
      install: true,
      install_dir: share_dir / how[1],
    )
  endforeach
endif

if get_option('tests')
  subdir('tests')
endif
if get_option('tests') or get_option('fuzz')
  subdir('tests/fuzz')
endif
