#include "log/wrapping.h"

#include "base/text.h"
#include "base/vec.h"
#include "log/cursor.h"
#include "log/lanes.h"
#include "log/logger.h"
#include "log/prefix.h"
#include "log/syntax.h"

enum {
    WIDTH_MIN = 60,
    WIDTH_MAX = 250,
    /* The lines of a table are of one width too, but what follows them begins alike. */
    BEGINNINGS_MIN = 3,
    /* A longer word, such as a path, would not have fitted after any line. */
    WORD_MAX = 20,
    RAGGED_COLUMNS = 8,
};

size_t wrapping_width(const char *line)
{
    const char *redrawn = strrchr(line, '\r');
    line = redrawn ? redrawn + 1 : line;
    size_t width = 0;
    for (size_t left = strlen(line); left >= LANES; left -= LANES, line += LANES)
        width += lanes_count(lanes_load(line) >= (signed char)0xc0);
    for (; *line; line++)
        width += (*line & 0xc0) != 0x80;
    return width;
}

/* Whether a line shows by how it begins that it is not the rest of another. */
static bool stands_alone(const char *line)
{
    struct origin origin = ORIGIN_UNKNOWN;
    const char *text = skip_spaces(prefix_strip(line, &origin));
    /* A date or a number with a colon may be any word of a message. */
    bool prefixed = *line == '[' ? text > line : origin.task >= 0 || origin.host[0];
    bool stamped = origin_time_is_exact(&origin);
    struct frame frame;
    if (!*line || prefixed || stamped || text_starts(line, "  ") || syntax_is_box(text))
        return true;
    return syntax_classify(text, false, &frame) != SYNTAX_PLAIN ||
           (logger_starts_record(text) && !strstr(text, "Warning: "));
}

bool wrapping_joins(struct wrapping wrapping, size_t previous_width, const char *line)
{
    bool full = wrapping.at_spaces ? previous_width + 1 + strcspn(line, " ") > wrapping.width
                                   : previous_width == wrapping.width;
    return previous_width && full && !stands_alone(line);
}

/* Lines may be wider where a word is, and some may be: those of a report around the log. */
static bool fits_sample(struct wrapping wrapping, const struct strings *lines)
{
    bool begins[256] = {0};
    size_t beginnings = 0;
    size_t joins = 0;
    size_t wider = 0;
    size_t previous = 0;
    vec_each(line, lines) {
        unsigned char first = **line;
        bool telling = !is_upper((char)first) && first < 0x80 && previous <= wrapping.width &&
                       (!wrapping.at_spaces || strcspn(*line, " ") <= WORD_MAX);
        if (telling && wrapping_joins(wrapping, previous, *line)) {
            joins++;
            beginnings += !begins[first];
            begins[first] = true;
        }
        previous = wrapping_width(*line);
        wider += previous > wrapping.width && strchr(*line, ' ');
    }
    return beginnings >= BEGINNINGS_MIN && wider <= joins / 4;
}

/* The width of the most lines, or of the widest with a space in it. */
static size_t likely_width(const struct strings *lines, bool at_spaces)
{
    size_t counts[WIDTH_MAX + 1] = {0};
    size_t widest = 0;
    vec_each(line, lines) {
        size_t width = wrapping_width(*line);
        if (strchr(skip_spaces(*line), ' '))
            widest = MAX(widest, width);
        counts[width >= WIDTH_MIN && width <= WIDTH_MAX ? width : 0]++;
    }
    if (widest >= WIDTH_MIN && widest <= WIDTH_MAX && (at_spaces || counts[widest] > 2))
        return widest;
    size_t commonest = WIDTH_MIN;
    for (size_t width = WIDTH_MIN; width <= WIDTH_MAX; width++)
        commonest = counts[width] > counts[commonest] ? width : commonest;
    return at_spaces ? 0 : commonest;
}

/* Wrapping at spaces leaves lines of every width near the limit; at the last column, of one. */
static bool is_ragged(const struct strings *lines, size_t width)
{
    size_t exact = 0;
    size_t near = 0;
    size_t previous = 0;
    vec_each(line, lines) {
        if (wrapping_joins((struct wrapping){width, true}, previous, *line)) {
            exact += previous == width;
            near += previous < width && previous + RAGGED_COLUMNS >= width;
        }
        previous = wrapping_width(*line);
    }
    return near >= exact;
}

struct wrapping wrapping_detect(const char *start, size_t length)
{
    AUTO_FREE char *sample = text_copy_n(start, length);
    AUTO_STRINGS lines = {0};
    strings_split(&lines, sample, "\r\n");
    struct wrapping soft = {likely_width(&lines, true), true};
    if (soft.width && is_ragged(&lines, soft.width) && fits_sample(soft, &lines))
        return soft;
    struct wrapping hard = {likely_width(&lines, false), false};
    return fits_sample(hard, &lines) ? hard : (struct wrapping){0};
}
