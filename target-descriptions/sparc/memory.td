// Loads, stores and addresses.

defvar atSymbol = (ops (SETHI (High $s)), (Low $s));
multiclass Load<string mnemonic, int op3, SDPatternOperator loaded, RegisterClass RC = GPR> {
  let mayLoad = true in {
    def "" : AtOffset<(outs RC:$d), (ins), mnemonic # "\t$p, $d",
                      op3> { let Pattern = [(set RC:$d, (loaded addr:$p))]; }
    def _INDEXED : AtIndex<(outs RC:$d), (ins), mnemonic # "\t$p, $d", op3> {
      let Pattern = [(set RC:$d, (loaded sum:$p))];
      let AddedComplexity = 1;
    }
  }
  defvar self = !cast<Instruction>(NAME);
  defm : WidensBy<(self $r, (ops $base, $c)), (!cast<Instruction>(NAME # "_INDEXED") $r, (ops $base, Scratch))>;
  def : Pat<(loaded symbol:$s), (self atSymbol)>, Requires<[IsNotPIC]>;
}
multiclass Store<string mnemonic, int op3, SDPatternOperator stored, RegisterClass RC = GPR> {
  let mayStore = true in {
    def "" : AtOffset<(outs), (ins RC:$d), mnemonic # "\t$d, $p", op3> { let Pattern = [(stored $d, addr:$p)]; }
    def _INDEXED : AtIndex<(outs), (ins RC:$d), mnemonic # "\t$d, $p", op3> {
      let Pattern = [(stored $d, sum:$p)];
      let AddedComplexity = 1;
    }
  }
  defvar self = !cast<Instruction>(NAME);
  defm : WidensBy<(self $r, (ops $base, $c)), (!cast<Instruction>(NAME # "_INDEXED") $r, (ops $base, Scratch))>;
  def : Pat<(stored $a, symbol:$s), (self $a, atSymbol)>, Requires<[IsNotPIC]>;
}
defm LDUW : Load<"ld", 0x00, PatFrags<(ops node:$p), [(i32 (load $p)), (zextloadi32 $p)]>>;
defm LDUB : Load<"ldub", 0x01, zextloadi8>;
defm LDUH : Load<"lduh", 0x02, zextloadi16>;
defm LDSW : Load<"ldsw", 0x08, sextloadi32>;
defm LDSB : Load<"ldsb", 0x09, sextloadi8>;
defm LDSH : Load<"ldsh", 0x0A, sextloadi16>;
defm LDX  : Load<"ldx", 0x0B, LoadOf<i64>>;
defm LDF  : Load<"ld", 0x20, LoadOf<f32>, FPR32>;
defm LDDF : Load<"ldd", 0x23, LoadOf<f64>, FPR64>;
defm STW  : Store<"st", 0x04, PatFrags<(ops node:$a, node:$p), [(store i32:$a, $p), (truncstorei32 $a, $p)]>>;
defm STB  : Store<"stb", 0x05, truncstorei8>;
defm STH  : Store<"sth", 0x06, truncstorei16>;
defm STX  : Store<"stx", 0x0E, StoreOf<i64>>;
defm STF  : Store<"st", 0x24, StoreOf<f32>, FPR32>;
defm STDF : Store<"std", 0x27, StoreOf<f64>, FPR64>;
def : Moves<GPR, (MOV $dst, $src), (STX $reg, inSlot), (LDX $reg, inSlot)>;

def : Pat<(i64 frameindex:$object), (ADDI $object, 0)>;
def : Pat<(add_like frameindex:$object, simm13:$c), (ADDI $object, $c)>;

// A program that is not position-independent lies in the first 4 GiB. Any other finds all addresses in its table.
def ABSOLUTE : Pseudo<(outs GPR:$d), (ins uimm22:$high, simm13:$low), [(SETHI $d, $high), (ORI $d, $d, $low)]>;
def : Pat<(i64 symbol:$s), (ABSOLUTE (High $s), (Low $s))>;

defvar Table = L7;
def READ_PC : OfRegisters<(outs GPR:$d), (ins), "rd\t%pc, $d",
                          0x28> { let a = 5; let b = 0; let hasSideEffects = true; }
def : GlobalPointer<Table, "_GLOBAL_OFFSET_TABLE_", [RelativeHigh, RelativeLow]> {
  let InPrologue = [(SETHI Table, (Plus<-4> $high)), (READ_PC Scratch), (ORI Table, Table, (Plus<4> $low)),
                    (ADD Table, Table, Scratch)];
}
def ENTRY_OF : Pseudo<(outs GPR:$d), (ins GPR:$table, uimm22:$high, simm13:$low),
                      [(SETHI $d, $high), (ORI $d, $d, $low), (LDX_INDEXED $d, (ops $table, $d))]>;
def : Pat<(i64 got_symbol:$s), (ENTRY_OF Table, (GOTHigh $s), (GOTLow $s))>, Requires<[IsPIC]>;

// Thread-local storage. The linker may rewrite each instruction that has a mark.
let NeedsSymbol = true in {
  def DynamicHigh : Part<56, "tgd_hi22">;
  def DynamicLow  : Part<57, "tgd_lo10">;
  def DynamicAdd  : Relocation<58, 4>;
  // The linker expects the routine among the symbols.
  def DynamicCall : Relocation<59, 4> { let CompanionRoutine = "__tls_get_addr"; }
  def ThreadGOTHigh : Part<67, "tie_hi22">;
  def ThreadGOTLow  : Part<68, "tie_lo10">;
  def ThreadGOTLoad : Relocation<70, 4>;
  def ThreadHigh : Part<72, "tle_hix22">;
  def ThreadLow  : Part<73, "tle_lox10">;
}
class Marked<string text, bits<2> op, bits<6> op3> : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, marker:$s), text> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<1> s;
  bits<32> Inst = { op, d, op3, a, 0b00000000, s, b };
}
def LDX_MARKED : Marked<"ldx\t[$a+$b], $d, %tie_ldx($s)", 3, 0x0B>, AliasOf<LDX_INDEXED>;
def ADD_MARKED : Marked<"add\t$a, $b, $d, %tgd_add($s)", 2, 0>, AliasOf<ADD>;
def CALL_MARKED : Inst<(outs), (ins marker:$s), "call\t__tls_get_addr, %tgd_call($s)"> {
  bits<1> s;
  bits<32> Inst = { 0b0100000000000000000000000000000, s };
  let hasSideEffects = true;
}
def THREAD_OFFSET : Pseudo<(outs), (ins GPR:$table, uimm22:$high, simm13:$low, marker:$sum, marker:$routine),
                           [(SETHI O0, $high), (ADDI O0, O0, $low), (ADD_MARKED O0, $table, O0, $sum),
                            (CALL_MARKED $routine), (NOP), (SUB O0, O0, G7)]> {
  let isCall = true;
}
def : Pat<(i64 thread_pointer:$_), (MOV G7)>;
def : Pat<(i64 local_tls_symbol:$s), (ADD G7, (XORI (SETHI (ThreadHigh $s)), (ThreadLow $s)))>;
def : Pat<(i64 got_tls_symbol:$s),
          (LDX_MARKED Table, (ADDI (SETHI (ThreadGOTHigh $s)), (ThreadGOTLow $s)), (ThreadGOTLoad $s))>;
def : Pat<(call descriptor_symbol:$s),
          (THREAD_OFFSET Table, (DynamicHigh $s), (DynamicLow $s), (DynamicAdd $s), (DynamicCall $s))>;
