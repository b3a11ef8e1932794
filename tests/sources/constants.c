// What older versions of LLVM fold into constant expressions, and symbols of every sort.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

extern int absent(void) __attribute__((weak));
int first[10] = {1, 2, 3}, second[10];
int *inside = &first[2];
extern int other_name[10] __attribute__((alias("first")));
static const short halves[] = {-1, 300, 0};
struct wide { char tag; __int128 number; long double real; } wide = {1, -((__int128)3 << 70), -1.25L};
__attribute__((section("own"), used)) static char kept[] = "kept";
_Atomic int counter;
typedef int four __attribute__((vector_size(16)));
four lanes = {1, -2, 3, 4};

static int doubled(int x) { return 2 * x; }
static void *choose(void) { return doubled; }
int chosen(int) __attribute__((ifunc("choose")));
__attribute__((constructor(200))) static void start(void) { counter = 5; }

__attribute__((noinline)) int jump(int index) {
  static void *const places[] = {&&even, &&odd};
  goto *places[index & 1];
even:
  return 10;
odd:
  return 11;
}

__attribute__((noinline)) double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--) total += va_arg(list, double);
  va_end(list);
  return total;
}

__attribute__((noinline)) int by_value(struct wide copy) { return copy.tag + (int)(copy.number >> 70); }

int main(int count, char **arguments) {
  printf("%d %d\n", absent ? absent() : 7, (int)(absent == 0) << 3);
  printf("%d %d\n", (int)(((uintptr_t)first * 3 | 1) & 3),
         (int)((uintptr_t)&first[4] >> 2) - (int)((uintptr_t)first >> 2));
  printf("%d %d %d\n", *inside, other_name[count], halves[count]);
  printf("%d %Lf %d\n", by_value(wide), wide.real, chosen(21));
  int expected = 6;
  atomic_fetch_add(&counter, count);
  printf("%d %d %g\n", atomic_compare_exchange_strong(&counter, &expected, 9), jump(count), sum(2, 1.5, -0.25));
  four turned = __builtin_shufflevector(lanes, lanes * 3, 7, 0, 5, 2);
  switch (__builtin_expect(turned[count], 1)) {
  case 1: return puts("one") < 0;
  case 4: return puts("four");
  default: return 2;
  }
}
