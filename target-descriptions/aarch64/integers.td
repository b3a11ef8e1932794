// Integer arithmetic and constants. The last letters of a name say: immediate, shifted register, extended register.

class Shifted<Width w, dag outputs, string text, bits<7> opcode, bit inverts, Immediate kind>
  : Word<outputs, (ins w.Class:$a, w.Class:$b, kind:$shift), text # "$a, $b$shift"> {
  bits<8> shift;
  bits<2> Kind = !if(w.SF, shift{7-6}, shift{6-5});
  bits<32> Inst = { w.SF, opcode, Kind, inverts, b, !if(w.SF, shift{5}, 0b0), shift{4-0}, a, rd };
}
class WithImmediate<Width w, dag outputs, string text, bits<2> opcode, bit isHigh>
  : Word<outputs, (ins w.OrSP:$a, uimm12:$imm), text # "$a, $imm" # !if(isHigh, ", lsl #12", "")> {
  bits<12> imm;
  bits<32> Inst = { w.SF, opcode, 0b100010, isHigh, imm, a, rd };
}
def extension_sign : Named<["u", "s"]>;
def extension_size : Named<["b", "h", "w"], 2>;
def extension_shift : Unsigned<3> { let Spare = 3; }
class Extended<Width w, dag outputs, string text, bits<2> opcode>
  : Word<outputs, (ins w.OrSP:$a, GPR32:$b, extension_sign:$sign, extension_size:$size, extension_shift:$shift),
         text # "$a, $b, ${sign}xt$size $shift"> {
  bits<1> sign;
  bits<2> size;
  bits<3> shift;
  bits<32> Inst = { w.SF, opcode, 0b01011001, b, sign, size, shift, a, rd };
}
def High12 : BitField<12, 12>;
def NegatedHigh12 : BitField<12, 12> { let Negates = true; }
def negative12 : PatLeaf<(imm), [{ (-4095..0).contains(&imm) }]>;
def negative_high12 : PatLeaf<(imm), [{ (-(4095 << 12)..0).contains(&imm) && imm % 4096 == 0 }]>;

// An extension as an operand can make it, from `$b`.
class Extension<dag source, int signed, int size, list<ValueType> types = [i32, i64]> {
  dag Source = source;
  int Signed = signed;
  int Size = size;
  list<ValueType> Types = types;
}
defvar extensions = [Extension<(and $b, 0xFF), 0, 0>, Extension<(and $b, 0xFFFF), 0, 1>,
                     Extension<(sext_inreg_i8 $b), 1, 0>, Extension<(sext_inreg_i16 $b), 1, 1>,
                     Extension<(zext i32:$b), 0, 2, [i64]>, Extension<(sext i32:$b), 1, 2, [i64]>];

// With `opcode` odd, it sets the flags and has no result.
multiclass Arithmetic<Width w, string mnemonic, bits<2> opcode> {
  defvar text = mnemonic # "\t" # !if(opcode{0}, "", "$rd, ");
  let Defs = !if(opcode{0}, [NZCV], []<Register>), rd = !if(opcode{0}, 0b11111, ?) in {
    def s : Shifted<w, !if(opcode{0}, (outs), (outs w.Class:$rd)), text, { opcode, 0b01011 }, false, w.ArithmeticShift>;
    def i : WithImmediate<w, !if(opcode{0}, (outs), (outs w.OrSP:$rd)), text, opcode, false>;
    def high : WithImmediate<w, !if(opcode{0}, (outs), (outs w.OrSP:$rd)), text, opcode, true>;
    def e : Extended<w, !if(opcode{0}, (outs), (outs w.OrSP:$rd)), text, opcode>;
  }
}
multiclass ShiftedOperands<Width w, SDPatternOperator operation, Instruction instruction, int kinds> {
  def : Pat<(operation w.Type:$a, $b), (instruction $a, $b, 0)>;
  foreach kind = !range(kinds) in
    def : Pat<(operation w.Type:$a, (shifts[kind] $b, w.Amount:$n)),
              (instruction $a, $b, (Plus<!mul(kind, w.Bits)> $n))>;
}
// `name` is that of the instruction, and `opposite` that of the one for a negated constant.
multiclass ArithmeticOperands<Width w, SDPatternOperator operation, string name, string opposite> {
  defvar T = w.Type;
  defm : ShiftedOperands<w, operation, !cast<Instruction>(name # w.Letter # "s"), 3>;
  def : Pat<(operation T:$a, uimm12:$c), (!cast<Instruction>(name # w.Letter # "i") $a, $c)>;
  def : Pat<(operation T:$a, UImm<12, 12>:$c), (!cast<Instruction>(name # w.Letter # "high") $a, (High12 $c))>;
  def : Pat<(operation T:$a, negative12:$c), (!cast<Instruction>(opposite # w.Letter # "i") $a, (Negated $c))>;
  def : Pat<(operation T:$a, negative_high12:$c),
            (!cast<Instruction>(opposite # w.Letter # "high") $a, (NegatedHigh12 $c))>;
  defvar extended = !cast<Instruction>(name # w.Letter # "e");
  foreach e = !filter(e, extensions, !or(w.SF, !lt(e.Size, 2))) in {
    def : Pat<(operation T:$a, e.Source), (extended $a, (retype $b), e.Signed, e.Size, 0)>;
    def : Pat<(operation T:$a, (shl e.Source, extension_shift:$n)), (extended $a, (retype $b), e.Signed, e.Size, $n)>;
  }
}
foreach w = widths in {
  defm ADD # w.Letter : Arithmetic<w, "add", 0b00>;
  defm CMN # w.Letter : Arithmetic<w, "cmn", 0b01>;
  defm SUB # w.Letter : Arithmetic<w, "sub", 0b10>;
  defm CMP # w.Letter : Arithmetic<w, "cmp", 0b11>;
}
foreach w = widths in {
  defm : ArithmeticOperands<w, add, "ADD", "SUB">;
  defm : ArithmeticOperands<w, sub, "SUB", "ADD">;
  def : Pat<(disjoint (or w.Type:$a, uimm12:$c)), (!cast<Instruction>("ADD" # w.Letter # "i") $a, $c)>;
  foreach n = 1...4 in
    def : Pat<(mul w.Type:$a, !add(!shl(1, n), 1)), (!cast<Instruction>("ADD" # w.Letter # "s") $a, $a, n)>;
}

// Logic. An immediate is a rotated run of ones, repeated; the operand holds its value.
def logical : EncoderPiece<"logical">;
def mask : PatLeaf<(imm), [{ hooks::mask_fields(imm, bits).is_some() }]>;
def TST : SDNode<SDTypeProfile<1, 2, [SDTCisVT<0, Flags>, SDTCisInt<1>, SDTCisSameAs<1, 2>], [1]>, [SDNPCommutative]>;
multiclass Logic<Width w, string mnemonic, string inverting, bits<2> opcode, SDNode operation> {
  defvar isTest = !eq(opcode, 3);
  defvar text = "\t" # !if(isTest, "", "$rd, ");
  let Defs = !if(isTest, [NZCV], []<Register>) in {
    let rd = !if(isTest, 0b11111, ?) in
      def s : Shifted<w, !if(isTest, (outs), (outs w.Class:$rd)), mnemonic # text, { opcode, 0b01010 }, false,
                      w.LogicalShift>;
    def i : Inst<!if(isTest, (outs), (outs w.OrSP:$rd)), (ins w.Class:$a, Signed<w.Bits>:$imm),
                 mnemonic # text # "$a, $imm"> {
      let Encoding = [!con((logical w.Bits, opcode, $imm, $a), !if(isTest, (logical), (logical $rd)))];
    }
  }
  defm : ShiftedOperands<w, operation, !cast<Instruction>(NAME # "s"), 4>;
  def : Pat<(operation w.Type:$a, mask:$c), (!cast<Instruction>(NAME # "i") $a, $c)>;
  if !not(isTest) then {
    def inverted : Shifted<w, (outs w.Class:$rd), inverting # text, { opcode, 0b01010 }, true, w.LogicalShift>;
    defm : ShiftedOperands<w, PatFrag<(ops node:$a, node:$b), (operation $a, (not $b))>,
                           !cast<Instruction>(NAME # "inverted"), 3>;
  }
}
foreach w = widths in {
  defm AND # w.Letter : Logic<w, "and", "bic", 0b00, and>;
  defm ORR # w.Letter : Logic<w, "orr", "orn", 0b01, or>;
  defm EOR # w.Letter : Logic<w, "eor", "eon", 0b10, xor>;
  defm TST # w.Letter : Logic<w, "tst", "", 0b11, TST>;
  def MOV # w.Letter : Word<(outs w.Class:$rd), (ins w.Class:$b), "mov\t$rd, $b"> {
    bits<32> Inst = { w.SF, 0b0101010000, b, 0b00000011111, rd };
  }
  def : Pat<(not w.Type:$a), (!cast<Instruction>("ORR" # w.Letter # "inverted") XZR, $a, 0)>;
}

// Constants, 16 bits at a time. The first instruction fills the rest with zeros or with ones.
class Wide<Width w, string mnemonic, bits<2> opcode, dag kept = (ins)>
  : Word<(outs w.Class:$rd),
         !con(kept, (ins uimm16:$imm,
                     Named<!foreach(n, !range(0, w.Bits, 16), !if(n, ", lsl #" # n, ""))>:$place)),
         mnemonic # "\t$rd, $imm$place"> {
  bits<16> imm;
  bits<2> place;
  bits<32> Inst = { w.SF, opcode, 0b100101, !if(w.SF, place{1}, 0b0), place{0}, imm, rd };
}
foreach w = widths in {
  def MOVN # w.Letter : Wide<w, "movn", 0b00>;
  def MOVZ # w.Letter : Wide<w, "movz", 0b10>;
  def MOVK # w.Letter : Wide<w, "movk", 0b11, (ins w.Class:$a)> { let Constraints = "$a = $rd"; }
}
// The first `count` pieces of `$c` that differ from `fill`.
class Pieces<Width w, int fill, int count> {
  string Find = "hooks::piece(c, bits, " # fill # ", ";
  dag First = (!cast<Instruction>(!if(fill, "MOVN", "MOVZ") # w.Letter) Find # "0).0 ^ " # fill, Find # "0).1");
  dag Result = !foldl(First, !range(1, count), before, n,
                      (!cast<Instruction>("MOVK" # w.Letter) before, Find # n # ").0", Find # n # ").1"));
  Guard Suffice = Guard<Find # count # ").0 == " # fill>;
}
def MOV32 : Pseudo<(outs GPR32:$rd), (ins SImm<32>:$imm),
                   [(MOVZW $rd, (BitField<0, 16> $imm), 0), (MOVKW $rd, $rd, (BitField<16, 16> $imm), 1)]>;
foreach w = widths in
  foreach count = !range(1, !div(w.Bits, 16)) in {
    foreach fill = [0, 0xFFFF] in
      def : Pat<(w.Type imm:$c), Pieces<w, fill, count>.Result>, When<Pieces<w, fill, count>.Suffice>;
    if !eq(count, 1) then
      def : Pat<(w.Type imm:$c), (!cast<Instruction>("ORR" # w.Letter # "i") XZR, $c)>,
          If<[{ hooks::mask_fields(c, bits).is_some() }]>;
  }
def : Pat<(i32 imm:$c), (MOV32 $c)>;
def : Pat<(i64 imm:$c), !foldl((MOVZX (BitField<0, 16> $c), 0), [1, 2, 3], before, n,
                               (MOVKX before, (BitField<!mul(n, 16), 16> $c), n))>;

// Bit fields: a rotation to the right by `$first`, of the bits up to `$last`. Constant shifts are among them.
class FieldMove<Width w, bits<2> opcode, string printer, dag kept = (ins)>
  : Word<(outs w.Class:$rd),
         !con(kept, (ins w.Class:$a, CompoundOperand<(ops w.Amount:$first, w.Amount:$last), printer>:$f)), "$f"> {
  bits<6> f_first;
  bits<6> f_last;
  bits<32> Inst = { w.SF, opcode, 0b100110, w.SF, !if(w.SF, f_first{5}, 0b0), f_first{4-0}, !if(w.SF, f_last{5}, 0b0),
                    f_last{4-0}, a, rd };
}
def low_mask : PatLeaf<(imm), [{ imm > 0 && imm & imm.wrapping_add(1) == 0 }]>;
defvar rotatedLeft = [{ -n & i64::from(bits - 1) }];
foreach w = widths in {
  defvar T = w.Type;
  defvar top = !sub(w.Bits, 1);
  def SBFM # w.Letter : FieldMove<w, 0b00, "signed_field">;
  def BFM # w.Letter : FieldMove<w, 0b01, "inserted_field", (ins w.Class:$kept)> { let Constraints = "$kept = $rd"; }
  def UBFM # w.Letter : FieldMove<w, 0b10, "unsigned_field">;
  def EXTR # w.Letter : Word<(outs w.Class:$rd), (ins w.Class:$a, w.Class:$b, w.Amount:$n), "extr\t$rd, $a, $b, $n"> {
    bits<6> n;
    bits<32> Inst = { w.SF, 0b00100111, w.SF, 0b0, b, !if(w.SF, n{5}, 0b0), n{4-0}, a, rd };
  }
  defvar signed = !cast<Instruction>("SBFM" # w.Letter);
  defvar unsigned = !cast<Instruction>("UBFM" # w.Letter);
  defvar extract = !cast<Instruction>("EXTR" # w.Letter);
  def : Pat<(shl T:$a, w.Amount:$n), (unsigned $a, (ops rotatedLeft, (Minus<top> $n)))>;
  def : Pat<(srl T:$a, w.Amount:$n), (unsigned $a, (ops $n, top))>;
  def : Pat<(sra T:$a, w.Amount:$n), (signed $a, (ops $n, top))>;
  def : Pat<(rotr T:$a, w.Amount:$n), (extract $a, $a, $n)>;
  def : Pat<(fshr T:$a, $b, w.Amount:$n), (extract $a, $b, $n)>;
  def : Pat<(or (shl T:$a, w.Amount:$_up), (srl $b, w.Amount:$n)), (extract $a, $b, $n)>,
      If<[{ _up + n == i64::from(bits) }]>;
  def : Pat<(and (srl T:$a, w.Amount:$n), low_mask:$m),
            (unsigned $a, (ops $n, [{ (n + i64::from(m.trailing_ones())).min(bits.into()) - 1 }]))>;
  def : Pat<(shl (and T:$a, low_mask:$m), w.Amount:$n),
            (unsigned $a, (ops rotatedLeft, [{ i64::from(m.trailing_ones()).min(i64::from(bits) - n) - 1 }]))>;
  defvar upAndDown = (ops [{ (n - up) & i64::from(bits - 1) }], (Minus<top> $up));
  def : Pat<(sra (shl T:$a, w.Amount:$up), w.Amount:$n), (signed $a, upAndDown)>;
  def : Pat<(srl (shl T:$a, w.Amount:$up), w.Amount:$n), (unsigned $a, upAndDown)>;
  foreach size = [8, 16] in
    def : Pat<(!cast<Narrow>("sext_inreg_i" # size) T:$a), (signed $a, (ops 0, !sub(size, 1)))>;
  defvar insert = !cast<Instruction>("BFM" # w.Letter);
  def : Pat<(or (and T:$kept, imm:$_hole), (and $a, low_mask:$m)),
            (insert $kept, $a, (ops 0, [{ i64::from(m.trailing_ones()) - 1 }]))>, If<[{ _hole == !m }]>;
  def : Pat<(or (and T:$kept, imm:$_hole), (and (shl $a, w.Amount:$n), imm:$m)),
            (insert $kept, $a, (ops rotatedLeft, [{ i64::from((unsigned(m, bits) >> n).trailing_ones()) - 1 }]))>,
      If<[{ let run = unsigned(m, bits) >> n;
              _hole == !m && i64::from(m.trailing_zeros()) == n && run & run.wrapping_add(1) == 0 }]>;
}

// Changes of width. An instruction that writes 32 bits clears the 32 above them.
def : Pat<(sext_inreg_i32 i64:$a), (SBFMX $a, (ops 0, 31))>;
def : Pat<(i64 (sext i32:$a)), (SBFMX (retype $a), (ops 0, 31))>;
def : Pat<(shl (i64 (sext i32:$a)), Unsigned<5>:$n), (SBFMX (retype $a), (ops rotatedLeft, 31))>;
def : Pat<(shl (i64 (zext i32:$a)), Unsigned<5>:$n), (UBFMX (retype $a), (ops rotatedLeft, 31))>;
def : Pat<(i64 (zext i32:$a)), (retype $a)>, If<[{ dag.is_made_at_its_width(a) }]>;
def : Pat<(i64 (zext i32:$a)), (retype (MOVW $a))>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i32 (trunc i64:$a)), (retype $a)>;

// Operations on one, two and three registers.
class Unary<Width w, string mnemonic, bits<6> opcode, list<SDNode> operations>
  : Word<(outs w.Class:$rd), (ins w.Class:$a), mnemonic # "\t$rd, $a"> {
  bits<32> Inst = { w.SF, 0b101101011000000, opcode, a, rd };
  let Pattern = !foreach(operation, operations, (set w.Class:$rd, (operation $a)));
}
class Binary<Width w, string mnemonic, bits<6> opcode, SDNode operation>
  : Word<(outs w.Class:$rd), (ins w.Class:$a, w.Class:$b), mnemonic # "\t$rd, $a, $b"> {
  bits<32> Inst = { w.SF, 0b0011010110, b, opcode, a, rd };
  let Pattern = [(set w.Class:$rd, (operation $a, $b))];
}
class Product<Width w, RegisterClass factors, string mnemonic, bits<3> kind, bit subtracts, dag addend, string text>
  : Word<(outs w.Class:$rd), !con((ins factors:$a, factors:$b), addend), mnemonic # "\t$rd, $a, $b" # text> {
  bits<5> c;
  bits<32> Inst = { w.SF, 0b0011011, kind, b, subtracts, c, a, rd };
  let Latency = 3;
}
multiclass Products<Width w, RegisterClass factors, string sign, string long, bits<3> kind, dag product> {
  def MUL : Product<w, factors, sign # "mul" # long, kind, false, (ins), ""> {
    let c = 31;
    let Pattern = [(set w.Class:$rd, product)];
  }
  def MADD : Product<w, factors, sign # "madd" # long, kind, false, (ins w.Class:$c), ", $c"> {
    let Pattern = [(set w.Class:$rd, (add product, $c))];
  }
  def MSUB : Product<w, factors, sign # "msub" # long, kind, true, (ins w.Class:$c), ", $c"> {
    let Pattern = [(set w.Class:$rd, (sub $c, product))];
  }
}
foreach w = widths in {
  def RBIT # w.Letter : Unary<w, "rbit", 0, [bitreverse]>;
  def REV # w.Letter : Unary<w, "rev", !add(2, w.SF), [bswap]>;
  def CLZ # w.Letter : Unary<w, "clz", 4, [ctlz, ctlz_zero_undef]>;
  foreach operation = [cttz, cttz_zero_undef] in
    def : Pat<(operation w.Type:$a), (!cast<Instruction>("CLZ" # w.Letter) (!cast<Instruction>("RBIT" # w.Letter) $a))>;
  def UDIV # w.Letter : Binary<w, "udiv", 2, udiv> { let Latency = 12; }
  def SDIV # w.Letter : Binary<w, "sdiv", 3, sdiv> { let Latency = 12; }
  foreach kind = 0...3 in {
    defvar mnemonic = shiftNames[kind];
    def !toupper(mnemonic) # w.Letter : Binary<w, mnemonic, !add(8, kind), shifts[kind]>;
    def : Pat<(shifts[kind] w.Type:$a, (and $b, !sub(w.Bits, 1))),
              (!cast<Instruction>(!toupper(mnemonic) # w.Letter) $a, $b)>;
  }
  defm w.Letter : Products<w, w.Class, "", "", 0b000, (mul $a, $b)>;
}
defm SIGNED_ : Products<X, GPR32, "s", "l", 0b001, (mul (sext $a), (sext $b))>;
defm UNSIGNED_ : Products<X, GPR32, "u", "l", 0b101, (mul (zext $a), (zext $b))>;
foreach sign = [["SIGNED_", "sext"], ["UNSIGNED_", "zext"]] in
  def : Pat<(add (mul (i64 (!cast<SDNode>(sign[1]) i32:$a)), $size), $base),
            (!cast<Instruction>(sign[0] # "MADD") $a, (retype $size), $base)>,
      If<[{ dag.constant_value(size).is_some_and(|size| (0..1 << 31).contains(&size)) }]>;
let c = 31 in {
  def SMULH : Product<X, GPR64, "smulh", 0b010, false, (ins), ""> { let Pattern = [(set GPR64:$rd, (mulhs $a, $b))]; }
  def UMULH : Product<X, GPR64, "umulh", 0b110, false, (ins), ""> { let Pattern = [(set GPR64:$rd, (mulhu $a, $b))]; }
}
def : Pat<(i32 (mulhs $a, $b)), (retype (UBFMX (SIGNED_MUL $a, $b), (ops 32, 63)))>;
def : Pat<(i32 (mulhu $a, $b)), (retype (UBFMX (UNSIGNED_MUL $a, $b), (ops 32, 63)))>;

// Chains of carries.
multiclass Links<Width w, string name, bit subtracts> {
  defvar outputs = (outs w.Class:$rd);
  defvar text = name # "s\t$rd, ";
  def s : Shifted<w, outputs, text, { subtracts, 0b101011 }, false, w.ArithmeticShift>, WritesFlags;
  def i : WithImmediate<w, outputs, text, { subtracts, 0b1 }, false>, WritesFlags;
  def c : Word<outputs, (ins w.Class:$a, w.Class:$b), !if(subtracts, "sbcs", "adcs") # "\t$rd, $a, $b">, WritesFlags,
      ReadsFlags {
    bits<32> Inst = { w.SF, subtracts, 0b111010000, b, 0b000000, a, rd };
  }
}
multiclass SelectsLinks<Width w, SDNode first, SDNode next, string name> {
  def : Pat<(first w.Type:$a, $b), (!cast<Instruction>(name # w.Letter # "s") $a, $b, 0)>;
  def : Pat<(first w.Type:$a, uimm12:$c), (!cast<Instruction>(name # w.Letter # "i") $a, $c)>;
  def : Pat<(next w.Type:$a, $b, $before), (!cast<Instruction>(name # w.Letter # "c") $a, $b, (flags_of $before))>;
}
foreach w = widths in {
  defm ADDS # w.Letter : Links<w, "add", false>;
  defm SUBS # w.Letter : Links<w, "sub", true>;
  defm : SelectsLinks<w, addc, adde, "ADDS">;
  defm : SelectsLinks<w, subc, sube, "SUBS">;
  def : Pat<(addc w.Type:$a, negative12:$c), (!cast<Instruction>("SUBS" # w.Letter # "i") $a, (Negated $c))>;
}
def : Pat<(cmpc $a, $b), (CMPXs $a, $b, 0)>;
def : Pat<(cmpe $a, $b, $before), (SUBSXc $a, $b, $before)>;

// Addresses.
def page : SImm<21, 12>;
def ADRP : Word<(outs GPR64:$rd), (ins page:$to), "adrp\t$rd, $to"> {
  bits<33> to;
  bits<32> Inst = { 0b1, to{13-12}, 0b10000, to{32-14}, rd };
}
def ADDRESS : Pseudo<(outs GPR64:$rd), (ins page:$page, uimm12:$low), [(ADRP $rd, $page), (ADDXi $rd, $rd, $low)]>;
def : Pat<(i64 symbol:$s), (ADDRESS (Page $s), (Low $s))>;
def : Pat<(i64 frameindex:$object), (ADDXi $object, 0)>;
def : Pat<(add_like frameindex:$object, uimm12:$c), (ADDXi $object, $c)>;
def : Widen<(ADDXi $rd, $a, $imm), [(SUBXi $rd, $a, (Negated $imm))]>;
def : Widen<(ADDXi $rd, $a, $imm), [(MOV32 X16, $imm), (ADDXe $rd, $a, X16, 1, 2, 0)]>;
