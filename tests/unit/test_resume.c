#include "unit.h"

#include "base/arguments.h"
#include "base/text.h"
#include "run/recover/resume.h"

static struct strings words_of(const char *line)
{
    struct strings words = {0};
    struct error error;
    assert_true(arguments_split(line, &words, &error));
    return words;
}

TEST(resuming_replaces_the_argument_in_any_form)
{
    static const char *const cases[][3] = {
        {"python t.py --lr 1", "--ckpt_path {}", "python t.py --lr 1 --ckpt_path 'a b'"},
        {"python t.py --ckpt-path=x --lr 1", "--ckpt_path {}",
         "python t.py --lr 1 --ckpt_path 'a b'"},
        {"python t.py --resume --lr 1", "--resume={}", "python t.py --lr 1 '--resume=a b'"},
        {"python t.py +ckpt=x lr=1", "ckpt={}", "python t.py lr=1 'ckpt=a b'"},
        {"python t.py --auto data", "--auto --from '{}/s'",
         "python t.py data --auto --from 'a b/s'"},
        {"srun -r 1 python t.py -r x", "-r {}", "srun -r 1 python t.py -r 'a b'"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_STRINGS command = words_of(cases[i][0]);
        resume_apply(&command, cases[i][1], "a b");
        AUTO_FREE char *line = text_command_line(command.items);
        assert_string_equal(line, cases[i][2]);
    }
}

TEST(a_path_is_quoted_only_where_hydra_needs_it)
{
    static const char *const cases[][3] = {
        {"ckpt={}", "out/last-v1.ckpt", "ckpt=out/last-v1.ckpt"},
        {"ckpt={}", "out/epoch=3-step=40.ckpt", "ckpt='out/epoch=3-step=40.ckpt'"},
        {"++a.b={}/state", "lr=1,x", "++a.b='lr=1,x/state'"},
        {"ckpt={}", "it's ${x}", "ckpt='it\\'s \\${x}'"},
        {"ckpt={}", "a\\b(\\", "ckpt='a\\b(\\\\'"},
        {"ckpt=\"'{}'\"", "a=b", "ckpt='a=b'"},
        {"--ckpt={}", "a=b", "--ckpt=a=b"},
        {"{}", "a=b", "a=b"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_STRINGS command = words_of("python t.py");
        resume_apply(&command, cases[i][0], cases[i][1]);
        assert_string_equal(command.items[2], cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resuming_replaces_the_argument_in_any_form),
        cmocka_unit_test(a_path_is_quoted_only_where_hydra_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
