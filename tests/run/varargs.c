#include <stdarg.h>

int32_t weigh_list(int32_t pairs, va_list *list) {
    int32_t sum = 0;
    while (pairs--) {
        sum = sum * 3 + va_arg(*list, int32_t);
        sum += va_arg(*list, int64_t) >> 32;
    }
    return sum;
}

int32_t weigh_in_c(int32_t pairs, ...) {
    va_list list;
    va_start(list, pairs);
    int32_t sum = weigh_list(pairs, &list);
    va_end(list);
    return sum;
}
