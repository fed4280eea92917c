#include "native/term.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "native/side_call.h"

/* The counters are futexes, which a signal handler may use and which the job cannot close. */
static struct {
    pid_t owner;
    PyObject *listener;
    double seconds;
    struct sigaction replaced;
    bool holds;
    atomic_int arrived, answered, held;
} term;

static void count_and_wake(atomic_int *counter)
{
    ++*counter;
    syscall(SYS_futex, counter, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

/* `until` is on the monotonic clock, or NULL for ever. */
static void wait_for_change(atomic_int *counter, int from, const struct timespec *until)
{
    while (*counter == from) {
        if (syscall(SYS_futex, counter, FUTEX_WAIT_BITSET_PRIVATE, from, until, NULL,
                    FUTEX_BITSET_MATCH_ANY) < 0 &&
            errno == ETIMEDOUT)
            return;
    }
}

static void on_term(int number, siginfo_t *info, void *context)
{
    int error = errno;
    if (getpid() != term.owner) {
        /* A forked child has the handler, but not the thread that answers it. */
        sigaction(SIGTERM, &term.replaced, NULL);
        kill(getpid(), SIGTERM);
    } else if (term.holds) {
        /* Loader workers die of the same TERM, and their parent would raise an error for that. */
        if (term.replaced.sa_handler == SIG_DFL)
            sigaction(SIGCHLD, &term.replaced, NULL);
        if (!atomic_exchange(&term.held, 1))
            count_and_wake(&term.arrived);
    } else {
        count_and_wake(&term.arrived);
        if (term.replaced.sa_flags & SA_SIGINFO)
            term.replaced.sa_sigaction(number, info, context);
        else
            term.replaced.sa_handler(number);
    }
    errno = error;
}

static void release(void)
{
    struct sigaction now;
    if (sigaction(SIGTERM, NULL, &now) == 0 && now.sa_sigaction == on_term)
        sigaction(SIGTERM, &term.replaced, NULL);
}

static void tell_listener(void *held)
{
    int state = PyGILState_Ensure();
    Py_DecRef(PyObject_CallFunction(term.listener, "i", held != NULL));
    PyErr_Clear();
    PyGILState_Release(state);
    if (held)
        count_and_wake(&term.answered);
}

/* This thread never needs the interpreter, so the signal goes on even if that is never free. */
static void watch(void *unused)
{
    (void)unused;
    for (int seen = 0;;) {
        wait_for_change(&term.arrived, seen, NULL);
        seen = term.arrived;
        if (!term.held) {
            side_call_start(tell_listener, NULL);
            continue;
        }
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        long long nanoseconds = until.tv_nsec + (long long)(term.seconds * 1e9);
        until.tv_sec += nanoseconds / 1000000000;
        until.tv_nsec = nanoseconds % 1000000000;
        int answered = term.answered;
        if (side_call_start(tell_listener, &term) == 0)
            wait_for_change(&term.answered, answered, &until);
        release();
        kill(getpid(), SIGTERM);
        term.held = 0;
    }
}

PyObject *term_catch(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *listener;
    int hold;
    if (!PyArg_ParseTuple(arguments, "Odp", &listener, &term.seconds, &hold))
        return NULL;
    if (term.owner != getpid()) {
        release();
        term.arrived = term.answered = term.held = 0;
        if (side_call_start(watch, NULL) < 0)
            return PyErr_NoMemory();
        Py_IncRef(listener);
        term.listener = listener;
        term.owner = getpid();
    }
    struct sigaction now;
    sigaction(SIGTERM, NULL, &now);
    if (now.sa_sigaction == on_term || now.sa_handler == SIG_IGN)
        return Py_BuildValue("");
    term.replaced = now;
    term.holds = hold || now.sa_handler == SIG_DFL;
    now.sa_sigaction = on_term;
    now.sa_flags |= SA_SIGINFO | (term.holds ? SA_RESTART : 0);
    sigaction(SIGTERM, &now, NULL);
    return Py_BuildValue("");
}

PyObject *term_release(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    release();
    return Py_BuildValue("");
}

PyObject *term_is_held(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    return PyBool_FromLong(term.held && term.owner == getpid());
}
