// Operands, operand sizes and the shapes of encodings.

let AsmPrefix = "$" in {
  def i8imm  : SImm<8>;
  def i16imm : SImm<16>;
  def i32imm : SImm<32>;
  def i64imm : SImm<64>;
  def u8imm  : UImm<8>;
}
def u32imm : UImm<32>;
def Low8  : SDNodeXForm<[{ (imm as i8).into() }]>;
def Low16 : SDNodeXForm<[{ (imm as i16).into() }]>;
def Low32 : SDNodeXForm<[{ (imm as i32).into() }]>;

def displacement : SImm<32>;
// The index is multiplied by two to this power.
def scale : UImm<2>;
def mem  : CompoundOperand<(ops GR64:$base, displacement:$offset, GR64:$index, scale:$scale), "print_memory"> {
  let ParseMethod = "parse_memory";
}
def addr : ComplexPattern<i64, 4, "address"> { let AlwaysMatches = true; }
// The place of a spilled value, in templates.
defvar inSlot = (ops $slot, 0, noreg, 0);

// Prefix or 0; REX.W; opcode map: 0, 0x0F, or 0x38 or 0x3A after it; opcode; register or digit; register or memory.
def modrm : EncoderPiece<"modrm">;
// As `modrm` up to the opcode; 1 for 256 bits; register or digit; a further register or 0; register or memory.
def vex : EncoderPiece<"vex">;
// The same where the two sources may change places, which can save a byte.
def symmetric_vex : EncoderPiece<"symmetric_vex">;
// A fourth register.
def register_byte : EncoderPiece<"register_byte">;
// REX.W; opcode map; opcode, to which the register is added; register.
def plus_register : EncoderPiece<"plus_register">;

class Inst<dag outputs, dag inputs, string text, list<dag> encoding, list<dag> pattern = []> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Encoding = encoding;
  let Pattern = pattern;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, "", []> {
  let Expansion = expansion;
}
class Tied { string Constraints = "$a = $dst"; }
class Loads { bit mayLoad = true; }
class Stores { bit mayStore = true; }
class Updates : Loads, Stores;
class WritesFlags { list<Register> Defs = [EFLAGS]; }

// An operand size. `Load` gives a value whose low bits are those in memory, and `Store` writes them back.
class Width<int size, string suffix, RegisterClass class_, Immediate immediate, SDNodeXForm low,
            SDPatternOperator load_, SDPatternOperator store_> {
  int Bits = size;
  string Suffix = suffix;
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  Immediate Imm = immediate;
  SDNodeXForm Low = low;
  SDPatternOperator Load = load_;
  SDPatternOperator Store = store_;
  int Prefix = !if(!eq(size, 16), 0x66, 0);
  int W = !eq(size, 64);
  // Most opcodes are even for bytes, and the next number for all other sizes.
  int Odd = !ne(size, 8);
}
def extloadi8  : PatFrags<(ops node:$p), [(i32 (zextloadi8 $p)), (i32 (sextloadi8 $p))]>;
def extloadi16 : PatFrags<(ops node:$p), [(i32 (zextloadi16 $p)), (i32 (sextloadi16 $p))]>;
def loadi32    : PatFrag<(ops node:$p), (i32 (load $p))>;
def loadi64    : PatFrag<(ops node:$p), (i64 (load $p))>;
def Byte  : Width<8, "b", GR8, i8imm, Low8, extloadi8, truncstorei8>;
def Word  : Width<16, "w", GR16, i16imm, Low16, extloadi16, truncstorei16>;
def Long  : Width<32, "l", GR32, i32imm, Low32, loadi32, store>;
def Quad  : Width<64, "q", GR64, i32imm, Low32, loadi64, store>;
defvar allWidths = [Byte, Word, Long, Quad];
defvar legalWidths = [Long, Quad];

// `operands` is the last two arguments of `modrm`.
class Sized<Width w, dag outputs, dag inputs, string mnemonic, string text, int opcode, dag operands,
            list<dag> immediate = [], int map = 0>
  : Inst<outputs, inputs, mnemonic # w.Suffix # "\t" # text,
         [!con((modrm w.Prefix, w.W, map, opcode), operands)] # immediate>;
defvar withImmediate = [(value $imm)];
