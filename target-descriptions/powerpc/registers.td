// r0 holds no value: it reads as zero in addresses, and pseudo-instructions use it. r1 is the stack pointer, r2 points
// to the table of contents, and r13 to the thread. Assembly names a register by its bare number.

foreach n = 0...31 in {
  def R#n : Register<!cast<string>(n), n>;
  def F#n : Register<!cast<string>(n), n, !add(n, 32)>;
  def V#n : Register<!cast<string>(n), n, !add(n, 77)> { let AltNames = [!cast<string>(!add(n, 32))]; }
}
def LR : Register<"lr", 8, 65>;
// The first field of the condition register, and the carry. Pseudo-instructions use fields 1 and 5 too.
def CR0 : FlagsRegister<"cr0">;
// Fields 2 to 4, which a call preserves.
def CR2 : Register<"cr2", 2, 70>;

// The upper half of an `i32` is undefined.
defvar integers = (add (sequence "R%u", 3, 12), (sequence "R%u", 31, 14));
def GPR : RegisterClass<[i64, i32], integers>;
// For the operands in which number 0 is zero.
def GPROrZero : RegisterClass<[i64, i32], integers> { let Zero = R0; }
// The first of an even and an odd register, which has the upper half.
def Even : RegisterClass<[i64], (add R4, R6, R8, R10)>;
def Link : RegisterClass<[i64], (add LR)>;

// A `float` is kept as the `double` of the same value.
def FPR : RegisterClass<[f64, f32], (add (sequence "F%u", 0, 13), (sequence "F%u", 31, 14))>;

// A call preserves v20 to v31, so nothing lives there. VSX instructions count the same registers from 32.
defvar vectorTypes = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128];
def VR  : RegisterClass<vectorTypes, (sequence "V%u", 0, 19)>;
def VSR : RegisterClass<vectorTypes, (sequence "V%u", 0, 19)> { let NameIndex = 1; }

// Only inline assembly changes these.
def SavedFields : RegisterClass<[i64], (add CR2)>;
def SavedVectors : RegisterClass<vectorTypes, (sequence "V%u", 20, 31)>;
