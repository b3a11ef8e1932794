// Registers, by the names that the ABI gives them.

defvar integerNames = !listconcat(["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"],
                                  !foreach(n, !range(8), "a" # n), !foreach(n, !range(2, 12), "s" # n),
                                  !foreach(n, !range(3, 7), "t" # n));
defvar floatNames = !listconcat(!foreach(n, !range(8), "ft" # n), ["fs0", "fs1"], !foreach(n, !range(8), "fa" # n),
                                !foreach(n, !range(2, 12), "fs" # n), !foreach(n, !range(8, 12), "ft" # n));
foreach n = 0...31 in {
  def X#n : Register<integerNames[n], n>;
  def F#n : Register<floatNames[n], n, !add(n, 32)>;
}
// No value lives here, so that a far offset or a far jump always has a register.
defvar Scratch = X31;

// With 64 bits, an i32 is always kept sign-extended, as the instructions that end in `w` leave it.
class IntegerClass<dag members> : RegisterClass<!if(is64, [i64, i32], [i32]), members>;
def GPR : IntegerClass<(add (sequence "X%u", 10, 17), X5, X6, X7, X28, X29, X30, X8, X9, (sequence "X%u", 18, 27))> {
  let Zero = X0;
}
// What compressed instructions can name.
def GPRC : IntegerClass<(add (sequence "X%u", 10, 15), X8, X9)>;
// A jump through t0 is predicted as a return.
def GPRJump : IntegerClass<(sub GPR, X5)>;

defvar floats = (add (sequence "F%u", 15, 10), (sequence "F%u", 0, 7), F16, F17, (sequence "F%u", 28, 31), F8, F9,
                 (sequence "F%u", 18, 27));
def FPR32 : RegisterClass<[f32], floats>, Requires<[HasF]>;
// Only so that they are passed as floats are.
def FPR16 : RegisterClass<[f16, bf16], floats>, Requires<[HasF]> { let Size = 32; }
def FPR64 : RegisterClass<[f64], floats>, Requires<[HasD]>;
def FPR64C : RegisterClass<[f64], (sequence "F%u", 15, 8)>, Requires<[HasD]>;
