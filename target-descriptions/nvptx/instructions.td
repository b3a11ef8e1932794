// Instructions, and their patterns.

def word : SImm<32>;
def wide : SImm<64>;
def anywhere : BranchTarget<32, 0, Name>;

class Inst<dag outputs, dag inputs, string text, list<dag> pattern = []> : VirtualInstruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text # ";";
  let Pattern = pattern;
}
class Unary<RegisterClass result, RegisterClass RC, string text, SDPatternOperator operation>
  : Inst<(outs result:$d), (ins RC:$a), text # "\t$d, $a", [(set result:$d, (operation RC:$a))]>;
class Binary<RegisterClass RC, string text, SDPatternOperator operation>
  : Inst<(outs RC:$d), (ins RC:$a, RC:$b), text # "\t$d, $a, $b", [(set RC:$d, (operation RC:$a, RC:$b))]>;
class Spelled<string name, SDNode operation> {
  string Name = name;
  SDNode Operation = operation;
}

foreach RC = [I32, I64, F32, F64] in {
  defvar name = !cast<string>(RC);
  def MOV_ # name : Inst<(outs RC:$d), (ins RC:$a), "mov.b" # RC.Size # "\t$d, $a">;
  def : Moves<RC, (!cast<Instruction>("MOV_" # name) $dst, $src), (SPILL $reg, $slot), (RELOAD $reg, $slot)>;
  def CONST_ # name : Inst<(outs RC:$d), (ins wide:$c), "mov.b" # RC.Size # "\t$d, $c">;
  def SELECT_ # name : Inst<(outs RC:$d), (ins RC:$a, RC:$b), "selp.b" # RC.Size
                            # "\t$d, $a, $b, %p"> { let Uses = [P]; }
}
def : Pat<(i32 imm:$c), (CONST_I32 $c)>;
def : Pat<(i64 imm:$c), (CONST_I64 $c)>;
def : Pat<(f32 fpimm:$c), (CONST_F32 [{ c as i32 as i64 }])>;
def : Pat<(f64 fpimm:$c), (CONST_F64 [{ c }])>;

// Integers.
multiclass Integers<RegisterClass RC> {
  defvar bits_ = RC.Size;
  foreach it = [Spelled<"add.s", add>, Spelled<"sub.s", sub>, Spelled<"mul.lo.s", mul>, Spelled<"mul.hi.s", mulhs>,
                Spelled<"mul.hi.u", mulhu>, Spelled<"div.s", sdiv>, Spelled<"div.u", udiv>, Spelled<"rem.s", srem>,
                Spelled<"rem.u", urem>, Spelled<"and.b", and>, Spelled<"or.b", or>, Spelled<"xor.b", xor>,
                Spelled<"min.s", smin>, Spelled<"max.s", smax>, Spelled<"min.u", umin>, Spelled<"max.u", umax>] in {
    defvar name = !toupper(!cast<string>(it.Operation)) # "_" # NAME;
    def name : Binary<RC, it.Name # bits_, it.Operation>;
    def name # "_I" : Inst<(outs RC:$d), (ins RC:$a, wide:$b), it.Name # bits_ # "\t$d, $a, $b",
                           [(set RC:$d, (it.Operation RC:$a, wide:$b))]>;
  }
  foreach it = [Spelled<"shl.b", shl>, Spelled<"shr.u", srl>, Spelled<"shr.s", sra>] in {
    defvar name = !toupper(!cast<string>(it.Operation)) # "_" # NAME;
    def name : Inst<(outs RC:$d), (ins RC:$a, I32:$n), it.Name # bits_ # "\t$d, $a, $n">;
    def name # "_I" : Inst<(outs RC:$d), (ins RC:$a, UImm<6>:$n), it.Name # bits_ # "\t$d, $a, $n",
                           [(set RC:$d, (it.Operation RC:$a, UImm<6>:$n))]>;
  }
  def MAD_ # NAME : Inst<(outs RC:$d), (ins RC:$a, RC:$b, RC:$c), "mad.lo.s" # bits_ # "\t$d, $a, $b, $c",
                         [(set RC:$d, (add (mul RC:$a, RC:$b), RC:$c))]>;
  def ABS_ # NAME : Unary<RC, RC, "abs.s" # bits_, abs>;
  def BREV_ # NAME : Unary<RC, RC, "brev.b" # bits_, bitreverse>;
  def POPC_ # NAME : Inst<(outs I32:$d), (ins RC:$a), "popc.b" # bits_ # "\t$d, $a">;
  def CLZ_ # NAME : Inst<(outs I32:$d), (ins RC:$a), "clz.b" # bits_ # "\t$d, $a">;
  foreach narrow = !if(!eq(bits_, 64), [8, 16, 32], [8, 16]) in
    def EXTEND # narrow # "_" # NAME : Unary<RC, RC, "cvt.s" # bits_ # ".s" # narrow,
                                             !cast<Narrow>("sext_inreg_i" # narrow)>;
}
defm I32 : Integers<I32>;
defm I64 : Integers<I64>;
def TRUNC : Unary<I32, I64, "cvt.u32.u64", trunc>;
def ZEXT : Unary<I64, I32, "cvt.u64.u32", zext>;
def SEXT : Unary<I64, I32, "cvt.s64.s32", sext>;
def : Pat<(i64 (anyext $a)), (ZEXT $a)>;
foreach shift = [shl, srl, sra] in {
  defvar name = !toupper(!cast<string>(shift));
  def : Pat<(shift i32:$a, $n), (!cast<Instruction>(name # "_I32") $a, $n)>;
  def : Pat<(shift i64:$a, $n), (!cast<Instruction>(name # "_I64") $a, (TRUNC $n))>;
}
def : Pat<(ctpop i32:$a), (POPC_I32 $a)>;
def : Pat<(ctlz i32:$a), (CLZ_I32 $a)>;
def : Pat<(ctpop i64:$a), (ZEXT (POPC_I64 $a))>;
def : Pat<(ctlz i64:$a), (ZEXT (CLZ_I64 $a))>;
def SHF_L : Inst<(outs I32:$d), (ins I32:$high, I32:$low, I32:$n), "shf.l.wrap.b32\t$d, $low, $high, $n",
                 [(set I32:$d, (fshl I32:$high, I32:$low, I32:$n))]>;
def SHF_R : Inst<(outs I32:$d), (ins I32:$high, I32:$low, I32:$n), "shf.r.wrap.b32\t$d, $low, $high, $n",
                 [(set I32:$d, (fshr I32:$high, I32:$low, I32:$n))]>;

// Floats. A stated rounding keeps the assembler from fusing.
multiclass Floats<RegisterClass RC, RegisterClass same> {
  defvar type = ".f" # RC.Size;
  foreach it = [Spelled<"add.rn", fadd>, Spelled<"sub.rn", fsub>, Spelled<"mul.rn", fmul>, Spelled<"div.rn", fdiv>,
                Spelled<"min", fminnum>, Spelled<"max", fmaxnum>] in
    def !toupper(!cast<string>(it.Operation)) # "_" # NAME : Binary<RC, it.Name # type, it.Operation>;
  foreach it = [Spelled<"neg", fneg>, Spelled<"abs", fabs>, Spelled<"sqrt.rn", fsqrt>,
                Spelled<"cvt.rmi" # type, ffloor>,
               Spelled<"cvt.rpi" # type, fceil>, Spelled<"cvt.rzi" # type, ftrunc>, Spelled<"cvt.rni" # type, frint>] in
    def !toupper(!cast<string>(it.Operation)) # "_" # NAME : Unary<RC, RC, it.Name # type, it.Operation>;
  foreach alike = [fnearbyint, froundeven] in
    def : Pat<(alike RC:$a), (!cast<Instruction>("FRINT_" # NAME) $a)>;
  def FMA_ # NAME : Inst<(outs RC:$d), (ins RC:$a, RC:$b, RC:$c), "fma.rn" # type # "\t$d, $a, $b, $c",
                         [(set RC:$d, (fma RC:$a, RC:$b, RC:$c))]>;
  def COPYSIGN_ # NAME : Inst<(outs RC:$d), (ins RC:$a, RC:$sign), "copysign" # type # "\t$d, $sign, $a",
                              [(set RC:$d, (fcopysign RC:$a, RC:$sign))]>;
  def BITS_OF_ # NAME : Unary<same, RC, "mov.b" # RC.Size, bitconvert>;
  def AS_ # NAME : Unary<RC, same, "mov.b" # RC.Size, bitconvert>;
  foreach integer = [I32, I64] in
    foreach u = [0, 1] in {
      defvar other = [".s", ".u"][u] # integer.Size;
      defvar name = NAME # "_" # u # !cast<string>(integer);
      def TO_ # name : Unary<RC, integer, "cvt.rn" # type # other, !if(u, uint_to_fp, sint_to_fp)>;
      def FROM_ # name : Unary<integer, RC, "cvt.rzi" # other # type, !if(u, fp_to_uint, fp_to_sint)>;
    }
}
defm F32 : Floats<F32, I32>;
defm F64 : Floats<F64, I64>;
def FPEXTEND : Unary<F64, F32, "cvt.f64.f32", fpextend>;
def FPROUND : Unary<F32, F64, "cvt.rn.f32.f64", fpround>;

// Comparisons and control.
let isBranch = true in {
  def BRA : Inst<(outs), (ins anywhere:$to), "bra\t$to"> { let isBarrier = true; }
  def BRA_IF : Inst<(outs), (ins anywhere:$to), "@%p bra\t$to"> { let Uses = [P]; }
}
def BOOLEAN : Inst<(outs I32:$d), (ins), "selp.b32\t$d, 1, 0, %p"> { let Uses = [P]; }
multiclass Decides<dag test, dag predicate> {
  def : Pat<(brcond test, bb:$to), (BRA_IF $to, predicate)>;
  foreach RC = [I32, I64, F32, F64] in
    def : Pat<(select test, RC:$yes, $no), (!cast<Instruction>("SELECT_" # !cast<string>(RC)) $yes, $no, predicate)>;
}
multiclass Compares<RegisterClass RC, list<Spelled> all> {
  foreach it = all in {
    defvar name = !toupper(!cast<string>(it.Operation)) # "_" # NAME;
    def name : Inst<(outs), (ins RC:$a, RC:$b), "setp." # it.Name # RC.Size # "\t%p, $a, $b"> { let Defs = [P]; }
    defvar predicate = (!cast<Instruction>(name) $a, $b);
    defm : Decides<(it.Operation RC:$a, $b), predicate>;
    def : Pat<(it.Operation RC:$a, $b), (BOOLEAN predicate)>;
  }
}
foreach RC = [I32, I64] in
  defm !cast<string>(RC) # "_TEST"
    : Compares<RC, [Spelled<"eq.s", seteq>, Spelled<"ne.s", setne>, Spelled<"lt.s", setlt>, Spelled<"le.s", setle>,
                    Spelled<"gt.s", setgt>, Spelled<"ge.s", setge>, Spelled<"lt.u", setult>, Spelled<"le.u", setule>,
                    Spelled<"gt.u", setugt>, Spelled<"ge.u", setuge>]>;
foreach RC = [F32, F64] in
  defm !cast<string>(RC) # "_TEST"
    : Compares<RC, !listconcat([Spelled<"num.f", seto>, Spelled<"nan.f", setuo>],
                               !listflatten(!foreach(name, ["eq", "ne", "lt", "le", "gt", "ge"],
                                                     [Spelled<name # ".f", !cast<SDNode>("seto" # name)>,
                                                      Spelled<name # "u.f", !cast<SDNode>("setfu" # name)>])))>;
def IS_SET : Inst<(outs), (ins I32:$a), "setp.ne.s32\t%p, $a, 0"> { let Defs = [P]; }
defm : Decides<(i32 $a), (IS_SET $a)>;
def : Unsupported<[brind, tail_call], [], "it has only direct branches">;

// A call is written around its callee.
let isCall = true in {
  def CALL : Inst<(outs), (ins wide:$f), "$f">;
  def CALL_INDIRECT : Inst<(outs), (ins I64:$f), "$f", [(call I64:$f)]>;
}
def : Pat<(call symbol:$s), (CALL (Name $s))>, If<[{ dag.names_function(s) }]>;
def RET : Inst<(outs), (ins), "ret", [(ret)]> {
  let isReturn = true;
  let isBarrier = true;
}
let hasSideEffects = true in {
  def TRAP : Inst<(outs), (ins), "trap", [(trap)]>;
  def BRKPT : Inst<(outs), (ins), "brkpt", [(debugtrap)]>;
  def FENCE : Inst<(outs), (ins), "fence.sc.sys", [(atomic_fence)]>;
}

// Addresses.
def FRAME : Inst<(outs I64:$d), (ins I64:$memory), "cvta.local.u64\t$d, $memory">;
def : Pat<(i64 frameindex:$object), (ADD_I64_I $object, 0)>;
def VARIABLE : Inst<(outs I64:$d), (ins CompoundOperand<(ops wide:$of), "print_space">:$space, wide:$s),
                    "cvta$space.u64\t$d, $s">;
def : Pat<(i64 symbol:$s), (CONST_I64 (Name $s))>, If<[{ dag.names_code(s) }]>;
def : Pat<(i64 symbol:$s), (VARIABLE (ops (Name $s)), (Name $s))>;

// Memory.
def Place : CompoundOperand<(ops I64:$base, word:$offset)> { let AsmString = "[$base+$offset]"; }
def address : ComplexPattern<i64, 2, "address"> { let AlwaysMatches = true; }
def Space : UImm<3> { let Names = ["", ".global", "", ".shared", ".const", ".local"]; }
def Volatile : UImm<1> { let Names = ["", ".volatile"]; }
def IsPlaced : Guard<[{ dag.address_space(root) != 0 && !dag[root].flags.has(Flags::VOLATILE) }]>;
defvar space = [{ dag.address_space(root).into() }];
defvar isVolatile = [{ dag[root].flags.has(Flags::VOLATILE).into() }];
defvar convert = "cvta.to$space.u64\t%t64, $base;\n\t";
multiclass Load<RegisterClass RC, string type, SDPatternOperator operation> {
  let mayLoad = true in {
    def "" : Inst<(outs RC:$d), (ins Volatile:$v, Place:$p), "ld$v." # type # "\t$d, $p">;
    def _IN : Inst<(outs RC:$d), (ins Space:$space, I64:$base, word:$offset),
                   convert # "ld$space." # type # "\t$d, [%t64+$offset]">;
  }
  defvar placed = !cast<Instruction>(NAME # "_IN");
  defvar result = RC.RegTypes[0];
  let Condition = IsPlaced, AddedComplexity = 100 in {
    def : Pat<(result (operation (add_like $p, word:$c))), (placed space, $p, $c)>;
    def : Pat<(result (operation $p)), (placed space, $p, 0)>;
  }
  def : Pat<(result (operation address:$p)), (!cast<Instruction>(NAME) isVolatile, $p)>;
}
multiclass Store<RegisterClass RC, string type, SDPatternOperator operation> {
  let mayStore = true in {
    def "" : Inst<(outs), (ins Volatile:$v, Place:$p, RC:$a), "st$v." # type # "\t$p, $a">;
    def _IN : Inst<(outs), (ins Space:$space, I64:$base, word:$offset, RC:$a),
                   convert # "st$space." # type # "\t[%t64+$offset], $a">;
  }
  defvar placed = !cast<Instruction>(NAME # "_IN");
  let Condition = Guard<IsPlaced.Test # "&& dag.address_space(root) != 4">, AddedComplexity = 100 in {
    def : Pat<(operation RC:$a, (add_like $p, word:$c)), (placed space, $p, $c, $a)>;
    def : Pat<(operation RC:$a, $p), (placed space, $p, 0, $a)>;
  }
  def : Pat<(operation RC:$a, address:$p), (!cast<Instruction>(NAME) isVolatile, $p, $a)>;
}
foreach RC = [I32, I64, F32, F64] in {
  defm LD_ # !cast<string>(RC) : Load<RC, "b" # RC.Size, load>;
  defm ST_ # !cast<string>(RC) : Store<RC, "b" # RC.Size, store>;
}

// The strongest ordering takes a fence as well.
def Before : UImm<1> { let Names = ["", "fence.sc.sys;\n\t"]; }
defvar isSequential = [{ (dag.ordering(root) == Ordering::SeqCst).into() }];
class Order<string strong> : UImm<1> { let Names = [".relaxed", strong]; }
defvar isOrdered = [{ (!matches!(dag.ordering(root), Ordering::Unordered | Ordering::Monotonic)).into() }];
class Atomically<dag outputs, string strong, dag inputs, string name, string rest>
  : Inst<outputs, !con((ins Before:$fence, Order<strong>:$order), inputs), "${fence}" # name # "$order.sys." # rest> {
  let hasSideEffects = true;
  let mayLoad = true;
  let mayStore = true;
}
foreach RC = [I32, I64] in {
  defvar name = !cast<string>(RC);
  foreach narrow = !if(!eq(RC, I64), [8, 16, 32], [8, 16]) in {
    defm LD_U # narrow # "_" # name : Load<RC, "u" # narrow, !cast<Narrow>("zextloadi" # narrow)>;
    defm LD_S # narrow # "_" # name : Load<RC, "s" # narrow, !cast<Narrow>("sextloadi" # narrow)>;
    defm ST # narrow # "_" # name : Store<RC, "b" # narrow, !cast<Narrow>("truncstorei" # narrow)>;
  }
  defvar type = RC.RegTypes[0];
  defvar suffix = "_i" # RC.Size;
  def : Pat<(type (!cast<Narrow>("atomic_load" # suffix) $p)),
            (Atomically<(outs RC:$d), ".acquire", (ins I64:$p), "ld", "b" # RC.Size # "\t$d, [$p]">
             isSequential, isOrdered, $p)>;
  def : Pat<(!cast<Narrow>("atomic_store" # suffix) RC:$a, $p),
            (Atomically<(outs), ".release", (ins I64:$p, RC:$a), "st", "b" # RC.Size # "\t[$p], $a">
             isSequential, isOrdered, $p, $a)>;
  foreach it = [["swap", "exch.b"], ["load_add", "add.u"], ["load_and", "and.b"], ["load_or", "or.b"],
                ["load_xor", "xor.b"]] in
    def : Pat<(!cast<Narrow>("atomic_" # it[0] # suffix) $p, RC:$a),
              (Atomically<(outs RC:$d), ".acq_rel", (ins I64:$p, RC:$a), "atom", it[1] # RC.Size # "\t$d, [$p], $a">
               isSequential, isOrdered, $p, $a)>;
  def : Pat<(!cast<Narrow>("atomic_cmp_swap" # suffix) $p, RC:$old, $new),
            (Atomically<(outs RC:$d), ".acq_rel", (ins I64:$p, RC:$old, RC:$new), "atom",
                        "cas.b" # RC.Size # "\t$d, [$p], $old, $new"> isSequential, isOrdered, $p, $old, $new)>;
}
