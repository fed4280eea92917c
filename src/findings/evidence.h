/* All that is known of one job: the findings in its logs, and what a supervisor saw of it. */
#pragma once

#include "findings/finding.h"
#include "findings/roster.h"
#include "log/source.h"
#include "rules/match.h"

/* How the job ended, where that is known from outside its logs. */
enum ending { ENDING_UNKNOWN, ENDING_RUNNING, ENDING_SUCCESS, ENDING_FAILURE };

struct evidence;

/* Whether a later exception of a chain speaks for it, in place of an earlier one. */
typedef bool chain_judge(const struct evidence *evidence, struct finding *later,
                         struct finding *earlier, enum link link);

/* A sighting that is no finding by itself, but says what lay behind a report of a death. */
struct settlement {
    const struct rule *rule;
    json_t *facts;
};

/* The rules must outlive this and its verdicts. */
struct evidence {
    struct rules *rules;
    chain_judge *takes_over;
    struct context context;
    struct findings findings;
    VEC(struct settlement) settlements;
    bool logs_in_order;     /* they are opened in the order in which they failed */
    struct strings sources; /* their names */
    struct intake *intake;  /* of the log being read */
    bool live;              /* that log is fed as the job writes it */
    /* Of that log, and of the closed one that printed most; or NULL. Ask through losses.h. */
    struct loss_reader *open_losses, *losses;
    bool has_long_curve; /* a closed log had many losses */
    enum ending ending;
    VEC(struct origin) processes; /* those whose rank is known together with their host or pid */
    struct roster roster;
    /*
     * What a recorded run and its last success were made of, or NULL. Each key may be missing:
     * "command", "variables", "driver", "code", "python", "python_version" and "packages". Their
     * forms are those of the events in docs/record-format.md.
     */
    json_t *setup, *last_success;
    /* Of a recorded run's latest attempt, as arrays of events: what probes saw, and who ended. */
    json_t *reports, *process_ends;
    int64_t steps;  /* the most optimizer steps that a process of it took; 0 where none were seen */
    double seconds; /* that it ran for */
    struct strings unlisted_versions; /* the facts that choose advice, and that no report lists */
    bool saw_done, saw_epilogue, cut_a_line, cut_a_stack;
    /* Where set, told of each rule that fires and of each block that is read. */
    void (*on_rule)(void *context, const struct rule *rule);
    void (*on_bytes)(void *context, size_t length);
    void *observer_context;
};

#define AUTO_EVIDENCE CLEANUP(evidence_free) struct evidence

struct evidence evidence_new(struct rules *rules, chain_judge *takes_over);
void evidence_free(struct evidence *evidence);

/* Begins another log, ending the one before. `origin` is what is known of all of it, or NULL. */
void evidence_open(struct evidence *evidence, const char *name, const struct origin *origin);
void evidence_feed(struct evidence *evidence, const char *bytes, size_t length);
/* Ends the log being read, if there is one. */
void evidence_close(struct evidence *evidence);
/* Opens and feeds a whole file, or standard input for "-". */
enum source_result evidence_read(struct evidence *evidence, const char *path,
                                 const struct origin *origin, struct error *error);

/*
 * Takes something that a supervisor saw: {"what": EVENT, "facts": {...}} with, where known, "rank",
 * "local_rank", "host", "pid" and "frame". Close the logs first. An event that no rule names is
 * ignored. Returns the finding that it made, or NULL.
 */
struct finding *evidence_add_sighting(struct evidence *evidence, const json_t *sighting);

/* Takes the job's command, a list of words, as the fact `command` and as a line of context. */
void evidence_add_command(struct evidence *evidence, json_t *command);
/* Tells `on_rule`, where there is one and the rule is not NULL. */
void evidence_observe(const struct evidence *evidence, const struct rule *rule);

struct origin evidence_origin_of(const json_t *sighting);
/* Says that the job began afresh at an offset of a closed log: the one so named, or the first. */
void evidence_supersede(struct evidence *evidence, int64_t offset, const char *name);
/* Says that the job failed in the closed log so named, before it did in the others. */
void evidence_note_first_failure(struct evidence *evidence, const char *name);
/* Remembers who a process is, for findings that give only some of it. */
void evidence_note_process(struct evidence *evidence, const struct origin *origin);
/* Whether an event may be from the process at `origin`: nothing known of the two differs. */
bool evidence_may_be_from(const json_t *event, const struct origin *origin);
/* The latest report of a kind that may be from that process, or from any for NULL; or NULL. */
const json_t *evidence_last_report(const struct evidence *evidence, const char *kind,
                                   const struct origin *origin);
