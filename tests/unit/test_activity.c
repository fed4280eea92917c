/* What a real process waits for. The C library of AArch64 makes the calls of ppoll here. */
#include "unit.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe/activity.h"

enum { LOOKS_MAX = 24000, LOOK_MICROSECONDS = 5000 };

static void in_poll(struct pollfd *silent)
{
    poll(silent, 1, 900500);
}

static void in_ppoll(struct pollfd *silent)
{
    ppoll(silent, 1, &(struct timespec){900, 500000000}, NULL);
}

static void in_endless_poll(struct pollfd *silent)
{
    poll(silent, 1, -1);
}

static void in_endless_ppoll(struct pollfd *silent)
{
    ppoll(silent, 1, NULL, NULL);
}

static void in_pause(struct pollfd *silent)
{
    (void)silent;
    pause();
}

static void in_ppoll_of_nothing(struct pollfd *silent)
{
    (void)silent;
    ppoll(NULL, 0, NULL, NULL);
}

static void expect(void (*waiter)(struct pollfd *), enum wait_kind kind, double timeout)
{
    if (access("/proc/self/syscall", R_OK) != 0)
        skip();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        waiter(&(struct pollfd){.fd = ends[0], .events = POLLIN});
        _exit(0);
    }
    struct activity activity = {0};
    for (int look = 0; look < LOOKS_MAX && activity.wait != kind; look++) {
        usleep(LOOK_MICROSECONDS);
        activity_read(child, child, &activity);
    }
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    close(ends[0]);
    close(ends[1]);
    assert_int_equal(activity.wait, kind);
    assert_true(kind != WAIT_POLL || activity.timeout == timeout);
}

TEST(a_poll_shows_its_time_out)
{
    expect(in_poll, WAIT_POLL, 900.5);
    expect(in_ppoll, WAIT_POLL, 900.5);
}

TEST(only_an_event_ends_a_poll_with_no_time_out)
{
    expect(in_endless_poll, WAIT_EVENT, 0);
    expect(in_endless_ppoll, WAIT_EVENT, 0);
}

TEST(a_pause_is_a_sleep)
{
    expect(in_pause, WAIT_SLEEP, 0);
    expect(in_ppoll_of_nothing, WAIT_SLEEP, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_poll_shows_its_time_out),
        cmocka_unit_test(only_an_event_ends_a_poll_with_no_time_out),
        cmocka_unit_test(a_pause_is_a_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
