#include "findings/loss_reader.h"

#include "log/cursor.h"
#include "log/prefix.h"
#include "log/saving.h"
#include "log/terminal.h"

enum {
    /* After each loss, so many other lines are searched for a word such as "fold" or "reward". */
    OTHER_LINES = 24,
    SHORT_LINE = 200,
    /* The figures of a line are within so many bytes. */
    LINE_MAX_READ = 8192,
    LONG_STREAK = 1000,
    /* A scaler that has skipped so many steps does it often. The strides will find its death. */
    SKIPS_FOLLOWED = 64,
    /* So many losses are read before any is passed over. A job may have a log for each rank. */
    START_FINDS = 4096,
    START_FINDS_OF_ANOTHER_RANK = 256,
    LIVE_STRIDE = 32 * 1024,
};

static const char *clean(struct loss_reader *reader, const struct raw_line *line,
                         struct origin *origin)
{
    *origin = ORIGIN_UNKNOWN;
    terminal_clean(&reader->line, line->text, MIN(line->length, LINE_MAX_READ));
    return skip_spaces(prefix_strip(buf_text(&reader->line), origin));
}

static void take_reading(struct loss_reader *reader, struct reading *reading)
{
    const struct figures *figures = &reading->figures;
    if (reading->moment.line == LOSS_READER_UNPRINTED)
        series_add(&reader->series, reading, reader->unprinted, reader->left_out);
    else if (figures->loss.known)
        series_add(&reader->series, reading, reader->skimmer.read_bytes, reader->skipped);
    else if (reading->moment.position.step >= 0)
        reading->moment.steps = reading->moment.position.step;
    else if (reader->latest.line)
        reading->moment.position = reader->latest.position;
    nan_watch_add(&reader->nans, reading);
    if (reading->behind && reading->repeat)
        return;
    reader->loss = figures->loss.known ? figures->loss : reader->loss;
    reader->grad_norm = figures->grad_norm.known ? figures->grad_norm : reader->grad_norm;
    reader->loss_scale = figures->loss_scale.known ? figures->loss_scale : reader->loss_scale;
    /* The summary of an epoch does not undo the step that was printed before it. */
    if (reading->moment.position.step >= 0 || reader->latest.position.step < 0 ||
        figures->dictionary)
        reader->latest = reading->moment;
}

/* Trainer draws its bar again under each loss. `bar` is NULL where something else came. */
static void release_held(struct loss_reader *reader, const struct position *bar)
{
    if (!reader->skimmer.holding)
        return;
    reader->skimmer.holding = false;
    if (bar) {
        reader->held.moment.position.step = bar->step;
        reader->held.moment.position.global = true;
    }
    reader->held.text = buf_text(&reader->held_text);
    take_reading(reader, &reader->held);
}

static bool is_bar(const struct raw_line *line)
{
    const char *percent = memchr(line->text, '%', line->length);
    return percent && percent + 1 < line->text + line->length && percent[1] == '|';
}

static void note_words(struct loss_reader *reader, const struct figures *figures)
{
    /* Before the first loss, such a word may be a setting. */
    reader->contest |= figures->contest && (figures->loss.known || reader->loss.known);
    if (figures->names_phase && !figures->loss.known)
        series_may_begin_phase(&reader->series);
}

static uint64_t series_of(const struct figures *figures)
{
    return figures->dictionary ? 0
                               : figures->name * 31 + (uint64_t)figures->position.total * 2 +
                                     (figures->position.step < 0);
}

/* Takes a reading that has its text and figures, and that no other line adds to. */
static void take_whole(struct loss_reader *reader, struct reading *reading, int64_t line,
                       int64_t offset)
{
    const struct figures *figures = &reading->figures;
    note_words(reader, figures);
    if (!figures->loss.known || !figures->position.step)
        return;
    reading->moment = (struct moment){figures->position, -1, line, offset};
    reading->series = series_of(figures);
    origin_complete(&reading->origin, &reader->origin);
    take_reading(reader, reading);
    reader->other_lines = 0;
}

static void end_rich_bar(struct loss_reader *reader)
{
    struct rich_bar *bar = &reader->rich_bar;
    if (!bar->text.length)
        return;
    /* Where the hook has passed on the bar's losses, the bar only repeats the last of them. */
    if (!reader->unprinted) {
        struct reading reading = {.figures = figures_read(bar->text.data),
                                  .text = bar->text.data,
                                  .origin = bar->origin,
                                  .closing = !bar->redrawn};
        reading.figures.bar = true;
        take_whole(reader, &reading, bar->line, bar->offset);
    }
    buf_set_length(&bar->text, 0);
}

static bool read_loss_line(struct loss_reader *reader, const struct raw_line *line)
{
    struct reading reading = {0};
    reading.text = clean(reader, line, &reading.origin);
    struct figures *figures = &reading.figures;
    *figures = figures_read(reading.text);
    reader->out_of_order |= reader->skimmer.holding && figures->dictionary && !figures->bar;
    release_held(reader, NULL);
    note_words(reader, figures);
    /* Until its first step, a bar shows an old loss or none. */
    if (!(figures->loss.known || figures->loss_scale.known || figures->grad_norm.known) ||
        (figures->bar && !figures->position.step))
        return false;
    reading.moment = (struct moment){figures->position, -1, line->number, line->offset};
    if (figures->position.epoch < 0)
        reading.moment.position.epoch = reader->heading_epoch;
    if (origin_rank(&reading.origin) < 0)
        reading.origin.rank = figures->rank;
    origin_complete(&reading.origin, &reader->origin);
    reading.series = series_of(figures);
    if (figures->dictionary && figures->position.step < 0 && reader->saw_bar) {
        reader->held = reading;
        buf_set_length(&reader->held_text, 0);
        buf_add_text(&reader->held_text, reading.text);
        reader->skimmer.holding = true;
    } else {
        take_reading(reader, &reading);
    }
    reader->saw_bar = false;
    reader->other_lines = 0;
    return true;
}

static bool leads_with_step(const char *text)
{
    static const char *const words[] = {"step", "Step", "iteration", "Iteration", "iter", "Iter"};
    return take_any(&text, words, countof(words)) && !is_letter(*text);
}

static bool holds(const struct raw_line *line, const char *letters)
{
    return skimmer_holds(line->text, line->length, letters);
}

/* The same for lines that differ only in their numbers, such as 12 or 0x7f3a. Never 0. */
static uint32_t shape_of(const char *text)
{
    uint32_t hash = 0;
    for (bool in_number = false; *text; text++) {
        in_number = is_digit(*text) || (in_number && is_lower(*text));
        hash = in_number ? hash : hash * 33 + (unsigned char)*text;
    }
    return hash * 0x9e3779b1U | 1;
}

/* A short line that is neither a loss nor a bar. Returns whether it gave a figure. */
static bool read_other_line(struct loss_reader *reader, const struct raw_line *line)
{
    if (holds(line, "orm") && holds(line, "gra") && read_loss_line(reader, line))
        return true;
    bool searched = reader->loss.known && reader->other_lines < OTHER_LINES;
    bool may_be_step = !reader->loss.known && (holds(line, "ste") || holds(line, "ite"));
    if (!searched && !may_be_step && !holds(line, "poc"))
        return false;
    struct origin origin;
    const char *text = clean(reader, line, &origin);
    if (!*text)
        return false;
    release_held(reader, NULL);
    double epoch = holds(line, "poc") ? figures_read_epoch_heading(text) : -1;
    reader->heading_epoch = epoch >= 0 ? epoch : reader->heading_epoch;
    may_be_step &= leads_with_step(text);
    if (!searched && !may_be_step)
        return false;
    reader->other_lines += searched;
    uint32_t shape = shape_of(text);
    uint32_t *known = &reader->wordless[(shape >> 16) % countof(reader->wordless)];
    if (!may_be_step && *known == shape)
        return false;
    struct figures figures = figures_read(text);
    *known = figures.contest || figures.names_phase ? *known : shape;
    note_words(reader, &figures);
    if (!may_be_step || figures.position.step < 0)
        return false;
    reader->latest =
        (struct moment){figures.position, figures.position.step, line->number, line->offset};
    return true;
}

/* Returns whether the line is part of such a bar. */
static bool read_rich_bar(struct loss_reader *reader, const struct raw_line *line)
{
    struct rich_bar *bar = &reader->rich_bar;
    if (!bar->text.length && !(holds(line, "it/") && !is_bar(line) && holds(line, "poc")))
        return false;
    struct origin origin;
    const char *text = clean(reader, line, &origin);
    if (bar->text.length && rich_bar_extend(bar, buf_text(&reader->line), text))
        return true;
    end_rich_bar(reader);
    if (!rich_bar_begin(bar, buf_text(&reader->line), text))
        return false;
    bar->redrawn = memchr(line->text, '\x1b', line->length);
    bar->line = line->number;
    bar->offset = line->offset;
    bar->origin = origin;
    return true;
}

static bool read_line(void *context, const struct raw_line *line)
{
    struct loss_reader *reader = context;
    int64_t skipped = line->offset - reader->skimmer.read_bytes;
    if (skipped != reader->skipped) {
        release_held(reader, NULL);
        end_rich_bar(reader);
        reader->heading_epoch = -1;
        reader->skipped = skipped;
    }
    if (read_rich_bar(reader, line))
        return holds(line, "oss");
    if (holds(line, "oss"))
        return read_loss_line(reader, line);
    if (!is_bar(line))
        return line->length <= SHORT_LINE && read_other_line(reader, line);
    if (reader->skimmer.holding) {
        struct origin origin;
        struct position position = figures_read(clean(reader, line, &origin)).position;
        release_held(reader, reader->out_of_order ? NULL : &position);
    }
    reader->saw_bar = true;
    return false;
}

struct loss_reader *loss_reader_new(const struct origin *origin, bool live, bool first)
{
    struct loss_reader *reader = mem_alloc(sizeof *reader);
    reader->skimmer =
        (struct skimmer){.read = read_line,
                         .context = reader,
                         .start_finds = first ? START_FINDS : START_FINDS_OF_ANOTHER_RANK,
                         .stride_max = live ? LIVE_STRIDE : 0};
    reader->origin = *origin;
    reader->latest = (struct moment){POSITION_UNKNOWN, .steps = -1};
    reader->heading_epoch = -1;
    return reader;
}

static bool may_be_unsound(const struct loss_reader *reader, const struct raw_line *line)
{
    return (holds(line, "oss") || holds(line, "orm")) &&
           (holds(line, "nan") || holds(line, "inf") ||
            (reader->skips < SKIPS_FOLLOWED && holds(line, "duc")));
}

void loss_reader_notice(struct loss_reader *reader, const struct raw_line *line)
{
    struct origin origin;
    size_t length;
    if (holds(line, "sav") && saving_find_path(clean(reader, line, &origin), &length)) {
        skimmer_catch_up(&reader->skimmer, line->offset);
        struct moment now = {reader->latest.position, -1, line->number, line->offset};
        saves_read(&reader->saves, clean(reader, line, &origin), now);
    }
    /* Once a streak is this long, the strides are enough to find its end. */
    bool settled = MAX(reader->nans.loss.count, reader->nans.gradients.count) > LONG_STREAK;
    if (reader->skimmer.visit_start <= line->offset || settled || !may_be_unsound(reader, line))
        return;
    struct figures figures = figures_read(clean(reader, line, &origin));
    reader->skips += figures.skipped;
    if (figures_are_not_finite(&figures) || figures.skipped)
        skimmer_catch_up(&reader->skimmer, line->offset);
}

void loss_reader_take_unprinted(struct loss_reader *reader, const char *text, int64_t offset,
                                int64_t left_out)
{
    struct reading reading = {
        .figures = figures_read(text), .text = text, .origin = ORIGIN_UNKNOWN};
    reader->unprinted++;
    reader->left_out += MIN(MAX(left_out, 0), INT32_MAX);
    take_whole(reader, &reading, LOSS_READER_UNPRINTED, offset);
}

void loss_reader_finish(struct loss_reader *reader, int64_t length)
{
    skimmer_catch_up(&reader->skimmer, length);
    release_held(reader, NULL);
    end_rich_bar(reader);
}

void loss_reader_free(struct loss_reader *reader)
{
    if (!reader)
        return;
    skimmer_free(&reader->skimmer);
    series_free(&reader->series);
    nan_watch_free(&reader->nans);
    saves_free(&reader->saves);
    buf_free(&reader->line);
    buf_free(&reader->held_text);
    buf_free(&reader->rich_bar.text);
    free(reader);
}
