/* Prints "STATE<tab>REASON" for each path given. */
#include <stdio.h>

#include "probe/checkpoint.h"

int main(int argc, char **argv)
{
    static const char *const states[] = {[CHECKPOINT_WHOLE] = "whole",
                                         [CHECKPOINT_TORN] = "torn",
                                         [CHECKPOINT_UNCHECKED] = "unchecked",
                                         [CHECKPOINT_NAN] = "nan"};
    for (int i = 1; i < argc; i++) {
        struct checkpoint result = checkpoint_check(argv[i]);
        printf("%s\t%s\n", states[result.state], result.reason);
    }
    return 0;
}
