#include "log/figures.h"

#include <math.h>

#include "base/text.h"
#include "log/cursor.h"
#include "log/figure_names.h"
#include "log/numbers.h"

const char *const figures_triggers[] = {
    ": nan",
    "= nan",
    "  nan",
    "ss nan",
    "rm nan",
    "=nan",
    ":nan",
    "\tnan",
    "'nan'",
    " -nan",
    ": NaN",
    "ss NaN",
    ": NAN",
    "ss: inf",
    "ss=inf",
    "ss inf",
    "ss': inf",
    "loss scale to",
    "Attempted loss scale: ",
    NULL,
};

/* How sure it is that a loss is the one being minimised. */
enum standing {
    STANDING_NONE,
    STANDING_PART,
    STANDING_AFTER_A_WORD,
    STANDING_PLAIN,
    STANDING_TOTAL
};

/* Of several counts on a line, the one that is last here is the step. */
enum counter { COUNTER_NONE, COUNTER_BATCH, COUNTER_STEP, COUNTER_GLOBAL };

struct name {
    const char *text;
    size_t length;
    unsigned meaning;
    unsigned before; /* the meaning of a word that stands just before it, or 0 */
};

struct parse {
    struct figures figures;
    enum standing standing;
    unsigned losses; /* that are not plainly the whole one */
    enum counter counter;
    struct position fraction; /* the last "4/10" with no name before the loss */
    struct name awaited;      /* a loss whose number may follow its step: "loss at step 5: 0.3" */
    bool row;
    bool summary; /* Trainer's, with the mean loss of the whole run */
};

static bool has_only(unsigned meaning, unsigned allowed)
{
    return !(meaning & ~allowed);
}

static enum standing standing_of(const struct name *name)
{
    const unsigned whole = MEANS_LOSS | MEANS_NOTHING_MORE | MEANS_TOTAL | MEANS_TRAINING |
                           MEANS_STEP | MEANS_BATCH | MEANS_EPOCH | MEANS_GLOBAL;
    if (!has_only(name->meaning, whole))
        return STANDING_PART;
    if (!has_only(name->before, whole))
        return STANDING_AFTER_A_WORD;
    return (name->meaning | name->before) & MEANS_TOTAL ? STANDING_TOTAL : STANDING_PLAIN;
}

static void read_loss(struct parse *parse, const struct name *name, const char **at)
{
    struct figures *figures = &parse->figures;
    unsigned meaning = name->meaning | name->before;
    bool evaluating =
        meaning & MEANS_EVALUATION || (figures->evaluating && !(meaning & MEANS_TRAINING));
    double value;
    if (meaning & (MEANS_SETTING | MEANS_GRADIENT))
        return;
    if (!numbers_take_real(at, &value)) {
        parse->awaited = *name;
        return;
    }
    figures->contest |= meaning & MEANS_CONTESTANT;
    if (evaluating)
        return;
    enum standing standing = standing_of(name);
    parse->losses += standing < STANDING_PLAIN;
    if (standing <= parse->standing)
        return;
    parse->standing = standing;
    figures->loss = (struct figure){true, value};
    figures->name = name->before & ~MEANS_OTHER;
    for (size_t i = 0; i < name->length; i++)
        figures->name = figures->name * 131 + (unsigned char)name->text[i];
}

static void read_figure(struct figure *figure, const char **at)
{
    figure->known = figure->known || numbers_take_real(at, &figure->value);
}

/* "loss scale: 512", "reducing loss scale to 256" or "loss scale: 512, reducing to 256". */
static void read_scale(struct figures *figures, const char **at)
{
    const char *lowered = *at;
    read_figure(&figures->loss_scale, &lowered);
    bool lowers = take(&lowered, "to") || take(&lowered, ", reducing to");
    *at = lowers ? numbers_skip_separator(lowered) : lowered;
    if (lowers && numbers_take_real(at, &figures->loss_scale.value))
        figures->loss_scale.known = figures->skipped = true;
}

static void read_step(struct parse *parse, const struct name *name, const char **at)
{
    unsigned meaning = name->meaning | name->before;
    enum counter counter = meaning & MEANS_GLOBAL       ? COUNTER_GLOBAL
                           : name->meaning & MEANS_STEP ? COUNTER_STEP
                                                        : COUNTER_BATCH;
    struct position position = parse->figures.position;
    if (!numbers_take_position(at, &position) || counter <= parse->counter)
        return;
    parse->figures.position = position;
    parse->counter = counter;
}

/* Of several, the last before the loss counts, since settings such as "epochs: 30" come first. */
static void read_epoch(struct parse *parse, const char **at)
{
    double epoch;
    struct position whole;
    if (numbers_take_position(at, &whole))
        epoch = (double)whole.step;
    else if (!numbers_take_real(at, &epoch) || !isfinite(epoch))
        return;
    if (parse->figures.position.epoch < 0 || !parse->standing)
        parse->figures.position.epoch = epoch;
}

static void read_count(int64_t *count, const char **at)
{
    struct position position;
    if (numbers_take_position(at, &position) && *count < 0)
        *count = position.step;
}

/* Reads the number after a name, where the name is one that matters. */
static const char *read_named(struct parse *parse, const struct name *name)
{
    struct figures *figures = &parse->figures;
    const char *end = name->text + name->length;
    take(&end, "(train)");
    /* Stable-Baselines3 prints a table, with a name and its number in each row. */
    if (parse->row && *skip_spaces(end) == '|')
        end = skip_spaces(end) + 1;
    const char *start = numbers_skip_separator(end);
    const char *at = start;
    unsigned own = name->meaning & ~(MEANS_TRAINING | MEANS_GLOBAL | MEANS_NOTHING_MORE);
    unsigned both = own | (name->before & (MEANS_LOSS | MEANS_GRADIENT));
    if (both & MEANS_SCALE && has_only(both, MEANS_SCALE | MEANS_LOSS | MEANS_GRADIENT))
        read_scale(figures, &at);
    else if ((both & ~MEANS_TOTAL) == (MEANS_GRADIENT | MEANS_NORM))
        read_figure(&figures->grad_norm, &at);
    else if (own == MEANS_STEP || own == MEANS_BATCH)
        read_step(parse, name, &at);
    else if (own == MEANS_EPOCH)
        read_epoch(parse, &at);
    else if (own == MEANS_RANK)
        read_count(&figures->rank, &at);
    else if (own == MEANS_PHASE)
        read_count(&figures->phase, &at);
    else if (both & MEANS_LOSS && !(own & MEANS_SCALE))
        read_loss(parse, name, &at);
    if (at > start && own & (MEANS_STEP | MEANS_BATCH | MEANS_EPOCH) && parse->awaited.text &&
        !parse->standing && (*skip_spaces(at) == ':' || *skip_spaces(at) == '=')) {
        struct name loss = parse->awaited;
        at = numbers_skip_separator(at);
        read_loss(parse, &loss, &at);
    }
    return at > start ? at : end;
}

static void note_word(struct parse *parse, const struct name *name)
{
    struct figures *figures = &parse->figures;
    if (name->meaning == MEANS_EVALUATION || name->meaning == MEANS_TRAINING)
        figures->evaluating = name->meaning == MEANS_EVALUATION;
    figures->contest |= name->meaning & MEANS_CONTEST;
    figures->names_phase |= name->meaning == MEANS_PHASE;
    parse->summary |= name->meaning == (MEANS_TRAINING | MEANS_RUNTIME);
}

static size_t name_length(const char *text)
{
    const char *at = text;
    while (is_word(*at) || ((*at == '/' || *at == '.' || *at == '-') && is_letter(at[1])))
        at++;
    return (size_t)(at - text);
}

/* "Epoch3" and "step100" are a name and its number. */
static size_t without_glued_count(const char *text, size_t length, unsigned meaning)
{
    bool counts = meaning == MEANS_STEP || meaning == MEANS_EPOCH || meaning == MEANS_RANK ||
                  meaning == MEANS_PHASE;
    while (counts && is_digit(text[length - 1]))
        length--;
    return length;
}

/* "03/04 10:11" */
static bool is_date(const char *start, const char *end)
{
    return end - start == 5 && start[2] == '/' && end[0] == ' ' && is_digit(end[1]) &&
           is_digit(end[2]) && end[3] == ':';
}

/* A number with no name. It is a position where it is "4/10", and not part of a date or a size. */
static const char *read_unnamed(struct parse *parse, const char *text, const char *at)
{
    struct position position = POSITION_UNKNOWN;
    const char *end = at;
    bool stands_alone = at == text || strchr(" [(|", at[-1]);
    bool fraction = stands_alone && numbers_take_position(&end, &position) &&
                    position.total >= position.step && *end != '/' && *end != '.' &&
                    !is_word(*end) && !is_date(at, end);
    /* After the loss, a fraction is an accuracy, unless it is followed by a bar's clock. */
    if (fraction && (!parse->standing || (text_starts(end, " [") && is_digit(end[2])))) {
        /* Of "[3/10][40/500]", the first is the epoch. */
        position.epoch = (double)parse->fraction.step;
        parse->fraction = position;
    }
    /* A bar that does not know its total shows "40it [00:05". */
    const char *unit = at;
    if (stands_alone && take_number(&unit, &position.step) && take(&unit, "it ["))
        parse->fraction.step = position.step;
    for (end = MAX(end, at + 1); is_word(*end) || *end == '.';)
        end++;
    return end;
}

struct figures figures_read(const char *text)
{
    struct parse parse = {.figures = {.position = POSITION_UNKNOWN, .rank = -1, .phase = -1},
                          .fraction = POSITION_UNKNOWN,
                          .row = *text == '|'};
    struct figures *figures = &parse.figures;
    const char *word_end = NULL;
    unsigned word = 0;
    for (const char *at = text; *at;) {
        if (is_digit(*at)) {
            at = read_unnamed(&parse, text, at);
        } else if (is_letter(*at)) {
            struct name name = {at, name_length(at),
                                .before =
                                    word_end && at == word_end + 1 && *word_end == ' ' ? word : 0};
            name.meaning = figure_name_meaning(at, name.length);
            name.length = without_glued_count(at, name.length, name.meaning);
            note_word(&parse, &name);
            word = name.meaning;
            word_end = at + name.length;
            at = name.meaning == MEANS_OTHER && !(name.before & MEANS_LOSS)
                     ? word_end
                     : read_named(&parse, &name);
        } else {
            at++;
        }
    }
    if (figures->position.step < 0) {
        figures->position.step = parse.fraction.step;
        figures->position.total = parse.fraction.total;
        if (figures->position.epoch < 0)
            figures->position.epoch = parse.fraction.epoch;
    }
    figures->name = figures->name * 131 + parse.losses;
    figures->partial = parse.standing < STANDING_PLAIN && parse.losses > 1;
    figures->averaged =
        strstr(text, " - loss: ") && (strstr(text, "/step - ") || strstr(text, " - ETA: "));
    figures->bar = strstr(text, "%|");
    figures->dictionary = strstr(text, "{'loss': ");
    figures->position.global = parse.counter == COUNTER_GLOBAL || figures->dictionary ||
                               figures->position.epoch != floor(figures->position.epoch);
    figures->loss.known &= !parse.summary && !text_starts(text, "wandb: ");
    return *figures;
}

double figures_read_epoch_heading(const char *text)
{
    const char *word = strcasestr(text, "epoch");
    if (!word || (word > text && is_word(word[-1])))
        return -1;
    const char *at = numbers_skip_separator(word + strlen("epoch"));
    struct position epoch;
    /* "epoch: 90" is a setting. */
    if (!numbers_take_position(&at, &epoch) ||
        (epoch.total < 0 && *word == 'e' && word[strlen("epoch")] != ' '))
        return -1;
    return at[strspn(at, " :]-=*#.")] ? -1 : (double)epoch.step;
}

bool figures_are_not_finite(const struct figures *figures)
{
    return (figures->loss.known && !isfinite(figures->loss.value)) ||
           (figures->grad_norm.known && !isfinite(figures->grad_norm.value));
}
