// Registers, as a function with a window of its own sees them.

foreach n = 0...31 in {
  defvar name = !substr("goli", !div(n, 8), 1) # !and(n, 7);
  def !toupper(name) : Register<!cond(!eq(n, 14): "sp", !eq(n, 30): "fp", true: name), n>;
}
defvar SP = O6;
defvar FP = I6;
// No value lives here, so that a far offset always has a register.
defvar Scratch = G1;
// Those of integers and those of floats count as one.
def CC : FlagsRegister<"cc">;

// Those from 32 on are only the halves of doubles.
foreach n = 0...63 in
  def F#n : Register<"f" # n, n, !add(n, 32)>;
class Wide<int n> : Register<"f" # n, !or(!and(n, 30), !div(n, 32)), !add(72, !div(n, 2))>;
foreach n = !range(0, 64, 2) in
  def D#n : Wide<n> { let SubRegs = !foreach(half, [!add(n, 1), n], !cast<Register>("F" # half)); }
foreach n = !range(0, 64, 4) in
  def Q#n : Wide<n> { let SubRegs = !foreach(half, [!add(n, 2), n], !cast<Register>("D" # half)); }
class Bank<string prefix, list<int> numbers> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix # n));
}

// The upper half of a register that holds an i32 is undefined.
def GPR : RegisterClass<[i64, i32], (add (sequence "G%u", 2, 5), (sequence "O%u", 0, 5), (sequence "I%u", 0, 5),
                                     (sequence "L%u", 0, 7))> {
  let Zero = G0;
}
def FPR32  : RegisterClass<[f32], (sequence "F%u", 0, 31)>;
def FPR64  : RegisterClass<[f64], (add Bank<"D", !range(0, 64, 2)>.List)>;
def FPR128 : RegisterClass<[f128], (add Bank<"Q", !range(0, 64, 4)>.List)>;
