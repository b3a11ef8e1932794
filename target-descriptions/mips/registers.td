// Registers, by the names that the ABI gives them.

defvar integerNames = !listconcat(["zero", "at", "v0", "v1"], !foreach(n, !range(4), "a" # n),
                                  !foreach(n, !range(8), "t" # n), !foreach(n, !range(8), "s" # n),
                                  ["t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"]);
foreach n = 0...31 in
  def !toupper(integerNames[n]) : Register<integerNames[n], n>;
def HI : Register<"hi", 0, 64>;
def LO : Register<"lo", 0, 65>;
def FCC : FlagsRegister<"fcc0">;

// Whether the odd registers are the upper halves of the even ones depends on a mode, so no value lives in them.
foreach n = 0...31 in
  def HALF#n : Register<"f" # n, n, !add(n, 32)>;
foreach n = !range(0, 32, 2) in
  def F#n : Register<"f" # n, n, !add(n, 32)> {
    let SubRegs = !foreach(half, [n, !add(n, 1)], !cast<Register>("HALF" # half));
  }

// No value lives in `at`, so that a far offset or a far jump always has a register.
def GPR : RegisterClass<[i32], (add V0, V1, (sequence "A%u", 0, 3), (sequence "T%u", 0, 9), (sequence "S%u", 0, 7),
                                FP)> {
  let Zero = ZERO;
}
defvar floats = !foreach(n, !range(0, 32, 2), !cast<Register>("F" # n));
def FPR32 : RegisterClass<[f32], (add floats)>;
def FPR64 : RegisterClass<[f64], (add floats)>;
