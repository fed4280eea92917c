report_sources = files(
  'details.c',
  'doctor.c',
  'excerpt.c',
  'fold.c',
  'html.c',
  'html_history.c',
  'html_pace.c',
  'html_ranks.c',
  'html_triage.c',
  'json.c',
  'manual.c',
  'markdown.c',
  'markup.c',
  'phrase.c',
  'status.c',
  'status_ranks.c',
  'tensors.c',
  'text.c',
  'text_triage.c',
  'wrap.c',
  'runs.c',
)

# Meson configures again when the file changes.
page_css = fs.read('page.css').replace('\\', '\\\\').replace('"', '\\"')
configure_file(
  output: 'page_css.h',
  configuration: {'PAGE_CSS': '"' + page_css.replace('\n', '\\n') + '"'},
)
