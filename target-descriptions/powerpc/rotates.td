// Shifts, and rotations under a mask, which do all shifts by a constant. Bits are counted from the most significant.

foreach w = widths in {
  def SL # w.Letter : Logic<"sl" # w.Suffix, !if(w.IsLong, 27, 24)>, Selects<(set GPR:$a, (shl w.Type:$t, $b))>;
  def SR # w.Letter : Logic<"sr" # w.Suffix, !if(w.IsLong, 539, 536)>, Selects<(set GPR:$a, (srl w.Type:$t, $b))>;
  let Defs = [CR0] in
    def SRA # w.Letter : Logic<"sra" # w.Suffix, !if(w.IsLong, 794, 792)>, Selects<(set GPR:$a, (sra w.Type:$t, $b))>;
}
let Defs = [CR0] in {
  def SRAWI : XForm<31, 824, (outs GPR:$a), (ins GPR:$t, uimm5:$b), "srawi\t$a, $t, $b">,
      Selects<(set GPR:$a, (sra i32:$t, uimm5:$b))>;
  def SRADI : Word<(outs GPR:$a), (ins GPR:$t, uimm6:$n), "sradi\t$a, $t, $n">,
      Selects<(set GPR:$a, (sra i64:$t, uimm6:$n))> {
    bits<6> n;
    bits<32> Inst = { 0b011111, t, a, n{4-0}, 0b110011101, n{5}, 0b0 };
  }
}

class RotateWord<string mnemonic, bits<6> opcode, dag inputs>
  : Word<(outs GPR:$a), !con(inputs, (ins uimm5:$first, uimm5:$last)), mnemonic # "\t$a, $t, $b, $first, $last"> {
  bits<5> first;
  bits<5> last;
  bits<32> Inst = { opcode, t, a, b, first, last, Records<AsmString>.Dot };
}
def RLWINM  : RotateWord<"rlwinm", 21, (ins GPR:$t, uimm5:$b)>;
def RLWINM_ : RotateWord<"rlwinm.", 21, (ins GPR:$t, uimm5:$b)>, WritesFlags;
def RLWNM   : RotateWord<"rlwnm", 23, (ins GPR:$t, GPR:$b)>;
def RLWIMI  : RotateWord<"rlwimi", 20, (ins GPR:$kept, GPR:$t, uimm5:$b)> { let Constraints = "$kept = $a"; }
class RotateLong<string mnemonic, bits<3> kind, dag kept = (ins)>
  : Word<(outs GPR:$a), !con(kept, (ins GPR:$t, uimm6:$n, uimm6:$edge)), mnemonic # "\t$a, $t, $n, $edge"> {
  bits<6> n;
  bits<6> edge;
  bits<32> Inst = { 0b011110, t, a, n{4-0}, edge{4-0}, edge{5}, kind, n{5}, 0b0 };
}
def RLDICL : RotateLong<"rldicl", 0>;
def RLDICR : RotateLong<"rldicr", 1>;
def RLDIC  : RotateLong<"rldic", 2>;
def RLDIMI : RotateLong<"rldimi", 3, (ins GPR:$kept)> { let Constraints = "$kept = $a"; }
def ROTLD : XForm<30, 8, (outs GPR:$a), (ins GPR:$t, GPR:$b), "rotld\t$a, $t, $b">,
    Selects<(set GPR:$a, (rotl i64:$t, $b))>;
def : Pat<(rotl i32:$a, $b), (RLWNM $a, $b, 0, 31)>;

// The shifts by a constant, and those with a mask before or after. `steps` make a `RotatedField` of one.
class Shape<dag source, string steps> {
  dag Source = source;
  string Field = "RotatedField::whole(bits)" # steps;
}
defvar words = [Shape<(shl i32:$a, uimm5:$n), ".left(n)">, Shape<(srl i32:$a, uimm5:$n), ".right(n)">,
                Shape<(rotl i32:$a, uimm5:$n), ".rotated(n)">];
foreach shape = words in
  def : Pat<shape.Source, (RLWINM $a, shape.Field # ".amount(32)", shape.Field # ".first(32)", shape.Field
                           # ".last(32)")>;
def : Pat<(shl i64:$a, uimm6:$n), (RLDICR $a, $n, (Minus<63> $n))>;
def : Pat<(srl i64:$a, uimm6:$n), (RLDICL $a, [{ -n & 63 }], $n)>;
def : Pat<(rotl i64:$a, uimm6:$n), (RLDICL $a, $n, 0)>;

defvar masked = [Shape<(and GPR:$a, imm:$c), ".masked(c)">,
                 Shape<(and (shl GPR:$a, uimm6:$n), imm:$c), ".left(n).masked(c)">,
                 Shape<(and (srl GPR:$a, uimm6:$n), imm:$c), ".right(n).masked(c)">,
                 Shape<(and (rotl GPR:$a, uimm6:$n), imm:$c), ".rotated(n).masked(c)">,
                 Shape<(shl (and GPR:$a, imm:$c), uimm6:$n), ".masked(c).left(n)">,
                 Shape<(srl (and GPR:$a, imm:$c), uimm6:$n), ".masked(c).right(n)">];
// These win over an immediate, which would cost the flags.
let AddedComplexity = 2 in
  foreach shape = masked # [Shape<(shl (i64 (zext i32:$a)), uimm6:$n), ".masked(0xFFFF_FFFF).left(n)">] in {
    defvar f = shape.Field;
    defvar source = (retype $a);
    def : Pat<shape.Source, (RLDICL source, f # ".amount(64)", f # ".first(64)")>, If<f # ".clears_left()">;
    def : Pat<shape.Source, (RLDIC source, f # ".amount(64)", f # ".first(64)")>, If<f # ".is_shifted()">;
  }
let AddedComplexity = 2 in
  foreach shape = masked in {
    defvar f = shape.Field;
    def : Pat<shape.Source, (RLWINM $a, f # ".amount(32)", f # ".first(32)", f # ".last(32)")>, If<f # ".is_in_word()">;
    def : Pat<shape.Source, (RLDICR $a, f # ".amount(64)", f # ".last(64)")>, If<f # ".clears_right()">;
  }
// The mask of a word may go round its end. One of a doubleword is turned until it lies at the bottom, and back.
def : Pat<(and i32:$a, imm:$c), (RLWINM $a, 0, [{ (RotatedField::hole(c).last(32) + 1) & 31 }],
                                 [{ (RotatedField::hole(c).first(32) - 1) & 31 }])>,
    If<[{ c < 0 && RotatedField::hole(c).is_run() }]>;
def : Pat<(and i64:$a, imm:$c), (RLDICL (RLDICL $a, [{ RotatedField::hole(c).first(64) }],
                                         [{ c.count_zeros().into() }]),
                                 [{ -RotatedField::hole(c).first(64) & 63 }], 0)>,
    If<[{ RotatedField::hole(c).is_run() && i16::try_from(c).is_err() }]>;

// An insertion. The kept bits are those outside of the mask.
foreach shape = [masked[0], masked[1], masked[2], masked[4]] in {
  defvar f = shape.Field;
  defvar source = (or (and $kept, imm:$hole), shape.Source);
  let AddedComplexity = 4 in {
    def : Pat<(i32 source), (RLWIMI $kept, $a, f # ".amount(32)", f # ".first(32)", f # ".last(32)")>,
        If<f # ".is_in_word() && " # f # ".fills(hole)">;
    def : Pat<(i64 source), (RLDIMI $kept, $a, f # ".amount(64)", f # ".first(64)")>,
        If<f # ".is_shifted() && " # f # ".fills(hole)">;
  }
}
def : Pat<(or $kept, (shl i32:$a, uimm5:$n)), (RLWIMI $kept, $a, $n, 0, (Minus<31> $n))>,
    If<[{ dag.fits_unsigned(kept, n as u32) }]>;
def : Pat<(or $kept, (shl i64:$a, uimm6:$n)), (RLDIMI $kept, $a, $n, 0)>, If<[{ dag.fits_unsigned(kept, n as u32) }]>;

def SWAP_WORD : Pseudo<(outs GPR:$t), (ins GPR:$a),
                       [(RLWINM $t, $a, 8, 0, 31), (RLWIMI $t, $t, $a, 24, 0, 7), (RLWIMI $t, $t, $a, 24, 16, 23)]>,
    Selects<(set GPR:$t, (bswap i32:$a))> {
  let Constraints = "@earlyclobber $t";
}
def : Pat<(bswap i64:$a), (RLDIMI (SWAP_WORD (RLDICL $a, 32, 32)), (SWAP_WORD $a), 32, 0)>;

// Changes of width.
def : Pat<(i64 (sext i32:$a)), (retype $a)>, If<[{ hooks::is_sign_extended(dag, a) }]>;
def : Pat<(i64 (sext i32:$a)), (EXTSW $a)>;
def : Pat<(i64 (zext i32:$a)), (retype $a)>, If<[{ hooks::is_zero_extended(dag, a) }]>;
def : Pat<(i64 (zext i32:$a)), (RLDICL $a, 0, 32)>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i32 (trunc i64:$a)), (retype $a)>;

// Constants of more than 32 bits: a smaller one under a mask, or else all four quarters.
def : Pat<(i64 imm:$c), (RLDIC (LI32 [{ hooks::significant(c) }]), [{ c.trailing_zeros().into() }],
                         [{ c.leading_zeros().into() }])>,
    If<[{ c != 0 && i32::try_from(hooks::significant(c)).is_ok() }]>;
def : Pat<(i64 imm:$c), (RLDIMI (LI32 (BitField<0, 32, true> $c)), (LI32 (BitField<32, 32, true> $c)), 32, 0)>;
