/* Runs each case on fresh memory, and prints a checksum of what it leaves. PATTERN and CASES are defined above. */
#include <stdint.h>
#include <stdio.h>

extern unsigned char memory[];
static const unsigned char pattern[256] = {PATTERN};

#define CASE(number, size) void case##number(void);
CASES
#undef CASE
#define CASE(number, size) {case##number, size},
static const struct { void (*run)(void); unsigned size; } cases[] = {CASES};

/* Where there are signals, a case that crashes or hangs does not take the others with it. */
#ifdef __unix__
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static sigjmp_buf escape;
static void leave(int signal) { siglongjmp(escape, signal); }

static int attempt(void (*run)(void)) {
    static char stack[1 << 16];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGVTALRM};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = leave, .sa_flags = SA_ONSTACK}, 0);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 300000}, 0);
    int signal = sigsetjmp(escape, 1);
    if (!signal) run();
    return signal;
}
#else
static int attempt(void (*run)(void)) { return run(), 0; }
#endif

int main(void) {
    static unsigned number;
    for (; number < sizeof cases / sizeof *cases; number++) {
        for (unsigned at = 0; at < cases[number].size; at++) memory[at] = pattern[at % 256];
        int signal = attempt(cases[number].run);
        uint32_t sum = 2166136261u;
        for (unsigned at = 0, size = cases[number].size; at < size; at += 3) {
            sum ^= memory[at];
            if (at + 1 < size) sum ^= (uint32_t)memory[at + 1] << 8;
            if (at + 2 < size) sum ^= (uint32_t)memory[at + 2] << 16;
            sum *= 16777619u;
            sum ^= sum >> 16;
        }
        if (signal) printf("case signal %d\n", signal);
        else printf("case %lu\n", (unsigned long)sum);
        fflush(stdout);
    }
    return 0;
}
