#include <stddef.h>

/* How many primes are below `limit`, or -1 if there is no memory for them. */
long count_primes(size_t limit);
