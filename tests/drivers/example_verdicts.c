/* Prints a line of JSON for each example of each built-in rule: its verdict, trace and text. */
#include <stdio.h>
#include <string.h>

#include "diagnose/diagnose.h"
#include "report/format.h"

static void print_verdict(struct rules *rules, const char *log)
{
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence_open(&evidence, "example", NULL);
    evidence_feed(&evidence, log, strlen(log));
    AUTO_VERDICT verdict = diagnose(&evidence);
    AUTO_BUF text = {0};
    text_report_verdict(&text, &verdict, false);
    json_auto_t *all = json_pack("[ooo]", json_report_verdict(&verdict), json_report_why(&verdict),
                                 json_text(buf_text(&text)));
    json_dumpf(all, stdout, 0);
    putchar('\n');
}

int main(void)
{
    AUTO_RULES rules = {0};
    struct error error;
    if (!rules_load(&rules, NULL, &error))
        return 1;
    vec_each(rule, &rules.all) {
        vec_each(log, &(*rule)->match)
            print_verdict(&rules, *log);
        vec_each(log, &(*rule)->no_match)
            print_verdict(&rules, *log);
    }
    return fflush(stdout) != 0;
}
