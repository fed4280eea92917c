/* Finds the functions that this library stands in front of. */
#include "preload/preload.h"

__asm__(".symver dlsym, dlsym@" GLIBC_OLDEST);
/* musl has none. */
#pragma weak dlvsym

static struct next_functions next;

/* Asked for no version, glibc before 2.36 gives an old one that behaves otherwise. */
static spawn_function *find_spawn(const char *name)
{
    void *newest = dlvsym ? dlvsym(RTLD_NEXT, name, GLIBC_SPAWN) : NULL;
    return newest ? newest : dlsym(RTLD_NEXT, name);
}

__attribute__((constructor)) static void find_all(void)
{
    next.getenv = dlsym(RTLD_NEXT, "getenv");
    next.execve = dlsym(RTLD_NEXT, "execve");
    next.execvpe = dlsym(RTLD_NEXT, "execvpe");
    next.spawn = find_spawn("posix_spawn");
    next.spawn_on_path = find_spawn("posix_spawnp");
    next.fdatasync = dlsym(RTLD_NEXT, "fdatasync");
    /* Another thread that sees this one must see all of them. */
    __atomic_store_n(&next.fsync, dlsym(RTLD_NEXT, "fsync"), __ATOMIC_RELEASE);
}

const struct next_functions *preload_next(void)
{
    if (!__atomic_load_n(&next.fsync, __ATOMIC_ACQUIRE))
        find_all();
    return &next;
}

EXPORTED const char *__asan_default_options(void);

/* A program that was built with AddressSanitizer would refuse to start behind a preloaded library.
 */
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
