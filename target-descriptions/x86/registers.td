// A register and its narrower views are one record; the class of an operand chooses the name.

class Legacy<string stem, string low, int encoding, int dwarf> : Register<"r" # stem, encoding, dwarf> {
  let AltNames = ["e" # stem, stem, low];
}
def RAX : Legacy<"ax", "al", 0, 0>;
def RCX : Legacy<"cx", "cl", 1, 2>;
def RDX : Legacy<"dx", "dl", 2, 1>;
def RBX : Legacy<"bx", "bl", 3, 3>;
def RSP : Legacy<"sp", "spl", 4, 7>;
def RBP : Legacy<"bp", "bpl", 5, 6>;
def RSI : Legacy<"si", "sil", 6, 4>;
def RDI : Legacy<"di", "dil", 7, 5>;
foreach n = 8...15 in
  def R#n : Register<"r" # n, n> { let AltNames = !foreach(suffix, ["d", "w", "b"], "r" # n # suffix); }
foreach n = 0...15 in
  def XMM#n : Register<"xmm" # n, n, !add(n, 17)> { let AltNames = ["ymm" # n]; }
// The top of the x87 stack, which only results are passed in.
def ST0 : Register<"st", 0, 33>;
def ST1 : Register<"st(1)", 1, 34>;
def RIP : Register<"rip", 5, 16>;
def EFLAGS : FlagsRegister<"flags">;

def GR64 : RegisterClass<[i64], (add RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, R14, R15, R12, R13, RBP)>;
def GR32 : RegisterClass<[i32], (add GR64)> { let NameIndex = 1; }
// Narrow integers are promoted, so these two are views of an i32.
def GR16 : RegisterClass<[i32], (add GR64)> { let NameIndex = 2; let Size = 16; }
def GR8  : RegisterClass<[i32], (add GR64)> { let NameIndex = 3; let Size = 8; }

defvar vectors = [v16i8, v8i16, v4i32, v2i64, v8f16, v8bf16, v4f32, v2f64];
defvar floats = [f16, bf16, f32, f64, f128];
def VR128 : RegisterClass<vectors, (sequence "XMM%u", 0, 15)>;
def FR32  : RegisterClass<[f32], (add VR128)>;
def FR16  : RegisterClass<[f16, bf16], (add VR128)> { let Size = 32; }
def FR80  : RegisterClass<[f80], (add VR128)> { let Size = 128; }
def FR128 : RegisterClass<[f128], (add VR128)>;
def FR64  : RegisterClass<[f64], (add VR128)>;
// For instructions that take the whole register, whatever it holds.
def XMM   : RegisterClass<vectors # floats # [f80], (add VR128)>;
def VR256 : RegisterClass<[v32i8, v16i16, v8i32, v4i64, v16f16, v16bf16, v8f32, v4f64], (add VR128)> {
  let NameIndex = 1;
  let Predicates = [HasAVX];
}
