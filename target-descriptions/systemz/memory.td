// Loads, stores and addresses. Each access is selected with 20 bits of offset, and shortened if 12 are enough.

def at_index : ComplexPattern<i64, 3, "indexed"> { let AlwaysMatches = true; }
def at_short_offset : BaseAndOffset<i64, 0, 4095>;
// It leaves room for the second half of an `fp128`.
def at_long_offset : BaseAndOffset<i64, -524288, 524279>;

def LR  : RR<0x18, (outs GPR:$t), (ins GPR:$b), "lr\t$t, $b">;
def LGR : RRE<0xB904, (outs GPR:$t), (ins GPR:$b), "lgr\t$t, $b">;
def LGFI : RIL<0xC01, (outs GPR:$t), (ins simm32:$imm), "lgfi\t$t, $imm">;
def LA  : RX<0x41, (outs GPR:$t), (ins), "la">;
def LAY : RXY<0xE371, (outs GPR:$t), (ins), "lay">;
defvar reachFar = [(LGFI R1, $offset), (LA R1, (ops R1, 0, $base))];

// `registers` names the operands before the address.
class FarIndexed<Instruction access, dag registers>
  : Widen<!setdagop(!con(registers, (ops (ops $base, $offset, $index))), access),
          reachFar # [!setdagop(!con(registers, (ops (ops R1, 0, $index))), access)]>;
class FarBased<Instruction access, dag before, dag after = (ops)>
  : Widen<!setdagop(!con(before, (ops (ops $base, $offset)), after), access),
          reachFar # [!setdagop(!con(before, (ops (ops R1, 0)), after), access)]>;
class ShortIndexed<Instruction long, Instruction short, dag registers>
  : Shorten<!setdagop(!con(registers, (ops (ops $base, uimm12:$offset, $index))), long),
            !setdagop(!con(registers, (ops (ops $base, $offset, $index))), short)>;
def : FarIndexed<LAY, (ops $t)>;
def : ShortIndexed<LAY, LA, (ops $t)>;

// How an instruction uses its register and its memory.
class Usage<dag outputs, dag inputs, dag names> {
  dag Outputs = outputs;
  dag Inputs = inputs;
  dag Names = names;
  bit IsStore = false;
  string Ties = "";
  list<Register> Writes = [];
}
class Loading<RegisterClass RC> : Usage<(outs RC:$t), (ins), (ops $t)>;
class Storing<RegisterClass RC> : Usage<(outs), (ins RC:$t), (ops $t)> { let IsStore = true; }
class Using<Usage usage> {
  bit mayLoad = !not(usage.IsStore);
  bit mayStore = usage.IsStore;
  string Constraints = usage.Ties;
  list<Register> Defs = usage.Writes;
}
// If there is a short form, the long one has a `y` after its mnemonic.
multiclass Forms<string mnemonic, int long, int short, Usage usage> {
  def "" : RXY<long, usage.Outputs, usage.Inputs, mnemonic # !if(short, "y", "")>, Using<usage>;
  def : FarIndexed<!cast<Instruction>(NAME), usage.Names>;
  if short then {
    def _SHORT : RX<short, usage.Outputs, usage.Inputs, mnemonic>, Using<usage>;
    def : ShortIndexed<!cast<Instruction>(NAME), !cast<Instruction>(NAME # "_SHORT"), usage.Names>;
  }
}
multiclass Load<string mnemonic, int long, int short, SDPatternOperator operation, RegisterClass RC = GPR>
  : Forms<mnemonic, long, short, Loading<RC>> {
  def : Pat<(RC (operation at_index:$p)), (!cast<Instruction>(NAME) $p)>;
}
multiclass Store<string mnemonic, int long, int short, SDPatternOperator operation, RegisterClass RC = GPR>
  : Forms<mnemonic, long, short, Storing<RC>> {
  def : Pat<(operation RC:$t, at_index:$p), (!cast<Instruction>(NAME) $t, $p)>;
}
def store_word : PatFrags<(ops node:$a, node:$p), [(store i32:$a, $p), (truncstorei32 $a, $p)]>;

defm L    : Load<"l", 0xE358, 0x58, LoadOf<i32>>;
defm LG   : Load<"lg", 0xE304, 0, LoadOf<i64>>;
defm LGF  : Load<"lgf", 0xE314, 0, sextloadi32>;
defm LLGF : Load<"llgf", 0xE316, 0, zextloadi32>;
defm LH   : Load<"lh", 0xE378, 0x48, LoadOf<i32, sextloadi16>>;
defm LGH  : Load<"lgh", 0xE315, 0, LoadOf<i64, sextloadi16>>;
defm LLGH : Load<"llgh", 0xE391, 0, zextloadi16>;
defm LGB  : Load<"lgb", 0xE377, 0, sextloadi8>;
defm LLGC : Load<"llgc", 0xE390, 0, zextloadi8>;
defm LE   : Load<"le", 0xED64, 0x78, LoadOf<f32>, FPR>;
defm LD   : Load<"ld", 0xED65, 0x68, LoadOf<f64>, FPR>;
defm ST  : Store<"st", 0xE350, 0x50, store_word>;
defm STG : Store<"stg", 0xE324, 0, StoreOf<i64>>;
defm STH : Store<"sth", 0xE370, 0x40, truncstorei16>;
defm STC : Store<"stc", 0xE372, 0x42, truncstorei8>;
defm STE : Store<"ste", 0xED66, 0x70, StoreOf<f32>, FPR>;
defm STD : Store<"std", 0xED67, 0x60, StoreOf<f64>, FPR>;
foreach w = widths in {
  defm LRV # w.Letter
    : Load<"lrv" # w.Infix, !if(w.IsLong, 0xE30F, 0xE31E), 0, PatFrag<(ops node:$p), (bswap (w.Type (load $p)))>>;
  defm STRV # w.Letter : Store<"strv" # w.Infix, !if(w.IsLong, 0xE32F, 0xE33E), 0,
                               PatFrag<(ops node:$a, node:$p), (store (bswap w.Type:$a), $p)>>;
}
def STMG : RSY<0xEB24, (outs), (ins GPR:$t, GPR:$b), "stmg">, Stores;
// It writes the registers between the two as well, so nothing may move past it.
def LMG  : RSY<0xEB04, (outs GPR:$t, GPR:$b), (ins), "lmg">, Loads { let hasSideEffects = true; }
def : FarBased<LMG, (ops $t, $b)>;

def : Moves<GR32, (LR $dst, $src), (ST $reg, inSlot), (L $reg, inSlot)>;
foreach RC = [GR64, GPR, ADDR, EVEN, UNSAVED] in
  def : Moves<RC, (LGR $dst, $src), (STG $reg, inSlot), (LG $reg, inSlot)>;

// Symbols. An access that names one must be aligned.
def LARL : RelativeLong<0xC00, (outs GPR:$t), (ins relative:$to), "larl\t$t, $to">;
def : Pat<(i64 symbol:$s), (LARL (Relative $s))>;
class IsAlignedSymbol<int bytes_> : If<"dag.is_aligned_symbol(s, " # bytes_ # ")"> { int AddedComplexity = 10; }
multiclass RelativeLoad<string mnemonic, int opcode, int bytes_, SDPatternOperator operation> {
  def "" : RelativeLong<opcode, (outs GPR:$t), (ins relative:$to), mnemonic # "\t$t, $to">, Loads;
  def : Pat<(operation symbol:$s), (!cast<Instruction>(NAME) (Relative $s))>, IsAlignedSymbol<bytes_>;
}
multiclass RelativeStore<string mnemonic, int opcode, int bytes_, SDPatternOperator operation> {
  def "" : RelativeLong<opcode, (outs), (ins GPR:$t, relative:$to), mnemonic # "\t$t, $to">, Stores;
  def : Pat<(operation GPR:$t, symbol:$s), (!cast<Instruction>(NAME) $t, (Relative $s))>, IsAlignedSymbol<bytes_>;
}
defm LRL    : RelativeLoad<"lrl", 0xC4D, 4, LoadOf<i32>>;
defm LGRL   : RelativeLoad<"lgrl", 0xC48, 8, LoadOf<i64>>;
defm LGFRL  : RelativeLoad<"lgfrl", 0xC4C, 4, sextloadi32>;
defm LLGFRL : RelativeLoad<"llgfrl", 0xC4E, 4, zextloadi32>;
defm LGHRL  : RelativeLoad<"lghrl", 0xC44, 2, sextloadi16>;
defm LLGHRL : RelativeLoad<"llghrl", 0xC46, 2, zextloadi16>;
defm STHRL  : RelativeStore<"sthrl", 0xC47, 2, truncstorei16>;
defm STRL   : RelativeStore<"strl", 0xC4F, 4, store_word>;
defm STGRL  : RelativeStore<"stgrl", 0xC4B, 8, StoreOf<i64>>;
// The table never changes, so this is no load to the allocator.
def GOT_ADDRESS : Pseudo<(outs GPR:$t), (ins relative:$to), [(LGRL $t, $to)]>;
def : Pat<(i64 got_symbol:$s), (GOT_ADDRESS (GOT $s))>;
def : Pat<(i64 frameindex:$object), (LAY (ops $object, 0, R0))>;
def : Pat<(add_like frameindex:$object, simm20:$c), (LAY (ops $object, $c, R0))>;

// Storage and a constant.
class SIY<string mnemonic, int opcode, Immediate kind>
  : Long<opcode, (outs), (ins Based<simm20>:$p, kind:$imm), mnemonic # "\t$p, $imm"> {
  bits<8> imm;
  let Second = imm;
}
class SIL<string mnemonic, bits<16> opcode> : Inst<(outs), (ins Based<uimm12>:$p, simm16:$imm), mnemonic
                                                   # "\t$p, $imm"> {
  bits<4> p_base;
  bits<12> p_offset;
  bits<16> imm;
  bits<48> Inst = { opcode, p_base, p_offset, imm };
}
class Effects<bit loads, bit stores> {
  bit mayLoad = loads;
  bit mayStore = stores;
  list<Register> Defs = !if(loads, [CC], []<Register>);
}
multiclass OnByte<string mnemonic, int short, bit loads, bit stores> {
  def "" : SIY<mnemonic # "y", !add(short, 0xEAC0), uimm8>, Effects<loads, stores>;
  def _SHORT : Short<short, (outs), (ins Based<uimm12>:$p, uimm8:$imm), mnemonic # "\t$p, $imm">,
      Effects<loads, stores> {
    bits<8> imm;
    let Second = imm;
  }
  def : FarBased<!cast<Instruction>(NAME), (ops), (ops $imm)>;
  def : Shorten<(!cast<Instruction>(NAME) (ops $base, uimm12:$offset), $imm),
                (!cast<Instruction>(NAME # "_SHORT") (ops $base, $offset), $imm)>;
}
defm MVI : OnByte<"mvi", 0x92, false, true>;
def : Pat<(truncstorei8 (GPR imm:$c), at_long_offset:$p), (MVI $p, (Low8 $c))>;
multiclass UpdatesByte<string mnemonic, int short, SDNode operation> : OnByte<mnemonic, short, true, true> {
  def : Pat<(truncstorei8 (operation (i32 (zextloadi8 at_long_offset:$p)), imm:$c), $p),
            (!cast<Instruction>(NAME) $p, (Low8 $c))>;
}
defm NI : UpdatesByte<"ni", 0x94, and>;
defm OI : UpdatesByte<"oi", 0x96, or>;
defm XI : UpdatesByte<"xi", 0x97, xor>;
multiclass StoresNumber<string mnemonic, int opcode, SDPatternOperator operation> {
  def "" : SIL<mnemonic, opcode>, Stores, Selects<(operation (GPR simm16:$imm), at_short_offset:$p)>;
  def : FarBased<!cast<Instruction>(NAME), (ops), (ops $imm)>;
}
defm MVHHI : StoresNumber<"mvhhi", 0xE544, truncstorei16>;
defm MVHI  : StoresNumber<"mvhi", 0xE54C, store_word>;
defm MVGHI : StoresNumber<"mvghi", 0xE548, StoreOf<i64>>;
foreach w = widths in {
  def A # w.Letter # SI : SIY<"a" # w.Infix # "si", !if(w.IsLong, 0xEB7A, 0xEB6A), simm8>, Effects<true, true>,
      Selects<(store (add (w.Type (load at_long_offset:$p)), simm8:$imm), $p)>;
  def : FarBased<!cast<Instruction>("A" # w.Letter # "SI"), (ops), (ops $imm)>;
}
