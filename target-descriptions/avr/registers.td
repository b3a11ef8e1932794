// r0 is for pseudo-instructions, r1 is always zero, and Y stands in for the stack pointer.

foreach n = 0...31 in
  def R#n : Register<"r" # n, n>;
// Bit 5 of a pair's number tells Y from Z, and bit 6 tells X from Z, as loads and stores do.
foreach n = !range(0, 32, 2) in
  def W#n : Register<"r" # n, !cond(!eq(n, 26): 90, !eq(n, 28): 60, true: n), n> {
    let SubRegs = [!cast<Register>("R" # n), !cast<Register>("R" # !add(n, 1))];
    let AltNames = !cond(!eq(n, 26): ["X"], !eq(n, 28): ["Y"], !eq(n, 30): ["Z"], true: []<string>);
  }
def SP : Register<"SP", 0, 32>;
def SREG : FlagsRegister<"SREG">;
defvar Y = W28;
defvar Z = W30;
def lo : SubRegister<0>;
def hi : SubRegister<1>;

// Only the upper registers take immediates.
defvar upperBytes = (add R24, R25, (sequence "R%u", 18, 23), R26, R27, R30, R31, R16, R17);
defvar upperPairs = (add W24, W22, W20, W18, W26, W30, W16);
def GPR   : RegisterClass<[i8], (add upperBytes, (sequence "R%u", 15, 2))> { let Zero = R1; }
def UPPER : RegisterClass<[i8], upperBytes>;
def PAIR  : RegisterClass<[i16], (add upperPairs, W14, W12, W10, W8, W6, W4, W2)>;
def UPPER_PAIR : RegisterClass<[i16], upperPairs>;
// What `adiw` and `sbiw` can name.
def COUNTER : RegisterClass<[i16], (add W24, W26, W30)>;
def POINTER : RegisterClass<[i16], (add Z)> { let NameIndex = 1; }
// These can step as they are used. X takes no displacement.
def WALKER : RegisterClass<[i16], (add Z, W26)> { let NameIndex = 1; }
