// Copies, constants, addresses, loads, stores and changes of width.

foreach w = allWidths in {
  defvar name = "MOV" # w.Bits;
  def name # "mr" : Sized<w, (outs), (ins mem:$p, w.Class:$a), "mov", "$a, $p", !add(0x88, w.Odd), (modrm $a, $p)>,
      Stores {
    let Pattern = [(w.Store w.Class:$a, addr:$p)];
  }
  def name # "mi" : Sized<w, (outs), (ins mem:$p, w.Imm:$imm), "mov", "$imm, $p", !add(0xC6, w.Odd), (modrm 0, $p),
                          withImmediate>, Stores;
  def : Pat<(w.Store (w.Type i32imm:$c), addr:$p), (!cast<Instruction>(name # "mi") $p, (w.Low $c))>;
}
foreach w = [Byte, Word, Long] in {
  defvar name = "MOV" # w.Bits;
  defvar narrowStore = !cast<Narrow>("truncstorei" # w.Bits);
  def : Pat<(narrowStore i64:$a, addr:$p), (!cast<Instruction>(name # "mr") $p, (retype $a))>;
  def : Pat<(narrowStore (i64 imm:$c), addr:$p), (!cast<Instruction>(name # "mi") $p, (w.Low $c))>;
}

foreach w = legalWidths in {
  def MOV # w.Bits # rr : Sized<w, (outs w.Class:$dst), (ins w.Class:$a), "mov", "$a, $dst", 0x89, (modrm $a, $dst)>;
  def MOV # w.Bits # rm : Sized<w, (outs w.Class:$dst), (ins mem:$p), "mov", "$p, $dst", 0x8B, (modrm $dst, $p)>,
      Loads {
    let Pattern = [(set w.Class:$dst, (load addr:$p))];
  }
  def LEA # w.Bits : Sized<w, (outs w.Class:$dst), (ins mem:$p), "lea", "$p, $dst", 0x8D, (modrm $dst, $p)>;
}
def : SpillForm<(MOV32rr $dst, slot:$slot), (MOV32rm $dst, inSlot)>;

// Constants and addresses.
def MOV32ri : Inst<(outs GR32:$dst), (ins i32imm:$imm), "movl\t$imm, $dst",
                   [(plus_register 0, 0, 0xB8, $dst), (value $imm)], [(set GR32:$dst, (i32 imm:$imm))]>;
def MOV64ri32 : Sized<Quad, (outs GR64:$dst), (ins i32imm:$imm), "mov", "$imm, $dst", 0xC7, (modrm 0, $dst),
                      withImmediate>;
def MOV64ri : Inst<(outs GR64:$dst), (ins i64imm:$imm), "movabsq\t$imm, $dst",
                   [(plus_register 1, 0, 0xB8, $dst), (value $imm)], [(set GR64:$dst, (i64 imm:$imm))]>;
def : Pat<(i64 u32imm:$c), (retype (MOV32ri (Low32 $c)))>;
def : Pat<(i64 i32imm:$c), (MOV64ri32 $c)>;

def : Pat<(i64 frameindex:$object), (LEA64 (ops $object, 0, noreg, 0))>;
def : Pat<(i64 symbol:$name), (LEA64 (ops RIP, (PCRelative $name), noreg, 0))>;
def : Pat<(i64 got_symbol:$name), (MOV64rm (ops RIP, (GOT $name), noreg, 0))>;

// Extensions.
multiclass Extension<string mnemonic, Width source, Width result, int map, int opcode> {
  defvar stem = mnemonic # source.Suffix;
  def r : Sized<result, (outs result.Class:$dst), (ins source.Class:$a), stem, "$a, $dst", opcode, (modrm $dst, $a),
                [], map>;
  def m : Sized<result, (outs result.Class:$dst), (ins mem:$p), stem, "$p, $dst", opcode, (modrm $dst, $p), [], map>,
      Loads;
  def : SpillForm<(!cast<Instruction>(NAME # "r") $dst, slot:$slot), (!cast<Instruction>(NAME # "m") $dst, inSlot)>;
}
foreach w = [Byte, Word] in {
  defvar zero = "MOVZX" # w.Bits # "to32";
  defm zero : Extension<"movz", w, Long, 0x0F, !add(0xB6, w.Odd)>;
  foreach result = legalWidths in {
    defvar sign = "MOVSX" # w.Bits # "to" # result.Bits;
    defm sign : Extension<"movs", w, result, 0x0F, !add(0xBE, w.Odd)>;
    def : Pat<(result.Type (!cast<Narrow>("sextloadi" # w.Bits) addr:$p)), (!cast<Instruction>(sign # "m") $p)>;
    def : Pat<(!cast<Narrow>("sext_inreg_i" # w.Bits) result.Type:$a), (!cast<Instruction>(sign # "r") (retype $a))>;
  }
  defvar mask = !sub(!shl(1, w.Bits), 1);
  def : Pat<(!cast<Narrow>("zextloadi" # w.Bits) addr:$p), (retype (!cast<Instruction>(zero # "m") $p))>;
  def : Pat<(and $a, mask), (retype (!cast<Instruction>(zero # "r") (retype $a)))>;
  def : Pat<(i64 (sext (!cast<Narrow>("sext_inreg_i" # w.Bits) i32:$a))),
            (!cast<Instruction>("MOVSX" # w.Bits # "to64r") $a)>;
}
defm MOVSX32to64 : Extension<"movs", Long, Quad, 0, 0x63>;
def CDQE : Inst<(outs RAX:$dst), (ins RAX:$a), "cltq", [(bytes 0x48, 0x98)]>;
def : Shorten<(MOVSX32to64r RAX:$a, $a), (CDQE $a, $a)>;
def : Pat<(i64 (sext i32:$a)), (MOVSX32to64r $a)>;
def : Pat<(i64 (sext (i32 (trunc i64:$a)))), (MOVSX32to64r (retype $a))>;
def : Pat<(sext_inreg_i32 i64:$a), (MOVSX32to64r (retype $a))>;
def : Pat<(sra (shl i64:$a, 32), 32), (MOVSX32to64r (retype $a))>;
def : Pat<(i64 (sextloadi32 addr:$p)), (MOVSX32to64m $p)>;

// An instruction that writes 32 bits clears the 32 above them.
def : Pat<(i64 (zext i32:$a)), (retype $a)>, If<[{ dag.is_made_at_its_width(a) }]>;
def : Pat<(i64 (zext i32:$a)), (retype (MOV32rr $a))>;
def : Pat<(and i64:$a, 0xFFFFFFFF), (retype (MOV32rr (retype $a)))>;
def : Pat<(i64 (zextloadi32 addr:$p)), (retype (MOV32rm $p))>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i32 (trunc i64:$a)), (retype $a)>;

def : Moves<GR64, (MOV64rr $dst, $src), (MOV64mr inSlot, $reg), (MOV64rm $reg, inSlot)>;
def : Moves<GR32, (MOV32rr $dst, $src), (MOV32mr inSlot, $reg), (MOV32rm $reg, inSlot)>;
def : Moves<GR16, (MOV32rr $dst, $src), (MOV16mr inSlot, $reg), (MOVZX16to32m $reg, inSlot)>;
def : Moves<GR8, (MOV32rr $dst, $src), (MOV8mr inSlot, $reg), (MOVZX8to32m $reg, inSlot)>;

def PUSH64r : Inst<(outs), (ins GR64:$a), "pushq\t$a", [(plus_register 0, 0, 0x50, $a)]>, Stores;
def POP64r : Inst<(outs GR64:$dst), (ins), "popq\t$dst", [(plus_register 0, 0, 0x58, $dst)]>, Loads;

def PREFETCH : Inst<(outs), (ins mem:$p), "prefetcht0\t$p", [(modrm 0, 0, 0x0F, 0x18, 1, $p)], [(prefetch addr:$p)]> {
  let hasSideEffects = true;
}
