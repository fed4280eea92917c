/* Linked into each test of a cross build. An emulator's times say nothing, and take minutes. */
#include "unit.h"

__attribute__((constructor)) static void leave_out_timed_tests(void)
{
    cmocka_set_skip_filter("time_*");
}
