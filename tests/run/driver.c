/* Linked with every program here. Its types have one size on all targets, as those in the IR do. */
#include <stdint.h>
#include <stdio.h>

int32_t run_checks(void);

static int has_failed;

void report(int32_t failed, int32_t line, uint64_t value) {
    if (!failed) return;
    printf("line %ld: got 0x%08lx%08lx\n", (long)line, (unsigned long)(value >> 32), (unsigned long)(uint32_t)value);
    fflush(stdout);
    has_failed = 1;
}

int main(void) {
    int32_t status = run_checks();
    if (status) printf("main returned %ld\n", (long)status);
    return has_failed || status;
}
