// lr holds no value: pseudo-instructions and far offsets use it.

foreach n = 0...12 in
  def R#n : Register<"r" # n, n>;
def SP : Register<"sp", 13>;
def LR : Register<"lr", 14>;
def PC : Register<"pc", 15>;
foreach n = 0...31 in
  def S#n : Register<"s" # n, n, !add(n, 64)>;
foreach n = 0...15 in
  def D#n : Register<"d" # n, n, !add(n, 256)> {
    let SubRegs = !foreach(half, [0, 1], !cast<Register>("S" # !add(n, n, half)));
  }
def CPSR : FlagsRegister<"cpsr">;

def GPR : RegisterClass<[i32], (add (sequence "R%u", 0, 3), R12, (sequence "R%u", 4, 11))>;
def SPR : RegisterClass<[f32], (sequence "S%u", 0, 31)>;
def DPR : RegisterClass<[f64], (sequence "D%u", 0, 15)>;
// These are only passed and converted, in the low half of a register.
def HPR : RegisterClass<[f16, bf16], (sequence "S%u", 0, 31)> { let Size = 32; }
