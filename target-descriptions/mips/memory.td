// Loads, stores and addresses.

// A function finds the global offset table in s7, or in gp if it makes no call.
defvar Table = S7;
class FindsTable<string symbol, list<dag> rest> : GlobalPointer<Table, symbol, [High, Low]> {
  let AtEntry = [(LUI GP, $high), (ADDIU GP, GP, $low)] # rest;
  let InPrologue = [(MOVE Table, GP)];
  let UntilCall = GP;
}
def : FindsTable<"_gp_disp", [(ADDU GP, GP, T9)]>, Requires<[IsPIC]>;
def : FindsTable<"__gnu_local_gp", []>;

class LoadType<string mnemonic, int opcode, SDPatternOperator loaded, RegisterClass RC = GPR>
  : Access<(outs RC:$t), (ins), mnemonic, opcode> {
  let mayLoad = true;
  let Pattern = [(set RC:$t, (loaded addr:$p))];
}
def LW : LoadType<"lw", 0x23, LoadOf<i32>>;

// The table never changes, so these need not say that they load.
def ENTRY_OF : Pseudo<(outs GPR:$d), (ins GPR:$table, simm16:$entry), [(LW $d, (ops $table, $entry))]>;
def LOCAL : Pseudo<(outs GPR:$d), (ins GPR:$table, simm16:$page, simm16:$low),
                   [(LW $d, (ops $table, $page)), (ADDIU $d, $d, $low)]>;
def ABSOLUTE : Pseudo<(outs GPR:$d), (ins uimm16:$high, simm16:$low), [(LUI $d, $high), (ADDIU $d, $d, $low)]>;
// Only this longer way gives the whole address of a symbol that assembly has made a local one.
def : Pat<(i32 got_symbol:$s), (ENTRY_OF (ADDU (LUI (GOTHigh $s)), Table), (GOTLow $s))>, Requires<[IsPIC]>,
    If<[{ dag[s].flags.has(Flags::MAY_BE_LOCAL) }]>;
def : Pat<(i32 got_symbol:$s), (ENTRY_OF Table, (GOT $s))>, Requires<[IsPIC]>;
def : Pat<(i32 symbol:$s), (LOCAL Table, (GOTPage $s), (Low $s))>, Requires<[IsPIC]>;
def : Pat<(i32 symbol:$s), (ABSOLUTE (High $s), (Low $s))>;
def : Pat<(i32 frameindex:$object), (ADDIU $object, 0)>;
def : Pat<(add_like frameindex:$object, simm16:$c), (ADDIU $object, $c)>;

multiclass Reaches<Instruction access, dag source, dag result> {
  def : Widen<(access $r, (ops $base, $offset)),
              [(LUI AT, (RoundedUpper $offset)), (ADDU AT, AT, $base), (access $r, (ops AT, (SignedLower $offset)))]>;
  def : Pat<source, !con(result, (access (ops (ENTRY_OF Table, (GOTPage $s)), (Low $s))))>, Requires<[IsPIC]>;
  def : Pat<source, !con(result, (access (ops (LUI (High $s)), (Low $s))))>;
}
multiclass Load<string mnemonic, int opcode, SDPatternOperator loaded, RegisterClass RC = GPR> {
  def "" : LoadType<mnemonic, opcode, loaded, RC>;
  defm : Reaches<!cast<Instruction>(NAME), (loaded symbol:$s), (!cast<Instruction>(NAME))>;
}
multiclass Store<string mnemonic, int opcode, SDPatternOperator stored, RegisterClass RC = GPR> {
  def "" : Access<(outs), (ins RC:$t), mnemonic, opcode> {
    let mayStore = true;
    let Pattern = [(stored $t, addr:$p)];
  }
  defm : Reaches<!cast<Instruction>(NAME), (stored $a, symbol:$s), (!cast<Instruction>(NAME) $a)>;
}
defm : Reaches<LW, (i32 (load symbol:$s)), (LW)>;
defm LB   : Load<"lb", 0x20, sextloadi8>;
defm LH   : Load<"lh", 0x21, sextloadi16>;
defm LBU  : Load<"lbu", 0x24, zextloadi8>;
defm LHU  : Load<"lhu", 0x25, zextloadi16>;
defm LWC1 : Load<"lwc1", 0x31, LoadOf<f32>, FPR32>;
defm LDC1 : Load<"ldc1", 0x35, LoadOf<f64>, FPR64>;
defm SB   : Store<"sb", 0x28, truncstorei8>;
defm SH   : Store<"sh", 0x29, truncstorei16>;
defm SW   : Store<"sw", 0x2B, StoreOf<i32>>;
defm SWC1 : Store<"swc1", 0x39, StoreOf<f32>, FPR32>;
defm SDC1 : Store<"sdc1", 0x3D, StoreOf<f64>, FPR64>;
def : Moves<GPR, (MOVE $dst, $src), (SW $reg, inSlot), (LW $reg, inSlot)>;

// A word at any address is its left part, which starts at its most significant byte, and its right part.
let mayLoad = true, Constraints = "$old = $t" in {
  def LWL : Access<(outs GPR:$t), (ins GPR:$old), "lwl", 0x22>;
  def LWR : Access<(outs GPR:$t), (ins GPR:$old), "lwr", 0x26>;
}
let mayStore = true in {
  def SWL : Access<(outs), (ins GPR:$t), "swl", 0x2A>;
  def SWR : Access<(outs), (ins GPR:$t), "swr", 0x2E>;
}
def word_offset : SImm<16> { let Spare = 3; }
defvar left  = (ops $p, (Plus<!if(isBigEndian, 0, 3)> $offset));
defvar right = (ops $p, (Plus<!if(isBigEndian, 3, 0)> $offset));
def ULW : Pseudo<(outs GPR:$d), (ins GPR:$p, word_offset:$offset), [(LWL $d, $d, left), (LWR $d, $d, right)]> {
  let Constraints = "@earlyclobber $d";
  let mayLoad = true;
  let Pattern = [(set GPR:$d, (unaligned_load (add $p, word_offset:$offset)))];
}
def USW : Pseudo<(outs), (ins GPR:$a, GPR:$p, word_offset:$offset), [(SWL $a, left), (SWR $a, right)]> {
  let mayStore = true;
  let Pattern = [(unaligned_store $a, (add $p, word_offset:$offset))];
}
def : Pat<(unaligned_load $p), (ULW $p, 0)>;
def : Pat<(unaligned_store $a, $p), (USW $a, $p, 0)>;

// Thread-local storage.
let NeedsSymbol = true in {
  def ThreadDynamic : Part<42, "tlsgd">;
  def ThreadGOT     : Part<46, "gottprel">;
  def ThreadHigh    : Part<49, "tprel_hi">;
  def ThreadLow     : Part<50, "tprel_lo">;
}
def RDHWR : RType<(outs GPR:$t), (ins uimm5:$d), "rdhwr\t$t, $$$d", 0x1F, 0x3B> { let s = 0; let n = 0; }
// Where the kernel must do the work of the instruction, it is quickest with v1.
def THREAD_POINTER : Pseudo<(outs V1:$d), (ins), [(RDHWR $d, 29)]>;
def : Pat<(i32 thread_pointer:$_), (MOVE (THREAD_POINTER))>;
def : Pat<(i32 local_tls_symbol:$s), (ADDU (THREAD_POINTER), (ABSOLUTE (ThreadHigh $s), (ThreadLow $s)))>;
def : Pat<(i32 got_tls_symbol:$s), (ENTRY_OF Table, (ThreadGOT $s))>;
def : Pat<(i32 dynamic_tls_symbol:$s), (ADDIU Table, (ThreadDynamic $s))>;
