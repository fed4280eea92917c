/* _rerail_native: what the hook cannot do in Python, or not cheaply enough. */
#include <signal.h>
#include <stdint.h>

#include "native/output_copy.h"
#include "native/side_call.h"
#include "native/term.h"
#include "native/watch_call.h"

/* addresses(): where this thread's state and the runtime's are in memory. */
static PyObject *addresses(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    return Py_BuildValue("KK", (unsigned long long)(uintptr_t)PyThreadState_Get(),
                         (unsigned long long)(uintptr_t)&_PyRuntime);
}

/* keep_forever(object): it is never freed, not even at exit. */
static PyObject *keep_forever(PyObject *module, PyObject *object)
{
    (void)module;
    Py_IncRef(object);
    return Py_BuildValue("");
}

static sigset_t held_before;

/* hold_signals() and release_signals(): unlike Python's own call, these run no handler. */
static PyObject *hold_signals(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &held_before);
    return Py_BuildValue("");
}

static PyObject *release_signals(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    sigprocmask(SIG_SETMASK, &held_before, NULL);
    return Py_BuildValue("");
}

static PyMethodDef functions[] = {
    {"addresses", addresses, METH_NOARGS, NULL},
    {"keep_forever", keep_forever, METH_O, NULL},
    {"hold_signals", hold_signals, METH_NOARGS, NULL},
    {"release_signals", release_signals, METH_NOARGS, NULL},
    {"new_output_copy", output_copy_start, METH_NOARGS, NULL},
    {"copying", output_copy_wrap_text, METH_O, NULL},
    {"counting", output_copy_wrap_file, METH_O, NULL},
    {"before_call", watch_call_before, METH_O, NULL},
    {"after_call", watch_call_after, METH_O, NULL},
    {"change_call", watch_call_change, METH_O, NULL},
    {"call_in_thread", side_call_in_thread, METH_O, NULL},
    {"call_in_main", side_call_in_main, METH_O, NULL},
    {"catch_term", term_catch, METH_VARARGS, NULL},
    {"release_term", term_release, METH_NOARGS, NULL},
    {"term_is_held", term_is_held, METH_NOARGS, NULL},
    {0},
};

__attribute__((visibility("default"))) PyObject *PyInit__rerail_native(void);

PyObject *PyInit__rerail_native(void)
{
    static PyModuleDef definition = {
        .object.references = 1, .name = "_rerail_native", .methods = functions};
    return PyModuleDef_Init(&definition);
}
