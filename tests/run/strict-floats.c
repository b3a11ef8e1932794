#include <fenv.h>

void round_up(void) { fesetround(FE_UPWARD); }
void round_down(void) { fesetround(FE_DOWNWARD); }
void round_nearest(void) { fesetround(FE_TONEAREST); }

int take_invalid(void) {
    int raised = fetestexcept(FE_INVALID);
    feclearexcept(FE_ALL_EXCEPT);
    return raised != 0;
}
