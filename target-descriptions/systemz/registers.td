// r1 holds no value: pseudo-instructions use it, alone or as the odd half of the pair that starts at r0.

defvar floatNumbers = [16, 20, 17, 21, 18, 22, 19, 23, 24, 28, 25, 29, 26, 30, 27, 31];
foreach n = 0...15 in {
  def R#n : Register<"r" # n, n>;
  def F#n : Register<"f" # n, n, floatNumbers[n]>;
}
foreach n = [0, 1, 4, 5, 8, 9, 12, 13] in
  def Q#n : Register<"f" # n, n, floatNumbers[n]> {
    let SubRegs = [!cast<Register>("F" # !add(n, 2)), !cast<Register>("F" # n)];
  }
def lo : SubRegister<0>;
def hi : SubRegister<1>;
def CC : FlagsRegister<"cc">;

defvar integers = (add (sequence "R%u", 2, 5), R0, R14, (sequence "R%u", 13, 6));
def GR64 : RegisterClass<[i64], integers>;
// The upper half is undefined.
def GR32 : RegisterClass<[i32], integers>;
// The classes of operands. In an address, number 0 means that there is no register.
def GPR  : RegisterClass<[i64, i32], integers>;
def ADDR : RegisterClass<[i64, i32], (sub integers, R0)>;
// The first of an even and an odd register.
def EVEN : RegisterClass<[i64, i32], (add R0, R2, R4, R6, R8, R10, R12)>;
// What an epilogue leaves alone.
def UNSAVED : RegisterClass<[i64, i32], (add R0, R2, R3, R4, R5)>;

// A `float` is in the upper half.
def FPR : RegisterClass<[f64, f32], (add F0, F2, F4, F6, F1, F3, F5, F7, (sequence "F%u", 8, 15))>;
def FP128 : RegisterClass<[f128], (add Q0, Q1, Q4, Q5, Q8, Q9, Q12, Q13)>;
