#include "diagnose/culprit.h"

#include "base/text.h"
#include "diagnose/collectives.h"

enum {
    /* Collectives' numbers further apart than this were counted in different process groups. */
    LAG_MAX = 100,
    /* Fewer ranks than this in a row may be a pasted excerpt, and not all those of a node. */
    NODE_RANKS_MIN = 4,
};

struct search {
    const struct judgement *judgement;
    struct strings *notes;
    int64_t size;
    bool size_known;       /* from more than the numbers of the ranks that complain */
    struct rank_set spoke; /* those that waited for a peer, or lost one */
};

#define AUTO_SEARCH CLEANUP(search_free) struct search

static void search_free(struct search *search)
{
    rank_set_free(&search->spoke);
}

static int64_t size_of(const struct rank_set *ranks)
{
    return ranks->count ? ranks->highest + 1 : 0;
}

/* Counts Slurm's tasks only where they stand for ranks: any numbered list looks like its labels. */
static int64_t roster_size(const struct evidence *evidence, const struct judgement *judgement)
{
    int64_t size = size_of(&evidence->roster.ranks);
    vec_each(finding, &judgement->live) {
        const struct origin *origin = &(*finding)->place.origin;
        if (origin->task >= 0 && origin->task == origin_rank(origin))
            return MAX(size, size_of(&evidence->roster.tasks));
    }
    return size;
}

int64_t culprit_world_size(const struct evidence *evidence, const struct judgement *judgement)
{
    int64_t size = json_get_count(evidence->context.facts, "world_size");
    size = MAX(size, roster_size(evidence, judgement));
    vec_each(finding, &judgement->live) {
        size = MAX(size, json_get_count((*finding)->facts, "world_size"));
        size = MAX(size, size_of(&(*finding)->ranks));
    }
    return MIN(size, RANK_SET_MAX);
}

static bool is_wait(const struct finding *finding)
{
    return finding_cause(finding)->arithmetic == ARITHMETIC_RANKS && finding->role != ROLE_WARNING;
}

static struct search search_new(const struct evidence *evidence, const struct judgement *judgement,
                                struct strings *notes)
{
    struct search search = {judgement, notes, .size = culprit_world_size(evidence, judgement)};
    AUTO_RANKS troubled = {0};
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        rank_set_add_all(&troubled, &finding->ranks);
        if (is_wait(finding))
            rank_set_add_all(&search.spoke, &finding->ranks);
        search.size_known |= finding->role == ROLE_EXIT && finding->ranks.count;
        /* Every process that the launcher had to stop is a rank, though the log may name few. */
        if (json_object_get(finding->facts, "signalled_pid"))
            search.size = MAX(search.size, finding->count);
    }
    search.size_known |= json_get_count(evidence->context.facts, "world_size") == search.size ||
                         evidence->roster.ranks.count > troubled.count;
    return search;
}

/* Whether a set runs from the first to the last rank of one node among several. */
static bool spans_a_node(const struct rank_set *ranks, int64_t size)
{
    int64_t span = ranks->highest - ranks->lowest + 1;
    return span >= NODE_RANKS_MIN && ranks->lowest % span == 0 && size % span == 0;
}

/* The only rank that is not in `rest`, or -1. `how` completes the note. */
static int64_t find_odd_one(const struct search *search, const struct rank_set *rest,
                            const char *how)
{
    /* One line from one rank says nothing of how many there were. */
    if (rest->count < (search->size_known ? 1 : 2))
        return -1;
    /* The other nodes' ranks write to other logs. */
    bool one_node =
        search->size - (int64_t)rest->count > 1 && spans_a_node(&search->spoke, search->size);
    int64_t first = one_node ? search->spoke.lowest : 0;
    int64_t last = one_node ? search->spoke.highest : search->size - 1;
    if (last - first != (int64_t)rest->count)
        return -1;
    int64_t rank = first;
    while (rank_set_has(rest, rank))
        rank++;
    strings_adopt(search->notes,
                  text_format("Of ranks %lld to %lld, only rank %lld %s.", (long long)first,
                              (long long)last, (long long)rank, how));
    return rank;
}

static int64_t find_the_blamed(const struct search *search)
{
    vec_each(finding, &search->judgement->live) {
        int64_t rank = json_get_count((*finding)->facts, "culprit");
        if (rank < 0)
            continue;
        if (collectives_made(*finding))
            strings_add(search->notes, json_get_text((*finding)->facts, "collectives"));
        return rank;
    }
    return -1;
}

/* Whether a rank timed out in a group other than that of `counted`, and so was kept from this. */
static bool waits_elsewhere(const struct search *search, const struct finding *counted,
                            int64_t rank)
{
    vec_each(other, &search->judgement->live) {
        if (is_wait(*other) && (*other)->rule->severe && (*other)->variety &&
            (*other)->variety != counted->variety && rank_set_has(&(*other)->ranks, rank))
            return true;
    }
    return false;
}

/* The only rank at a finding's lowest number that is behind by its own fault, or -1. */
static int64_t only_laggard(const struct search *search, const struct finding *finding)
{
    int64_t lag = finding->highest_sequence - finding->lowest_sequence;
    const struct rank_set *behind = &finding->laggards;
    if (!behind->count || finding->ranks.count <= behind->count || !lag ||
        (!finding->variety && lag > LAG_MAX))
        return -1;
    int64_t found = -1;
    for (int64_t rank = behind->lowest; rank <= behind->highest; rank++) {
        if (!rank_set_has(behind, rank) || waits_elsewhere(search, finding, rank))
            continue;
        if (found >= 0)
            return -1;
        found = rank;
    }
    return found;
}

static int64_t find_laggard(const struct search *search, bool group_known)
{
    vec_each(slot, &search->judgement->live) {
        const struct finding *finding = *slot;
        int64_t rank = (finding->variety != 0) == group_known ? only_laggard(search, finding) : -1;
        if (rank < 0)
            continue;
        strings_adopt(
            search->notes,
            text_format("Rank %lld was still at collective %lld when others had reached %lld.",
                        (long long)rank, (long long)finding->lowest_sequence,
                        (long long)finding->highest_sequence));
        return rank;
    }
    return -1;
}

static int64_t find_laggard_in_group(const struct search *search)
{
    return find_laggard(search, true);
}

/* Where no line names its group, the numbers may be those of different groups. */
static int64_t find_laggard_in_any_group(const struct search *search)
{
    vec_each(finding, &search->judgement->live) {
        if ((*finding)->laggards.count && (*finding)->variety && (*finding)->rule->severe)
            return -1;
    }
    return find_laggard(search, false);
}

/* A rank that its launcher saw exit of its own accord, and that complained of no peer. */
static int64_t find_quitter(const struct search *search)
{
    vec_each(slot, &search->judgement->live) {
        const struct finding *finding = *slot;
        int64_t status = json_get_count(finding->facts, "exit_status");
        int64_t rank = finding->place.origin.rank;
        if (!finding_names_failed_process(finding) || status <= 0 || rank < 0 ||
            !search->spoke.count || rank_set_has(&search->spoke, rank))
            continue;
        strings_adopt(search->notes,
                      text_format("Rank %lld exited with status %lld, with no error in this log.",
                                  (long long)rank, (long long)status));
        return rank;
    }
    return -1;
}

static int64_t find_the_silent(const struct search *search)
{
    return find_odd_one(search, &search->spoke,
                        "reported no error: the others were waiting for it");
}

/* torchrun's summary has each rank that failed or was stopped, and none that exited with 0. */
static int64_t find_the_unlisted(const struct search *search)
{
    AUTO_RANKS listed = {0};
    vec_each(slot, &search->judgement->live) {
        const struct finding *finding = *slot;
        if (finding->place.origin.pid > 0 && !finding->sighted &&
            (finding->role == ROLE_EXIT || finding->rule->death))
            rank_set_add_all(&listed, &finding->ranks);
    }
    rank_set_add_all(&listed, &search->spoke);
    if (!search->spoke.count || listed.count == search->spoke.count ||
        search->size - (int64_t)listed.count != 1)
        return -1;
    return find_odd_one(search, &listed,
                        "did not fail and was not stopped: it probably exited early with status 0");
}

static bool all_spoke(const struct search *search)
{
    int64_t count = (int64_t)search->spoke.count;
    return count == search->size || (spans_a_node(&search->spoke, search->size) &&
                                     count == search->spoke.highest - search->spoke.lowest + 1);
}

/* A late rank finds the others gone. A stuck one's watchdog only passes on their time-out. */
static int64_t find_the_late(const struct search *search)
{
    const struct finding *cause = search->judgement->cause;
    AUTO_RANKS agreed = {0};
    vec_each(slot, &search->judgement->live) {
        const struct finding *finding = *slot;
        bool passed_on = json_object_get(finding->facts, "passed_on");
        if (is_wait(finding) && finding_cause(finding) == finding_cause(cause) && !passed_on)
            rank_set_add_all(&agreed, &finding->ranks);
    }
    return all_spoke(search) ? find_odd_one(search, &agreed,
                                            "did not report this: the others were waiting for it")
                             : -1;
}

/* Whether all the other ranks, and at least two, were waiting at one other line. */
static bool waits_apart(const struct search *search, const struct finding *stray)
{
    AUTO_RANKS rest = {0};
    int64_t line = 0;
    vec_each(slot, &search->judgement->live) {
        const struct finding *other = *slot;
        if (other == stray || !is_wait(other) || !other->frame)
            continue;
        if (other->frame->line == stray->frame->line || (line && other->frame->line != line))
            return false;
        line = other->frame->line;
        rank_set_add_all(&rest, &other->ranks);
    }
    return rest.count > 1 && (int64_t)rest.count == search->size - 1 &&
           !rank_set_has(&rest, finding_rank(stray));
}

/* One rank waits in a collective of the whole job, and all the others somewhere else. */
static int64_t find_the_stray(const struct search *search)
{
    vec_each(slot, &search->judgement->live) {
        const struct finding *stray = *slot;
        if (!is_wait(stray) || stray->ranks.count != 1 ||
            !json_object_get(stray->facts, "whole_job") || !stray->frame ||
            !waits_apart(search, stray))
            continue;
        strings_adopt(search->notes,
                      text_format("Only rank %lld was waiting at line %lld of %s. It skipped a "
                                  "collective, or called one that the others did not.",
                                  (long long)stray->ranks.lowest, (long long)stray->frame->line,
                                  text_basename(stray->frame->file)));
        return stray->ranks.lowest;
    }
    return -1;
}

int64_t culprit_of_wait(const struct evidence *evidence, const struct judgement *judgement,
                        struct strings *notes)
{
    /* The surest first. */
    static int64_t (*const ways[])(const struct search *) = {
        find_the_blamed,   find_laggard_in_group,     find_quitter,   find_the_silent,
        find_the_unlisted, find_laggard_in_any_group, find_the_stray, find_the_late,
    };
    AUTO_SEARCH search = search_new(evidence, judgement, notes);
    int64_t rank = -1;
    for (size_t i = 0; i < countof(ways) && rank < 0; i++)
        rank = ways[i](&search);
    return rank;
}

int64_t culprit_of_death(const struct evidence *evidence, const struct judgement *judgement,
                         struct strings *notes)
{
    AUTO_SEARCH search = search_new(evidence, judgement, notes);
    return find_the_silent(&search);
}

/*
 * Each rank compares itself with the ranks in turn, and names the first that differs. So one that
 * names a rank above 0 agrees with rank 0, and where all the others name rank 0, it is the odd one.
 */
int64_t culprit_of_mismatch(const struct evidence *evidence, const struct judgement *judgement,
                            struct strings *notes)
{
    AUTO_RANKS unlike_first = {0};
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        int64_t own = json_get_count(finding->facts, "comparing");
        int64_t other = json_get_count(finding->facts, "differs_from");
        /* In a smaller group, the numbers in the message are not global. */
        if (finding_cause(finding) != finding_cause(judgement->cause) || other < 0 ||
            own != finding_rank(finding))
            continue;
        if (other == 0)
            rank_set_add_all(&unlike_first, &finding->ranks);
        if (other == 0 || (other == 1 && finding->ranks.count == 1 && own == 0))
            continue;
        strings_adopt(notes, text_format("Rank %lld differs from other ranks that agree with each "
                                         "other.",
                                         (long long)other));
        return other;
    }
    if (unlike_first.count < 2 ||
        (int64_t)unlike_first.count != culprit_world_size(evidence, judgement) - 1)
        return unlike_first.count == 1 ? unlike_first.lowest : -1;
    strings_add(notes, "Every other rank says that it differs from rank 0.");
    return 0;
}
