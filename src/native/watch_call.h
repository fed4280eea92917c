/* Wrappers that tell a listener of a call, and add no frame to a stack or a traceback. */
#pragma once

#include "native/python.h"

/*
 * before_call(holder): a function that calls holder.listener and then holder.function, with the
 * same arguments. `holder` is a module, so that the result looks and pickles as a plain built-in
 * function does. Its holder.name, holder.doc and __name__ become the name, text and module of that.
 */
PyObject *watch_call_before(PyObject *module, PyObject *holder);
/* after_call(holder): the same, but holder.listener(arguments, result) follows a call that returns.
 */
PyObject *watch_call_after(PyObject *module, PyObject *holder);
/*
 * change_call(holder): the same, but holder.listener(arguments, keywords) comes first. It returns
 * the tuple of arguments to use, and may change the dict of keywords.
 */
PyObject *watch_call_change(PyObject *module, PyObject *holder);
