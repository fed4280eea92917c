/*
 * The few parts of Python's stable interface that the hook's native module needs. They are declared
 * here, so that one build, made with no Python headers, loads into every Python from 3.8.
 */
#pragma once

#include <stddef.h>
#include <sys/types.h>

typedef struct {
    ssize_t references;
    void *type;
} PyObject;

enum { METH_VARARGS = 1, METH_KEYWORDS = 2, METH_NOARGS = 4, METH_O = 8 };

typedef PyObject *(*PyCFunction)(PyObject *self, PyObject *argument);

typedef struct {
    const char *name;
    PyCFunction function;
    int flags;
    const char *doc;
} PyMethodDef;

typedef struct {
    PyObject object;
    void *init;
    ssize_t index;
    PyObject *copy;
    const char *name, *doc;
    ssize_t size;
    PyMethodDef *methods;
    void *slots, *traverse, *clear, *free;
} PyModuleDef;

PyObject *PyModuleDef_Init(PyModuleDef *definition);
PyObject *PyCFunction_NewEx(PyMethodDef *definition, PyObject *self, PyObject *module);
PyObject *PyObject_Call(PyObject *callable, PyObject *arguments, PyObject *keywords);
PyObject *PyErr_NoMemory(void);
PyObject *PyObject_CallFunctionObjArgs(PyObject *callable, ...);
PyObject *Py_BuildValue(const char *format, ...);
const char *PyUnicode_AsUTF8AndSize(PyObject *text, ssize_t *size);
ssize_t PyLong_AsSsize_t(PyObject *number);
PyObject *PyObject_GetAttrString(PyObject *object, const char *name);
void Py_DecRef(PyObject *object);
void PyErr_Clear(void);
void Py_IncRef(PyObject *object);
void *PyThreadState_Get(void);
int PyArg_ParseTuple(PyObject *arguments, const char *format, ...);
PyObject *PyBool_FromLong(long value);
PyObject *PyDict_New(void);
PyObject *PyDict_Copy(PyObject *dictionary);
PyObject *PyObject_CallFunction(PyObject *callable, const char *format, ...);
int Py_AddPendingCall(int (*function)(void *), void *argument);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
unsigned long PyThread_start_new_thread(void (*function)(void *), void *argument);
/* Not stable, but only its address is taken. */
__attribute__((weak)) extern char _PyRuntime;
