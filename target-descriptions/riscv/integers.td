// The base set's arithmetic, constants, loads and stores.

def LUI : Inst<(outs GPR:$rd), (ins uimm20:$imm), "lui\t$rd, $imm"> {
  bits<5> rd;
  bits<20> imm;
  bits<32> Inst = { imm, rd, 0b0110111 };
}

class Operation<Width w, string mnemonic, int funct3, int funct7, SDNode operation>
  : RType<mnemonic # !tolower(w.Suffix), w.Op, funct3, funct7> {
  let Pattern = [(set GPR:$rd, (operation w.Type:$a, $b))];
}
multiclass Shift<Width w, string mnemonic, int funct3, int funct7, SDNode operation> {
  def w.Suffix : Operation<w, mnemonic, funct3, funct7, operation>;
  def I # w.Suffix : ShiftType<mnemonic # "i" # !tolower(w.Suffix), w.OpImm, funct3, funct7, w.Amount> {
    let Pattern = [(set GPR:$rd, (operation w.Type:$a, w.Amount:$imm))];
  }
  def : Pat<(operation w.Type:$a, (and $b, !sub(w.Bits, 1))), (!cast<Instruction>(NAME # w.Suffix) $a, $b)>;
}
foreach w = widths in {
  def ADD # w.Suffix : Operation<w, "add", 0, 0, add>;
  def SUB # w.Suffix : Operation<w, "sub", 0, 0x20, sub>;
  def ADDI # w.Suffix : IType<"addi" # !tolower(w.Suffix), w.OpImm, 0> {
    let Pattern = [(set GPR:$rd, (add w.Type:$a, simm12:$imm))];
  }
  defm SLL : Shift<w, "sll", 1, 0, shl>;
  defm SRL : Shift<w, "srl", 5, 0, srl>;
  defm SRA : Shift<w, "sra", 5, 0x20, sra>;
}
multiclass Logic<string mnemonic, int funct3, SDNode operation> {
  def "" : RType<mnemonic, Full.Op, funct3, 0> { let Pattern = [(set GPR:$rd, (operation $a, $b))]; }
  def I : IType<mnemonic # "i", Full.OpImm, funct3> { let Pattern = [(set GPR:$rd, (operation $a, simm12:$imm))]; }
}
defm XOR : Logic<"xor", 4, xor>;
defm OR  : Logic<"or", 6, or>;
defm AND : Logic<"and", 7, and>;

// Constants. As one pseudo-instruction, the allocator can make them again rather than spill them.
def LI32 : Pseudo<(outs GPR:$rd), (ins simm32:$imm),
                  [(LUI $rd, (High20 $imm)), (!cast<Instruction>(!strconcat("ADDI", W32)) $rd, $rd, (Low12 $imm))]>;
def : Pat<(GPR simm12:$c), (ADDI X0, $c)>;
def : Pat<(GPR SImm<20, 12>:$c), (LUI (High20 $c))>;
def : Pat<(i32 imm:$c), (LI32 $c)>;
#ifdef RV64
def : Pat<(i64 simm32:$c), (LI32 $c)>;
defvar zeros = [{ c.trailing_zeros().into() }];
defvar rest = [{ c >> c.trailing_zeros() }];
defvar leading = [{ c.leading_zeros().into() }];
def : Pat<(i64 imm:$c), (SLLI (ADDI X0, rest), zeros)>, If<[{ (-2048..2048).contains(&(c >> c.trailing_zeros())) }]>;
def : Pat<(i64 imm:$c), (SRLI (ADDI X0, -1), leading)>, If<[{ c.trailing_ones() + c.leading_zeros() == 64 }]>;
def : Pat<(i64 imm:$c), (SLLI (LI32 rest), zeros)>, If<[{ i32::try_from(c >> c.trailing_zeros()).is_ok() }]>;
def : Pat<(i64 imm:$c), (SRLI (SLLI (LI32 (BitField<0, 32, true> $c)), 32), 32)>, If<[{ c >> 32 == 0 }]>;
def : Pat<(i64 imm:$c), (ADD (SLLI (LI32 [{ c.wrapping_add(1 << 31) >> 32 }]), 32), (LI32 (BitField<0, 32, true> $c)))>;
#endif

// Addresses.
def LLA : RelativeTo<"lla", Full.OpImm, 0>;
def ABSOLUTE : Pseudo<(outs GPR:$rd), (ins uimm20:$high, simm12:$low), [(LUI $rd, $high), (ADDI $rd, $rd, $low)]>;
def IsLow : Predicate<[], [PositionIndependent, CodeModel<"medium">]>;
def : Pat<(XLenVT symbol:$s), (ABSOLUTE (High $s), (LowLoad $s))>, Requires<[IsLow]>;
def : Pat<(XLenVT symbol:$s), (LLA (Relative $s))>;
def : Pat<(XLenVT frameindex:$object), (ADDI $object, 0)>;
def : Pat<(add_like frameindex:$object, simm12:$c), (ADDI $object, $c)>;
def : Widen<(ADDI $rd, $a, $imm), [(LI32 Scratch, $imm), (ADD $rd, $a, Scratch)]>;

// A far offset is added in two steps. Its neighbours share the first, and an access takes on the second.
def add_pages : SDNode<SDTIntBinOp>;
def : Pat<(add_pages XLenVT:$a, $b), (ADD $a, $b)>;
def : Combine<(add XLenVT:$a, simm32:$c), (add (add_pages $a, [{ (c + 2048) & !4095 }]), [{ (c << 52) >> 52 }])>,
    If<[{ dag.is_legalized && (2048..1 << 24).contains(&c) && !matches!(dag.op(a), op::FRAMEINDEX | op::PHI) }]>;

// Loads and stores.
class FarAccess<Instruction access>
  : Widen<(access $r, (ops $base, $offset)), [(LUI Scratch, (High20 $offset)), (ADD Scratch, Scratch, $base),
                                              (access $r, (ops Scratch, (Low12 $offset)))]>;
multiclass Load<string mnemonic, int funct3, SDPatternOperator loaded, RegisterClass RC = GPR> {
  defvar isInteger = !eq(RC, GPR);
  def "" : LoadType<mnemonic, !if(isInteger, 0b0000011, 0b0000111), funct3, RC>, Requires<RC.Predicates> {
    let Pattern = [(set RC:$rd, (loaded addr:$p))];
  }
  defvar self = !cast<Instruction>(NAME);
  def : FarAccess<self>;
  def : Pat<(loaded symbol:$s), (self (ops (LUI (High $s)), (LowLoad $s)))>, Requires<[IsLow]>;
  if isInteger then {
    def _RELATIVE : RelativeTo<mnemonic, 0b0000011, funct3> { let mayLoad = true; }
    def : Pat<(loaded symbol:$s), (!cast<Instruction>(NAME # "_RELATIVE") (Relative $s))>;
  }
}
multiclass Store<string mnemonic, int funct3, SDPatternOperator stored, RegisterClass RC = GPR> {
  def "" : StoreType<mnemonic, !if(!eq(RC, GPR), 0b0100011, 0b0100111), funct3, RC>, Requires<RC.Predicates> {
    let Pattern = [(stored $a, addr:$p)];
  }
  defvar self = !cast<Instruction>(NAME);
  def : FarAccess<self>;
  def : Pat<(stored $a, symbol:$s), (self $a, (ops (LUI (High $s)), (LowStore $s)))>, Requires<[IsLow]>;
}
defm LB  : Load<"lb", 0, sextloadi8>;
defm LH  : Load<"lh", 1, sextloadi16>;
defm LBU : Load<"lbu", 4, zextloadi8>;
defm LHU : Load<"lhu", 5, zextloadi16>;
defm SB : Store<"sb", 0, truncstorei8>;
defm SH : Store<"sh", 1, truncstorei16>;
#ifdef RV64
defm LW  : Load<"lw", 2, PatFrags<(ops node:$p), [(i32 (load $p)), (sextloadi32 $p)]>>;
defm LWU : Load<"lwu", 6, zextloadi32>;
defm LD  : Load<"ld", 3, LoadOf<i64>>;
defm SW : Store<"sw", 2, PatFrags<(ops node:$a, node:$p), [(store i32:$a, $p), (truncstorei32 $a, $p)]>>;
defm SD : Store<"sd", 3, StoreOf<i64>>;
#else
defm LW : Load<"lw", 2, LoadOf<i32>>;
defm SW : Store<"sw", 2, StoreOf<i32>>;
#endif
defvar loadFull = !cast<Instruction>(!if(is64, "LD", "LW"));
defvar storeFull = !cast<Instruction>(!if(is64, "SD", "SW"));
def LGA : RelativeTo<"lga", 0b0000011, !logtwo(XLenBytes)>,
    AliasOf<!cast<Instruction>(!strconcat(!cast<string>(loadFull), "_RELATIVE"))>;
// An undefined weak symbol is at zero, which may be out of the reach of an offset.
foreach isRelative = [IsPIC, Predicate<[CodeModel<"medium">], [PositionIndependent]>] in
  def : Pat<(XLenVT got_symbol:$s), (LGA (GOT $s))>, Requires<[isRelative]>;
foreach RC = [GPR, GPRC, GPRJump] in
  def : Moves<RC, (ADDI $dst, $src, 0), (storeFull $reg, inSlot), (loadFull $reg, inSlot)>;

// Extensions and masks are two shifts.
foreach n = [8, 16] in
  def : Pat<(!cast<Narrow>("sext_inreg_i" # n) $a), (SRAI (SLLI $a, !sub(XLen, n)), !sub(XLen, n))>;
def wide_mask : PatLeaf<(imm), [{ imm > 2047 && imm.trailing_ones() + imm.leading_zeros() == 64 }]>;
defvar spareBits = !strconcat("i64::from(c.leading_zeros()) - ", !cast<string>(!sub(64, XLen)));
def : Pat<(and $a, wide_mask:$c), (SRLI (SLLI $a, spareBits), spareBits)>;
#ifdef RV64
def : Pat<(i64 (sext i32:$a)), (retype $a)>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i64 (zext i32:$a)), (retype $a)> {
  let Condition = Guard<[{ dag[root].flags.has(Flags::NNEG) || dag.fits_unsigned(a, 31) }]>;
  let AddedComplexity = 1;
}
def : Pat<(i64 (zext i32:$a)), (SRLI (SLLI $a, 32), 32)>;
def : Pat<(shl (i64 (zext i32:$a)):$wide, uimm5:$n), (SRLI (SLLI $a, 32), (Minus<32> $n))>,
    If<[{ !dag[wide].flags.has(Flags::NNEG) && !dag.fits_unsigned(a, 31) }]>;
def : Pat<(i32 (trunc i64:$a)), (retype $a)>, If<[{ dag.fits_signed(a, 32) }]>;
def : Pat<(i32 (trunc i64:$a)), (ADDIW $a, 0)>;
def : Pat<(i32 (trunc (srl i64:$a, 32))), (SRAI $a, 32)>;
def : Pat<(i32 (trunc (add i64:$a, $b))), (ADDW $a, $b)>;
def : Pat<(i32 (trunc (sub i64:$a, $b))), (SUBW $a, $b)>;
def : Pat<(sext_inreg_i32 i64:$a), (ADDIW $a, 0)>;
def : Pat<(sra (shl i64:$a, 32), 32), (ADDIW $a, 0)>;
// An undefined value need not be sign-extended.
def : Pat<(freeze i32:$a), (ADDIW $a, 0)>;

// These instructions read only the low half.
foreach operation = [add, sub] in {
  defvar narrow = !cast<Instruction>(!toupper(!cast<string>(operation)) # "W");
  def : Pat<(operation (i32 (trunc i64:$a)), $b), (narrow $a, $b)>;
}
def : Pat<(add (i32 (trunc i64:$a)), simm12:$c), (ADDIW $a, $c)>;
def : Pat<(and (i32 (trunc i64:$a)), UImm<11>:$c), (ANDI $a, $c)>;
#endif
