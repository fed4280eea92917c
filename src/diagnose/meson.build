diagnose_sources = files(
  'advice.c',
  'already_on.c',
  'api_error.c',
  'callers.c',
  'changes.c',
  'collectives.c',
  'compose.c',
  'culprit.c',
  'diagnose.c',
  'entries_chain.c',
  'entries_contest.c',
  'entries_outcome.c',
  'entries_standing.c',
  'examples.c',
  'flight_habit.c',
  'flights.c',
  'gpu_memory.c',
  'inside.c',
  'loss_notes.c',
  'memory_holder.c',
  'memory_inside.c',
  'memory_sum.c',
  'odd_tensor.c',
  'parting.c',
  'parting_wait.c',
  'parting_words.c',
  'pins.c',
  'precedence.c',
  'ranks.c',
  'reason.c',
  'release_match.c',
  'release_pin.c',
  'release_table.c',
  'releases.c',
  'rescued.c',
  'situation.c',
  'stacks.c',
  'trace.c',
  'triage.c',
  'verdict.c',
)

# The file is written anew when the table changes, so that it is compiled again.
diagnose_sources += custom_target(
  'release_table_bytes',
  input: ['release_table_bytes.c.in', release_table],
  output: 'release_table_bytes.c',
  command: ['sh', '-c', 'sed "s|TABLE_PATH|$2|" "$1" > "$3"', 'sh', '@INPUT@', '@OUTPUT@'],
)

first_wheels = ''
foreach line : import('fs').read('../../rules/wheels.txt').split('\n')
  words = line.startswith('#') ? [] : line.split()
  if words.length() > 0
    assert(words.length() == 4, 'rules/wheels.txt: not four words: "@0@"'.format(line))
    first_wheels += '{"@0@"}, '.format('", "'.join(words))
  endif
endforeach
configure_file(input: 'first_wheels.h.in', output: 'first_wheels.h', configuration: {'rows': first_wheels})
