#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

void overflows(int count);
void deep(void);
void dynamic(long bytes);

static sigjmp_buf back;
void __wrap___stack_chk_fail(void) { siglongjmp(back, 1); }
static void on_fault(int number) { siglongjmp(back, number); }

int is_caught(int count) {
    if (sigsetjmp(back, 0)) return 1;
    overflows(count);
    return 0;
}

// A page that can't be read lies within the frame, and only a probe touches it.
int is_probed(int is_dynamic) {
    static char own_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
    deep();
    char *page = (char *)(((unsigned long)__builtin_frame_address(0) - 30000) & -4096ul);
    mprotect(page, 4096, PROT_NONE);
    volatile int faulted = sigsetjmp(back, 1);
    if (!faulted) is_dynamic ? dynamic(70000) : deep();
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    return faulted == SIGSEGV;
}
