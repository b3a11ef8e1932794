#include "sieve.h"

#include <stdlib.h>

long count_primes(size_t limit) {
  char *is_multiple = calloc(limit + 1, 1);
  if (!is_multiple)
    return -1;
  long count = 0;
  for (size_t number = 2; number < limit; number++) {
    if (is_multiple[number])
      continue;
    count++;
    for (size_t multiple = 2 * number; multiple < limit; multiple += number)
      is_multiple[multiple] = 1;
  }
  free(is_multiple);
  return count;
}
