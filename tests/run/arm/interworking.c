#include <stdarg.h>

#define THUMB __attribute__((target("thumb"), noinline))

struct words { int each[20]; };
struct floats { float a, b, c; };

THUMB int twice(int x) { return 2 * x; }
THUMB int calls_back(int (*function)(int), int x) { return function(x) + 1; }
THUMB int split(int first, struct words words, int last) { return first + words.each[0] + words.each[19] + last; }
THUMB float gaps(float a, double b, struct floats group, float c) { return a + b + group.a + group.c + 100 * c; }
THUMB double unnamed(int count, ...) {
    va_list list;
    va_start(list, count);
    double x = va_arg(list, double);
    va_end(list);
    return count * x;
}
THUMB int lanes(int first, int __attribute__((vector_size(16))) vector) { return first + vector[0] + vector[3]; }

int takes_split(int first, struct words words, int last);
THUMB int gives_split(void) { return takes_split(1, (struct words){{[0] = 20, [19] = 300}}, 4000); }
