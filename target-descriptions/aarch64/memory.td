// Loads and stores, in all their addressing modes.

class Offset<Immediate offset> : CompoundOperand<(ops GPR64sp:$base, offset:$offset)> {
  let AsmString = "[$base, $offset]";
}
class Indexed<Width w, int size>
  : CompoundOperand<(ops GPR64sp:$base, w.Class:$index, Named<!if(w.SF, [""], [", uxtw", ", sxtw"]), 1>:$signed,
                     Named<["", !if(w.SF, ", lsl #", " #") # size]>:$scaled)> {
  let AsmString = "[$base, $index$signed$scaled]";
}
def simm9 : Signed<9>;
defvar inSlot = (ops $slot, 0);

// Each looks for its own form of address, for an access of two to the power of `size` bytes.
class Finder<string function, int parts, int size> : ComplexPattern<i64, parts, function> { let Argument = size; }
class Scaled<int size> : BaseAndOffset<i64, 0, !shl(4095, size), !shl(1, size)>;

// `opcode` is 0 for a store, 1 for a load, and 2 or 3 for one that extends the sign or has 128 bits.
class Access<bit isStore, int size, bit isFloat, bits<2> opcode, RegisterClass RC, dag outputs, dag inputs, string text,
             bit isScaled>
  : Inst<!con(!if(isStore, (outs), (outs RC:$r)), outputs), !con(!if(isStore, (ins RC:$r), (ins)), inputs), text> {
  bits<5> r;
  bits<32> Inst;
  let Inst{31-30} = !and(size, 3);
  let Inst{29-22} = { 0b111, isFloat, 0b0, isScaled, opcode };
  let Inst{4-0} = r;
  let mayLoad = !not(isStore);
  let mayStore = isStore;
  let Predicates = RC.Predicates;
}

multiclass Accesses<string suffix, int size, bits<2> opcode, RegisterClass RC, SDPatternOperator operation> {
  defvar isFloat = !not(!empty(RC.Predicates));
  defvar isStore = !or(!eq(opcode, 0), !and(isFloat, !eq(opcode, 2)));
  defvar stem = !if(isStore, "st", "ld");
  defvar text = stem # "r" # suffix # "\t$r, ";
  def "" : Access<isStore, size, isFloat, opcode, RC, (outs), (ins Offset<Unsigned<12, size>>:$p), text # "$p", true> {
    bits<5> p_base;
    bits<16> p_offset;
    let Inst{21-10} = !cond(!eq(size, 0): p_offset{11-0}, !eq(size, 1): p_offset{12-1}, !eq(size, 2): p_offset{13-2},
                            !eq(size, 3): p_offset{14-3}, true: p_offset{15-4});
    let Inst{9-5} = p_base;
  }
  def unscaled : Access<isStore, size, isFloat, opcode, RC, (outs), (ins Offset<simm9>:$p),
                        stem # "ur" # suffix # "\t$r, $p", false> {
    bits<5> p_base;
    bits<9> p_offset;
    let Inst{21-5} = { 0b0, p_offset, 0b00, p_base };
  }
  foreach isBefore = [0, 1] in
    def !if(isBefore, "pre", "post")
      : Access<isStore, size, isFloat, opcode, RC, (outs GPR64sp:$next), (ins GPR64sp:$base, simm9:$step),
               text # !if(isBefore, "[$base, $step]!", "[$base], $step"), false> {
      bits<5> base;
      bits<9> step;
      let Inst{21-5} = { 0b0, step, !cast<bit>(isBefore), 0b1, base };
      let Constraints = "$base = $next";
    }
  foreach w = widths in
    def "index" # w.Letter
      : Access<isStore, size, isFloat, opcode, RC, (outs), (ins Indexed<w, size>:$p), text # "$p", false> {
      bits<5> p_base;
      bits<5> p_index;
      bits<1> p_signed;
      bits<1> p_scaled;
      let Inst{21-5} = { 0b1, p_index, p_signed, 0b1, w.SF, p_scaled, 0b10, p_base };
    }

  defvar plain = !cast<Instruction>(NAME);
  defvar unscaled = !cast<Instruction>(NAME # "unscaled");
  defvar indexW = !cast<Instruction>(NAME # "indexW");
  foreach form = ["", "unscaled", "indexW", "indexX"] in {
    defvar finder = !cond(!empty(form): Scaled<size>, !eq(form, "unscaled"): Finder<"unscaled_offset", 2, size>,
                          !eq(form, "indexW"): Finder<"narrow_index", 4, size>, true: Finder<"wide_index", 4, size>);
    defvar instruction = !cast<Instruction>(NAME # form);
    def : Pat<!if(isStore, (operation RC:$r, finder:$p), (RC (operation finder:$p))),
              !if(isStore, (instruction $r, $p), (instruction $p))>;
  }
  defvar global = (ops (ADRP (Page $s)), (!cast<Relocation>("Low" # size) $s));
  def : Pat<!if(isStore, (operation RC:$r, symbol:$s), (RC (operation symbol:$s))),
            !if(isStore, (plain $r, global), (plain global))>,
      If<"dag.is_aligned_symbol(s, " # !shl(1, size) # ")"> {
    let AddedComplexity = 1;
  }
  def : Widen<(plain $r, (ops $base, $offset)), [(unscaled $r, (ops $base, $offset))]>;
  def : Widen<(plain $r, (ops $base, $offset)), [(MOV32 X16, $offset), (indexW $r, (ops $base, X16, 1, 0))]>;

  // An addition to the base, before or after the access, becomes part of it.
  defvar before = !cast<Instruction>(NAME # "pre");
  defvar after = !cast<Instruction>(NAME # "post");
  defvar operands = !if(isStore, (ops $base, $r, $base), (ops $r, $base, $base));
  let Apart = ["base"] in {
    foreach isUp = [1, 0] in {
      defvar step = !if(isUp, (ADDXi GPR64sp:$base, $base, UImm<8>:$n), (SUBXi GPR64sp:$base, $base, UImm<8>:$n));
      defvar amount = !if(isUp, (ops $n), (ops (Negated $n)));
      def : Fuse<(plain $r, (ops $base, 0)), step, [!setdagop(!con(operands, amount), after)]>;
      def : Fuse<step, (plain $r, (ops $base, 0)), [!setdagop(!con(operands, amount), before)]>;
    }
    def : Fuse<(plain $r, (ops $base, $n)), (ADDXi GPR64sp:$base, $base, UImm<8>:$n),
               [!setdagop(!con(operands, (ops $n)), before)]>;
  }
}

// Loads into 32 bits clear the 32 above, and stores don't look at them.
def GPRAny : RegisterClass<[i64, i32], integers> { let NameIndex = 1; let Zero = XZR; }
defm STRB : Accesses<"b", 0, 0, GPRAny, truncstorei8>;
defm STRH : Accesses<"h", 1, 0, GPRAny, truncstorei16>;
defm STRW : Accesses<"", 2, 0, GPRAny, PatFrags<(ops node:$r, node:$p), [(store i32:$r, $p), (truncstorei32 $r, $p)]>>;
defm STRX : Accesses<"", 3, 0, GPR64, store>;
defm LDRB : Accesses<"b", 0, 1, GPRAny, zextloadi8>;
defm LDRH : Accesses<"h", 1, 1, GPRAny, zextloadi16>;
defm LDRW : Accesses<"", 2, 1, GPRAny, PatFrags<(ops node:$p), [(i32 (load $p)), (zextloadi32 $p)]>>;
defm LDRX : Accesses<"", 3, 1, GPR64, load>;
defm LDRSBX : Accesses<"sb", 0, 2, GPR64, sextloadi8>;
defm LDRSHX : Accesses<"sh", 1, 2, GPR64, sextloadi16>;
defm LDRSW  : Accesses<"sw", 2, 2, GPR64, sextloadi32>;
defm LDRSBW : Accesses<"sb", 0, 3, GPR32, sextloadi8>;
defm LDRSHW : Accesses<"sh", 1, 3, GPR32, sextloadi16>;
defm STRF16 : Accesses<"", 1, 0, FPR16, store>;
defm LDRF16 : Accesses<"", 1, 1, FPR16, load>;
defm STRS : Accesses<"", 2, 0, FPR32, store>;
defm STRD : Accesses<"", 3, 0, D, store>;
defm STRQ : Accesses<"", 4, 2, Q, store>;
defm LDRS : Accesses<"", 2, 1, FPR32, load>;
defm LDRD : Accesses<"", 3, 1, D, load>;
defm LDRQ : Accesses<"", 4, 3, Q, load>;

def GOT_ADDRESS : Pseudo<(outs GPR64:$rd), (ins page:$page, Unsigned<12, 3>:$low),
                         [(ADRP $rd, $page), (LDRX $rd, (ops $rd, $low))]>;
def : Pat<(i64 got_symbol:$s), (GOT_ADDRESS (GOTPage $s), (GOTLow $s))>;

// Pairs. `mode` is 1 to add the offset afterwards, 2 for a plain offset, and 3 to add it first.
class Pair<bit isLoad, int size, RegisterClass RC, int mode>
  : Inst<!con(!if(isLoad, (outs RC:$r, RC:$s), (outs)), !if(!eq(mode, 2), (outs), (outs GPR64sp:$next))),
         !con(!if(isLoad, (ins), (ins RC:$r, RC:$s)), (ins GPR64sp:$base, Signed<7, size>:$offset)),
         !if(isLoad, "ldp", "stp") # "\t$r, $s, "
         # !cond(!eq(mode, 1): "[$base], $offset", !eq(mode, 2): "[$base, $offset]", true: "[$base, $offset]!")> {
  bits<5> r;
  bits<5> s;
  bits<5> base;
  bits<11> offset;
  bit IsFloat = !not(!empty(RC.Predicates));
  bits<2> Size = !shl(!sub(size, 2), !if(IsFloat, 0, 1));
  bits<3> Mode = mode;
  bits<7> Scaled = !cond(!eq(size, 2): offset{8-2}, !eq(size, 3): offset{9-3}, true: offset{10-4});
  bits<32> Inst = { Size, 0b101, IsFloat, Mode, isLoad, Scaled, s, base, r };
  let Constraints = !if(!eq(mode, 2), "", "$base = $next");
  let mayLoad = isLoad;
  let mayStore = !not(isLoad);
  let Predicates = RC.Predicates;
}
multiclass Pairs<Instruction single, int size, RegisterClass RC> {
  defvar bytes = !shl(1, size);
  def "" : Pair<single.mayLoad, size, RC, 2>;
  defvar pair = !cast<Instruction>(NAME);
  let Apart = !if(single.mayLoad, ["r"], []<string>) in {
    def : Fuse<(single $r, (ops $base, $at)), (single $s, (ops $base, (Plus<bytes> $at))),
               [(pair $r, $s, $base, $at)]>;
    def : Fuse<(single $r, (ops $base, $at)), (single $s, (ops $base, (Plus<!sub(0, bytes)> $at))),
               [(pair $s, $r, $base, (Plus<!sub(0, bytes)> $at))]>;
  }
}
defm LDPW : Pairs<LDRW, 2, GPRAny>;
defm STPW : Pairs<STRW, 2, GPRAny>;
defm LDPX : Pairs<LDRX, 3, GPR64>;
defm STPX : Pairs<STRX, 3, GPR64>;
defm LDPS : Pairs<LDRS, 2, FPR32>;
defm STPS : Pairs<STRS, 2, FPR32>;
defm LDPD : Pairs<LDRD, 3, D>;
defm STPD : Pairs<STRD, 3, D>;
defm LDPQ : Pairs<LDRQ, 4, Q>;
defm STPQ : Pairs<STRQ, 4, Q>;

// The first store of a prologue and the last load of an epilogue move the stack pointer.
def STPXpre : Pair<false, 3, GPR64, 3>;
def LDPXpost : Pair<true, 3, GPR64, 1>;
def : Fuse<(SUBXi SP:$sp, SP, UImm<6, 3>:$n), (STPX $r, $s, SP, 0), [(STPXpre $sp, $r, $s, $sp, (Negated $n))]>;
def : Fuse<(LDPX $r, $s, SP, 0), (ADDXi SP:$sp, SP, UImm<6, 3>:$n), [(LDPXpost $r, $s, $sp, $sp, $n)]>;

foreach RC = [GPR64, GPR64sp, GPRAny] in
  def : Moves<RC, (MOVX $dst, $src), (STRX $reg, inSlot), (LDRX $reg, inSlot)>;
foreach RC = [GPR32, GPR32sp] in
  def : Moves<RC, (MOVW $dst, $src), (STRW $reg, inSlot), (LDRW $reg, inSlot)>;
