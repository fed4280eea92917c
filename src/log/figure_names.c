#include "log/figure_names.h"

#include <endian.h>

#include "base/mem.h"
#include "log/cursor.h"

enum { WORD_MAX = 15 };

struct word {
    char text[WORD_MAX + 1];
    unsigned meaning;
};

/* In alphabetical order. */
static const struct word words[] = {
    {"actor", MEANS_CONTEST},
    {"adv", MEANS_CONTESTANT},
    {"all", MEANS_TOTAL},
    {"ave", MEANS_NOTHING_MORE},
    {"average", MEANS_NOTHING_MORE},
    {"averaged", MEANS_NOTHING_MORE},
    {"avg", MEANS_NOTHING_MORE},
    {"batch", MEANS_BATCH},
    {"batches", MEANS_BATCH},
    {"best", MEANS_SETTING},
    {"coef", MEANS_SETTING},
    {"coeff", MEANS_SETTING},
    {"context", MEANS_PHASE},
    {"critic", MEANS_CONTEST},
    {"cur", MEANS_NOTHING_MORE},
    {"curr", MEANS_NOTHING_MORE},
    {"current", MEANS_NOTHING_MORE},
    {"d", MEANS_CONTESTANT},
    {"delta", MEANS_SETTING},
    {"dev", MEANS_EVALUATION},
    {"dis", MEANS_CONTESTANT},
    {"disc", MEANS_CONTESTANT},
    {"discriminator", MEANS_CONTEST},
    {"ema", MEANS_NOTHING_MORE},
    {"ep", MEANS_EPOCH},
    {"episode", MEANS_CONTEST},
    {"episodes", MEANS_CONTEST},
    {"epoch", MEANS_EPOCH},
    {"epochs", MEANS_EPOCH},
    {"eval", MEANS_EVALUATION},
    {"evaluate", MEANS_EVALUATION},
    {"evaluating", MEANS_EVALUATION},
    {"evaluation", MEANS_EVALUATION},
    {"every", MEANS_SETTING},
    {"experience", MEANS_PHASE},
    {"factor", MEANS_SETTING},
    {"fake", MEANS_CONTESTANT},
    {"final", MEANS_NOTHING_MORE},
    {"fold", MEANS_PHASE},
    {"freq", MEANS_SETTING},
    {"g", MEANS_CONTESTANT},
    {"gan", MEANS_CONTESTANT},
    {"gen", MEANS_CONTESTANT},
    {"generator", MEANS_CONTESTANT},
    {"global", MEANS_GLOBAL},
    {"gnorm", MEANS_GRADIENT | MEANS_NORM},
    {"grad", MEANS_GRADIENT},
    {"gradient", MEANS_GRADIENT},
    {"gradnorm", MEANS_GRADIENT | MEANS_NORM},
    {"interval", MEANS_SETTING},
    {"it", MEANS_STEP},
    {"iter", MEANS_STEP},
    {"iteration", MEANS_STEP},
    {"iterations", MEANS_STEP},
    {"iters", MEANS_STEP},
    {"itr", MEANS_STEP},
    {"lambda", MEANS_SETTING},
    {"last", MEANS_NOTHING_MORE},
    {"lm", MEANS_NOTHING_MORE},
    {"loss", MEANS_LOSS},
    {"losses", MEANS_LOSS},
    {"lowest", MEANS_SETTING},
    {"max", MEANS_SETTING},
    {"mean", MEANS_NOTHING_MORE},
    {"metrics", MEANS_NOTHING_MORE},
    {"min", MEANS_SETTING},
    {"mini", MEANS_NOTHING_MORE},
    {"minibatch", MEANS_NOTHING_MORE},
    {"minimum", MEANS_SETTING},
    {"moving", MEANS_NOTHING_MORE},
    {"norm", MEANS_NORM},
    {"overall", MEANS_TOTAL},
    {"patience", MEANS_SETTING},
    {"per", MEANS_NOTHING_MORE},
    {"pg", MEANS_CONTESTANT},
    {"phase", MEANS_PHASE},
    {"pi", MEANS_CONTESTANT},
    {"policy", MEANS_CONTEST},
    {"q", MEANS_CONTESTANT},
    {"qf", MEANS_CONTESTANT},
    {"rank", MEANS_RANK},
    {"ratio", MEANS_SETTING},
    {"real", MEANS_CONTESTANT},
    {"reduced", MEANS_NOTHING_MORE},
    {"rew", MEANS_CONTEST},
    {"reward", MEANS_CONTEST},
    {"rewards", MEANS_CONTEST},
    {"round", MEANS_PHASE},
    {"running", MEANS_NOTHING_MORE},
    {"runtime", MEANS_RUNTIME},
    {"scale", MEANS_SCALE},
    {"scaler", MEANS_SCALE},
    {"session", MEANS_PHASE},
    {"size", MEANS_SETTING},
    {"smooth", MEANS_NOTHING_MORE},
    {"smoothed", MEANS_NOTHING_MORE},
    {"stage", MEANS_PHASE},
    {"std", MEANS_SETTING},
    {"step", MEANS_STEP},
    {"steps", MEANS_STEP},
    {"surrogate", MEANS_CONTESTANT},
    {"task", MEANS_PHASE},
    {"td", MEANS_CONTESTANT},
    {"test", MEANS_EVALUATION},
    {"testing", MEANS_EVALUATION},
    {"the", MEANS_NOTHING_MORE},
    {"threshold", MEANS_SETTING},
    {"time", MEANS_SETTING},
    {"tot", MEANS_TOTAL},
    {"total", MEANS_TOTAL},
    {"tr", MEANS_TRAINING},
    {"train", MEANS_TRAINING},
    {"trainer", MEANS_TRAINING},
    {"training", MEANS_TRAINING},
    {"trial", MEANS_PHASE},
    {"trn", MEANS_TRAINING},
    {"tst", MEANS_EVALUATION},
    {"type", MEANS_SETTING},
    {"update", MEANS_STEP},
    {"updates", MEANS_STEP},
    {"val", MEANS_EVALUATION},
    {"vali", MEANS_EVALUATION},
    {"valid", MEANS_EVALUATION},
    {"validate", MEANS_EVALUATION},
    {"validating", MEANS_EVALUATION},
    {"validation", MEANS_EVALUATION},
    {"value", MEANS_CONTESTANT},
    {"vf", MEANS_CONTESTANT},
    {"weight", MEANS_SETTING},
    {"weights", MEANS_SETTING},
    {"window", MEANS_SETTING},
};

/* A word's first bytes, as a number that sorts as they do. */
static uint64_t key_of(const struct word *word)
{
    uint64_t start;
    memcpy(&start, word->text, sizeof start);
    return be64toh(start);
}

/* Every word of every line comes here, and bsearch() would spend its time on wrong branches. */
static unsigned look_up(const char *text)
{
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key && text[i]; i++)
        key |= (uint64_t)(unsigned char)text[i] << (56 - 8 * i);
    size_t at = 0;
    for (size_t left = countof(words); left > 1; left -= left / 2)
        at += key_of(&words[at + left / 2 - 1]) < key ? left / 2 : 0;
    for (; at < countof(words) && key_of(&words[at]) == key; at++) {
        if (!(uint8_t)key || strcmp(text, words[at].text) == 0)
            return words[at].meaning;
    }
    return MEANS_OTHER;
}

/* "valloss" and "lossd" are two words each. */
static unsigned word_meaning(char *text, size_t length)
{
    const size_t size = strlen("loss");
    unsigned meaning = look_up(text);
    if (meaning != MEANS_OTHER || length <= size)
        return meaning;
    if (memcmp(text, "loss", size) == 0)
        return MEANS_LOSS | look_up(text + size);
    if (memcmp(text + length - size, "loss", size) != 0)
        return meaning;
    text[length - size] = '\0';
    return MEANS_LOSS | look_up(text);
}

unsigned figure_name_meaning(const char *name, size_t length)
{
    /* fairseq's step. Other names with "num" are settings. */
    if (length == strlen("num_updates") && memcmp(name, "num_updates", length) == 0)
        return MEANS_GLOBAL | MEANS_STEP;
    unsigned meaning = 0;
    for (size_t at = 0; at < length;) {
        char text[WORD_MAX + 1];
        size_t size = 0;
        for (bool ended = false; !ended && at < length && is_letter(name[at]); at++) {
            if (size < WORD_MAX)
                text[size++] = (char)(name[at] | ' ');
            ended = at + 1 < length && is_lower(name[at]) && is_upper(name[at + 1]);
        }
        text[size] = '\0';
        meaning |= size ? word_meaning(text, size) : 0;
        at += !size;
    }
    return meaning;
}
