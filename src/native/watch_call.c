#include "native/watch_call.h"

#include <stdlib.h>

typedef PyObject *wrapper(PyObject *holder, PyObject *arguments, PyObject *keywords);

static PyObject *call(PyObject *holder, const char *name, PyObject *arguments, PyObject *keywords)
{
    PyObject *function = PyObject_GetAttrString(holder, name);
    PyObject *result = function ? PyObject_Call(function, arguments, keywords) : NULL;
    Py_DecRef(function);
    return result;
}

/* A listener raises only what the job's own signal handler raised in it, and that must go on. */
static PyObject *listener_first(PyObject *holder, PyObject *arguments, PyObject *keywords)
{
    PyObject *heard = call(holder, "listener", arguments, keywords);
    Py_DecRef(heard);
    return heard ? call(holder, "function", arguments, keywords) : NULL;
}

static PyObject *listener_last(PyObject *holder, PyObject *arguments, PyObject *keywords)
{
    PyObject *result = call(holder, "function", arguments, keywords);
    PyObject *both = result ? Py_BuildValue("(OO)", arguments, result) : NULL;
    PyObject *heard = both ? call(holder, "listener", both, NULL) : NULL;
    Py_DecRef(both);
    Py_DecRef(heard);
    if (!heard)
        Py_DecRef(result);
    return heard ? result : NULL;
}

static PyObject *listener_decides(PyObject *holder, PyObject *arguments, PyObject *keywords)
{
    PyObject *named = keywords ? PyDict_Copy(keywords) : PyDict_New();
    PyObject *both = named ? Py_BuildValue("(OO)", arguments, named) : NULL;
    PyObject *changed = both ? call(holder, "listener", both, NULL) : NULL;
    PyObject *result = changed ? call(holder, "function", changed, named) : NULL;
    Py_DecRef(changed);
    Py_DecRef(both);
    Py_DecRef(named);
    return result;
}

/* The holder keeps it alive, and the wrapper keeps the holder. */
static const char *text_of(PyObject *holder, const char *name)
{
    PyObject *text = PyObject_GetAttrString(holder, name);
    const char *bytes = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    Py_DecRef(text);
    return bytes;
}

static PyObject *wrap(PyObject *holder, wrapper *function)
{
    const char *name = text_of(holder, "name");
    const char *doc = name ? text_of(holder, "doc") : NULL;
    PyObject *module = doc ? PyObject_GetAttrString(holder, "__name__") : NULL;
    if (!module)
        return NULL;
    /* Python never frees a definition, and there are only a few. */
    PyMethodDef *definition = malloc(sizeof *definition);
    if (definition)
        *definition = (PyMethodDef){name, (PyCFunction)(void (*)(void))function,
                                    METH_VARARGS | METH_KEYWORDS, doc};
    PyObject *result =
        definition ? PyCFunction_NewEx(definition, holder, module) : PyErr_NoMemory();
    Py_DecRef(module);
    return result;
}

PyObject *watch_call_before(PyObject *module, PyObject *holder)
{
    (void)module;
    return wrap(holder, listener_first);
}

PyObject *watch_call_after(PyObject *module, PyObject *holder)
{
    (void)module;
    return wrap(holder, listener_last);
}

PyObject *watch_call_change(PyObject *module, PyObject *holder)
{
    (void)module;
    return wrap(holder, listener_decides);
}
