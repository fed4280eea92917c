#include "diagnose/memory_sum.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnose/memory_inside.h"

/* A way out is offered only where it takes at most this share of the room: activations need some.
 */
#define OFFERED_SHARE 0.9
/* An estimated batch leaves the rest of its room for rounding and fragmentation. */
#define BATCH_SHARE 0.85
/* Bytes a parameter: in 4 bits with their scales; and LoRA's 1% more, trained at 16 bytes each. */
#define FOUR_BIT_BYTES 0.6
#define LORA_BYTES 0.16
/* The second step is the first with optimizer state, and a job may have two optimizers. */
enum { SETTLED_STEPS = 3, SHARDS_MAX = 1024 };

static int64_t figure(const struct memory_sum *sum, const char *name)
{
    return memory_figure_or_zero(sum->report, name);
}

static bool says(const struct memory_sum *sum, const char *name)
{
    return json_is_true(json_object_get(sum->report, name));
}

static bool in_phase(const struct memory_sum *sum, const char *phase)
{
    return text_equal(json_get_text(sum->report, "phase"), phase);
}

static int64_t fixed_cost(const struct memory_sum *sum)
{
    return sum->weights + sum->gradients + sum->buckets + sum->state;
}

struct memory_sum memory_sum_of(const json_t *report, int64_t others, int64_t spill)
{
    struct memory_sum sum = {.report = report};
    sum.room = figure(&sum, "reserved_bytes") + figure(&sum, "free_bytes");
    sum.limit = sum.room + others + spill;
    if (figure(&sum, "allowed_bytes")) {
        sum.room = MIN(sum.room, figure(&sum, "allowed_bytes"));
        sum.limit = MIN(sum.limit, figure(&sum, "allowed_bytes"));
    }
    sum.weights = figure(&sum, "weights_bytes") + figure(&sum, "weights_to_come");
    if (in_phase(&sum, "loading")) {
        /* How many more weights from_pretrained() has in store is not known. */
        if (says(&sum, "pretrained"))
            sum.weights += figure(&sum, "requested_bytes");
        sum.known = sum.room > 0 && sum.weights > sum.limit;
        return sum;
    }
    sum.gradients = figure(&sum, "gradients_bytes") + figure(&sum, "gradients_to_come");
    sum.state = figure(&sum, "optimizer_bytes") + figure(&sum, "optimizer_to_come");
    sum.buckets = figure(&sum, "buckets_bytes");
    sum.scratch = figure(&sum, "scratch_bytes");
    sum.known = sum.room > 0 && memory_inside_has_split(report) &&
                figure(&sum, "trained_parameters") &&
                (!says(&sum, "optimizer_unknown") || fixed_cost(&sum) > sum.limit);
    /* A job that has stepped with all of its state fits, by some means that the sum misses. */
    if (figure(&sum, "steps") && !figure(&sum, "optimizer_to_come") &&
        !in_phase(&sum, "optimizer") && memory_sum_no_batch_fits(&sum))
        sum.known = false;
    return sum;
}

bool memory_sum_no_batch_fits(const struct memory_sum *sum)
{
    return sum->known && fixed_cost(sum) + sum->scratch > sum->limit;
}

static void add_term(struct buf *out, const char *name, int64_t bytes, int64_t to_come)
{
    if (!bytes)
        return;
    buf_printf(out, "%s%s %s", out->length ? " + " : "", units_size(bytes).text, name);
    if (to_come)
        buf_add_text(out, to_come == bytes ? " (not allocated yet)" : " (partly allocated so far)");
}

static void add_sum_note(struct verdict *verdict, const struct memory_sum *sum)
{
    const char *optimizer = json_get_text(sum->report, "optimizer");
    AUTO_FREE char *state = text_format("of %s state", optimizer ? optimizer : "optimizer");
    AUTO_BUF terms = {0};
    add_term(&terms, "of weights", sum->weights, 0);
    add_term(&terms, "of gradients", sum->gradients, figure(sum, "gradients_to_come"));
    add_term(&terms, "for DDP's copy of the gradients", sum->buckets, 0);
    add_term(&terms, state, sum->state, figure(sum, "optimizer_to_come"));
    strings_adopt(&verdict->notes, text_format("Whatever the batch size, training needs %s%s: %s.",
                                               says(sum, "optimizer_unknown") ? "at least " : "",
                                               units_size(fixed_cost(sum)).text, buf_text(&terms)));
}

static bool offer(json_t *facts, const struct memory_sum *sum, const char *name, double bytes)
{
    bool fits = bytes <= OFFERED_SHARE * (double)sum->limit;
    if (fits)
        json_put_count(facts, name, (int64_t)bytes);
    return fits;
}

static void offer_shards(json_t *facts, const struct memory_sum *sum)
{
    /* Each GPU also gathers whole layers, so more is left free. */
    int64_t whole = fixed_cost(sum) - sum->buckets + sum->scratch;
    int64_t shards = 2;
    while (shards < SHARDS_MAX && whole / shards > sum->limit * 3 / 4)
        shards *= 2;
    if (offer(facts, sum, "with_shards_bytes", (double)whole / (double)shards))
        json_put_count(facts, says(sum, "sharded") ? "times_the_gpus" : "shards", shards);
}

static void offer_for_training(json_t *facts, const struct memory_sum *sum)
{
    int64_t fixed = fixed_cost(sum);
    double parameters = (double)figure(sum, "parameters");
    offer(facts, sum, "with_fused_bytes", (double)fixed);
    if (sum->buckets)
        offer(facts, sum, "with_bucket_views_bytes", (double)(fixed - sum->buckets + sum->scratch));
    int64_t values = figure(sum, "optimizer_values");
    if (values && values < sum->state && !says(sum, "sharded"))
        offer(facts, sum, "with_8bit_optimizer_bytes", (double)(fixed - sum->state + values));
    if (!says(sum, "optimizer_unknown"))
        offer_shards(facts, sum);
    if ((double)figure(sum, "trained_parameters") < parameters / 4)
        return;
    double frozen = MIN((double)sum->weights, 2 * parameters);
    if (!offer(facts, sum, "with_lora_bytes", frozen + LORA_BYTES * parameters))
        offer(facts, sum, "with_qlora_bytes", (FOUR_BIT_BYTES + LORA_BYTES) * parameters);
}

static void explain_loading(struct verdict *verdict, const struct memory_sum *sum)
{
    bool is_whole = !says(sum, "pretrained");
    strings_adopt(&verdict->notes,
                  text_format("The weights alone need %s%s, and the GPU has room for %s. No batch "
                              "size can fit.",
                              is_whole ? "" : "at least ", units_size(sum->weights).text,
                              units_size(sum->limit).text));
    if (!is_whole)
        return;
    json_t *facts = verdict->cause.facts;
    double parameters = (double)(figure(sum, "parameters") + figure(sum, "parameters_to_come"));
    if (parameters > 0 && !offer(facts, sum, "with_16bit_weights_bytes", 2 * parameters))
        offer(facts, sum, "with_4bit_weights_bytes", FOUR_BIT_BYTES * parameters);
    json_put_count(facts, "all_weights_bytes", sum->weights);
}

void memory_sum_explain(struct verdict *verdict, const struct memory_sum *sum)
{
    if (!sum->known)
        return;
    json_t *facts = verdict->cause.facts;
    json_put_count(facts, "fixed_bytes", fixed_cost(sum));
    if (!memory_sum_no_batch_fits(sum)) {
        /* A few megabytes explain nothing. */
        if (fixed_cost(sum) >= sum->limit / 100)
            add_sum_note(verdict, sum);
        return;
    }
    json_object_set_new(facts, "no_batch_fits", json_true());
    json_put_count(facts, "room_bytes", sum->limit);
    if (in_phase(sum, "loading")) {
        explain_loading(verdict, sum);
        return;
    }
    add_sum_note(verdict, sum);
    if (fixed_cost(sum) <= sum->limit)
        strings_adopt(
            &verdict->notes,
            text_format("The optimizer takes %s more while it updates all weights at once.",
                        units_size(sum->scratch).text));
    strings_adopt(&verdict->notes, text_format("The GPU has room for %s, so no batch size can fit.",
                                               units_size(sum->limit).text));
    offer_for_training(facts, sum);
}

static double logits_bytes(const struct memory_sum *sum)
{
    const json_t *shape = json_object_get(sum->report, "batch_shape");
    double bytes = json_array_size(shape) == 2 ? 4 * (double)figure(sum, "vocabulary") : 0;
    for (size_t i = 0; i < 2; i++)
        bytes *= MAX(json_number_value(json_array_get(shape, i)), 0);
    return bytes;
}

/* What a whole step needs for this batch, beyond the fixed cost; or 0 where that is not known. */
static double batch_bytes(const struct memory_sum *sum)
{
    int64_t held = figure(sum, "weights_bytes") + figure(sum, "optimizer_bytes") + sum->buckets +
                   figure(sum, "empty_buckets_bytes") + figure(sum, "kept_bytes");
    double requested = (double)figure(sum, "requested_bytes");
    /* Backward holds a layer's gradient twice, and the loss makes several copies of the logits. */
    double passing = MAX(2 * requested, 4 * logits_bytes(sum));
    /* The whole forward pass fitted, and its activations were at their most when it ended. */
    if (in_phase(sum, "backward"))
        return (double)MAX(figure(sum, "peak_bytes") - held, 0) + passing;
    double progress = json_get_number(sum->report, "progress");
    if (!in_phase(sum, "forward") || progress < 0.01 || progress > 1)
        return 0;
    int64_t so_far = figure(sum, "allocated_bytes") - figure(sum, "gradients_bytes") - held;
    return ((double)MAX(so_far, 0) + requested) / progress + passing;
}

/* One that divides the batch keeps the effective batch the same, with more accumulation. */
static int64_t round_batch(int64_t most, int64_t batch)
{
    for (int64_t size = most; size > most / 2; size--) {
        if (batch % size == 0)
            return size;
    }
    return most;
}

void memory_sum_estimate_batch(struct verdict *verdict, const struct memory_sum *sum)
{
    int64_t batch = figure(sum, "batch_size");
    double needs = batch_bytes(sum);
    int64_t left = sum->room - fixed_cost(sum) - figure(sum, "kept_bytes");
    if (!sum->known || !batch || batch > INT32_MAX / 128 || needs <= 0 || left < sum->scratch)
        return;
    /* Batches as large as this one have fitted, unless a loader shows that there were none. */
    if (figure(sum, "steps") >= SETTLED_STEPS && !figure(sum, "batches_before"))
        return;
    left -= figure(sum, "cast_bytes");
    double most = BATCH_SHARE * (double)left / needs * (double)batch;
    /* Then something else than the batch is in the way. */
    if (left <= 0 || most >= (double)batch)
        return;
    AUTO_BUF note = {0};
    buf_printf(&note, "This batch of %lld needs about %s, and %s is left for it.", (long long)batch,
               units_size((int64_t)MIN(needs, (double)MEMORY_PLAUSIBLE_BYTES)).text,
               units_size(left).text);
    if (most >= 1) {
        int64_t fits = round_batch((int64_t)most, batch);
        json_put_count(verdict->cause.facts, "batch_fits", fits);
        int64_t times = (batch + fits - 1) / fits;
        json_put_count(verdict->cause.facts, "accumulate_times", times);
        int64_t accumulation = figure(sum, "accumulation");
        if (accumulation > 0 && accumulation < INT32_MAX)
            json_put_count(verdict->cause.facts, "accumulation_fits", accumulation * times);
        buf_printf(&note, " A batch of %lld should fit.", (long long)fits);
    } else if (batch > 1) {
        buf_add_text(&note, " Even a batch of 1 may not fit.");
    }
    strings_adopt(&verdict->notes, buf_steal(&note));
}
