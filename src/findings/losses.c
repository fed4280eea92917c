#include "findings/losses.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "findings/divergence.h"
#include "findings/loss_reader.h"

/* A warning, and the lines that show it. */
struct shown {
    json_t *sighting; /* NULL where there is none */
    struct moment first, last;
    int64_t readings;
    const struct streak *streak; /* for a NaN */
};

static const struct loss_reader *current(const struct evidence *evidence)
{
    const struct loss_reader *open = evidence->open_losses;
    return open && open->latest.line ? open : evidence->losses;
}

static int64_t steps_of_job(const struct moment *latest)
{
    struct position at = latest->position;
    bool within_epoch = at.total >= 0 && at.epoch > 1 && !at.global;
    return latest->steps == at.step && !within_epoch ? at.step : at.global ? at.step : -1;
}

void losses_take_unprinted(struct evidence *evidence, const char *text, int64_t offset,
                           int64_t left_out)
{
    loss_reader_take_unprinted(evidence->open_losses, text, offset, left_out);
}

struct losses_latest losses_latest(const struct evidence *evidence)
{
    const struct loss_reader *reader = current(evidence);
    if (!reader)
        return (struct losses_latest){.position = POSITION_UNKNOWN, .steps = -1};
    return (struct losses_latest){reader->loss,
                                  reader->grad_norm,
                                  reader->loss_scale,
                                  reader->latest.position,
                                  steps_of_job(&reader->latest),
                                  reader->series.readings};
}

json_t *losses_curve(const struct evidence *evidence)
{
    const struct loss_reader *reader = current(evidence);
    const struct series *main = reader ? series_main(&reader->series) : NULL;
    if (!main)
        return NULL;
    const struct streak *nan = &reader->nans.loss;
    return curve_to_json(&main->curve,
                         nan->count && !nan->doubtful && !nan->undated ? &nan->first : NULL);
}

static void put_checkpoint(json_t *facts, const struct loss_reader *reader,
                           const struct moment *onset)
{
    if (!reader->out_of_order)
        saves_put_before(facts, &reader->saves, onset);
}

/* The series that has diverged, or NULL. */
static const struct series *find_diverged(const struct loss_reader *reader, bool ended,
                                          struct divergence *found)
{
    const struct series *candidates[] = {series_main(&reader->series),
                                         series_successor(&reader->series)};
    for (size_t i = 0; i < countof(candidates) && !reader->contest; i++) {
        const struct series *series = candidates[i];
        if (series && divergence_find(&series->curve, ended, found) &&
            (found->exploded || !series->partial))
            return series;
    }
    return NULL;
}

static struct shown find_nan(const struct loss_reader *reader, bool ended)
{
    struct nan_finding found = nan_watch_find(&reader->nans, ended);
    if (!found.event)
        return (struct shown){0};
    const struct streak *streak = found.streak;
    if (text_equal(found.event, "loss-nan-at-the-end")) {
        AUTO_FREE char *when = moment_describe(&streak->first);
        json_t *sighting = json_pack("{ss s{ss}}", "what", found.event, "facts", "seen_at", when);
        return (struct shown){sighting, streak->first, streak->last, streak->count, streak};
    }
    json_t *facts = json_object();
    moment_put_onset(facts, &streak->first);
    if (streak->sound.loss.known) {
        AUTO_FREE char *when = moment_describe(&streak->sound.moment);
        json_put_text(facts, "last_finite", when);
        moment_put_figure(facts, "last_loss", streak->sound.loss.value);
    }
    if (reader->nans.scale.count)
        moment_put_figure(facts, "loss_scale", reader->nans.latest_scale);
    if (reader->nans.loss.count && reader->nans.shown_as_zero)
        json_object_set_new(facts, "printed_as_zero", json_true());
    /* Where the loss climbed first, a checkpoint from during the climb is no use either. */
    struct divergence climb;
    bool climbed = text_equal(found.event, "loss-nan") && find_diverged(reader, true, &climb);
    if (climbed) {
        AUTO_FREE char *since = moment_describe(&climb.onset);
        json_put_text(facts, "climbing_since", since);
        moment_put_figure(facts, "from_loss", climb.from);
    }
    put_checkpoint(facts, reader, climbed ? &climb.onset : &streak->first);
    json_t *sighting = json_pack("{ss so}", "what",
                                 climbed ? "loss-nan-after-a-climb" : found.event, "facts", facts);
    return (struct shown){sighting, streak->first, streak->last, streak->count, streak};
}

static struct shown find_divergence(const struct loss_reader *reader, bool ended)
{
    struct divergence found;
    const struct series *series = find_diverged(reader, ended, &found);
    /* The warning of the NaN tells of the climb before it. */
    if (!series || text_equal(nan_watch_find(&reader->nans, ended).event, "loss-nan"))
        return (struct shown){0};
    json_t *facts = json_object();
    moment_put_onset(facts, &found.onset);
    moment_put_figure(facts, "from_loss", found.from);
    moment_put_figure(facts, "to_loss", found.to);
    put_checkpoint(facts, reader, &found.onset);
    json_t *sighting = json_pack("{ss so}", "what", "loss-diverged", "facts", facts);
    return (struct shown){sighting, found.onset, series->last, found.readings, NULL};
}

static struct shown find(const struct loss_reader *reader, enum losses_warning warning, bool ended)
{
    return warning == LOSSES_NAN ? find_nan(reader, ended) : find_divergence(reader, ended);
}

json_t *losses_sighting(const struct evidence *evidence, enum losses_warning warning)
{
    const struct loss_reader *reader = current(evidence);
    return reader ? find(reader, warning, false).sighting : NULL;
}

static struct finding make_finding(const struct evidence *evidence, const struct shown *shown)
{
    const struct rule *rule = rules_event(evidence->rules, json_get_text(shown->sighting, "what"));
    int64_t line = MAX(shown->first.line, 0);
    const char *text = shown->streak && line ? shown->streak->text : NULL;
    struct finding finding = {
        .rule = rule,
        .role = ROLE_WARNING,
        .place = {shown->streak ? shown->streak->origin : ORIGIN_UNKNOWN, line, shown->first.offset,
                  shown->first.offset},
        .text = text_copy(text),
        .excerpt = text ? text_format("%lld\t%s\n", (long long)line, text) : NULL,
        .facts = json_incref(json_object_get(shown->sighting, "facts")),
    };
    finding_count(&finding, &finding.place, -1);
    finding.count = MAX(shown->readings, 1);
    finding.last_end = shown->last.offset;
    finding.last_line = MAX(shown->last.line, 0);
    return finding;
}

void losses_conclude(struct evidence *evidence, struct loss_reader *reader,
                     struct finding found[static LOSSES_WARNING_COUNT])
{
    for (enum losses_warning warning = 0; warning < LOSSES_WARNING_COUNT; warning++) {
        struct shown shown = find(reader, warning, true);
        found[warning] = shown.sighting ? make_finding(evidence, &shown) : (struct finding){0};
        json_decref(shown.sighting);
    }
    losses_keep_richer(evidence, reader);
}

void losses_keep_richer(struct evidence *evidence, struct loss_reader *reader)
{
    const struct loss_reader *kept = evidence->losses;
    if (!reader)
        return;
    evidence->has_long_curve |= reader->series.readings >= CURVE_POINTS;
    bool richer = kept ? reader->series.readings > kept->series.readings : reader->latest.line != 0;
    loss_reader_free(richer ? evidence->losses : reader);
    evidence->losses = richer ? reader : evidence->losses;
}

bool losses_made(const struct finding *finding)
{
    static const char *const events[] = {
        "loss-nan",        "loss-nan-after-a-climb", "loss-nan-from-the-start", "gradients-nan",
        "loss-scale-died", "loss-diverged",          "loss-nan-at-the-end"};
    return finding->rule->event && text_index(finding->rule->event, events, countof(events)) >= 0;
}

static bool has_recovered(const struct loss_reader *reader, const struct finding *sighted)
{
    if (!reader || !reader->loss.known || !isfinite(reader->loss.value))
        return false;
    const struct series *main = series_main(&reader->series);
    if (!text_equal(sighted->rule->event, "loss-diverged"))
        return nan_watch_is_calm(&reader->nans);
    return main && main->curve.level <= 2 * json_get_number(sighted->facts, "from_loss");
}

/* The output that a node passed on has only the end of a bar, whose every loss that node has. */
static bool is_dated_by_another(const struct evidence *evidence, const struct finding *finding)
{
    if (!text_equal(finding->rule->event, "loss-nan-at-the-end"))
        return false;
    vec_each(other, &evidence->findings.all) {
        if (losses_made(*other) && (*other)->rule != finding->rule && !(*other)->sighted &&
            !(*other)->restarted && finding_cause(*other) == finding_cause(finding))
            return true;
    }
    return false;
}

/* The finding that a log's losses made of this cause; or else the latest such event's; or NULL. */
static struct finding *find_keeper(const struct evidence *evidence, const struct cause *cause)
{
    struct finding *keeper = NULL;
    vec_each(slot, &evidence->findings.all) {
        struct finding *finding = *slot;
        if (losses_made(finding) && finding_cause(finding) == cause && !finding->restarted &&
            (!keeper || keeper->sighted))
            keeper = finding;
    }
    return keeper;
}

static bool is_needless(const struct evidence *evidence, struct finding *finding)
{
    if (is_dated_by_another(evidence, finding))
        return true;
    bool told_by_a_line =
        !finding->rule->event && finding->rule->role == ROLE_WARNING && !finding->is_exception;
    if (!told_by_a_line && !(finding->sighted && losses_made(finding)))
        return false;
    struct finding *keeper = find_keeper(evidence, finding_cause(finding));
    if (keeper == finding)
        return has_recovered(evidence->losses, finding);
    /* The supervisor saw the onset, which may be in the part of the output that was not kept. */
    if (keeper && finding->sighted && !keeper->sighted && evidence->losses &&
        (evidence->losses->lost_a_part || evidence->losses->left_out)) {
        json_auto_t *now = json_incref(json_object_get(keeper->facts, "to_loss"));
        json_object_clear(keeper->facts);
        json_object_update(keeper->facts, finding->facts);
        if (now)
            json_object_set(keeper->facts, "to_loss", now);
        keeper->rule = finding->rule;
    }
    return keeper;
}

void losses_reconcile(struct evidence *evidence)
{
    struct findings *findings = &evidence->findings;
    for (size_t i = 0; i < findings->all.count;) {
        struct finding **slot = &findings->all.items[i];
        if (!is_needless(evidence, *slot)) {
            i++;
            continue;
        }
        finding_clear(*slot);
        free(*slot);
        memmove(slot, slot + 1, (--findings->all.count - i) * sizeof *slot);
    }
}
