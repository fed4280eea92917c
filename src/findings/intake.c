#include "findings/intake.h"

#include <string.h>

#include "base/text.h"
#include "findings/attention.h"
#include "findings/exception_chain.h"
#include "findings/loss_reader.h"
#include "findings/losses.h"
#include "findings/tally.h"
#include "log/cursor.h"
#include "log/logger.h"
#include "log/reader.h"
#include "log/terminal.h"
#include "rules/facts.h"

enum {
    /* The widths to which lines are wrapped. */
    WRAPPED_MIN = 60,
    WRAPPED_MAX = 200,
    /* How much is shown of a line, and of what stands before its match. */
    TEXT_MAX = 1000,
    LEAD_MAX = 120,
    /* A traceback this soon after a line is about it. A line or two, or the top of a box. */
    LENDING_BYTES = 320,
    /* The verdict tells of a stack that lost more than this. */
    LONG_STACK_BYTES = 64 * 1024,
    SIGNALLED_SLOTS = 4096,
    /* A log of no more lines than this may be a message that was pasted with no exception's type.
     */
    PASTED_LINES = 30,
};

struct intake {
    struct evidence *evidence;
    struct scanner scanner;
    struct attention attention;
    struct reader *reader;
    struct tally tally;
    struct finding *latest_line;
    bool unclaimed;
    int64_t signalled[SIGNALLED_SLOTS]; /* processes that their launcher told to end */
    /* The line before, in case this one is the rest of it. */
    struct buf previous;
    struct place previous_place;
    const struct rule *previous_rule;
    struct buf pasted; /* the first line that a rule would know as an exception's message */
    struct place pasted_place;
};

/*
 * Tallies an occurrence, and has what follows it read in full. Returns its finding where that has
 * details to be filled in; else NULL.
 */
static struct finding *fold(struct intake *intake, struct finding seen, int64_t sequence)
{
    intake->tally.skips_between_warnings = attention_puts_off(&intake->attention);
    struct tallied tallied = tally_add(&intake->tally, seen, sequence);
    attention_note_finding(&intake->attention, &seen, tallied.finding);
    return tallied.first ? tallied.finding : NULL;
}

static int64_t *signalled_slot(struct intake *intake, int64_t pid)
{
    return &intake->signalled[pid % SIGNALLED_SLOTS];
}

/* Leaves out a progress bar, a logger's header, or whatever else stands long before a match. */
static const char *message_start(const char *text, const char *match)
{
    const char *bracket = memrchr(text, ']', (size_t)(match - text));
    if (bracket && (logger_starts_record(text) || bracket - text > LEAD_MAX))
        text = bracket + 1 + strspn(bracket + 1, ": ");
    const char *space = match - text > LEAD_MAX ? memchr(match - LEAD_MAX, ' ', LEAD_MAX) : NULL;
    return MIN(space ? space + 1 : text, match);
}

/* The rule's role, unless the line's level or the launcher's own signal makes less of it. */
static enum role role_of_line(struct intake *intake, const struct match *match, const char *text,
                              int64_t pid)
{
    const struct rule *rule = match->rule;
    /* Far back in a very long line, a level is some other record's. */
    size_t from = match->start > TEXT_MAX / 2 ? match->start - TEXT_MAX / 4 : 0;
    bool heeds_level = rule->role > ROLE_RULING && rule->role < ROLE_EXIT && !rule->severe;
    if (intake->unclaimed || (heeds_level && logger_is_mild(text + from, match->end - from)))
        return ROLE_WARNING;
    bool told_to_end = pid > 0 && *signalled_slot(intake, pid) == pid;
    return told_to_end && rule->role > ROLE_CAUSE ? ROLE_EXIT : rule->role;
}

static void note_signalled(struct intake *intake, const struct rule *rule)
{
    if (rule->role != ROLE_EXIT || !rule->regex.pattern)
        return;
    int64_t pid = facts_read_number(&rule->regex, "signalled_pid");
    if (pid > 0)
        *signalled_slot(intake, pid) = pid;
}

static void add_line_finding(struct intake *intake, const struct match *match, const char *text,
                             const struct place *place)
{
    struct finding seen = {.rule = match->rule, .place = *place, .variety = match_group(match)};
    match_origin(match, &seen.place.origin);
    evidence_note_process(intake->evidence, &seen.place.origin);
    seen.role = role_of_line(intake, match, text, seen.place.origin.pid);
    seen.unclaimed = intake->unclaimed;
    note_signalled(intake, match->rule);

    struct finding *finding = fold(intake, seen, match_sequence(match, &seen.place.origin));
    if (!finding)
        return;
    const char *start = message_start(text, text + match->start);
    finding->text = text_copy_n(start, strnlen(start, TEXT_MAX));
    finding->excerpt = text_format("%lld\t%s\n", (long long)place->line, finding->text);
    finding->message = text_copy(finding->text);
    finding->incident = match->incident;
    finding->facts = match_facts(match);
    intake->latest_line = finding;
}

static struct match match_line(struct intake *intake, enum subject_kind kind, const char *text,
                               size_t length)
{
    struct subject subject = {kind, text, length, length, kind == SUBJECT_EXCEPTION ? "" : NULL};
    return match_text(intake->evidence->rules, &subject, &intake->evidence->context);
}

/* The rest of a line may hold the rank and the figures that its finding lacks. */
static void complete_latest(struct intake *intake, const struct match *match)
{
    struct finding *finding = intake->latest_line;
    if (!finding || finding->rule != match->rule ||
        finding->place.offset != intake->previous_place.offset)
        return;
    json_auto_t *facts = match_facts(match);
    json_object_update_missing(finding->facts, facts);
    struct origin origin = ORIGIN_UNKNOWN;
    match_origin(match, &origin);
    origin_complete(&finding->place.origin, &origin);
    rank_set_add(&finding->ranks, origin_rank(&finding->place.origin));
}

/*
 * Tries the line as the rest of the one before, wrapped at a space or in mid-word. This is for logs
 * with too few wrapped lines to have been restored.
 */
static void match_wrapped(struct intake *intake, const struct segment *segment)
{
    struct buf *previous = &intake->previous;
    bool own_record = segment->stamped && (origin_time_is_exact(&segment->place.origin) ||
                                           intake->previous_place.origin.time > 0);
    if (previous->length < WRAPPED_MIN || segment->place.line != intake->previous_place.line + 1 ||
        own_record)
        return;
    size_t length = previous->length;
    for (size_t gap = 0; gap < 2; gap++) {
        buf_set_length(previous, length);
        buf_repeat(previous, ' ', gap);
        buf_add(previous, segment->text, strnlen(segment->text, WRAPPED_MAX));
        struct match match = match_line(intake, SUBJECT_LINE, previous->data, previous->length);
        if (!match.rule || !role_bears_on_failure(match.rule->role))
            continue;
        if (match.rule == intake->previous_rule) {
            complete_latest(intake, &match);
        } else if (match.rule->role != ROLE_WARNING) {
            add_line_finding(intake, &match, previous->data, &intake->previous_place);
            return;
        }
    }
}

static bool note_progress(struct intake *intake, const struct segment *segment, size_t length)
{
    const struct rule *rule = match_progress(intake->evidence->rules, segment->text, length);
    evidence_observe(intake->evidence, rule);
    if (rule)
        timeline_add_progress(&intake->tally.timeline, &segment->place, segment->text);
    return rule;
}

/* A line such as "rank 2 has pid 4711" says who a process is, which a shell's report does not. */
static void note_introduction(struct intake *intake, const struct rule *sign,
                              const struct origin *writer)
{
    struct origin origin = ORIGIN_UNKNOWN;
    facts_read_origin(&sign->regex, &origin);
    /* Where the prefix differs, the number is within some group, or is another rank's. */
    if (writer->rank >= 0 && writer->rank != origin.rank)
        return;
    roster_add(&intake->evidence->roster, &origin);
    evidence_note_process(intake->evidence, &origin);
}

static void keep_if_pasted_message(struct intake *intake, const struct segment *segment,
                                   size_t length)
{
    if (intake->pasted.length || segment->place.line > PASTED_LINES ||
        logger_is_mild(segment->text, length))
        return;
    const struct rule *rule = match_line(intake, SUBJECT_EXCEPTION, segment->text, length).rule;
    if (rule && role_bears_on_failure(rule->role) && !rule->last_resort) {
        buf_add(&intake->pasted, segment->text, length);
        intake->pasted_place = segment->place;
    }
}

static void read_line(struct intake *intake, const struct segment *segment, enum subject_kind kind)
{
    size_t length = strlen(segment->text);
    struct match match = match_line(intake, kind, segment->text, length);
    const struct rule *rule = match.rule;
    bool benign = rule && rule->role == ROLE_BENIGN;
    evidence_observe(intake->evidence, rule);
    if (match.introduction)
        note_introduction(intake, match.introduction, &segment->place.origin);
    if (rule && role_bears_on_failure(rule->role))
        add_line_finding(intake, &match, segment->text, &segment->place);
    else if (rule && !benign)
        timeline_add_sign(&intake->tally.timeline, rule->role, &segment->place);

    if ((!rule || benign) && !attention_seeks_progress(&intake->attention)) {
        buf_set_length(&intake->previous, 0);
        return;
    }
    bool progress = (!rule || benign) && note_progress(intake, segment, length);
    if (progress)
        attention_note_progress(&intake->attention);
    bool may_be_wrapped = kind == SUBJECT_LINE && !progress && !benign;
    if (may_be_wrapped && !rule) {
        match_wrapped(intake, segment);
        keep_if_pasted_message(intake, segment, length);
    }
    if (!progress && (!rule || benign))
        timeline_add_line(&intake->tally.timeline, &segment->place, segment->text);
    buf_set_length(&intake->previous, 0);
    if (may_be_wrapped && length <= WRAPPED_MAX) {
        buf_add(&intake->previous, segment->text, length);
        intake->previous_place = segment->place;
        intake->previous_rule = rule;
    }
}

static void on_line(void *context, const struct segment *segment, enum line_kind kind)
{
    struct intake *intake = context;
    roster_add(&intake->evidence->roster, &segment->place.origin);
    if (kind == LINE_RAISES) {
        /* Chains come late and out of order, which would leave gaps that look like calm. */
        timeline_add_trouble(&intake->tally.timeline, &segment->place);
    } else if (kind == LINE_IN_STACK) {
        match_line(intake, SUBJECT_IN_STACK, segment->text, strlen(segment->text));
    } else {
        read_line(intake, segment, kind == LINE_PLAIN ? SUBJECT_LINE : SUBJECT_IN_MESSAGE);
    }
}

/* A program that logs an error and then its traceback gives the line a frame. */
static void lend_frame(struct intake *intake, const struct chain *chain,
                       const struct exception *exception)
{
    struct finding *line = intake->latest_line;
    if (!line || line->frame || !exception->frame.line)
        return;
    bool logged_error = !line->is_exception && !line->rule->death && line->role <= ROLE_VAGUE;
    bool just_before =
        line->place.offset <= chain->start && chain->start - line->place.end <= LENDING_BYTES;
    if (!logged_error || !just_before)
        return;
    line->frame = memcpy(mem_alloc(sizeof *line->frame), &exception->frame, sizeof *line->frame);
}

static void on_chain(void *context, const struct chain *chain)
{
    struct intake *intake = context;
    struct evidence *evidence = intake->evidence;
    struct exception_chain matched;
    evidence->cut_a_stack |= chain->dropped > LONG_STACK_BYTES;
    exception_chain_read(&matched, chain, evidence);
    lend_frame(intake, chain, &chain->items[matched.speaker]);
    for (size_t i = 0; i < chain->count; i++) {
        struct finding *seen = &matched.findings[i];
        evidence_observe(intake->evidence, seen->rule);
        struct finding *finding =
            seen->rule && role_bears_on_failure(seen->role)
                ? fold(intake, exception_chain_outline(seen), seen->lowest_sequence)
                : NULL;
        if (finding)
            exception_chain_describe(&matched, chain, i, finding);
    }
    exception_chain_free(&matched);
}

static void on_raw_line(void *context, const struct raw_line *line)
{
    struct intake *intake = context;
    loss_reader_notice(intake->evidence->open_losses, line);
    if (reader_add(intake->reader, line))
        attention_start(&intake->attention);
}

static void on_raw_lines(void *context, const struct raw_lines *lines)
{
    struct intake *intake = context;
    skimmer_pass(&intake->evidence->open_losses->skimmer, lines);
    attention_pass(&intake->attention, lines);
}

/* It comes out of order, so only progress is taken from it. */
static void on_late_line(void *context, const struct raw_line *line)
{
    struct intake *intake = context;
    AUTO_BUF text = {0};
    terminal_clean(&text, line->text, line->length);
    struct segment segment = {.place = {ORIGIN_UNKNOWN, line->number, line->offset,
                                        line->offset + (int64_t)line->length}};
    segment.text = skip_spaces(prefix_strip(buf_text(&text), &segment.place.origin));
    note_progress(intake, &segment, strlen(segment.text));
}

struct intake *intake_new(struct evidence *evidence, const struct origin *origin)
{
    struct intake *intake = mem_alloc(sizeof *intake);
    intake->evidence = evidence;
    evidence->context.wins = mem_alloc(evidence->rules->all.count * sizeof(uint16_t));
    intake->tally.job = &evidence->findings;
    intake->tally.source = evidence->sources.count - 1;
    intake->tally.logs_in_order = evidence->logs_in_order;
    intake->scanner = (struct scanner){.prefilter = evidence->rules->scan,
                                       .deliver = on_raw_line,
                                       .pass = on_raw_lines,
                                       .context = intake};
    evidence->open_losses = loss_reader_new(origin, evidence->live, !evidence->has_long_curve);
    intake->reader = reader_new((struct reader_sink){on_line, on_chain, intake}, origin);
    intake->attention = (struct attention){&intake->scanner, on_late_line, .context = intake};
    attention_start(&intake->attention);
    return intake;
}

void intake_feed(struct intake *intake, const char *bytes, size_t length)
{
    scanner_feed(&intake->scanner, bytes, length);
}

void intake_skip_to(struct intake *intake, int64_t line, int64_t offset)
{
    struct scanner *scanner = &intake->scanner;
    if (offset <= scanner->offset + (int64_t)scanner->partial.length)
        return;
    scanner_finish(scanner);
    loss_reader_finish(intake->evidence->open_losses, scanner->offset);
    intake->evidence->open_losses->lost_a_part = true;
    scanner->offset = offset;
    scanner->newlines = line - 1;
    attention_start(&intake->attention);
}

void intake_note_late(struct intake *intake, int64_t offset, int64_t bytes)
{
    intake->tally.timeline.late_from = offset;
    intake->tally.timeline.late_until = offset + bytes;
}

void intake_mark_unclaimed(struct intake *intake)
{
    intake->unclaimed = true;
}

size_t intake_news(const struct intake *intake)
{
    return intake->tally.findings.count;
}

/* Nothing says that it was raised, so it is only a warning. */
static void read_as_pasted_message(struct intake *intake)
{
    struct buf *text = &intake->pasted;
    const struct timeline *timeline = &intake->tally.timeline;
    if (!text->length || intake->scanner.newlines > PASTED_LINES || intake_news(intake) ||
        timeline->mark_count || timeline->done || timeline->epilogue)
        return;
    struct match match = match_line(intake, SUBJECT_EXCEPTION, text->data, text->length);
    if (!match.rule || !role_bears_on_failure(match.rule->role))
        return;
    add_line_finding(intake, &match, text->data, &intake->pasted_place);
    vec_each(finding, &intake->tally.findings)
        (*finding)->role = ROLE_WARNING;
}

static void add_loss_findings(struct intake *intake)
{
    struct finding found[LOSSES_WARNING_COUNT];
    loss_reader_finish(intake->evidence->open_losses, intake->scanner.offset);
    losses_conclude(intake->evidence, steal(intake->evidence->open_losses), found);
    for (size_t i = 0; i < countof(found); i++) {
        if (found[i].rule)
            tally_add_lasting(&intake->tally, found[i]);
    }
}

void intake_finish(struct intake *intake)
{
    struct evidence *evidence = intake->evidence;
    struct scanner *scanner = &intake->scanner;
    struct timeline *timeline = &intake->tally.timeline;
    scanner_finish(scanner);
    attention_finish(&intake->attention);
    reader_finish(intake->reader);
    add_loss_findings(intake);
    read_as_pasted_message(intake);
    tally_finish(&intake->tally,
                 &(struct place){.line = scanner->newlines, .offset = scanner->offset});
    evidence->saw_done |= timeline_is_of_last_run(timeline, timeline->done);
    evidence->saw_epilogue |= timeline_is_of_last_run(timeline, timeline->epilogue);
    evidence->cut_a_line |= scanner->cut_a_line;
    buf_free(&intake->previous);
    buf_free(&intake->pasted);
    free(steal(evidence->context.wins));
    free(intake);
}
