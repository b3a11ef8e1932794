// Variables of many kinds, for a debugger to show.
typedef struct point { int x, y; } point;
struct record { point corners[2]; const char *name; unsigned low : 3, high : 9; enum { off = -1, on = 7 } state; };
struct record global = {{{1, 2}, {3, 4}}, "global", 5, 300, off};
static long hidden[3] = {10, 20, 30};
#if !defined __AVR__ && !defined __MSP430__
_Thread_local int per_thread = 77;
#endif

__attribute__((noinline)) void observe(void *pointer) {
  hidden[0] += *(volatile int *)pointer; // in observe
}

static inline __attribute__((always_inline)) int inlined(int factor) {
  point scaled = {factor * 2, factor * 3};
  observe(&scaled);
  return scaled.x + scaled.y;
}

__attribute__((noinline)) int inspect(struct record copy, int count) {
  static int calls = 40;
  _Alignas(64) int total = 0;
  for (int index = 0; index < count; index++) {
    int square = index * index;
    total += square;
    if (index == 3)
      break; // at break
  }
  calls++; // after loop
  observe(&total);
  observe(&calls);
  return total + inlined(copy.corners[1].x);
}

__attribute__((noinline)) int stretch(int count) {
  int list[count];
  for (int index = 0; index < count; index++) list[index] = index + 1;
  return list[1]; // in stretch
}

int main(void) { return inspect(global, 10) + stretch(3) != 31; }
