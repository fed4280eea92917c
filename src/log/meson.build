log_sources = files(
  'assembler.c',
  'buckets.c',
  'chain.c',
  'csv.c',
  'entry.c',
  'export.c',
  'figure_names.c',
  'figures.c',
  'flat.c',
  'folder.c',
  'frame.c',
  'logger.c',
  'margin.c',
  'notebook.c',
  'numbers.c',
  'origin.c',
  'prefilter.c',
  'prefix.c',
  'reader.c',
  'restore.c',
  'saving.c',
  'scanner.c',
  'sieve.c',
  'sieve_arm.c',
  'sieve_x86.c',
  'skimmer.c',
  'source.c',
  'summary.c',
  'syntax.c',
  'terminal.c',
  'wrapping.c',
)

# rules/frames.txt becomes two lists of C strings.
frame_paths = {'library': '', 'framework': ''}
foreach line : import('fs').read('../../rules/frames.txt').split('\n')
  kind = ''
  foreach word : line.startswith('#') ? [] : line.split()
    if kind == ''
      kind = word
      assert(kind in frame_paths, 'rules/frames.txt: unknown kind "@0@"'.format(kind))
    else
      # In octal, since versions of Meson differ in what they do with two backslashes.
      frame_paths += {kind: frame_paths[kind] + '"@0@", '.format(word.replace('\\', '\\134'))}
    endif
  endforeach
endforeach
configure_file(input: 'frame_paths.h.in', output: 'frame_paths.h', configuration: frame_paths)
