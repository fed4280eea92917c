#include "unit.h"

#include <string.h>

#include "base/arguments.h"
#include "base/text.h"
#include "base/units.h"
#include "run/recover/policy.h"
#include "run/recover/shrink.h"
#include "run/watch/trend.h"
#include "run/watch/watchdog.h"

static const struct cause host_oom = {.id = "host.oom"};

#define FAILED(advice, ...)                                                                        \
    {                                                                                              \
        .cause = &host_oom, .retry = (advice), .signature = 1, .seconds = 10, __VA_ARGS__          \
    }
#define WORKED(advice) FAILED(advice, .progressed = true)
#define STUCK(advice) FAILED(advice, .progressed = false)

TEST(the_policy_follows_the_advice)
{
    static const struct {
        struct run_options options;
        size_t count;
        struct failure failures[3];
        enum action action;
        bool hopeless;
        int delay;
    } cases[] = {
        {{.restarts = 3}, 1, {WORKED(RETRY_NO)}, ACTION_STOP, true, 0},
        {{.restarts = 3}, 1, {WORKED(RETRY_SAME)}, ACTION_RESTART, false, 0},
        {{.restarts = 3}, 1, {STUCK(RETRY_SAME)}, ACTION_RESTART, false, 1},
        {{.restarts = 3}, 2, {WORKED(RETRY_SAME), WORKED(RETRY_SAME)}, ACTION_RESTART, false, 1},
        {{.restarts = 3},
         3,
         {WORKED(RETRY_SAME), WORKED(RETRY_SAME), WORKED(RETRY_SAME)},
         ACTION_RESTART,
         false,
         2},
        {{.restarts = 3},
         2,
         {WORKED(RETRY_SAME), {&host_oom, RETRY_SAME, 1, true, .seconds = 900}},
         ACTION_RESTART,
         false,
         0},
        {{.restarts = 3}, 2, {WORKED(RETRY_SAME), STUCK(RETRY_SAME)}, ACTION_STOP, true, 0},
        {{.restarts = 3}, 2, {{.signature = 2}, STUCK(RETRY_SAME)}, ACTION_RESTART, false, 2},
        {{.restarts = 1}, 2, {WORKED(RETRY_SAME), WORKED(RETRY_SAME)}, ACTION_STOP, false, 0},
        {{.restarts = 0}, 1, {WORKED(RETRY_SAME)}, ACTION_STOP, false, 0},
        {{.restarts = -1}, 1, {WORKED(RETRY_SAME)}, ACTION_STOP, false, 0},
        {{.restarts = 3}, 1, {FAILED(RETRY_SAME, .cancelled = true)}, ACTION_STOP, false, 0},
        {{.restarts = 3}, 1, {FAILED(RETRY_NO, .cancelled = true)}, ACTION_STOP, false, 0},
        {{.restarts = 3}, 1, {STUCK(RETRY_SMALLER)}, ACTION_STOP, true, 0},
        {{.restarts = 3, .shrink = true},
         2,
         {STUCK(RETRY_SMALLER), STUCK(RETRY_SMALLER)},
         ACTION_SHRINK,
         false,
         0},
        {{.restarts = 3}, 1, {STUCK(RETRY_WHEN_FREE)}, ACTION_WAIT_FOR_GPU, false, 0},
        {{.restarts = 3}, 1, {WORKED(RETRY_ELSEWHERE)}, ACTION_STOP, false, 0},
        {{.restarts = 3, .requeue = true}, 1, {WORKED(RETRY_ELSEWHERE)}, ACTION_REQUEUE, false, 0},
        {{.restarts = 3, .requeue = true},
         1,
         {FAILED(RETRY_ELSEWHERE, .cancelled = true)},
         ACTION_STOP,
         false,
         0},
        {{.restarts = -1, .requeue = true},
         1,
         {FAILED(RETRY_REQUEUE, .cancelled = true)},
         ACTION_REQUEUE,
         false,
         0},
        {{.restarts = -1, .requeue = true}, 1, {WORKED(RETRY_SAME)}, ACTION_STOP, false, 0},
        {{.restarts = 1, .requeue = true},
         2,
         {WORKED(RETRY_REQUEUE), WORKED(RETRY_REQUEUE)},
         ACTION_STOP,
         false,
         0},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        struct decision decision =
            policy_decide(&cases[i].options, cases[i].failures, cases[i].count);
        if (decision.action != cases[i].action || decision.hopeless != cases[i].hopeless ||
            (int)decision.delay != cases[i].delay)
            fail_msg("case %zu: action %d after %gs, because %s", i, decision.action,
                     decision.delay, decision.reason);
    }
}

static const struct cause hang = {.id = "job.hang"};

#define HUNG(...)                                                                                  \
    {                                                                                              \
        .cause = &hang, .retry = RETRY_SAME, .progressed = true, __VA_ARGS__                       \
    }

TEST(a_restart_that_would_change_nothing_needs_retry)
{
    static const struct {
        struct failure failures[2];
        const char *refusal;
    } cases[] = {
        {{{0}, FAILED(RETRY_SAME, .exited_by_itself = true)}, "exited by itself"},
        {{{0}, FAILED(RETRY_SAME, .timed_out = true)}, "timeout"},
        {{{0}, FAILED(RETRY_NO, .no_batch_fits = true)}, "smallest batch"},
        {{{0}, FAILED(RETRY_SAME, .finished_training = true)}, "finished training"},
        {{{0}, FAILED(RETRY_SAME, .finished_training = true, .can_resume = true)}, NULL},
        {{HUNG(.steps = 7), HUNG(.steps = 7)}, "same step"},
        {{HUNG(.figures = 7), HUNG(.figures = 7)}, "same step"},
        {{HUNG(.steps = 7), HUNG(.steps = 8)}, NULL},
        {{HUNG(.steps = 7), HUNG(.steps = 7, .signature = 2)}, NULL},
        {{HUNG(.steps = 7), HUNG(.steps = 7, .can_resume = true)}, NULL},
        {{FAILED(RETRY_SAME, .steps = 7), FAILED(RETRY_SAME, .steps = 7, .progressed = true)},
         NULL},
    };
    struct retry_override overrides[] = {{"job.*", RETRY_SAME}, {"host.oom", RETRY_SAME}};
    struct run_options plain = {.restarts = 3};
    struct run_options insisting = {.restarts = 3, .overrides = {overrides, 2, 2}};
    for (size_t i = 0; i < countof(cases); i++) {
        struct decision decision = policy_decide(&plain, cases[i].failures, 2);
        if (cases[i].refusal
                ? decision.action != ACTION_STOP || !strstr(decision.reason, cases[i].refusal)
                : decision.action != ACTION_RESTART)
            fail_msg("case %zu: %s", i, decision.reason);
        assert_int_equal(policy_decide(&insisting, cases[i].failures, 2).action, ACTION_RESTART);
    }
}

static struct strings words_of(const char *line)
{
    struct strings words = {0};
    struct error error;
    assert_true(arguments_split(line, &words, &error));
    return words;
}

TEST(shrinking_keeps_the_effective_batch_or_refuses)
{
    static const struct {
        const char *before, *after; /* or part of the refusal, after a "!" */
        const char *batch, *accumulation;
    } cases[] = {
        {"python t.py --per_device_train_batch_size 8 --per_device_eval_batch_size 8",
         "python t.py --per_device_train_batch_size 4 --per_device_eval_batch_size 8 "
         "--gradient_accumulation_steps 2",
         NULL, NULL},
        {"python t.py --per-device-train-batch-size=8 --gradient-accumulation-steps=3",
         "python t.py --per-device-train-batch-size=4 --gradient-accumulation-steps=6", NULL, NULL},
        {"fairseq-train data --max-tokens 4096 --update-freq 2,4",
         "fairseq-train data --max-tokens 2048 --update-freq 4,8", NULL, NULL},
        {"fairseq-train data --max-tokens=4096 --batch-size 64",
         "fairseq-train data --max-tokens=2048 --batch-size 32 --update-freq 2", NULL, NULL},
        {"fairseq-hydra-train dataset.max_tokens=800 +optimization.update_freq=[4]",
         "fairseq-hydra-train dataset.max_tokens=400 '+optimization.update_freq=[8]'", NULL, NULL},
        {"python m.py fit --data.batch_size 32",
         "python m.py fit --data.batch_size 16 --trainer.accumulate_grad_batches 2", NULL, NULL},
        {"python t.py --train_batch_size=4 --gradient_accumulation_steps=1",
         "python t.py --train_batch_size=2 --gradient_accumulation_steps=2", NULL, NULL},
        {"python t.py data.val.batch_size=8 data.batch_size=64 trainer.accumulate_grad_batches=1",
         "python t.py data.val.batch_size=8 data.batch_size=32 trainer.accumulate_grad_batches=2",
         NULL, NULL},
        {"torchrun p.py --micro-batch-size 4 --global-batch-size 64",
         "torchrun p.py --micro-batch-size 2 --global-batch-size 64", NULL, NULL},
        {"python t.py -b 10 --acc=1", "python t.py -b 5 --acc=2", "-b", "acc"},
        {"python t.py --batch_size 8", "!effective batch cannot be kept", NULL, NULL},
        {"python t.py --max-tokens 512", "!not on the command line", NULL, NULL},
        {"python t.py --batch_size 8 --grad_accum auto", "!cannot be doubled", NULL, NULL},
        {"python t.py --per_device_train_batch_size 1", "!already 1", NULL, NULL},
        {"python t.py --per_device_train_batch_size 5", "!which is odd", NULL, NULL},
        {"python t.py --config a.yaml", "!set in a file", NULL, NULL},
        {"python m.py fit --config a.yaml --data.batch_size 8", "!effective batch cannot be kept",
         NULL, NULL},
        {"bash train.sh --per_device_train_batch_size 8", "!cannot be kept", NULL, NULL},
        {"./train --per_device_train_batch_size 8", "!cannot be kept", NULL, NULL},
        {"python t.py --bf16 a.yml --per_device_train_batch_size 8", "!cannot be kept", NULL, NULL},
        {"python t.py @more --per_device_train_batch_size 8", "!cannot be kept", NULL, NULL},
        {"python t.py --gradient_accumulation 8 --per_device_train_batch_size 8", "!cannot be kept",
         NULL, NULL},
        {"python t.py data.batch_size=8 b.batch_size=4 accum_iter=1", "!several", NULL, NULL},
        {"python t.py retrieval.batch_size=8 accum_iter=1", "!may not be the training", NULL, NULL},
        {"python t.py --bs 32 --critic.batch_size 8 --grad_accum 2", "!may not be", NULL, NULL},
        {"python t.py --batch_size 64 --gpu_bs 8 --grad_accum 2", "!several", NULL, NULL},
        {"python t.py --batch_size 8 --grad_accum 2 --max_tokens 256",
         "python t.py --batch_size 4 --grad_accum 4 --max_tokens 256", NULL, NULL},
        {"python t.py train.batch_size=8 train.grad_accum=1 sampling.max_tokens=64",
         "python t.py train.batch_size=4 train.grad_accum=2 sampling.max_tokens=64", NULL, NULL},
        {"python t.py --train_batch_size 64 --train_micro_batch_size_per_gpu 2 --grad_accum 4",
         "python t.py --train_batch_size 64 --train_micro_batch_size_per_gpu 1 --grad_accum 8",
         NULL, NULL},
        {"python t.py --batch_size 256 --per_device_batch_size 8 --grad_accum 4",
         "python t.py --batch_size 256 --per_device_batch_size 4 --grad_accum 8", NULL, NULL},
        {"python t.py --micro_batch_size 4 --batch_size 64", "!cannot be kept", NULL, NULL},
        {"python t.py --per_device_train_batch_size 8 --grad_acc 2", "!cannot be kept", NULL, NULL},
        {"python t.py --batch_size 8 --grad_accum 2 --accum_iter 2", "!both", NULL, NULL},
        {"python t.py --batch_size 8 --critic.grad_accum 2", "!cannot be kept", NULL, NULL},
        {"accelerate launch --gradient_accumulation_steps 4 t.py --per_device_train_batch_size 8",
         "accelerate launch --gradient_accumulation_steps 8 t.py --per_device_train_batch_size 4",
         NULL, NULL},
        {"accelerate launch --gradient_accumulation_steps 4 -m t --batch_size 8 "
         "--gradient_accumulation_steps 4",
         "accelerate launch --gradient_accumulation_steps 8 -m t --batch_size 4 "
         "--gradient_accumulation_steps 8",
         NULL, NULL},
        {"accelerate launch --config_file a.yaml t.py --per_device_train_batch_size 8",
         "!cannot be kept", NULL, NULL},
        {"env GRAD_ACCUM=4 python t.py --per_device_train_batch_size 8", "!cannot be kept", NULL,
         NULL},
        {"python t.py --bs 8", "!--acc is not on the command line", "--bs", "--acc"},
        {"bash -c 'python t.py --batch_size 8'", "!shell", NULL, NULL},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_STRINGS command = words_of(cases[i].before);
        AUTO_FREE char *change = NULL;
        struct error error = {""};
        bool shrunk = shrink_command(&command, cases[i].batch, cases[i].accumulation,
                                     &(struct shrunk){0}, &change, &error);
        AUTO_FREE char *line = text_command_line(command.items);
        bool refusal = *cases[i].after == '!';
        assert_string_equal(line, refusal ? cases[i].before : cases[i].after);
        if (shrunk == refusal || (refusal && !strstr(error.message, cases[i].after + 1)))
            fail_msg("%s: %s", cases[i].before, error.message);
    }
}

TEST(an_evaluation_is_shrunk_alone)
{
    static const char *const cases[][2] = {
        {"python t.py --batch_size 8 --eval_batch_size 9",
         "python t.py --batch_size 8 --eval_batch_size 4"},
        {"python t.py data.batch_size=8 data.val.batch_size=8 test_bs=4",
         "python t.py data.batch_size=8 data.val.batch_size=4 test_bs=2"},
        {"fairseq-train --max-tokens 64 --max-tokens-valid 64",
         "fairseq-train --max-tokens 64 --max-tokens-valid 32"},
        {"python t.py --batch_size 8 --limit_val_batches 8 --eval_every_n_batch 8", NULL},
        {"python t.py --batch_size 8 --eval_batch_size 1", NULL},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_STRINGS command = words_of(cases[i][0]);
        AUTO_FREE char *change = NULL;
        struct error error;
        assert_int_equal(shrink_evaluation(&command, &change, &error), cases[i][1] != NULL);
        AUTO_FREE char *line = text_command_line(command.items);
        assert_string_equal(line, cases[i][cases[i][1] != NULL]);
    }
}

/* When the order first comes, checking once a second with no sign of life. */
static int time_of(struct watchdog watchdog, enum watchdog_order order)
{
    for (int now = (int)watchdog.last_life; now < 100000; now++) {
        if (watchdog_check(&watchdog, now) == order)
            return now;
    }
    return -1;
}

TEST(a_stall_waits_on_the_jobs_own_rhythm)
{
    struct watchdog watchdog = watchdog_start(0, 600, 0);
    assert_int_equal(time_of(watchdog, WATCHDOG_REPORT), 600);
    assert_int_equal(time_of(watchdog, WATCHDOG_END), -1);
    watchdog_alive(&watchdog, 500);
    assert_int_equal(time_of(watchdog, WATCHDOG_REPORT), 500 + 1500);

    watchdog = watchdog_start(60, 600, 0);
    watchdog_alive(&watchdog, 50);
    assert_int_equal(time_of(watchdog, WATCHDOG_END), 110);
    assert_int_equal(time_of(watchdog, WATCHDOG_REPORT), -1);
}

static bool climbs(int64_t (*memory_at)(int), int samples)
{
    struct trend trend = {0};
    struct climb climb;
    for (int i = 0; i < samples; i++)
        trend_add(&trend, i, memory_at(i * 1000 / samples));
    return trend_climbs(&trend, &climb);
}

static int64_t leaking(int permille)
{
    return 20 * GIB + permille * 60 * MIB;
}

static int64_t warming_up(int permille)
{
    return leaking(MIN(permille * 8, 1000));
}

static int64_t one_long_batch(int permille)
{
    return leaking(permille < 900 ? 0 : 1000);
}

TEST(only_steady_growth_is_a_leak)
{
    for (int samples = 10; samples <= 100000; samples *= 10) {
        assert_true(climbs(leaking, samples));
        assert_false(climbs(warming_up, samples));
        assert_false(climbs(one_long_batch, samples));
    }
    assert_false(climbs(leaking, 3));
}

TEST(a_nan_is_retried_until_it_comes_at_the_same_step)
{
    static const struct {
        struct nan_place first, second;
        enum action action;
    } cases[] = {
        {{true, 120, 120, 0}, {true, 120, 20, 7}, ACTION_STOP},
        {{true, 120, 120, 0}, {true, 121, 20, 7}, ACTION_STOP},
        {{true, 120, 120, 0}, {true, 110, 10, 7}, ACTION_RESTART},
        /* The checkpoint's name gives no step. */
        {{true, 120, 120, 0}, {true, -1, 20, 7}, ACTION_RESTART},
        {{true, -1, 20, 7}, {true, -1, 20, 7}, ACTION_STOP},
        {{true, -1, 20, 7}, {true, -1, 21, 7}, ACTION_RESTART},
        {{true, -1, -1, 7}, {true, -1, -1, 7}, ACTION_STOP},
        {{false, 120, 120, 0}, {true, 120, 120, 0}, ACTION_RESTART},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        struct failure failures[] = {FAILED(RETRY_NO, .nan = cases[i].first),
                                     FAILED(RETRY_NO, .nan = cases[i].second)};
        assert_int_equal(policy_decide(&(struct run_options){.restarts = 3}, failures, 2).action,
                         cases[i].action);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_policy_follows_the_advice),
        cmocka_unit_test(a_restart_that_would_change_nothing_needs_retry),
        cmocka_unit_test(a_nan_is_retried_until_it_comes_at_the_same_step),
        cmocka_unit_test(an_evaluation_is_shrunk_alone),
        cmocka_unit_test(shrinking_keeps_the_effective_batch_or_refuses),
        cmocka_unit_test(a_stall_waits_on_the_jobs_own_rhythm),
        cmocka_unit_test(only_steady_growth_is_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
