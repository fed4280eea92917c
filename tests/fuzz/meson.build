# `make fuzz` links these with libFuzzer. Other builds only compile them, so that they cannot rot.
foreach name : ['checkpoint', 'flight', 'log', 'prefix', 'rules', 'units']
  target = 'fuzz_' + name
  if get_option('fuzz')
    executable(target, target + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    static_library(target, target + '.c', dependencies: core)
  endif
endforeach
