#include "diagnose/collectives.h"

#include "base/text.h"
#include "diagnose/parting_words.h"

#define MISMATCH "dist.mismatch"
#define TIMEOUT "dist.timeout"

/* The events of rules/sightings.yaml. */
static const char *const events[PARTING_KIND_COUNT] = {
    [PARTING_SIZES] = "parted-by-size",
    [PARTING_SKIPPED] = "parted-by-a-skip",
    [PARTING_ALONE] = "parted-on-rank-0",
    [PARTING_WENT_ON] = "parted-and-went-on",
    [PARTING_STAYED] = "parted-and-stayed",
    [PARTING_OTHER] = "parted-by-a-call",
    [PARTING_FINISHED] = "parted-by-the-end",
    [PARTING_LEFT_OVER] = "parted-after-the-end",
    [PARTING_CIRCLE] = "parted-in-a-circle",
    [PARTING_ABORTED] = "parted-and-aborted",
    [PARTING_UNCLEAR] = "parted",
};

/* What the logs show, as far as it bears on the recorders. */
struct trouble {
    bool any, between_ranks, timeout;
    bool refused; /* the backend aborted a rank over a size */
    bool stopped; /* a rank or a launcher was told to stop */
};

static struct trouble read_trouble(const struct evidence *evidence)
{
    struct trouble trouble = {0};
    vec_each(slot, &evidence->findings.all) {
        const struct finding *finding = *slot;
        const struct cause *cause = finding_cause(finding);
        if (finding->restarted || finding->role == ROLE_WARNING || finding->role == ROLE_EXIT)
            continue;
        bool mismatch = text_equal(cause->id, MISMATCH);
        trouble.any |= !finding->outlived;
        trouble.between_ranks |= mismatch || cause->arithmetic == ARITHMETIC_RANKS;
        trouble.timeout |= text_equal(cause->id, TIMEOUT);
        trouble.refused |= mismatch && json_object_get(finding->facts, "size_refused");
        trouble.stopped |= finding_is_stop(finding) && !finding->rule->death && !finding->sighted;
    }
    return trouble;
}

static void put_rank(json_t *sighting, const struct party *party)
{
    struct origin origin = party->flight ? party->flight->origin : ORIGIN_UNKNOWN;
    static const char *const keys[] = {"local_rank", "pid", "host", "frame"};
    for (size_t i = 0; i < countof(keys); i++)
        json_object_del(sighting, keys[i]);
    json_put_count(sighting, "rank", party->ranks.lowest);
    json_put_count(sighting, "local_rank", origin.local_rank);
    json_put_count(sighting, "pid", origin.pid);
    if (*origin.host)
        json_put_text(sighting, "host", origin.host);
    json_put_count(json_object_get(sighting, "facts"), "culprit", party->ranks.lowest);
}

static void put_call(json_t *sighting, const struct flights *flights, const struct parting *parting)
{
    const struct party *odd = parting->parties;
    const struct flight_call *call =
        parting->shift.sequence
            ? flight_find(flights, odd->flight, parting->group, parting->shift.sequence)
            : odd->call;
    if (!call)
        return;
    const struct flight_site *site = flights_site(flights, call);
    json_put_text(json_object_get(sighting, "facts"), "operation", site->operation);
    if (*site->part)
        json_put_text(json_object_get(sighting, "facts"), "in_model", site->part);
    if (site->line > 0)
        json_object_set_new(sighting, "frame",
                            json_pack("{so sI so}", "file", json_text(site->file), "line",
                                      (json_int_t)site->line, "function",
                                      json_text(site->function)));
}

static json_t *new_sighting(const char *what, const struct flights *flights,
                            const struct parting *parting)
{
    json_t *sighting = json_pack("{ss s{}}", "what", what, "facts");
    json_t *facts = json_object_get(sighting, "facts");
    AUTO_FREE char *account = parting_word(flights, parting);
    json_put_text(facts, "collectives", account);
    json_put_count(facts, "sequence",
                   parting->shift.sequence ? parting->shift.sequence : parting->sequence);
    json_put_count(facts, "world_size",
                   MAX((int64_t)flights->ranks.count, parting->unseen.highest + 1));
    if (parting_names_ranks(parting)) {
        AUTO_FREE char *ranks = parting_word_ranks(&parting->parties->ranks);
        json_put_text(facts, "odd_ranks", ranks);
        put_rank(sighting, parting->parties);
        put_call(sighting, flights, parting);
    }
    return sighting;
}

static void add_as(struct evidence *evidence, const json_t *sighting, enum role role)
{
    struct finding *finding = evidence_add_sighting(evidence, sighting);
    if (finding)
        finding->role = role;
}

static void tell_hang(json_t *hang, const struct flights *flights, const struct parting *parting)
{
    json_t *facts = json_object_get(hang, "facts");
    const char *stacks = json_get_text(facts, "stacks");
    AUTO_FREE char *account = parting_word(flights, parting);
    AUTO_FREE char *both = text_format("%s%s%s", stacks ? stacks : "", stacks ? "\n" : "", account);
    json_put_text(facts, "stacks", both);
    json_put_count(facts, "sequence", parting->sequence);
}

bool collectives_add_at_stall(struct evidence *evidence, const struct flights *flights,
                              json_t *hang, bool ended)
{
    AUTO_PARTING parting = parting_find(flights, read_trouble(evidence).refused);
    if (!parting_is_mismatch(&parting)) {
        if (parting.kind == PARTING_ABSENT || (parting.kind && !parting.unseen.count))
            tell_hang(hang, flights, &parting);
        return false;
    }
    json_auto_t *sighting = new_sighting(events[parting.kind], flights, &parting);
    add_as(evidence, sighting,
           ended                                ? ROLE_RULING
           : evidence->ending == ENDING_RUNNING ? ROLE_WARNING
                                                : ROLE_CAUSE);
    return true;
}

void collectives_find_absent(const struct flights *flights, struct rank_set *absent)
{
    AUTO_PARTING parting = parting_find(flights, false);
    if (parting.kind == PARTING_ABSENT)
        rank_set_add_all(absent, &parting.parties->ranks);
}

/* The hook does not see a rank's exit status, and the supervisor may miss it. */
static bool launcher_saw_fail(const struct evidence *evidence, const struct rank_set *ranks)
{
    vec_each(finding, &evidence->findings.all) {
        if (finding_names_failed_process(*finding) && rank_set_has(ranks, finding_rank(*finding)) &&
            json_get_count((*finding)->facts, "exit_status") > 0)
            return true;
    }
    return false;
}

static void add_to_trouble(struct evidence *evidence, const struct flights *flights,
                           const struct parting *parting, struct trouble trouble)
{
    /* Ranks that are told to stop end at different steps. */
    bool by_an_end = parting->kind == PARTING_FINISHED || parting->kind == PARTING_LEFT_OVER;
    if (parting->kind == PARTING_FINISHED && launcher_saw_fail(evidence, &parting->parties->ranks))
        return;
    const char *what = NULL;
    if (parting_is_mismatch(parting) && !(by_an_end && trouble.stopped))
        what = events[parting->kind];
    else if (parting->kind == PARTING_ABSENT && trouble.timeout)
        what = "absent-at-a-timeout";
    json_auto_t *sighting = what ? new_sighting(what, flights, parting) : NULL;
    evidence_add_sighting(evidence, sighting);
}

void collectives_add_at_failure(struct evidence *evidence, const struct flights *flights)
{
    struct trouble trouble = read_trouble(evidence);
    if (!trouble.between_ranks)
        return;
    AUTO_PARTING parting = parting_find(flights, trouble.refused);
    add_to_trouble(evidence, flights, &parting, trouble);
}

bool collectives_add_from_dumps(struct evidence *evidence, const struct flights *flights)
{
    struct trouble trouble = read_trouble(evidence);
    AUTO_PARTING parting = parting_find(flights, trouble.refused);
    if (!parting.kind || trouble.any) {
        add_to_trouble(evidence, flights, &parting, trouble);
        return parting.kind || trouble.any;
    }
    const char *what = parting_is_mismatch(&parting)    ? events[parting.kind]
                       : parting.kind == PARTING_ABSENT ? "absent-from-a-collective"
                       : parting.unseen.count           ? "dump-missing"
                                                        : "all-in-a-collective";
    json_auto_t *sighting = new_sighting(what, flights, &parting);
    if (parting.kind == PARTING_TOGETHER && parting.unseen.count == 1)
        put_rank(sighting, &(struct party){.ranks = parting.unseen});
    /* The dumps may be of an attempt that was followed by one that finished. */
    add_as(evidence, sighting, evidence->saw_done ? ROLE_WARNING : ROLE_CAUSE);
    return true;
}

bool collectives_made(const struct finding *finding)
{
    return finding->sighted && json_object_get(finding->facts, "collectives");
}
