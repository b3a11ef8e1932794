// Loads and stores: with an offset, with an index, and with an update of the base.

class Offset<Immediate offset> : CompoundOperand<(ops GPR:$base, offset:$offset)> { let AsmString = "$offset($base)"; }
def indexed : CompoundOperand<(ops GPR:$base, GPR:$index)> { let AsmString = "$base, $index"; }
defvar inSlot = (ops $slot, 0);

// Finds an offset that is a multiple of `step`.
class AtOffset<int step> : BaseAndOffset<i64, -32768, 32767, step>;
def at_index : ComplexPattern<i64, 2, "index">;
// For the instructions that have no other form.
def at_any_index : ComplexPattern<i64, 2, "any_index"> { let AlwaysMatches = true; }

class Access<bit isStore, RegisterClass RC, dag outputs, dag inputs, string text>
  : Inst<!con(!if(isStore, (outs), (outs RC:$t)), outputs), !con(!if(isStore, (ins RC:$t), (ins)), inputs), text> {
  bits<5> t;
  let mayLoad = !not(isStore);
  let mayStore = isStore;
}
class IndexedAccess<string mnemonic, bits<10> extended, RegisterClass RC = GPR>
  : Access<!eq(!substr(mnemonic, 0, 1), "s"), RC, (outs), (ins indexed:$p), mnemonic # "\t$t, $p"> {
  bits<5> p_base;
  bits<5> p_index;
  bits<32> Inst = { 0b011111, t, p_base, p_index, extended, Records<AsmString>.Dot };
}

// From opcode 58 on, the two lowest bits are `kind`, and not part of the offset.
multiclass Accesses<string mnemonic, bits<6> opcode, bits<2> kind, int extended, RegisterClass RC,
                    SDPatternOperator operation> {
  defvar isStore = !eq(!substr(mnemonic, 0, 1), "s");
  defvar isAligned = !ge(opcode, 58);
  defvar offset = !if(isAligned, aligned16, simm16);
  def "" : Access<isStore, RC, (outs), (ins Offset<offset>:$p), mnemonic # "\t$t, $p"> {
    bits<5> p_base;
    bits<16> p_offset;
    bits<2> Low = !if(isAligned, kind, p_offset{1-0});
    bits<32> Inst = { opcode, t, p_base, p_offset{15-2}, Low };
  }
  def X : IndexedAccess<mnemonic # "x", extended, RC>;

  defvar plain = !cast<Instruction>(NAME);
  defvar withIndex = !cast<Instruction>(NAME # "X");
  foreach finder = [AtOffset<!if(isAligned, 4, 1)>, at_index] in {
    defvar instruction = !if(finder.AlwaysMatches, plain, withIndex);
    def : Pat<!if(isStore, (operation RC:$t, finder:$p), (RC (operation finder:$p))),
              !if(isStore, (instruction $t, $p), (instruction $p))> {
      let AddedComplexity = !if(finder.AlwaysMatches, 0, 1);
    }
  }
  defvar low = !if(isAligned, TocLowAligned, TocLow);
  defvar global = (ops (ADDIS R2, (TocHigh $s)), (low $s));
  def : Pat<!if(isStore, (operation RC:$t, symbol:$s), (RC (operation symbol:$s))),
            !if(isStore, (plain $t, global), (plain global))>,
      If<"dag.is_aligned_symbol(s, " # !if(isAligned, 4, 1) # ")"> {
    let AddedComplexity = 8;
  }
  def : Widen<(plain $t, (ops $base, $offset)), [(LI32 R0, $offset), (withIndex $t, (ops $base, R0))]>;

  // An addition to the base, before or after the access, becomes part of it.
  if !ne(mnemonic, "lwa") then {
    def U : Access<isStore, RC, (outs GPR:$next), (ins GPR:$base, offset:$step), mnemonic # "u\t$t, $step($base)"> {
      bits<5> base;
      bits<16> step;
      bits<2> Low = !if(isAligned, 0b01, step{1-0});
      bits<32> Inst = { opcode{5-1}, !not(isAligned), t, base, step{15-2}, Low };
      let Constraints = "$base = $next";
    }
    defvar updates = !setdagop(!if(isStore, (ops $base, $t, $base, $n), (ops $t, $base, $base, $n)),
                               !cast<Instruction>(NAME # "U"));
    let Apart = ["base"] in {
      def : Fuse<(ADDI GPR:$base, $base, offset:$n), (plain $t, (ops $base, 0)), [updates]>;
      def : Fuse<(plain $t, (ops $base, offset:$n)), (ADDI GPR:$base, $base, $n), [updates]>;
    }
  }
}

defm LWZ : Accesses<"lwz", 32, 0, 23, GPR, PatFrags<(ops node:$p), [(i32 (load $p)), (zextloadi32 $p)]>>;
defm LBZ : Accesses<"lbz", 34, 0, 87, GPR, zextloadi8>;
defm STW : Accesses<"stw", 36, 0, 151, GPR,
                    PatFrags<(ops node:$a, node:$p), [(store i32:$a, $p), (truncstorei32 $a, $p)]>>;
defm STB : Accesses<"stb", 38, 0, 215, GPR, truncstorei8>;
defm LHZ : Accesses<"lhz", 40, 0, 279, GPR, zextloadi16>;
defm LHA : Accesses<"lha", 42, 0, 343, GPR, sextloadi16>;
defm STH : Accesses<"sth", 44, 0, 407, GPR, truncstorei16>;
defm LFS : Accesses<"lfs", 48, 0, 535, FPR, LoadOf<f32>>;
defm LFD : Accesses<"lfd", 50, 0, 599, FPR, LoadOf<f64>>;
defm STFS : Accesses<"stfs", 52, 0, 663, FPR, StoreOf<f32>>;
defm STFD : Accesses<"stfd", 54, 0, 727, FPR, StoreOf<f64>>;
defm LD  : Accesses<"ld", 58, 0, 21, GPR, LoadOf<i64>>;
defm LWA : Accesses<"lwa", 58, 2, 341, GPR, sextloadi32>;
defm STD : Accesses<"std", 62, 0, 149, GPR, StoreOf<i64>>;
def STDUX : Access<true, GPR, (outs GPR:$next), (ins GPR:$a, GPR:$b), "stdux\t$t, $a, $b"> {
  bits<5> a;
  bits<5> b;
  bits<32> Inst = { 0b011111, t, a, b, 0b00101101010 };
  let Constraints = "$a = $next";
}
def : Widen<(STDU $next, $t, $base, $step), [(LI32 R0, $step), (STDUX $next, $t, $base, R0)]>;

// With the bytes reversed.
foreach w = widths in {
  def L # w.Letter # BRX : IndexedAccess<"l" # w.Suffix # "brx", !if(w.IsLong, 532, 534)>,
      Selects<(set GPR:$t, (bswap (w.Type (load at_any_index:$p))))>;
  def ST # w.Letter # BRX : IndexedAccess<"st" # w.Suffix # "brx", !if(w.IsLong, 660, 662)>,
      Selects<(store (bswap w.Type:$t), at_any_index:$p)>;
}

def GOT_ADDRESS : Pseudo<(outs GPR:$t), (ins simm16:$high, aligned16:$low),
                         [(ADDIS $t, R2, $high), (LD $t, (ops $t, $low))]>;
def : Pat<(i64 got_symbol:$s), (GOT_ADDRESS (GOTHigh $s), (GOTLow $s))>;

foreach RC = [GPR, GPROrZero, Even] in
  def : Moves<RC, (MR $dst, $src), (STD $reg, inSlot), (LD $reg, inSlot)>;
