#include "record/stop_on.h"

#include "base/text.h"
#include "record/record.h"

const struct rule *stop_on_rule(const struct rules *rules, const char *id)
{
    AUTO_FREE char *event = text_format("stopped-on-%s", id);
    return rules_event(rules, event);
}

static bool has(const json_t *event, const char *key)
{
    return json_is_true(json_object_get(event, key));
}

/* The output's own finding may stand for this one, and only the supervisor has read the file. */
static void share_checkpoint(struct evidence *evidence, const struct finding *seen)
{
    static const char *const names[] = {"checkpoint", "checkpoint_path"};
    vec_each(other, &evidence->findings.all) {
        if (finding_cause(*other) != finding_cause(seen) || !(*other)->lasting || (*other)->sighted)
            continue;
        for (size_t i = 0; i < countof(names); i++)
            json_object_set((*other)->facts, names[i], json_object_get(seen->facts, names[i]));
    }
}

void stop_on_take_warning(struct evidence *evidence, struct finding *seen, const json_t *event)
{
    if (!has(event, "warning"))
        return;
    seen->lasting = true;
    if (has(event, "checked"))
        share_checkpoint(evidence, seen);
    const struct rule *ruling = stop_on_rule(evidence->rules, finding_cause(seen)->id);
    if (!ruling || !has(event, "ended"))
        return;
    seen->incident = seen->rule;
    seen->rule = ruling;
    seen->role = ruling->role;
    json_object_set_new(seen->facts, "stop_on", json_true());
}

bool stop_on_ended(const json_t *events, int64_t attempt)
{
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        if (has(event, "warning") && has(event, "ended") &&
            json_get_count(event, "attempt") == attempt)
            return true;
    }
    return false;
}
