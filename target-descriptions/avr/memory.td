// Loads and stores. Of a pair, the low byte is read first and written last, as 16-bit device registers need.

class Address<int bytes> : BaseAndOffset<i16, 0, !sub(64, bytes)>;
defvar inSlot = (ops $slot, 0);
def Next : Plus<1>;
defvar second = (ops $p_base, (Next $p_offset));

let mayLoad = true in {
  def LDD16 : Pseudo<(outs PAIR:$d), (ins Offset<1>:$p), [(LDD (lo $d), $p), (LDD (hi $d), second)]>;
  def LDD16_OVER_Z
    : Pseudo<(outs PAIR:$d), (ins Offset<1>:$p), [(LDD R0, $p), (LDD (hi $d), second), (MOV (lo $d), R0)]>;
  def LOAD16 : Pseudo<(outs PAIR:$d), (ins Offset<1>:$p), [(LDD16_OVER_Z $d, $p)]>;
  def LDD_ZEXT : Pseudo<(outs PAIR:$d), (ins Offset<0>:$p), [(LDD (lo $d), $p), (MOV (hi $d), R1)]>;
  def LDS16 : Pseudo<(outs PAIR:$d), (ins uimm16:$k), [(LDS (lo $d), $k), (LDS (hi $d), (Next $k))]>;
  def LDS_ZEXT : Pseudo<(outs PAIR:$d), (ins uimm16:$k), [(LDS (lo $d), $k), (MOV (hi $d), R1)]>;
}
def : Shorten<(LDD16_OVER_Z $d, (ops $base, $offset)), (LDD16 $d, (ops $base, $offset))> { let Apart = ["d"]; }
let mayStore = true in {
  def STD16 : Pseudo<(outs), (ins PAIR:$d, Offset<1>:$p), [(STD (hi $d), second), (STD (lo $d), $p)]>;
  def STD_BYTES : Pseudo<(outs), (ins GPR:$d, Offset<1>:$p), [(STD R1, second), (STD $d, $p)]>;
  def STD_LOW : Pseudo<(outs), (ins PAIR:$d, Offset<0>:$p), [(STD (lo $d), $p)]>;
  def STS16 : Pseudo<(outs), (ins PAIR:$d, uimm16:$k), [(STS (hi $d), (Next $k)), (STS (lo $d), $k)]>;
  def STS_BYTES : Pseudo<(outs), (ins GPR:$d, uimm16:$k), [(STS R1, (Next $k)), (STS $d, $k)]>;
  def STS_LOW : Pseudo<(outs), (ins PAIR:$d, uimm16:$k), [(STS (lo $d), $k)]>;
}

multiclass Load<ValueType type, SDPatternOperator loaded, int bytes, Instruction indirect, Instruction direct> {
  def : Pat<(type (loaded Address<bytes>:$p)), (indirect $p)>;
  def : Pat<(type (loaded symbol:$s)), (direct (Data16 $s))>;
  def : Pat<(type (loaded UImm<15>:$k)), (direct $k)>;
}
defm : Load<i8, load, 1, LDD, LDS>;
defm : Load<i16, load, 2, LOAD16, LDS16>;
defm : Load<i16, zextloadi8, 1, LDD_ZEXT, LDS_ZEXT>;
multiclass Store<SDPatternOperator stored, dag value_, dag given, int bytes, Instruction indirect, Instruction direct> {
  def : Pat<!setdagop(!con(value_, (ops Address<bytes>:$p)), stored), !setdagop(!con(given, (ops $p)), indirect)>;
  def : Pat<!setdagop(!con(value_, (ops symbol:$s)), stored), !setdagop(!con(given, (ops (Data16 $s))), direct)>;
  def : Pat<!setdagop(!con(value_, (ops UImm<15>:$k)), stored), !setdagop(!con(given, (ops $k)), direct)>;
}
defm : Store<store, (ops i8:$a), (ops $a), 1, STD, STS>;
defm : Store<store, (ops i16:$a), (ops $a), 2, STD16, STS16>;
defm : Store<truncstorei8, (ops i16:$a), (ops $a), 1, STD_LOW, STS_LOW>;
defm : Store<store, (ops (i16 (zext $a))), (ops $a), 2, STD_BYTES, STS_BYTES>;
defm : Store<store, (ops (i16 0)), (ops R1), 2, STD_BYTES, STS_BYTES>;
defm : Store<store, (ops (i16 uimm8:$c)), (ops (LDI $c)), 2, STD_BYTES, STS_BYTES>;

// A pointer that steps through a loop may be in X too, and its step may become a part of the access.
let AddedComplexity = 20, Condition = Guard<[{ dag.steps_through_loop(p) && dag.address_space(root) == 0 }]> in {
  def : Pat<(i8 (load $p)), (LD $p)>;
  def : Pat<(store i8:$a, $p), (ST $a, $p)>;
}
def LD16_UP : Pseudo<(outs PAIR:$d, WALKER:$after), (ins WALKER:$p),
                     [(LD_UP (lo $d), $p, $p), (LD_UP (hi $d), $p, $p)]>, Loads { let Constraints = "$p = $after"; }
def ST16_DOWN : Pseudo<(outs WALKER:$after), (ins PAIR:$d, WALKER:$p),
                       [(ST_DOWN $p, (hi $d), $p), (ST_DOWN $p, (lo $d), $p)]>, Stores {
  let Constraints = "$p = $after";
}
let Apart = ["d"] in {
  def : Fuse<(LD $d, $p), (ADDI16 $p, $p, 1), [(LD_UP $d, $p, $p)]>;
  def : Fuse<(ST $d, $p), (ADDI16 $p, $p, 1), [(ST_UP $p, $d, $p)]>;
  def : Fuse<(ADDI16 WALKER:$p, $p, -1), (LD $d, $p), [(LD_DOWN $d, $p, $p)]>;
  def : Fuse<(ADDI16 WALKER:$p, $p, -1), (ST $d, $p), [(ST_DOWN $p, $d, $p)]>;
  def : Fuse<(LOAD16 $d, (ops WALKER:$p, 0)), (ADDI16 $p, $p, 2), [(LD16_UP $d, $p, $p)]>;
  def : Fuse<(ADDI16 WALKER:$p, $p, -2), (STD16 $d, (ops $p, 0)), [(ST16_DOWN $p, $d, $p)]>;
}

// The first 64 device registers have shorter instructions.
def port : PatLeaf<(imm), [{ (0x20..0x60).contains(&imm) }]>;
def : Pat<(i8 (load port:$k)), (IN (Plus<-32> $k))>;
def : Pat<(store i8:$a, port:$k), (OUT $a, (Plus<-32> $k))>;

// Program memory.
let mayLoad = true in {
  def LPM_ANY : Pseudo<(outs GPR:$d), (ins), [(LPM_R0), (MOV $d, R0)]>;
  def FLASH8 : Pseudo<(outs GPR:$d), (ins POINTER:$p), [(LPM_ANY $d)]>;
  def FLASH16 : Pseudo<(outs PAIR:$d, POINTER:$after), (ins POINTER:$p),
                       [(LPM_ANY (lo $d)), (ADIW $p, $p, 1), (LPM_ANY (hi $d))]>, WritesFlags {
    let Constraints = "@earlyclobber $d, $p = $after";
  }
}
def : Shorten<(LPM_ANY $d), (LPM $d)>;
let AddedComplexity = 100, Condition = Guard<[{ dag.address_space(root) != 0 }]> in {
  def : Pat<(i8 (load $p)), (FLASH8 $p)>;
  def : Pat<(i16 (load $p)), (FLASH16 $p)>;
  def : Pat<(i16 (zextloadi8 $p)), (ZEXT (FLASH8 $p))>;
}

// Stack objects. Y moves for an offset that is too large, and back; a move back and the same move on cancel out.
def FRAME_ADDRESS
  : Pseudo<(outs UPPER_PAIR:$d), (ins PAIR:$base, SImm<17>:$k), [(COPY16 $d, $base), (ADDI16 $d, $d, $k)]>,
    WritesFlags;
def : Pat<(i16 frameindex:$object), (FRAME_ADDRESS $object, 0)>;
def : Pat<(add_like frameindex:$object, simm16:$c), (FRAME_ADDRESS $object, $c)>;
def ADDI16_QUIET : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, SImm<17>:$k),
                          [(IN R0, StatusPort), (ADDI16 $d, $d, $k), (OUT R0, StatusPort)]>, Tied;
let InPlace = true in {
  def Coarse : BitField<5, 12, true>;
  def CoarseBack : BitField<5, 12, true> { let Negates = true; let Bias = 31; }
}
foreach access = [LDD, STD, LOAD16, LDD_ZEXT, STD16, STD_BYTES, STD_LOW] in {
  defvar source = (access $r, (ops $y, $offset));
  def : Widen<source, [(ADDI16 $y, $y, 63), (access $r, (ops $y, (Plus<-63> $offset))), (ADDI16 $y, $y, -63)]>;
  foreach move = [ADDI16, ADDI16_QUIET] in
    def : Widen<source, [(move $y, $y, (Coarse $offset)), (access $r, (ops $y, (BitField<0, 5> $offset))),
                         (move $y, $y, (CoarseBack $offset))]>;
}
foreach move = [ADDI16, ADDI16_QUIET] in
  def : Fuse<(move Y, Y, $k), (move Y, Y, (Negated $k)), []>;

foreach RC = [GPR, UPPER] in
  def : Moves<RC, (MOV $dst, $src), (STD $reg, inSlot), (LDD $reg, inSlot)>;
foreach RC = [PAIR, UPPER_PAIR, COUNTER, POINTER, WALKER] in
  def : Moves<RC, (COPY16 $dst, $src), (STD16 $reg, inSlot), (LOAD16 $reg, inSlot)>;

// There is one core, so an access is atomic if no interrupt comes between its instructions.
class Uninterrupted<dag outputs, dag inputs, list<dag> code_>
  : Pseudo<outputs, inputs, !listconcat([(IN R0, StatusPort), (CLI)], code_, [(OUT R0, StatusPort)])> {
  let hasSideEffects = true;
}
defvar atPointer = (ops $p, 0);
def : Pat<(i8 (atomic_load_i8 $p)), (LDD atPointer)>;
def : Pat<(atomic_store_i8 i8:$a, $p), (STD $a, atPointer)>;
def ATOMIC_LOAD16 : Uninterrupted<(outs PAIR:$d), (ins POINTER:$p), [(LDD16 $d, atPointer)]>, Loads {
  let Constraints = "@earlyclobber $d";
  let Pattern = [(set PAIR:$d, (atomic_load_i16 $p))];
}
def ATOMIC_STORE16 : Uninterrupted<(outs), (ins PAIR:$a, POINTER:$p), [(STD16 $a, atPointer)]>, Stores {
  let Pattern = [(atomic_store_i16 $a, $p)];
}
let Constraints = "@earlyclobber $d", mayLoad = true, mayStore = true in {
  def CAS8 : Uninterrupted<(outs GPR:$d), (ins POINTER:$p, GPR:$expected, GPR:$new),
                           [(LDD $d, atPointer), (CP $d, $expected), (BRNE label:$done), (STD $new, atPointer),
                            (LABEL label:$done)]> {
    let Pattern = [(set GPR:$d, (atomic_cmp_swap_i8 $p, $expected, $new))];
  }
  def CAS16 : Uninterrupted<(outs PAIR:$d), (ins POINTER:$p, PAIR:$expected, PAIR:$new),
                            [(LDD16 $d, atPointer), (CP (lo $d), (lo $expected)), (CPC (hi $d), (hi $expected)),
                             (BRNE label:$done), (STD16 $new, atPointer), (LABEL label:$done)]> {
    let Pattern = [(set PAIR:$d, (atomic_cmp_swap_i16 $p, $expected, $new))];
  }
}
def FENCE : Pseudo<(outs), (ins), [(LABEL label:$here)]> { let hasSideEffects = true; let Pattern = [(atomic_fence)]; }
