/*
 * Catches SIGTERM beneath Python, for --rescue. A handler of Python's would not run while the main
 * thread is inside a collective, and the job would see it and take it for its own.
 */
#pragma once

#include "native/python.h"

/*
 * catch_term(listener, seconds, hold): from now on each TERM calls listener(held) in a new thread.
 * Call it again whenever the job has set a handler. An ignored TERM stays ignored.
 *
 * Where TERM would end the process, or with `hold`, the signal is held back until the listener
 * returns or `seconds` pass, and then sent again. Otherwise the job's handler gets it at once.
 */
PyObject *term_catch(PyObject *module, PyObject *arguments);
/* release_term(): TERM is handled as it was before. */
PyObject *term_release(PyObject *module, PyObject *nothing);
/* term_is_held(): whether a TERM is being held back now. */
PyObject *term_is_held(PyObject *module, PyObject *nothing);
