// Integer arithmetic and constants. The last letter of a name says what the second operand is: an immediate, a
// register that a constant shifts, or one that a register shifts.

class Data<bits<4> opcode, bit setsFlags, dag outputs, dag inputs, string text> : Word<outputs, inputs, text> {
  bits<32> Inst;
  let Inst{31-26} = { cc, 0b00 };
  let Inst{24-12} = { opcode, setsFlags, a, rd };
  let Defs = !if(setsFlags, [CPSR], []<Register>);
}
// `last` follows the second operand.
class WithImmediate<bits<4> opcode, bit setsFlags, dag outputs, dag first, string text, dag last = (ins)>
  : Data<opcode, setsFlags, outputs, !con(first, (ins rotated:$imm), last), text # "$imm"> {
  bits<12> imm_code;
  let Inst{25} = 1;
  let Inst{11-0} = imm_code;
}
class WithShift<bits<4> opcode, bit setsFlags, dag outputs, dag first, string text, dag last = (ins)>
  : Data<opcode, setsFlags, outputs, !con(first, (ins GPR:$b, shift:$shift), last), text # "$b$shift"> {
  bits<7> shift;
  let Inst{25} = 0;
  let Inst{11-0} = { shift{4-0}, shift{6-5}, 0b0, b };
}
multiclass Forms<bits<4> opcode, bit setsFlags, dag outputs, dag first, string text> {
  def i : WithImmediate<opcode, setsFlags, outputs, first, text>;
  def s : WithShift<opcode, setsFlags, outputs, first, text>;
  def r : Data<opcode, setsFlags, outputs, !con(first, (ins GPR:$b, shift_kind:$kind, GPR:$c)), text # "$b, $kind $c"> {
    bits<2> kind;
    let Inst{25} = 0;
    let Inst{11-0} = { c, 0b0, kind, 0b1, b };
  }
}

defvar mnemonics = ["and", "eor", "sub", "rsb", "add", "adc", "sbc", "rsc", "tst", "teq", "cmp", "cmn", "orr", "mov",
                    "bic", "mvn"];
foreach opcode = 0...15 in {
  defvar isTest = !eq(!srl(opcode, 2), 2);
  defvar isMove = !eq(!and(opcode, 13), 13);
  foreach suffix = !if(isTest, [""], ["", "s"]) in {
    defvar mnemonic = mnemonics[opcode] # suffix;
    let a = !if(isMove, 0b0000, ?), rd = !if(isTest, 0b0000, ?),
        Uses = !if(!and(!ge(opcode, 5), !le(opcode, 7)), [CPSR], []<Register>) in
      defm !toupper(mnemonics[opcode]) # !if(!empty(suffix), "", "_S") # "_"
        : Forms<opcode, !or(isTest, !not(!empty(suffix))), !if(isTest, (outs), (outs GPR:$rd)),
                !if(isMove, (ins), (ins GPR:$a)), mnemonic # "\t" # !if(isTest, "", "$rd, ") # !if(isMove, "", "$a, ")>;
  }
}
class Form<string name, string form> { Instruction Is = !cast<Instruction>(name # "_" # form); }

multiclass ConstantOperand<SDPatternOperator operation, string name, Rotatable kind> {
  def : Pat<(operation i32:$a, kind.Leaf:$c), (Form<name, "i">.Is $a, (ops (kind.Code $c)))>;
}
multiclass ShiftedOperands<SDPatternOperator operation, string name, bit byRegisters = true> {
  foreach kind = 0...3 in {
    def : Pat<(operation i32:$a, (shifts[kind] $b, amount:$n)), (Form<name, "s">.Is $a, $b, (Plus<!mul(kind, 32)> $n))>;
    if !and(byRegisters, !lt(kind, 3)) then
      def : Pat<(operation i32:$a, (shifts[kind] $b, $n)), (Form<name, "r">.Is $a, $b, kind, $n)>;
  }
}
multiclass Operands<SDPatternOperator operation, string name, bit byRegisters = true>
  : ConstantOperand<operation, name, Plain>, ShiftedOperands<operation, name, byRegisters> {
  def : Pat<(operation i32:$a, $b), (Form<name, "s">.Is $a, $b, 0)>;
}
def reverse_sub : PatFrag<(ops node:$a, node:$b), (sub $b, $a)>;
def and_not : PatFrag<(ops node:$a, node:$b), (and $a, (not $b))>;
defm : Operands<add, "ADD">, ConstantOperand<add, "SUB", Negative>;
defm : Operands<sub, "SUB">, ConstantOperand<reverse_sub, "RSB", Plain>, ShiftedOperands<reverse_sub, "RSB">;
defm : Operands<and, "AND">, ConstantOperand<and, "BIC", Inverted>, ShiftedOperands<and_not, "BIC">;
defm : Operands<or, "ORR">;
defm : Operands<xor, "EOR">;
def : Pat<(and_not i32:$a, $b), (BIC_s $a, $b, 0)>;
def : Pat<(not i32:$a), (MVN_s $a, 0)>;
foreach kind = 0...3 in {
  defvar code_ = Plus<!mul(kind, 32)>;
  def : Pat<(shifts[kind] i32:$a, amount:$n), (MOV_s $a, (code_ $n))>;
  def : Pat<(shifts[kind] i32:$a, $n), (MOV_r $a, kind, $n)>;
  def : Pat<(not (shifts[kind] i32:$a, amount:$n)), (MVN_s $a, (code_ $n))>;
}
def : Pat<(mul i32:$a, imm:$c), (ADD_s $a, $a, [{ (c - 1).trailing_zeros().into() }])>,
    If<[{ c > 2 && (c - 1).count_ones() == 1 }]>;
def : Pat<(mul i32:$a, imm:$c), (RSB_s $a, $a, [{ c.trailing_ones().into() }])>,
    If<[{ c > 3 && (c + 1).count_ones() == 1 }]>;

// A constant of two rotated bytes takes two instructions, and no register.
class InTwo<SDNode operation, Instruction instruction, string change>
  : Pat<(operation i32:$a, imm:$c),
        (instruction (instruction $a, (ops "hooks::two_rotated(" # change # "c).map_or(0, |codes| codes[0])")),
         (ops "hooks::two_rotated(" # change # "c).map_or(0, |codes| codes[1])"))>,
    If<"hooks::two_rotated(" # change # "c).is_some()"> {
  let AddedComplexity = -1;
}
def : InTwo<add, ADD_i, "">;
def : InTwo<add, SUB_i, "-">;
def : InTwo<or, ORR_i, "">;
def : InTwo<xor, EOR_i, "">;

// Constants.
class Wide<string mnemonic, bit isTop, dag kept> : Word<(outs GPR:$rd), !con(kept, (ins Unsigned<16>:$imm)), mnemonic
                                                        # "\t$rd, $imm"> {
  bits<16> imm;
  bits<32> Inst = { cc, 0b00110, isTop, 0b00, imm{15-12}, rd, imm{11-0} };
}
def MOVW : Wide<"movw", false, (ins)>;
def MOVT : Wide<"movt", true, (ins GPR:$a)> { let Constraints = "$a = $rd"; }
def MOV32 : Pseudo<(outs GPR:$rd), (ins SImm<32>:$imm),
                   [(MOVW $rd, (BitField<0, 16> $imm)), (MOVT $rd, $rd, (BitField<16, 16> $imm))]>;
def : Pat<(i32 Plain.Leaf:$c), (MOV_i (ops (Plain.Code $c)))>;
def : Pat<(i32 Inverted.Leaf:$c), (MVN_i (ops (Inverted.Code $c)))>;
def : Pat<(i32 UImm<16>:$c), (MOVW $c)>;
def : Pat<(i32 imm:$c), (MOV32 $c)>;

// Extensions and bit fields.
def rotation : Named<["", ", ror #8", ", ror #16", ", ror #24"]>;
class Extension<string sign, string size, bit adds>
  : Word<(outs GPR:$rd), !con(!if(adds, (ins GPR:$a), (ins)), (ins GPR:$b, rotation:$by)),
         sign # "xt" # !if(adds, "a", "") # size # "\t$rd, " # !if(adds, "$a, ", "") # "$b$by"> {
  bits<2> by;
  bits<4> Addend = !if(adds, a, 0b1111);
  bits<32> Inst = { cc, 0b01101, !eq(sign, "u"), 0b1, !eq(size, "h"), Addend, rd, by, 0b000111, b };
}
multiclass Extensions<string sign, string size, dag source> {
  def "" : Extension<sign, size, false>;
  def _ADD : Extension<sign, size, true>;
  def : Pat<(add i32:$a, source), (!cast<Instruction>(NAME # "_ADD") $a, $b, 0)>;
}
defm SXTB : Extensions<"s", "b", (sext_inreg_i8 $b)>;
defm SXTH : Extensions<"s", "h", (sext_inreg_i16 $b)>;
defm UXTB : Extensions<"u", "b", (and $b, 0xFF)>;
defm UXTH : Extensions<"u", "h", (and $b, 0xFFFF)>;
def : Pat<(sext_inreg_i8 i32:$b), (SXTB $b, 0)>;
def : Pat<(sext_inreg_i16 i32:$b), (SXTH $b, 0)>;
def : Pat<(and i32:$b, 0xFFFF), (UXTH $b, 0)>;

def width_less_one : Named<!foreach(n, !range(1, 33), "#" # n)>;
class Extraction<string sign>
  : Word<(outs GPR:$rd), (ins GPR:$a, Unsigned<5>:$first, width_less_one:$width), sign
         # "bfx\t$rd, $a, $first, $width"> {
  bits<5> first;
  bits<5> width;
  bits<32> Inst = { cc, 0b01111, !eq(sign, "u"), 0b1, width, rd, first, 0b101, a };
}
def SBFX : Extraction<"s">;
def UBFX : Extraction<"u">;
def bit_range : CompoundOperand<(ops UImm<5>:$first, UImm<5>:$last), "print_bits"> { let ParseMethod = "parse_bits"; }
class Insertion<string mnemonic, dag source, string text>
  : Word<(outs GPR:$rd), !con((ins GPR:$kept), source, (ins bit_range:$f)), mnemonic # "\t$rd, " # text # "$f"> {
  bits<5> f_first;
  bits<5> f_last;
  bits<32> Inst = { cc, 0b0111110, f_last, rd, f_first, 0b001, a };
  let Constraints = "$kept = $rd";
}
def BFI : Insertion<"bfi", (ins GPR:$a), "$a, ">;
def BFC : Insertion<"bfc", (ins), ""> { let a = 15; }
def low_mask : PatLeaf<(imm), [{ imm > 0 && imm & (imm + 1) == 0 }]>;
def hole : PatLeaf<(imm), [{ hooks::is_run(!imm) }]>;
defvar holeRange = (ops [{ hole.trailing_ones().into() }], [{ (31 - (hole as i32).leading_ones()).into() }]);
def : Pat<(and i32:$a, low_mask:$m), (UBFX $a, 0, [{ i64::from(m.trailing_ones()) - 1 }])>;
def : Pat<(and (srl i32:$a, UImm<5>:$n), low_mask:$m), (UBFX $a, $n,
                                                        [{ i64::from(m.trailing_ones()).min(32 - n) - 1 }])>;
foreach kind = [sra, srl] in
  def : Pat<(kind (shl i32:$a, UImm<5>:$up), UImm<5>:$n), (!cast<Instruction>(!if(!eq(kind, sra), SBFX, UBFX)) $a,
                                                           [{ n - up }], (Minus<31> $n))>,
      If<[{ n >= up }]>;
foreach size = [8, 16] in
  def : Pat<(!cast<Narrow>("sext_inreg_i" # size) (srl i32:$a, UImm<5>:$n)), (SBFX $a, $n, !sub(size, 1))>,
      If<"n + " # size # " <= 32">;
def : Pat<(and i32:$a, hole:$hole), (BFC $a, holeRange)>;
def : Pat<(or (and i32:$kept, hole:$hole), (and $a, low_mask:$_m)), (BFI $kept, $a, holeRange)>, If<[{ hole == !_m }]>;
def : Pat<(or (and i32:$kept, hole:$hole), (and (shl $a, UImm<5>:$_n), imm:$_m)), (BFI $kept, $a, holeRange)>,
    If<[{ hole == !_m && i64::from(hole.trailing_ones()) == _n }]>;

class Unary<string mnemonic, bits<8> opcode, bits<4> kind, list<dag> sources>
  : Word<(outs GPR:$rd), (ins GPR:$a), mnemonic # "\t$rd, $a"> {
  bits<32> Inst = { cc, opcode, 0b1111, rd, 0b1111, kind, a };
  let Pattern = !foreach(source, sources, (set GPR:$rd, source));
}
def CLZ   : Unary<"clz", 0x16, 0x1, [(ctlz $a), (ctlz_zero_undef $a)]>;
def RBIT  : Unary<"rbit", 0x6F, 0x3, [(bitreverse $a)]>;
def REV   : Unary<"rev", 0x6B, 0x3, [(bswap $a)]>;
def REV16 : Unary<"rev16", 0x6B, 0xB, []>;
def REVSH : Unary<"revsh", 0x6F, 0xB, [(sra (bswap $a), 16)]>;
foreach operation = [cttz, cttz_zero_undef] in
  def : Pat<(operation i32:$a), (CLZ (RBIT $a))>;

// Products and quotients.
class Product<string mnemonic, bits<8> opcode, bits<4> kind, dag addend, list<dag> sources>
  : Word<(outs GPR:$rd), !con((ins GPR:$a, GPR:$b), addend), mnemonic # "\t$rd, $a, $b"
         # !if(!empty(addend), "", ", $c")> {
  bits<32> Inst = { cc, opcode, rd, c, b, kind, a };
  let Pattern = !foreach(source, sources, (set GPR:$rd, source));
  let Latency = 3;
}
def MLA : Product<"mla", 0x02, 0x9, (ins GPR:$c), [(add (mul $a, $b), $c)]>;
def MLS : Product<"mls", 0x06, 0x9, (ins GPR:$c), [(sub $c, (mul $a, $b))]>;
let c = 0 in {
  def MUL : Product<"mul", 0x00, 0x9, (ins), [(mul $a, $b)]>;
  def SMULBB : Product<"smulbb", 0x16, 0x8, (ins), [(mul (sext_inreg_i16 $a), (sext_inreg_i16 $b))]>;
}
let c = 15 in {
  def SMMUL : Product<"smmul", 0x75, 0x1, (ins), [(mulhs $a, $b)]>;
  def SDIV : Product<"sdiv", 0x71, 0x1, (ins), [(sdiv $a, $b)]>, Requires<[HasDivide]>;
  def UDIV : Product<"udiv", 0x73, 0x1, (ins), [(udiv $a, $b)]>, Requires<[HasDivide]>;
}
class LongProduct<string mnemonic, bits<8> opcode>
  : Word<(outs GPR:$c, GPR:$rd), (ins GPR:$a, GPR:$b), mnemonic # "\t$c, $rd, $a, $b"> {
  bits<32> Inst = { cc, opcode, rd, c, b, 0b1001, a };
  let Latency = 4;
}
def UMULL : LongProduct<"umull", 0x08>;
def : Pat<(mulhu i32:$a, $b), (Output<1> (UMULL $a, $b))>;
def : Libcall<sdiv, [i32], "__aeabi_idiv">;
def : Libcall<udiv, [i32], "__aeabi_uidiv">;

class Saturating<string mnemonic, bits<8> opcode, SDNode operation>
  : Word<(outs GPR:$rd), (ins GPR:$a, GPR:$b), mnemonic # "\t$rd, $a, $b"> {
  bits<32> Inst = { cc, opcode, b, rd, 0b00000101, a };
  let Pattern = [(set GPR:$rd, (operation $a, $b))];
}
def QADD : Saturating<"qadd", 0x10, saddsat>;
def QSUB : Saturating<"qsub", 0x12, ssubsat>;

// Chains of carries.
multiclass Links<SDNode first, string name, SDNode next, string nextName> : ConstantOperand<first, name, Plain> {
  def : Pat<(first i32:$a, $b), (Form<name, "s">.Is $a, $b, 0)>;
  def : Pat<(next i32:$a, $b, $before), (Form<nextName, "s">.Is $a, $b, 0, (flags_of $before))>;
  def : Pat<(next i32:$a, Plain.Leaf:$c, $before), (Form<nextName, "i">.Is $a, (ops (Plain.Code $c)),
                                                    (flags_of $before))>;
}
defm : Links<addc, "ADD_S", adde, "ADC_S">, ConstantOperand<addc, "SUB_S", Negative>;
defm : Links<subc, "SUB_S", sube, "SBC_S">;
def : Pat<(adde i32:$a, Inverted.Leaf:$c, $before), (SBC_S_i $a, (ops (Inverted.Code $c)), (flags_of $before))>;
def : Pat<(subc Plain.Leaf:$c, i32:$a), (RSB_S_i $a, (ops (Plain.Code $c)))>;
def : Pat<(sube Plain.Leaf:$c, i32:$a, $before), (RSC_S_i $a, (ops (Plain.Code $c)), (flags_of $before))>;
defm : ConstantOperand<cmpc, "CMP", Plain>;
def : Pat<(cmpc i32:$a, $b), (CMP_s $a, $b, 0)>;
def : Pat<(cmpe i32:$a, $b, $before), (SBC_S_s $a, $b, 0, $before)>;
def : Pat<(cmpe i32:$a, Plain.Leaf:$c, $before), (SBC_S_i $a, (ops (Plain.Code $c)), $before)>;
def : Pat<(cmpe Plain.Leaf:$c, i32:$a, $before), (RSC_S_i $a, (ops (Plain.Code $c)), $before)>;

// A sum with any offset that the frame gives.
def OFFSET : Pseudo<(outs GPR:$rd), (ins GPR:$a, UImm<8>:$offset), [(ADD_i $rd, $a, (ops $offset))]>;
def : Pat<(i32 frameindex:$object), (OFFSET $object, 0)>;
def : Pat<(add_like frameindex:$object, UImm<8>:$c), (OFFSET $object, $c)> { let AddedComplexity = 1; }

def DOWN : Pseudo<(outs GPR:$rd), (ins GPR:$a, UImm<8>:$size), [(SUB_i $rd, $a, (ops $size))]>;
def : Widen<(OFFSET $rd, $a, $offset), [(DOWN $rd, $a, (Negated $offset))]>;
foreach first = [12, 10, 8, 6, 4, 2] in
  foreach name = ["ADD", "SUB"] in
    def name # "_AT_" # first : Pseudo<(outs GPR:$rd), (ins GPR:$a, UImm<8, first>:$size),
                                       [(Form<name, "i">.Is $rd, $a, (ops (ByteAt<first> $size)))]>;
// The bits of a number, or of its opposite, from bit `first` on; and those below.
class Above<int first, bit negates = false> : BitField<first, !sub(64, first), true> {
  let InPlace = true;
  let Negates = negates;
}
class Below<int first, bit negates = false> : BitField<0, first> { let Negates = negates; }
foreach first = [12, 10, 8, 6, 4, 2] in {
  def : Widen<(OFFSET $rd, $a, $offset), [(!cast<Instruction>("ADD_AT_" # first) $rd, $a, $offset)]>;
  def : Widen<(OFFSET $rd, $a, $offset), [(!cast<Instruction>("SUB_AT_" # first) $rd, $a, (Negated $offset))]>;
}
def : Widen<(OFFSET $rd, $a, $offset), [(ADD_AT_8 $rd, $a, (Above<8> $offset)), (OFFSET $rd, $rd, (Below<8> $offset))]>;
def : Widen<(OFFSET $rd, $a, $offset), [(SUB_AT_8 $rd, $a, (Above<8, true> $offset)),
                                        (DOWN $rd, $rd, (Below<8, true> $offset))]>;
def : Widen<(OFFSET $rd, $a, $offset), [(MOV32 LR, $offset), (ADD_s $rd, $a, LR, 0)]>;
