#include "diagnose/gpu_memory.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnose/memory_holder.h"
#include "diagnose/memory_inside.h"
#include "diagnose/memory_sum.h"

/* A share of the card below this is not worth blaming. */
#define NOTABLE_SHARE 0.15
/* The CUDA context, which no figure lists, takes up to about this much. */
#define CONTEXT_BYTES GIB

struct holder {
    int64_t pid, bytes;
};

/* Bytes, each -1 where unknown. */
struct figures {
    int64_t gpu, requested, total, free, allocated, cached, reserved, own, others;
    VEC(struct holder) holders; /* other processes */
    bool others_inferred;
};

static void read_holders(struct figures *figures, json_t *facts)
{
    size_t index;
    const json_t *pid;
    json_array_foreach(json_object_get(facts, "each_pid"), index, pid) {
        int64_t bytes =
            json_integer_value(json_array_get(json_object_get(facts, "each_bytes"), index));
        /* Containers list processes with 0 bytes. */
        if (bytes > 0 && bytes <= figures->total)
            vec_push(&figures->holders, (struct holder){json_integer_value(pid), bytes});
    }
    json_object_del(facts, "each_pid");
    json_object_del(facts, "each_bytes");
    if (figures->own >= 0)
        return;
    /* In a container the job is in the list itself, under its host pid: the closest fit. */
    struct holder *self = NULL;
    vec_each(holder, &figures->holders) {
        if (holder->bytes >= figures->reserved - 16 * MIB && (!self || holder->bytes < self->bytes))
            self = holder;
    }
    if (self) {
        figures->own = self->bytes;
        *self = figures->holders.items[--figures->holders.count];
    }
}

static struct figures read_figures(json_t *facts)
{
    struct figures figures = {
        .gpu = json_get_count(facts, "gpu"),
        .requested = json_get_count(facts, "requested_bytes"),
        .total = memory_figure(facts, "total_bytes"),
        .free = memory_figure(facts, "free_bytes"),
        .allocated = memory_figure(facts, "allocated_bytes"),
        .cached = memory_figure(facts, "cached_bytes"),
        .reserved = memory_figure(facts, "reserved_bytes"),
        .own = memory_figure(facts, "process_bytes"),
    };
    if (figures.reserved < 0 && figures.allocated >= 0)
        figures.reserved = figures.allocated + MAX(figures.cached, 0);
    if (figures.cached < 0 && figures.allocated >= 0)
        figures.cached = MAX(figures.reserved - figures.allocated, 0);
    if (figures.own == 0 || figures.own > figures.total)
        figures.own = -1;
    read_holders(&figures, facts);
    vec_each(holder, &figures.holders)
        figures.others += holder->bytes;
    bool own_known = figures.own >= 0;
    if (!own_known)
        figures.own = figures.reserved;
    if (!figures.holders.count && figures.free >= 0 && figures.own >= 0) {
        figures.others =
            MAX(figures.total - figures.free - figures.own - (own_known ? 0 : CONTEXT_BYTES), 0);
        figures.others_inferred = true;
    }
    return figures;
}

static bool is_notable(int64_t bytes, const struct figures *figures)
{
    return (double)bytes >= NOTABLE_SHARE * (double)figures->total;
}

enum shortage { SHORTAGE_FULL, SHORTAGE_OVERSIZED, SHORTAGE_NEIGHBOR, SHORTAGE_FRAGMENTED };

/* The rules say which cause each is. */
static void name_cause(struct problem *cause, const struct rules *rules, enum shortage shortage)
{
    static const char *const events[] = {[SHORTAGE_OVERSIZED] = "request-over-card",
                                         [SHORTAGE_NEIGHBOR] = "card-held-by-others",
                                         [SHORTAGE_FRAGMENTED] = "cache-in-pieces"};
    if (shortage != SHORTAGE_FULL)
        cause->id = rules_event(rules, events[shortage])->cause->id;
}

static enum shortage classify(const struct figures *figures, const json_t *facts)
{
    bool capped =
        json_get_count(facts, "allowed_bytes") >= 0 && figures->requested <= figures->free;
    if (figures->requested > figures->total)
        return SHORTAGE_OVERSIZED;
    if (!capped && is_notable(figures->others, figures) &&
        figures->requested <= MAX(figures->free, 0) + figures->others)
        return SHORTAGE_NEIGHBOR;
    if (figures->cached > figures->requested && is_notable(figures->cached, figures))
        return SHORTAGE_FRAGMENTED;
    return SHORTAGE_FULL;
}

/* The supervisor's entry for a pid; or, for -1, for the largest stranger on the card. */
static const json_t *find_seen(const json_t *context, int64_t gpu, int64_t pid)
{
    const json_t *best = NULL;
    size_t index;
    const json_t *seen;
    json_array_foreach(json_object_get(context, "gpu_processes"), index, seen) {
        bool fits = pid >= 0 ? json_get_count(seen, "pid") == pid
                             : json_get_count(seen, "gpu") == gpu &&
                                   !json_is_true(json_object_get(seen, "in_job"));
        if (fits && (!best || json_get_count(seen, "bytes") > json_get_count(best, "bytes")))
            best = seen;
    }
    return best;
}

static void name_neighbor(struct verdict *verdict, const struct figures *figures,
                          const json_t *context)
{
    json_t *facts = verdict->cause.facts;
    struct holder largest = {-1, 0};
    vec_each(holder, &figures->holders)
        largest = holder->bytes > largest.bytes ? *holder : largest;
    const json_t *seen = find_seen(context, figures->gpu, largest.pid);
    int64_t pid = seen ? json_get_count(seen, "pid") : largest.pid;
    json_put_count(facts, "other_pid", pid);
    json_put_count(facts, "other_bytes", figures->others);
    json_put_count(facts, "other_percent", (200 * figures->others / figures->total + 1) / 2);
    /* Enough for what the job had and asked for, and some of what it had yet to ask. */
    int64_t needed = MAX(figures->own, 0) + figures->requested;
    json_put_count(facts, "needed_bytes",
                   MIN(needed + needed / 4, MAX(needed, figures->total - 2 * GIB)));
    const char *command = json_get_text(seen, "command");
    if (!command) {
        if (figures->others_inferred)
            verdict->cause.confidence = MIN(verdict->cause.confidence, CONFIDENCE_LIKELY);
        return;
    }
    const char *user = json_get_text(seen, "user");
    bool in_job = json_is_true(json_object_get(seen, "in_job"));
    json_put_text(facts, "other_command", command);
    json_put_text(facts, "other_user", user);
    json_object_set_new(facts, "other_in_job", json_boolean(in_job));
    json_put_count(facts, "other_rank", json_get_count(seen, "rank"));
    strings_adopt(&verdict->notes, text_format("Process %lld is %s, run by %s: %s", (long long)pid,
                                               in_job ? "part of this job" : "not part of this job",
                                               user ? user : "an unknown user", command));
}

static void draw_bar(struct memory_bar *bar, const struct figures *figures)
{
    enum { LISTED = 3 };
    bar->gpu = figures->gpu;
    bar->total = figures->total;
    if (figures->holders.count > LISTED) {
        vec_push(&bar->shares,
                 (struct share){SHARE_OTHER, figures->others,
                                text_format("%zu other processes", figures->holders.count)});
    } else if (figures->others_inferred && figures->others > figures->total / 50) {
        vec_push(&bar->shares, (struct share){SHARE_OTHER, figures->others,
                                              text_copy("held by other processes")});
    } else {
        vec_each(holder, &figures->holders)
            vec_push(&bar->shares,
                     (struct share){SHARE_OTHER, holder->bytes,
                                    text_format("process %lld", (long long)holder->pid)});
    }
    if (figures->own < 0)
        return;
    char *label = figures->allocated < 0 ? text_copy("this job")
                                         : text_format("this job (%s in tensors, %s cached)",
                                                       units_size(figures->allocated).text,
                                                       units_size(figures->cached).text);
    vec_push(&bar->shares, (struct share){SHARE_JOB, figures->own, label});
}

static void add_notes(struct verdict *verdict, const struct figures *figures, const json_t *context)
{
    if (figures->requested >= 0 && figures->free >= 0)
        strings_adopt(&verdict->notes, text_format("The job asked for %s more, with %s free.",
                                                   units_size(figures->requested).text,
                                                   units_size(figures->free).text));
    else if (figures->requested >= 0)
        strings_adopt(&verdict->notes, text_format("The job asked for %s more.",
                                                   units_size(figures->requested).text));
    int64_t allowed = json_get_count(verdict->cause.facts, "allowed_bytes");
    if (allowed >= 0)
        strings_adopt(&verdict->notes,
                      text_format("The job had limited itself to %s of the GPU's memory.",
                                  units_size(allowed).text));
    if (json_get_count(context, "spill_limit_bytes") >= 0)
        strings_adopt(&verdict->notes,
                      text_format("The job had also used up the %s that --spill could give it.",
                                  units_size(json_get_count(context, "spill_limit_bytes")).text));
}

/* PyTorch suggests a setting against fragmentation in every such error, whatever its figures. */
static void weigh_hint(struct verdict *verdict, int64_t cached)
{
    const char *hint = json_get_text(verdict->cause.facts, "hint");
    if (hint && cached >= 0)
        strings_adopt(&verdict->footnotes,
                      text_format("PyTorch's message suggests %s. That setting can only free "
                                  "memory that is cached but unused, and there is %s here.",
                                  hint, cached ? units_size(cached).text : "none"));
}

/* The driver keeps some of what it calls free, so only ample room casts doubt. */
static void doubt_if_it_had_room(struct verdict *verdict, const struct figures *figures)
{
    bool capped = json_get_count(verdict->cause.facts, "allowed_bytes") >= 0;
    if (capped || figures->free < figures->requested + CONTEXT_BYTES)
        return;
    verdict->cause.confidence = MIN(verdict->cause.confidence, CONFIDENCE_POSSIBLE);
    strings_add(&verdict->notes,
                "By these figures the request would fit. Another process may have freed memory "
                "just after the error, or a limit outside PyTorch refused the request. On Windows "
                "and WSL, that limit can be the host's memory or page file. MPS or a container can "
                "also limit a job to a share of the GPU.");
}

/* The card that the job was seen on and that others held most of; or else its default card. */
static int64_t choose_card(const json_t *cards, const struct problem *cause)
{
    int64_t chosen = -1, most = -1;
    size_t index;
    const json_t *card;
    json_array_foreach(cards, index, card) {
        if (json_is_true(json_object_get(card, "used_by_job")) &&
            (chosen < 0 || json_get_count(card, "others") > most)) {
            chosen = (int64_t)index;
            most = json_get_count(card, "others");
        }
    }
    return cause->origin.local_rank >= 0 &&
                   (size_t)cause->origin.local_rank < json_array_size(cards)
               ? cause->origin.local_rank
               : MAX(chosen, 0);
}

/* Starting CUDA on a full card fails with no figures, but a supervisor has read the card. */
static void find_neighbor_in_readings(struct verdict *verdict, struct figures *figures,
                                      const struct rules *rules, const json_t *context)
{
    struct problem *cause = &verdict->cause;
    const json_t *cards = json_object_get(context, "gpu_cards");
    if (*cause->origin.host &&
        !text_equal(cause->origin.host, json_get_text(context, "gpu_cards_host")))
        return;
    figures->gpu = figures->gpu >= 0 ? figures->gpu : choose_card(cards, cause);
    const json_t *card = json_array_get(cards, (size_t)figures->gpu);
    struct figures read = {.gpu = figures->gpu,
                           .total = json_get_count(card, "total"),
                           .others = json_get_count(card, "others"),
                           .own = -1,
                           .others_inferred = true};
    if (read.total <= 0 || !is_notable(read.others, &read) || figures->requested > read.total)
        return;
    name_cause(cause, rules, SHORTAGE_NEIGHBOR);
    json_put_count(cause->facts, "gpu", read.gpu);
    draw_bar(&verdict->memory, &read);
    name_neighbor(verdict, &read, context);
    /* What the job needs is not known, so it waits until the others hold little. */
    json_put_count(cause->facts, "needed_bytes",
                   (int64_t)((1 - NOTABLE_SHARE) * (double)read.total));
}

/* What the hook saw. A batch is estimated only where the batch is what is in the way. */
static void look_inside(struct verdict *verdict, const struct memory_sum *sum,
                        enum shortage shortage)
{
    memory_inside_describe(verdict, sum->report);
    if (shortage == SHORTAGE_NEIGHBOR)
        return;
    if (shortage != SHORTAGE_OVERSIZED)
        memory_sum_explain(verdict, sum);
    if (memory_sum_no_batch_fits(sum))
        return;
    memory_holder_name(verdict, sum->report);
    memory_inside_compare_batch(verdict, sum->report);
    if (shortage == SHORTAGE_FULL)
        memory_sum_estimate_batch(verdict, sum);
}

/* The supervisor saw the memory grow, and the hook may have seen where it went. */
static void work_out_leak(struct verdict *verdict, const struct evidence *evidence)
{
    const json_t *report = memory_inside_find_last(evidence, &verdict->cause);
    if (!report)
        return;
    memory_inside_add_figures(verdict->cause.facts, report);
    struct figures figures = read_figures(verdict->cause.facts);
    if (figures.total > 0)
        draw_bar(&verdict->memory, &figures);
    memory_inside_describe(verdict, report);
    memory_holder_name_leak(verdict, report);
    vec_free(&figures.holders);
}

void gpu_memory_work_out(struct verdict *verdict, const struct evidence *evidence)
{
    const struct rules *rules = evidence->rules;
    const json_t *context = evidence->context.facts;
    json_t *facts = verdict->cause.facts;
    if (text_equal(verdict->cause.id, rules_event(rules, "gpu-memory-climbed")->cause->id)) {
        work_out_leak(verdict, evidence);
        return;
    }
    const json_t *report = memory_inside_find(evidence, &verdict->cause);
    memory_inside_add_figures(facts, report);
    struct figures figures = read_figures(facts);
    struct memory_sum sum =
        memory_sum_of(report, figures.others, memory_figure_or_zero(context, "spill_limit_bytes"));
    add_notes(verdict, &figures, context);
    if (figures.total > 0 && figures.requested >= 0) {
        enum shortage shortage = classify(&figures, facts);
        /* Then neither waiting for the card nor another allocator helps. */
        if (memory_sum_no_batch_fits(&sum))
            shortage = SHORTAGE_FULL;
        name_cause(&verdict->cause, rules, shortage);
        if (shortage == SHORTAGE_FULL)
            doubt_if_it_had_room(verdict, &figures);
        json_put_count(facts, "cached_bytes", figures.cached);
        draw_bar(&verdict->memory, &figures);
        if (shortage == SHORTAGE_NEIGHBOR)
            name_neighbor(verdict, &figures, context);
        look_inside(verdict, &sum, shortage);
        if (shortage != SHORTAGE_FRAGMENTED)
            weigh_hint(verdict, figures.cached);
    } else if (figures.total <= 0) {
        find_neighbor_in_readings(verdict, &figures, rules, context);
    }
    /* Without the figures, a neighbor or fragmentation cannot be ruled out. */
    if (figures.total <= 0 || figures.requested < 0 ||
        (figures.own < 0 && figures.requested <= figures.total))
        verdict->cause.confidence = MIN(verdict->cause.confidence, CONFIDENCE_LIKELY);
    vec_free(&figures.holders);
}
