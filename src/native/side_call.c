#include "native/side_call.h"

#include <signal.h>

int side_call_start(void (*work)(void *), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    unsigned long thread = PyThread_start_new_thread(work, argument);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return thread == (unsigned long)-1 ? -1 : 0;
}

/* Takes the reference. */
static int call_and_drop(void *function)
{
    PyObject *result = PyObject_CallFunctionObjArgs(function, NULL);
    Py_DecRef(result);
    Py_DecRef(function);
    return result ? 0 : -1;
}

static void call_from_outside(void *function)
{
    int state = PyGILState_Ensure();
    if (call_and_drop(function) < 0)
        PyErr_Clear();
    PyGILState_Release(state);
}

PyObject *side_call_in_thread(PyObject *module, PyObject *function)
{
    (void)module;
    Py_IncRef(function);
    if (side_call_start(call_from_outside, function) == 0)
        return Py_BuildValue("");
    Py_DecRef(function);
    return PyErr_NoMemory();
}

PyObject *side_call_in_main(PyObject *module, PyObject *function)
{
    (void)module;
    Py_IncRef(function);
    if (Py_AddPendingCall(call_and_drop, function) < 0)
        Py_DecRef(function);
    return Py_BuildValue("");
}
