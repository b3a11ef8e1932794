#include <pthread.h>

_Thread_local int defined_in_c = 8;
int sum(void);

static void *run(void *result) {
    *(int *)result = sum();
    return 0;
}

int in_two_threads(void) {
    int first = sum(), other;
    pthread_t thread;
    pthread_create(&thread, 0, run, &other);
    pthread_join(thread, 0);
    return (first + sum() - 5) * 100 + other;
}
