/* Calls a function of Python's in another thread than the caller's. */
#pragma once

#include "native/python.h"

/*
 * call_in_thread(function): in a new thread that takes no signals. Unlike Python's own, it can be
 * started from an atexit function in every version.
 */
PyObject *side_call_in_thread(PyObject *module, PyObject *function);
/* call_in_main(function): in the main thread, when that next runs Python code. It may be lost. */
PyObject *side_call_in_main(PyObject *module, PyObject *function);

/* For C: starts a thread that takes no signals. Needs no hold on the interpreter. */
int side_call_start(void (*work)(void *), void *argument);
