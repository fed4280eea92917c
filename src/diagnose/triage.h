/* Many jobs' verdicts, grouped by cause and by host. */
#pragma once

#include "diagnose/verdict.h"

struct triage_job {
    char *path;
    struct verdict verdict;
};

struct triage_group {
    char *name;            /* the cause's id, or the host */
    struct strings paths;  /* of the failed jobs in it */
    struct strings names;  /* for each of those, the run's name, or "" */
    struct strings causes; /* their distinct ids */
    size_t machine_faults; /* jobs whose cause a machine can bring about */
    bool suspect;          /* a host with clearly more of those than the others */
};

struct triage_groups {
    struct triage_group *items;
    size_t count, capacity;
};

struct triage {
    VEC(struct triage_job) jobs;
    size_t by_outcome[OUTCOME_COUNT];
    struct triage_groups by_cause, by_host; /* largest first, once finished */
    struct strings hosts;                   /* all on which a job is known to have run */
    struct strings unreadable;              /* a message for each */
};

/* The name of a recorded run that has one, and else the path. */
const char *triage_label(const struct triage_job *job);
/* Takes over the verdict. */
void triage_add(struct triage *triage, const char *path, struct verdict verdict);
void triage_finish(struct triage *triage);
void triage_free(struct triage *triage);
