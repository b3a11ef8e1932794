#include "sieve.h"

#include <stdio.h>

int main(void) {
  long count = count_primes(1000000);
  if (count < 0)
    return 1;
  printf("%ld primes are below a million\n", count);
}
