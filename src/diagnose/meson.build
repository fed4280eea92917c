diagnose_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())

# The file is written anew when the table changes, so that it is compiled again.
diagnose_sources += custom_target(
  'release_table_bytes',
  input: ['release_table_bytes.c.in', release_table],
  output: 'release_table_bytes.c',
  command: ['sh', '-c', 'sed "s|TABLE_PATH|$2|" "$1" > "$3"', 'sh', '@INPUT@', '@OUTPUT@'],
)
