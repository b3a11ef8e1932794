long double mixed(int n, long double a, double d, long double b);
_Complex long double conjugate(long double real, long double imaginary);

int from_c(void) {
  _Complex long double z = conjugate(1.5L, 0x1p-9000L);
  return (mixed(3, 1 + 0x1p-63L, 0.5, 1) != 0x6p-63L) + 2 * (__real__ z != 1.5L) + 4 * (__imag__ z != -0x1p-9000L);
}
