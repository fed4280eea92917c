/* The parts of an HTML report. Its looks are in page.css; it has no script and loads nothing. */
#pragma once

#include "diagnose/verdict.h"
#include "report/markup.h"

void html_begin(struct markup *page, const char *kind, const char *title);
void html_end(struct markup *page);
/* A failed job's verdict in short, with no heading, for a page of many. */
void html_brief(struct markup *page, const struct verdict *verdict);
void html_ranks(struct markup *page, const struct verdict *verdict);
/* The "loss" of a history, and how its "ranks" spend a step. Either may be missing. */
void html_loss(struct markup *page, const json_t *curve);
void html_splits(struct markup *page, const json_t *ranks);
/* Those two, and the charts of a recorded run. */
void html_history(struct markup *page, const json_t *history);

/* `part` of `whole`, from 0 to 100 whatever they are. */
static inline double html_percent(double part, double whole)
{
    return part > 0 && whole > 0 ? 100 * MIN(part / whole, 1) : 0;
}
