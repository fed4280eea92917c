debian_root = meson.get_external_property('debian_root', '')
if debian_root == ''
  cmocka = dependency('cmocka')
else
  # A cross build links against an older glibc than the one that this cmocka runs with.
  cmocka = declare_dependency(
    sources: 'unit/emulated.c',
    compile_args: '-idirafter' + debian_root / 'usr/include',
    link_args: [debian_root / 'usr/lib/aarch64-linux-gnu/libcmocka.so', '-Wl,--allow-shlib-undefined'],
  )
endif

foreach name : [
  'base',
  'doctor',
  'engine',
  'mask',
  'prefilter',
  'prefix',
  'recovery',
  'resume',
]
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', dependencies: [core, cmocka]))
endforeach

# It reads the numbers of system calls from /proc, which under qemu-user are the host's.
if not meson.is_cross_build()
  test('activity', executable('test_activity', 'unit/test_activity.c', dependencies: [core, cmocka]))
endif

subdir('card')

test(
  'probe',
  executable('test_probe', 'unit/test_probe.c', dependencies: [core, cmocka]),
  env: {'LD_LIBRARY_PATH': card_folder},
  depends: [card_nvml, card_driver],
)
executable('check_checkpoints', 'drivers/check_checkpoints.c', dependencies: core)

# A second build of the spill library, which unlike the shipped one takes the sanitizers.
test(
  'spill',
  executable(
    'test_spill',
    'unit/test_spill.c',
    link_with: [
      shared_library('rerail-spill', kwargs: spill_library),
      shared_library('c10_cuda_frame', 'drivers/frame.c', override_options: 'optimization=0'),
    ],
    dependencies: [core, cmocka, dependency('threads')],
  ),
  env: {'LD_LIBRARY_PATH': card_folder},
  depends: card_driver,
  timeout: 240,
)
foreach name : ['first', 'second']
  shared_library(
    'preload_' + name,
    'drivers/preload.c',
    c_args: '-DNAME="@0@"'.format(name),
    dependencies: cc.find_library('dl', required: false),
    override_options: unsanitized,
  )
endforeach
executable(
  'precedence',
  ['drivers/precedence.c', '../src/cli/job.c', '../src/cli/meter.c'],
  dependencies: core,
)
executable('render_run', 'drivers/render_run.c', dependencies: core)
executable('example_verdicts', 'drivers/example_verdicts.c', dependencies: core)
executable('follow_loss', 'drivers/follow_loss.c', dependencies: core)
