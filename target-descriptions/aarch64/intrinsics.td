// The intrinsics, and the instructions on vectors that only they and assembly use.

class Text<string name, list<ValueType> results, list<ValueType> operands, string text, string constraints = "">
  : AssemblyIntrinsic<"aarch64." # name, results, operands, text, constraints>;
class Neon<string name, ValueType result, list<ValueType> operands, SDNode operation>
  : IntrinsicFor<"aarch64.neon." # name, [result], operands, [operation]>, Requires<[HasNEON]>;
class Means<string name, SDNode operation> {
  string Name = name;
  SDNode Node = operation;
}

// Two vectors give one of their type. An `opcode` has the bit U above the five of its field.
defvar shortVectors = !filter(v, integerVectors, !lt(v.Size, 3));
multiclass Binaries<string mnemonic, bits<6> opcode, list<Arrangement> all = shortVectors, int size = -1> {
  def _lanes : SDNode<SDTVecBinOp>;
  defvar operation = !cast<SDNode>(NAME # "_lanes");
  foreach v = all in {
    def NAME # v.Name
      : ThreeSame<v, mnemonic, opcode{5}, !if(!lt(size, 0), v.Size, !add(size, !eq(v.Size, 3))), opcode{4-0},
                  operation>;
    def : Neon<mnemonic # "." # v.Name, v.Type, [v.Type, v.Type], operation>;
  }
}
foreach it = [Valued<"hadd", 0>, Valued<"rhadd", 2>, Valued<"hsub", 4>, Valued<"abd", 14>, Valued<"maxp", 20>,
              Valued<"minp", 21>, Valued<"qshl", 9>, Valued<"rshl", 10>, Valued<"qrshl", 11>] in
  foreach u = [0, 1] in {
    defvar mnemonic = !if(u, "u", "s") # it.Name;
    defm !toupper(mnemonic) : Binaries<mnemonic, !add(it.Value, !mul(u, 32)),
                                       !if(!match(it.Name, "shl"), integerVectors, shortVectors)>;
  }
defm ADDP : Binaries<"addp", 0x17, integerVectors>;
defm PMUL : Binaries<"pmul", 0x33, !filter(v, shortVectors, !eq(v.Size, 0))>;
defm SQDMULH : Binaries<"sqdmulh", 0x16, !filter(v, shortVectors, !ne(v.Size, 0))>;
defm SQRDMULH : Binaries<"sqrdmulh", 0x36, !filter(v, shortVectors, !ne(v.Size, 0))>;
defm FADDP : Binaries<"faddp", 0x3A, floatVectors, 0>;
defm FMAX : Binaries<"fmax", 0x1E, floatVectors, 0>;
defm FMIN : Binaries<"fmin", 0x1E, floatVectors, 2>;
defm FMAXP : Binaries<"fmaxp", 0x3E, floatVectors, 0>;
defm FMINP : Binaries<"fminp", 0x3E, floatVectors, 2>;
defm FRECPS : Binaries<"frecps", 0x1F, floatVectors, 0>;
defm FRSQRTS : Binaries<"frsqrts", 0x1F, floatVectors, 2>;
defm FABD : Binaries<"fabd", 0x3A, floatVectors, 2>;

foreach name = ["sshl", "ushl"] in
  def NEON # name : SDNode<SDTVecBinOp>;
foreach v = integerVectors in {
  foreach it = [Means<"sqadd", saddsat>, Means<"uqadd", uaddsat>, Means<"sqsub", ssubsat>, Means<"uqsub", usubsat>,
                Means<"smax", smax>, Means<"umax", umax>, Means<"smin", smin>, Means<"umin", umin>,
                Means<"sshl", NEONsshl>, Means<"ushl", NEONushl>] in
    if !or(!lt(v.Size, 3), !not(!match(it.Name, "max|min"))) then
      def : Neon<it.Name # "." # v.Name, v.Type, [v.Type, v.Type], it.Node>;
  def : Neon<"abs." # v.Name, v.Type, [v.Type], abs>;
  def : Pat<(NEONsshl v.Type:$a, $b), (!cast<Instruction>("SSHL" # v.Name) $a, $b)>;
  def : Pat<(NEONushl v.Type:$a, $b), (!cast<Instruction>("USHL" # v.Name) $a, $b)>;
}
foreach v = floatVectors in
  foreach it = [Means<"fmaxnm", fmaxnum>, Means<"fminnm", fminnum>] in
    def : Neon<it.Name # "." # v.Name, v.Type, [v.Type, v.Type], it.Node>;

// One vector gives another, or a number.
class Converting : SDNode<SDTypeProfile<1, 1, [SDTCisVec<1>], [0, 1]>>;
foreach name = ["frecpe", "frsqrte", "saddlp", "uaddlp", "sqxtn", "uqxtn", "sqxtun", "addv", "saddlv", "uaddlv",
                "smaxv", "umaxv", "sminv", "uminv"] in
  def NEON # name : Converting;
foreach v = floatVectors in
  foreach u = [0, 1] in {
    defvar name = !if(u, "frsqrte", "frecpe");
    def : OfOne<v, v, name, u, !if(!eq(v.Size, 3), 3, 2), 0b11101, !cast<SDNode>("NEON" # name)>;
    def : Neon<name # "." # v.Name, v.Type, [v.Type], !cast<SDNode>("NEON" # name)>;
  }
def FPR8 : RegisterClass<[f16], floats>, Requires<[HasFP]> { let NameIndex = 5; }
def : Moves<FPR8, (FMOVS $dst, $src), (STRF16 $reg, inSlot), (LDRF16 $reg, inSlot)>;
defvar laneClasses = [FPR8, FPR16, FPR32, D];
class Across<Arrangement v, string mnemonic, bit u, bits<5> opcode, RegisterClass result>
  : Vector<(outs result:$rd), (ins v.Class:$a), mnemonic # "\t$rd, $a" # v.Text> {
  bits<2> Size = v.Size;
  bits<32> Inst = { 0b0, v.IsFull, u, 0b01110, Size, 0b11000, opcode, 0b10, a, rd };
}
// The result fills the rest of its register with zeros, and only its own bits count.
multiclass Reduces<Arrangement v, string name, Instruction instruction, bit isLong = false> {
  defvar type = !if(!ge(!add(v.Size, isLong), 3), i64, i32);
  defvar operation = !cast<SDNode>("NEON" # name);
  defvar moved = (!cast<Instruction>(!if(!eq(type, i64), "FROMD", "FROMS"))
                  (retype !if(!eq(!size(instruction.InOperandList), 2), (instruction $a, $a), (instruction $a))));
  def : Pat<(type (operation v.Type:$a)), moved>;
}
foreach v = shortVectors in {
  defvar wideName = "v" # !div(v.Type.Lanes, 2) # "i" # !mul(v.Type.Width, 2);
  foreach u = [0, 1] in {
    defvar sign = !if(u, "u", "s");
    defvar wide = Arrangement<!cast<ValueType>(wideName)>;
    def : OfOne<wide, v, sign # "addlp", u, v.Size, 0b00010, !cast<SDNode>("NEON" # sign # "addlp")>;
    def : Neon<sign # "addlp." # wideName # "." # v.Name, wide.Type, [v.Type], !cast<SDNode>("NEON" # sign # "addlp")>;
    foreach it = [Valued<"maxv", 0b01010>, Valued<"minv", 0b11010>, Valued<"addlv", 0b00011>,
                  Valued<"addv", 0b11011>] in {
      defvar isPlain = !eq(it.Name, "addv");
      defvar isLong = !eq(it.Name, "addlv");
      defvar mnemonic = !if(isPlain, "", sign) # it.Name;
      defvar name = !toupper(mnemonic) # v.Name;
      defvar type = !if(!and(isLong, !eq(v.Size, 2)), i64, i32);
      if !not(!and(isPlain, u)) then {
        if !gt(v.Type.Lanes, 2) then {
          def name : Across<v, mnemonic, u, it.Value, laneClasses[!add(v.Size, isLong)]>;
          defm : Reduces<v, mnemonic, !cast<Instruction>(name), isLong>;
        } else if !not(isLong) then
          defm : Reduces<v, mnemonic, !cast<Instruction>(!toupper(!subst("v", "p", mnemonic)) # v.Name)>;
      }
      if !or(!not(isLong), !gt(v.Type.Lanes, 2)) then
        def : Neon<sign # it.Name # "." # !cast<string>(type) # "." # v.Name, type, [v.Type],
                   !cast<SDNode>("NEON" # mnemonic)>;
    }
  }
}
defm : Reduces<Arrangement<v2i64>, "addv", ADDPv2i64>;
foreach sign = ["s", "u"] in
  def : Neon<sign # "addv.i64.v2i64", i64, [v2i64], NEONaddv>;
foreach sign = ["s", "u"] in
  def : Text<"neon." # sign # "addlv.i64.v2i32", [i64], [v2i32], sign # "addlp $0.1d, $1.2s", "=w,w">;
def : Text<"neon.faddv.f32.v4f32", [f32], [v4f32], "faddp $0.4s, $1.4s, $1.4s; faddp $0.2s, $0.2s, $0.2s", "=w,w">;
def : Text<"neon.faddv.f32.v2f32", [f32], [v2f32], "faddp $0.2s, $1.2s, $1.2s", "=w,w">;
def : Text<"neon.faddv.f64.v2f64", [f64], [v2f64], "faddp $0.2d, $1.2d, $1.2d", "=w,w">;

// Lanes of twice the width, and of half.
class Widening<Arrangement wide, Arrangement narrow, string mnemonic, bit u, bits<4> opcode, Arrangement first = narrow>
  : Vector<(outs V128:$rd), (ins first.Class:$a, narrow.Class:$b),
           mnemonic # !if(narrow.IsFull, "2", "") # "\t$rd" # wide.Text # ", $a" # first.Text # ", $b" # narrow.Text> {
  bits<2> Size = narrow.Size;
  bits<32> Inst = { 0b0, narrow.IsFull, u, 0b01110, Size, 0b1, b, opcode, 0b00, a, rd };
}
foreach name = ["smull", "umull"] in
  def NEON # name : SDNode<SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisVec<1>, SDTCisSameAs<1, 2>], [0, 1]>>;
foreach types = [[v8i8, v8i16, v16i8], [v4i16, v4i32, v8i16], [v2i32, v2i64, v4i32]] in {
  defvar narrow = Arrangement<types[0]>;
  defvar wide = Arrangement<types[1]>;
  foreach it = [Valued<"sqxtn", 0x14>, Valued<"uqxtn", 0x34>, Valued<"sqxtun", 0x32>] in {
    def : OfOne<narrow, wide, it.Name, !srl(it.Value, 5), narrow.Size, !and(it.Value, 31),
                !cast<SDNode>("NEON" # it.Name)>;
    def : Neon<it.Name # "." # narrow.Name, narrow.Type, [wide.Type], !cast<SDNode>("NEON" # it.Name)>;
  }
  foreach u = [0, 1] in {
    defvar sign = !if(u, "u", "s");
    foreach v = [narrow, Arrangement<types[2]>] in
      foreach it = [Valued<"addl", 0>, Valued<"addw", 1>, Valued<"subl", 2>, Valued<"subw", 3>, Valued<"mlal", 8>,
                    Valued<"mlsl", 10>, Valued<"mull", 12>] in
        def !toupper(sign # it.Name) # v.Name
          : Widening<wide, v, sign # it.Name, u, it.Value, !if(!and(it.Value, 1), wide, v)>;
    defvar product = !cast<SDNode>("NEON" # sign # "mull");
    def : Pat<(wide.Type (product narrow.Type:$a, $b)), (!cast<Instruction>(!toupper(sign) # "MULL" # narrow.Name) $a,
                                                         $b)>;
    def : Neon<sign # "mull." # wide.Name, wide.Type, [narrow.Type, narrow.Type], product>;
  }
  foreach it = [Valued<"shrn", 0x10>, Valued<"rshrn", 0x11>, Valued<"sqshrn", 0x12>, Valued<"sqrshrn", 0x13>,
                Valued<"sqshrun", 0x30>, Valued<"sqrshrun", 0x31>, Valued<"uqshrn", 0x32>, Valued<"uqrshrn", 0x33>] in {
    def : ShiftLanes<narrow, it.Name, !srl(it.Value, 5), !and(it.Value, 31), !range(narrow.Type.Width, 0, -1)> {
      let AsmString = it.Name # "\t$rd" # narrow.Text # ", $a" # wide.Text # ", $n";
    }
    if !ne(it.Name, "shrn") then
      def : Text<"neon." # it.Name # "." # narrow.Name, [narrow.Type], [wide.Type, i32],
                 it.Name # " $0" # narrow.Text # ", $1" # wide.Text # ", $2", "=w,w,n">;
  }
}

// What only assembly has.
class Bare<Arrangement v, string mnemonic, bit u, int size, bits<5> opcode>
  : OfOne<v, v, mnemonic, u, size, opcode, abs> {
  let Pattern = [];
}
foreach v = integerVectors in {
  def : Bare<v, "neg", 1, v.Size, 0b01011>;
  def : Lanewise<v, "cmtst", 0, v.Size, 0b1100011, []>;
  def : Lanewise<v, "trn1", 0, v.Size, 0b0001010, []>;
  def : Lanewise<v, "trn2", 0, v.Size, 0b0011010, []>;
  def : Bare<v, "cmeq", 0, v.Size, 0b01001> { let AsmString = "cmeq\t$rd" # v.Text # ", $a" # v.Text # ", #0"; }
  foreach it = [Valued<"sli", 0x0A>, Valued<"sri", 0x08>, Valued<"usra", 0x02>] in {
    defvar count = v.Type.Width;
    def : ShiftLanes<v, it.Name, 1, it.Value, !if(!eq(it.Name, "sli"), !range(count), !range(count, 0, -1))>;
    if !ne(it.Name, "usra") then
      def : Text<"neon.v" # it.Name # "." # v.Name, [v.Type], [v.Type, v.Type, i32],
                 it.Name # " $0" # v.Text # ", $2" # v.Text # ", $3", "=w,0,w,n">;
  }
  foreach size = !range(v.Size, 3) in
    def : Bare<v, "rev" # !shl(16, size), !eq(size, 1), v.Size, !if(size, 0, 1)>;
  if !lt(v.Size, 3) then
    foreach u = [0, 1] in
      def : Lanewise<v, !if(u, "mls", "mla"), u, v.Size, 0b1100101, []>;
  if !eq(v.Size, 0) then {
    def : Bare<v, "mvn", 1, 0, 0b00101>;
    def : Bare<v, "rbit", 1, 1, 0b00101>;
    foreach it = [Valued<"bic", 1>, Valued<"orn", 3>, Valued<"bit", 6>, Valued<"bif", 7>] in
      def : Lanewise<v, it.Name, !srl(it.Value, 2), !and(it.Value, 3), 0b1000111, []>;
  }
  if !lt(v.Size, 3) then
    def : Vector<(outs v.Class:$rd), (ins Unsigned<8>:$n), "movi\t$rd" # v.Text # ", $n">, AssemblerOnly {
      bits<8> n;
      bits<4> Mode = !cond(!eq(v.Size, 0): 14, !eq(v.Size, 1): 8, true: 0);
      bits<32> Inst = { 0b0, v.IsFull, 0b00111100000, n{7-5}, Mode, 0b01, n{4-0}, rd };
    }
}
def : MnemonicAlias<"not", "mvn">;

// Lists of registers: the first, one less than their number, and the size of a lane above whether they are full.
def vector_list : CompoundOperand<(ops V64:$first, UImm<2>:$more, UImm<3>:$shape), "print_list"> {
  let ParseMethod = "parse_list";
}
// The bytes of the list, which the text must repeat.
def list_bytes : CompoundOperand<(ops UImm<1>:$unused), "print_list_bytes"> { let ParseMethod = "parse_list_bytes"; }
// Whether it loads; how many it interleaves; the list; the base; and what is added to it afterwards, if anything.
def structures : EncoderPiece<"structures">;
foreach count = 1...4 in
  foreach isLoad = [0, 1] in
    foreach step = [(ins), (ins GPR64sp:$step), (ins list_bytes:$step)] in
      def !if(isLoad, "LD", "ST") # count # "_" # !size(!repr(step))
        : Inst<(outs), !con((ins vector_list:$list, GPR64sp:$a), step),
               !if(isLoad, "ld", "st") # count # "\t$list, [$a]" # !if(!empty(step), "", ", $step")>, AssemblerOnly {
        let Encoding = [!con((structures isLoad, count, $list, $a),
                             !if(!empty(step), (structures), (structures $step)))];
      }
foreach v = [Arrangement<v8i8>, Arrangement<v16i8>] in
  foreach keeps = [0, 1] in {
    defvar mnemonic = !if(keeps, "tbx", "tbl");
    def !toupper(mnemonic) # v.Name
      : Asm<(ins vector_list:$_table, V64:$rd, V64:$b), mnemonic # "\t$rd" # v.Text # ", $_table, $b" # v.Text> {
      bits<5> _table_first;
      bits<2> _table_more;
      bits<32> Inst = { 0b0, v.IsFull, 0b001110000, b, 0b0, _table_more, !cast<bit>(keeps), 0b00, _table_first, rd };
    }
    foreach count = !range(!if(!or(keeps, !not(v.IsFull)), 1, 2), 5) in
      def : Text<"neon." # mnemonic # count # "." # v.Name, [v.Type],
                 !if(keeps, [v.Type], []<ValueType>) # !listsplat(v16i8, count) # [v.Type],
                 mnemonic # " $0" # v.Text # ", {v28.16b-v" # !add(27, count) # ".16b}, $" # !add(count, keeps, 1)
                 # v.Text,
                 !if(keeps, "=&w,0,", "=w,") # !interleave(!foreach(n, !range(count), "{v" # !add(28, n) # "}"), ",")
                 # ",w">;
  }
def NEONtbl1 : SDNode<SDTVecBinOp>;
def : Neon<"tbl1.v16i8", v16i8, [v16i8, v16i8], NEONtbl1>;
def : Pat<(NEONtbl1 v16i8:$a, $b), (TBL $a, $b)>;
foreach v = !filter(v, !listconcat(integerVectors, floatVectors), !or(v.IsFull, !lt(v.Size, 2))) in
  foreach count = 2...4 in
    foreach kind = [!cast<string>(count), "1x" # count] in {
      defvar text = !substr(kind, 0, 1) # " {v28" # v.Text # "-v" # !add(27, count) # v.Text # "}, [$" # count # "]";
      defvar registers = !foreach(n, !range(count), "{v" # !add(28, n) # "}");
      defvar types = !listsplat(v.Type, count);
      def : Text<"neon.ld" # kind # "." # v.Name # ".p0", types, [i64], "ld" # text,
                 "=" # !interleave(registers, ",=") # ",r">;
      def : Text<"neon.st" # kind # "." # v.Name # ".p0", [], types # [i64], "st" # text,
                 !interleave(registers, ",") # ",r">;
    }

// Cryptography and checksums.
foreach n = 0...3 in {
  defvar mnemonic = "aes" # ["e", "d", "mc", "imc"][n];
  defvar name = "aarch64.crypto." # mnemonic;
  defvar isRound = !lt(n, 2);
  def name : Intrinsic<name, [v16i8], !listsplat(v16i8, !if(isRound, 2, 1))>;
  def : Vector<(outs V128:$rd), !if(isRound, (ins V128:$kept, V128:$a), (ins V128:$a)),
               mnemonic # "\t$rd.16b, $a.16b"> {
    bits<2> Kind = n;
    bits<32> Inst = { 0b010011100010100001, Kind, 0b10, a, rd };
    let Constraints = !if(isRound, "$kept = $rd", "");
    let Pattern = [!if(isRound, (!cast<SDNode>(name) $kept, $a), (!cast<SDNode>(name) $a))];
  }
}
foreach isFull = [false, true] in
  def : Asm<(ins V64:$rd, V64:$a, V64:$b), !if(isFull, "pmull2\t$rd.1q, $a.2d, $b.2d", "pmull\t$rd.1q, $a.1d, $b.1d")> {
    bits<32> Inst = { 0b0, isFull, 0b001110111, b, 0b111000, a, rd };
  }
def : Text<"neon.pmull64", [v16i8], [i64, i64], "pmull $0.1q, $1.1d, $2.1d", "=w,w,w">;
foreach it = [Valued<"sha256h", 4>, Valued<"sha256h2", 5>, Valued<"sha256su1", 6>] in {
  defvar isSchedule = !eq(it.Value, 6);
  defvar RC = !if(isSchedule, V128, Q);
  defvar name = "aarch64.crypto." # it.Name;
  def name : Intrinsic<name, [v4i32], [v4i32, v4i32, v4i32]>;
  def : Vector<(outs RC:$rd), (ins RC:$kept, RC:$a, V128:$b),
               it.Name # !if(isSchedule, "\t$rd.4s, $a.4s", "\t$rd, $a") # ", $b.4s"> {
    bits<3> Kind = it.Value;
    bits<32> Inst = { 0b01011110000, b, 0b0, Kind, 0b00, a, rd };
    let Constraints = "$kept = $rd";
    let Pattern = [(!cast<SDNode>(name) $kept, $a, $b)];
  }
}
def : Asm<(ins V128:$rd, V128:$a), "sha256su0\t$rd.4s, $a.4s"> { bits<32> Inst = { 0b0101111000101000001010, a, rd }; }
def : Text<"crypto.sha256su0", [v4i32], [v4i32, v4i32], "sha256su0 $0.4s, $2.4s", "=w,0,w">;
foreach n = 0...7 in {
  defvar mnemonic = !if(!lt(n, 4), "crc32", "crc32c") # !substr("bhwx", !and(n, 3), 1);
  defvar w = !if(!eq(!and(n, 3), 3), X, W);
  def "aarch64." # mnemonic : Intrinsic<"aarch64." # mnemonic, [i32], [i32, w.Type]>;
  def : Word<(outs GPR32:$rd), (ins GPR32:$a, w.Class:$b), mnemonic # "\t$rd, $a, $b"> {
    bits<3> Kind = n;
    bits<32> Inst = { w.SF, 0b0011010110, b, 0b010, Kind, a, rd };
    let Pattern = [(!cast<SDNode>("aarch64." # mnemonic) $a, $b)];
  }
}

// The machine's state.
foreach name = ["hint", "isb", "dmb", "dsb"] in
  def : Text<name, [], [i32], name # " #$0", "n">;
def : Text<"clrex", [], [], "clrex">;
foreach name = ["fpcr", "fpsr"] in {
  def : Text<"get." # name, [i64], [], "mrs $0, " # name, "=r">;
  def : Text<"set." # name, [], [i64], "msr " # name # ", $0", "r">;
}
def : AssemblyIntrinsic<"readcyclecounter", [i64], [], "mrs $0, cntvct_el0", "=r">;
