#include "diagnose/diagnose.h"

#include "diagnose/compose.h"
#include "diagnose/loss_notes.h"
#include "diagnose/ranks.h"
#include "findings/losses.h"

struct evidence diagnose_begin(struct rules *rules)
{
    return evidence_new(rules, reason_takes_over);
}

struct verdict diagnose(struct evidence *evidence)
{
    evidence_close(evidence);
    losses_reconcile(evidence);
    ranks_identify(evidence);
    struct judgement judgement = reason(evidence);
    struct verdict verdict = compose_verdict(evidence, &judgement);
    loss_notes_add(&verdict, evidence, &judgement);
    verdict.history = json_pack("{so*}", "loss", losses_curve(evidence));
    trace_write(&judgement.trace, evidence, &verdict);
    judgement_free(&judgement);
    return verdict;
}
