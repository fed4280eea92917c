/* Any bytes as a log, through to the verdict and each of its reports. */
#include "fuzz.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/diagnose.h"
#include "findings/losses.h"
#include "log/export.h"
#include "log/restore.h"
#include "report/format.h"

static void feed(void *evidence, const char *bytes, size_t length)
{
    evidence_feed(evidence, bytes, length);
}

static struct verdict explain(struct rules *rules, const char *log, size_t length, size_t block,
                              json_t **curve)
{
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence_open(&evidence, "job.log", NULL);
    struct restorer restorer =
        restorer_new(log, length, export_detect(log, length), feed, &evidence);
    for (size_t at = 0; at < length; at += block)
        restorer_feed(&restorer, log + at, MIN(block, length - at));
    restorer_finish(&restorer);
    evidence_close(&evidence);
    *curve = losses_curve(&evidence);
    return diagnose(&evidence);
}

static void require_printable(const struct buf *report)
{
    AUTO_FREE char *printable = text_printable(buf_text(report));
    REQUIRE(strlen(printable) == report->length && text_equal(printable, buf_text(report)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct rules rules;
    struct error error;
    REQUIRE(rules.all.count || rules_load(&rules, NULL, &error));

    AUTO_BUF saved = {0};
    AUTO_BUF unpacked = {0};
    buf_add(&saved, (const char *)data, size);
    if (export_detect((const char *)data, size) == EXPORT_WHOLE)
        REQUIRE(export_unpack(&unpacked, &saved, &error) || error.message[0]);

    json_auto_t *curve = NULL;
    json_auto_t *same_curve = NULL;
    AUTO_VERDICT whole = explain(&rules, (const char *)data, size, size, &curve);
    AUTO_VERDICT pieced = explain(&rules, (const char *)data, size, 1 + size % 61, &same_curve);
    REQUIRE(curve == same_curve || json_equal(curve, same_curve));
    json_auto_t *json = json_report_verdict(&whole);
    json_auto_t *same = json_report_verdict(&pieced);
    REQUIRE(json_equal(json, same));
    REQUIRE(json_is_object(json_object_get(json, "cause")) == (whole.outcome == OUTCOME_FAILED));

    AUTO_BUF reports = {0};
    text_report_verdict(&reports, &whole, false);
    markdown_report_verdict(&reports, &whole);
    html_report_verdict(&reports, &whole);
    require_printable(&reports);
    return 0;
}
