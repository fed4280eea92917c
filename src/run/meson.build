run_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())
