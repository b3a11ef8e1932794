// x16 and x17 hold no value: pseudo-instructions use them, and the linker's veneers may. x18 is the platform's.

foreach n = 0...30 in
  def X#n : Register<"x" # n, n> { let AltNames = ["w" # n]; }
def SP  : Register<"sp", 31> { let AltNames = ["wsp"]; }
def XZR : Register<"xzr", 31> { let AltNames = ["wzr"]; }
foreach n = 0...31 in
  def V#n : Register<"q" # n, n, !add(n, 64)> { let AltNames = !foreach(view, ["d", "s", "v", "h", "b"], view # n); }
def NZCV : FlagsRegister<"nzcv">;

defvar integers = (add (sequence "X%u", 8, 15), (sequence "X%u", 0, 7), (sequence "X%u", 19, 28));
let Zero = XZR in {
  def GPR64 : RegisterClass<[i64], integers>;
  def GPR32 : RegisterClass<[i32], integers> { let NameIndex = 1; }
}
// For the operands in which number 31 is the stack pointer, and not zero.
def GPR64sp : RegisterClass<[i64], integers>;
def GPR32sp : RegisterClass<[i32], integers> { let NameIndex = 1; }

// A call preserves only the low halves of v8 to v15, so nothing wider lives there.
defvar wideRegisters = (add (sequence "V%u", 0, 7), (sequence "V%u", 16, 31));
defvar floats = (add wideRegisters, (sequence "V%u", 8, 15));
defvar halfVectors = [v8i8, v4i16, v2i32, v1i64, v2f32, v1f64];
defvar fullVectors = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
let Predicates = [HasNEON], NameIndex = 3 in {
  def V128 : RegisterClass<fullVectors, wideRegisters>;
  def V64 : RegisterClass<halfVectors, floats>;
}
// These two also stand for vectors, where an instruction takes the register as a whole.
let Predicates = [HasFP] in {
  def Q : RegisterClass<[f128] # fullVectors, wideRegisters>;
  def D : RegisterClass<[f64] # halfVectors, floats> { let NameIndex = 1; }
  def FPR32 : RegisterClass<[f32], floats> { let NameIndex = 2; }
  def FPR16 : RegisterClass<[f16, bf16], floats> { let NameIndex = 4; }
}
