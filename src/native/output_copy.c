#include "native/output_copy.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/protocol.h"

/* Python's own lock guards it. */
static struct protocol_output_copy *copy;

/* A forked child must not write into its parent's. */
static void forget(void)
{
    if (copy)
        munmap(copy, sizeof *copy);
    copy = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget);
}

PyObject *output_copy_start(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    forget();
    /* Sealed, so that the supervisor can map it with no fear that it shrinks. */
    int fd = (int)syscall(SYS_memfd_create, "rerail-output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = ftruncate(fd, sizeof *copy) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0
                       ? mmap(NULL, sizeof *copy, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        close(fd);
        return Py_BuildValue("i", -1);
    }
    copy = memory;
    return Py_BuildValue("i", fd);
}

static void add(const char *text, size_t size)
{
    size_t skipped = size > sizeof copy->text ? size - sizeof copy->text : 0;
    size_t at = (copy->printed + skipped) % sizeof copy->text;
    size_t rest = size - skipped;
    size_t first = rest < sizeof copy->text - at ? rest : sizeof copy->text - at;
    memcpy(copy->text + at, text + skipped, first);
    memcpy(copy->text, text + skipped + first, rest - first);
    /* The supervisor must not see the new count before the text, as it could on AArch64. */
    __atomic_store_n(&copy->printed, copy->printed + size, __ATOMIC_RELEASE);
    copy->prints_by_thread[PROTOCOL_THREAD_SLOT(pthread_self())]++;
}

/* A job may change its stream's encoding, and bytes written then no longer match bytes copied. */
static bool is_written_as_copied(PyObject *real, const char *text, size_t size)
{
    char all = 0;
    for (size_t i = 0; i < size; i++)
        all = (char)(all | text[i]);
    if (!(all & 0x80))
        return true;
    PyObject *stream = PyObject_GetAttrString(real, "__self__");
    PyObject *encoding = stream ? PyObject_GetAttrString(stream, "encoding") : NULL;
    const char *name = encoding ? PyUnicode_AsUTF8AndSize(encoding, NULL) : NULL;
    bool same = name && strcasecmp(name, "utf-8") == 0;
    Py_DecRef(encoding);
    Py_DecRef(stream);
    return same;
}

/* The text is added first, because the real call may already write it. */
static PyObject *write_text(PyObject *real, PyObject *text)
{
    ssize_t size = 0;
    const char *bytes = copy ? PyUnicode_AsUTF8AndSize(text, &size) : NULL;
    if (bytes && is_written_as_copied(real, bytes, (size_t)size))
        add(bytes, (size_t)size);
    else
        PyErr_Clear();
    PyObject *result = PyObject_CallFunctionObjArgs(real, text, NULL);
    /* What became of the buffer is then unknown, and nothing must ever be shown twice. */
    if (!result && copy)
        copy->written = copy->printed;
    return result;
}

static PyObject *write_file(PyObject *real, PyObject *bytes)
{
    PyObject *result = PyObject_CallFunctionObjArgs(real, bytes, NULL);
    if (!result || !copy)
        return result;
    ssize_t size = PyLong_AsSsize_t(result);
    if (size < 0) {
        PyErr_Clear();
        return result;
    }
    /* Bytes that were given to the buffer directly, or printed before a fork, are not in the copy.
     */
    bool all = (size_t)size >= copy->printed - copy->written;
    copy->written = all ? copy->printed : copy->written + (size_t)size;
    return result;
}

PyObject *output_copy_wrap_text(PyObject *module, PyObject *write)
{
    static PyMethodDef definition = {"write", write_text, METH_O, NULL};
    (void)module;
    return PyCFunction_NewEx(&definition, write, NULL);
}

PyObject *output_copy_wrap_file(PyObject *module, PyObject *write)
{
    static PyMethodDef definition = {"write", write_file, METH_O, NULL};
    (void)module;
    return PyCFunction_NewEx(&definition, write, NULL);
}
