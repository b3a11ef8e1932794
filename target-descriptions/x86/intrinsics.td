// The intrinsics, and the instructions that only they select.

// It is just this instruction. With `hasImmediate`, its last operand is a constant.
multiclass Is<string name, ValueType result, list<ValueType> operands, Instruction instruction,
              bit hasImmediate = false> {
  defvar count = !sub(!size(operands), hasImmediate);
  defvar names = !dag(ops, ?, !foreach(n, !range(count), !substr("abc", n, 1)));
  def "x86." # name # NAME : Intrinsic<"x86." # name, [result], operands>, Requires<instruction.Predicates> {
    let ConstantOperands = !if(hasImmediate, [count], []<int>);
  }
  def : Pat<!setdagop(!con(names, !if(hasImmediate, (ops imm:$n), (ops))), !cast<SDNode>("x86." # name # NAME)),
            !setdagop(!con(names, !if(hasImmediate, (ops $n), (ops))), instruction)>;
}
// `names` are for 128 and for 256 bits, and `NAME` is the first instruction. `immediate` is the type of one, if any.
multiclass AreIntrinsics<list<string> names, Lane result, Lane source = result, int sources = 2,
                         list<ValueType> immediate = []> {
  foreach s = !filter(s, sizes, !lt(s.L, !size(names))) in
    defm : Is<names[s.L], result.Types[s.L], !listsplat(source.Types[s.L], sources) # immediate,
              !cast<Instruction>(s.Prefix # NAME), !not(!empty(immediate))>;
}
multiclass Pairwise<Code c, list<string> names, Lane result, Lane source = result>
  : VectorBinary<c, result.Wide>, AreIntrinsics<names, result, source, 2, !if(!empty(c.Text), []<ValueType>, [i8])>;
multiclass OnEach<Code c, list<string> names, Lane result, Lane source = result>
  : VectorUnary<c, HasAVX>, AreIntrinsics<names, result, source, 1>;
class Text<string name, list<ValueType> results, list<ValueType> operands, string text, string constraints = "">
  : AssemblyIntrinsic<"x86." # name, results, operands, text, constraints>;

// Integers in vectors.
class SSE2<string name> { list<string> Names = ["sse2." # name, "avx2." # name]; }
class Supplemental<string name> { list<string> Names = ["ssse3." # name # ".128", "avx2." # name]; }
class Code38<string mnemonic, int opcode, Predicate needs = HasSSSE3> : Code<mnemonic, 0x66, opcode, 0x38, [needs]>;
defm PAVGB : Pairwise<Code<"pavgb", 0x66, 0xE0>, SSE2<"pavg.b">.Names, Bytes>;
defm PAVGW : Pairwise<Code<"pavgw", 0x66, 0xE3>, SSE2<"pavg.w">.Names, Words>;
defm PMADDWD : Pairwise<Code<"pmaddwd", 0x66, 0xF5>, SSE2<"pmadd.wd">.Names, Dwords, Words>;
def X86mean : SDNode<SDTIntBinOp>;
def X86madd : SDNode<SDTIntBinOp>;
foreach s = sizes in {
  def : Pat<(X86mean Bytes.Types[s.L]:$a, $b), (!cast<Instruction>(s.Prefix # "PAVGB") $a, $b)>;
  def : Pat<(X86mean Words.Types[s.L]:$a, $b), (!cast<Instruction>(s.Prefix # "PAVGW") $a, $b)>;
  def : Pat<(X86madd Dwords.Types[s.L]:$a, $b), (!cast<Instruction>(s.Prefix # "PMADDWD") $a, $b)>;
}
def ones : PatLeaf<(wide_imm), [{ dag.splat_value(node) == Some(1) }]>;
def sum_and_one : PatFrags<(ops node:$a, node:$b), [(add (add $a, $b), ones), (add (add $a, ones), $b)]>;
def mean_of_lanes
  : Combine<(trunc (srl (sum_and_one (zext $a), (zext $b)), ones)), (X86mean $a, $b)>, IfLegal<[X86mean]>,
    If<[{ dag.ty(a) == dag.ty(root) && dag.ty(b) == dag.ty(root) }]>;
// It adds the signed products of the two words in each lane, and those of the upper words are zero.
def product_of_words
  : Combine<(mul (one_use (sext $a)), (one_use (sext $b))), (X86madd (zext $a), (zext $b))>, IfLegal<[X86madd]>,
    If<[{ !dag.is_legalized && bits == 32 && dag.ty(a).bits() == 16 && dag.ty(b).bits() == 16 }]>;
defm PSADBW : Pairwise<Code<"psadbw", 0x66, 0xF6>, SSE2<"psad.bw">.Names, Qwords, Bytes>;
defm PMULHW : AreIntrinsics<SSE2<"pmulh.w">.Names, Words>;
defm PMULHUW : AreIntrinsics<SSE2<"pmulhu.w">.Names, Words>;
def YPACKSSWB : AVXBinary<Code<"packsswb", 0x66, 0x63>, Ymm, HasAVX2>;
def YPACKSSDW : AVXBinary<Code<"packssdw", 0x66, 0x6B>, Ymm, HasAVX2>;
defm PACKSSWB : AreIntrinsics<["sse2.packsswb.128", "avx2.packsswb"], Bytes, Words>;
defm PACKSSDW : AreIntrinsics<["sse2.packssdw.128", "avx2.packssdw"], Words, Dwords>;
defm PACKUSWB : Pairwise<Code<"packuswb", 0x66, 0x67>, ["sse2.packuswb.128", "avx2.packuswb"], Bytes, Words>;
defm PACKUSDW : Pairwise<Code38<"packusdw", 0x2B, HasSSE41>, ["sse41.packusdw", "avx2.packusdw"], Words, Dwords>;
defm PSHUFB : AreIntrinsics<Supplemental<"pshuf.b">.Names, Bytes>;
defm PMADDUBSW : Pairwise<Code38<"pmaddubsw", 0x04>, Supplemental<"pmadd.ub.sw">.Names, Words, Bytes>;
defm PMULHRSW : Pairwise<Code38<"pmulhrsw", 0x0B>, Supplemental<"pmul.hr.sw">.Names, Words>;
foreach n = 0...2 in {
  defvar letters = ["w", "d", "sw"][n];
  foreach stem = ["phadd", "phsub"] in
    defm !toupper(stem # letters) : Pairwise<Code38<stem # letters, !add(n, !if(!eq(stem, "phadd"), 1, 5))>,
                                             Supplemental<stem # "." # letters>.Names, !if(!eq(n, 1), Dwords, Words)>;
  defvar lane = shortLanes[n];
  defm PSIGN # !toupper(lane.Letter)
    : Pairwise<Code38<"psign" # lane.Letter, !add(8, n)>, Supplemental<"psign." # lane.Letter>.Names, lane>;
}
defm MPSADBW : Pairwise<CodeImm<"mpsadbw", 0x66, 0x42, 0x3A, [HasSSE41]>, ["sse41.mpsadbw", "avx2.mpsadbw"], Words,
                        Bytes>;
defm PHMINPOSUW : SSEUnary<Code38<"phminposuw", 0x41, HasSSE41>, VR128, (ins VR128:$a)>,
    AreIntrinsics<["sse41.phminposuw"], Words, Words, 1>;
defm BITSB : AreIntrinsics<["sse2.pmovmskb.128", "avx2.pmovmskb"], Lane<"", [i32, i32]>, Bytes, 1>;
def VPERMPS : AVXBinary<Code<"permps", 0x66, 0x16, 0x38>, Ymm, HasAVX2>;
foreach lane = [Dwords, Single] in {
  defvar name = !if(!eq(lane, Single), "permps", "permd");
  def "x86.avx2." # name : Intrinsic<"x86.avx2." # name, [lane.Types[1]], [lane.Types[1], v8i32]>, Requires<[HasAVX2]>;
  def : Pat<(!cast<SDNode>("x86.avx2." # name) $a, $lanes), (!cast<Instruction>("V" # !toupper(name)) $lanes, $a)>;
}

// The count of a shift by a number need not be a constant.
foreach stem = ["psll", "psrl", "psra"] in
  foreach lane = !if(!eq(stem, "psra"), [Words, Dwords], longLanes) in
    foreach s = sizes in {
      defvar type = lane.Types[s.L];
      defvar name = s.Prefix # !toupper(stem # lane.Letter);
      defvar byRegister = !cast<Instruction>(name # "r");
      defm : Is<SSE2<stem # "." # lane.Letter>.Names[s.L], type, [type, lane.Types[0]], byRegister>;
      defvar byNumber = "x86." # SSE2<stem # "i." # lane.Letter>.Names[s.L];
      def byNumber : Intrinsic<byNumber, [type], [type, i32]>, Requires<byRegister.Predicates>;
      def : Pat<(!cast<SDNode>(byNumber) $a, u8imm:$n), (!cast<Instruction>(name) $a, $n)>;
      def : Pat<(!cast<SDNode>(byNumber) $a, $n), (byRegister $a, (TOXMM32 $n))>;
      if !ne(lane, Words) then
        defm : Is<"avx2." # stem # "v." # lane.Letter # !if(s.L, ".256", ""), type, [type, type],
                  !cast<Instruction>(name # "v")>;
    }

// Blends, tests and masked accesses.
foreach n = 0...2 in {
  defvar lane = [Bytes, Single, Double][n];
  defvar name = "BLEND" # ["B", "PS", "PD"][n];
  defvar node = "x86.sse41." # ["pblendvb", "blendvps", "blendvpd"][n];
  def node : Intrinsic<node, [lane.Types[0]], !listsplat(lane.Types[0], 3)>, Requires<[HasSSE41]>;
  foreach form = ["V", ""] in
    def : Pat<(!cast<SDNode>(node) $a, $b, $mask), (!cast<Instruction>(form # name) $a, $b, $mask)>;
  defvar wide = ["avx2.pblendvb", "avx.blendv.ps.256", "avx.blendv.pd.256"][n];
  defm : Is<wide, lane.Types[1], !listsplat(lane.Types[1], 3), !cast<Instruction>("Y" # name)>;
}
foreach test = [["z", "e"], ["c", "b"], ["nzc", "a"]] in {
  defvar constraints = "={@cc" # test[1] # "},x,x";
  def : Text<"sse41.ptest" # test[0], [i32], [v2i64, v2i64], "ptest $2, $1", constraints>;
  def : Text<"avx.ptest" # test[0] # ".256", [i32], [v4i64, v4i64], "vptest $2, $1", constraints>;
  foreach f = precisions in
    foreach s = sizes in
      def : Text<"avx.vtest" # test[0] # "." # f.Packed # !if(s.L, ".256", ""), [i32], !listsplat(f.Types[s.L], 2),
                 "vtest" # f.Packed # " $2, $1", constraints>;
}
foreach f = precisions in
  foreach s = sizes in
    foreach lane = [f, f.Masks] in {
      defvar name = !if(!eq(lane, f), "x86.avx.mask%." # f.Packed, "x86.avx2.mask%." # lane.Letter)
          # !if(s.L, ".256", "");
      defvar loads = !subst("%", "load", name);
      defvar stores = !subst("%", "store", name);
      defvar move = s.Prefix # "MASKMOV" # !toupper(f.Packed);
      let Predicates = [HasAVX] in {
        def loads : Intrinsic<loads, [lane.Types[s.L]], [i64, f.Masks.Types[s.L]], [SDNPMayLoad, SDNPSideEffect]>;
        def stores : Intrinsic<stores, [], [i64, f.Masks.Types[s.L], lane.Types[s.L]], [SDNPMayStore, SDNPSideEffect]>;
      }
      def : Pat<(!cast<SDNode>(loads) addr:$p, $mask), (!cast<Instruction>(move # "rm") $mask, $p)>;
      def : Pat<(!cast<SDNode>(stores) addr:$p, $mask, $a), (!cast<Instruction>(move # "mr") $p, $mask, $a)>;
    }
// A gather clears its mask, which is therefore in a register that is clobbered.
class Gathered<RegisterClass indices>
  : CompoundOperand<(ops GR64:$base, displacement:$offset, indices:$index, scale:$scale), "print_memory"> {
  let ParseMethod = "parse_memory";
}
foreach indices = [Dwords, Qwords] in
  foreach f = precisions in
    foreach lane = [f, f.Masks] in
      foreach s = sizes in {
        defvar isFloat = !eq(lane, f);
        defvar letters = !if(isFloat, f.Packed, lane.Letter);
        defvar isLong = !eq(indices, Qwords);
        defvar data = !if(!and(isLong, !not(f.Integer.W)), Xmm, s);
        defvar places = !if(!and(!not(isLong), f.Integer.W), Xmm, s);
        defvar mnemonic = !if(isFloat, "gather", "pgather") # indices.Letter # letters;
        def : AVX<Code<mnemonic, 0x66, !add(0x90, isLong, !mul(isFloat, 2)), 0x38, w = f.Integer.W>, (outs),
                  (ins data.Class:$a, data.Class:$mask, Gathered<places.Class>:$p), "$mask, $p, $a",
                  (vex s.L, $a, $mask, $p), HasAVX2>;
        defvar type = lane.Types[data.L];
        def : Text<"avx2.gather." # indices.Letter # "." # letters # !if(s.L, ".256", ""), [type],
                   [type, i64, indices.Types[places.L], type, i8], "v" # mnemonic # " $4, ($2,$3,${5:c}), $0",
                   "=&x,0,r,x,{xmm15},n,~{xmm15}">;
      }
def : Text<"sse2.maskmov.dqu", [], [v16i8, v16i8, i64], "maskmovdqu $1, $0", "x,x,{di}">;
def : Text<"sse3.ldu.dq", [v16i8], [i64], "lddqu ($1), $0", "=x,r">;
def : Text<"avx.ldu.dq.256", [v32i8], [i64], "vlddqu ($1), $0", "=x,r">;

// Floats.
foreach f = precisions in {
  defvar family = !if(f.Integer.W, "sse2.", "sse.");
  defvar P = !toupper(f.Packed);
  defvar wide = "." # f.Packed # ".256";
  defvar type = f.Types[0];
  foreach stem = ["min", "max"] in {
    defm !toupper(stem) # P : AreIntrinsics<[family # stem # "." # f.Packed, "avx." # stem # wide], f>;
    def : Text<family # stem # "." # f.Scalar, [type], [type, type], stem # f.Scalar # " $2, $0", "=x,0,x">;
  }
  defm CMP # P : AreIntrinsics<[family # "cmp." # f.Packed, "avx.cmp" # wide], f, f, 2, [i8]>;
  defm ROUND # P : AreIntrinsics<["sse41.round." # f.Packed, "avx.round" # wide], f, f, 1, [i32]>;
  defm BITS # P : AreIntrinsics<[family # "movmsk." # f.Packed, "avx.movmsk" # wide], Lane<"", [i32, i32]>, f, 1>;
  foreach n = 0...2 in {
    defvar stem = ["addsub", "hadd", "hsub"][n];
    defm !toupper(stem) # P : Pairwise<Code<stem # f.Packed, !if(f.Integer.W, 0x66, 0xF2), !if(n, !add(0x7B, n), 0xD0)>,
                                       ["sse3." # stem # "." # f.Packed, "avx." # stem # wide], f>;
  }
  foreach s = sizes in {
    defvar name = s.Prefix # "PERMIL" # P;
    def name : AVXBinary<Code<"permil" # f.Packed, 0x66, !add(0x0C, f.Integer.W), 0x38>, s, HasAVX>;
    defm : Is<"avx.vpermilvar." # f.Packed # !if(s.L, ".256", ""), f.Types[s.L], [f.Types[s.L], f.Masks.Types[s.L]],
              !cast<Instruction>(name)>;
    foreach stem = ["fmaddsub"] in
      def : Text<"fma.v" # stem # "." # f.Packed # !if(s.L, ".256", ""), [f.Types[s.L]], !listsplat(f.Types[s.L], 3),
                 "v" # stem # "213" # f.Packed # " $3, $2, $0", "=x,0,x,x">;
  }

  // These keep the upper lanes, or look at just the first.
  def : Text<family # "cmp." # f.Scalar, [type], [type, type, i8],
             ".if ${3:c} < 8; cmp" # f.Scalar # " $3, $2, $0; .else; vcmp" # f.Scalar # " $3, $2, $0, $0; .endif",
             "=x,0,x,n">;
  def : Text<"sse41.round." # f.Scalar, [type], [type, type, i32], "round" # f.Scalar # " $3, $2, $0", "=x,0,x,n">;
  foreach stem = ["cvt", "cvtt"] in
    foreach w = legalWidths in {
      defvar name = "x86." # family # stem # f.Scalar # "2si" # !if(w.W, "64", "");
      def name : Intrinsic<name, [w.Type], [type]>;
      def : Pat<(!cast<SDNode>(name) $a), (!cast<Instruction>(!toupper(stem # f.Scalar) # "2SI" # w.Bits) (retype $a))>;
    }
  foreach test = [["eq", "oeq"], ["lt", "olt"], ["le", "ole"], ["gt", "ogt"], ["ge", "oge"], ["neq", "fune"]] in {
    defvar name = "X86first_" # test[0] # f.Letter;
    def name : SDNode<SDTExactly<[i32], [type, type]>>;
    def : Expand<(!cast<SDNode>(name) $a, $b),
                 (zext (i1 (!cast<SDNode>("set" # test[1]) (f.Type (extractelt $a, 0)), (extractelt $b, 0))))>;
    foreach stem = ["comi", "ucomi"] in
      def : IntrinsicFor<"x86." # family # stem # test[0] # "." # f.Scalar, [i32], [type, type], [!cast<SDNode>(name)]>;
  }
}
foreach stem = ["rcp", "rsqrt"] in {
  defm !toupper(stem) # "PS" : OnEach<Code<stem # "ps", 0, !if(!eq(stem, "rcp"), 0x53, 0x52)>,
                                      ["sse." # stem # ".ps", "avx." # stem # ".ps.256"], Single>;
  def : Text<"sse." # stem # ".ss", [v4f32], [v4f32], stem # "ss $0, $0", "=x,0">;
}
defm DPPS : Pairwise<CodeImm<"dpps", 0x66, 0x40, 0x3A, [HasSSE41]>, ["sse41.dpps", "avx.dp.ps.256"], Single>;
defm DPPD : SSEBinary<CodeImm<"dppd", 0x66, 0x41, 0x3A, [HasSSE41]>, VR128, (ins VR128:$b)>,
    AreIntrinsics<["sse41.dppd"], Double, Double, 2, [i8]>;
def : Text<"sse41.insertps", [v4f32], [v4f32, v4f32, i8], "insertps $3, $2, $0", "=x,0,x,n">;
def : Text<"sse2.cvtsd2ss", [v4f32], [v4f32, v2f64], "cvtsd2ss $2, $0", "=x,0,x">;
defm CVTPS2DQ : OnEach<Code<"cvtps2dq", 0x66, 0x5B>, ["sse2.cvtps2dq", "avx.cvt.ps2dq.256"], Dwords, Single>;
defm CVTTPS2DQ : AreIntrinsics<["sse2.cvttps2dq", "avx.cvtt.ps2dq.256"], Dwords, Single, 1>;
def FourDwords : Lane<"", [v4i32, v4i32]>;
defm CVTPD2DQ : VectorUnary<Code<"cvtpd2dq", 0xF2, 0xE6>, HasAVX, VR128>,
    AreIntrinsics<["sse2.cvtpd2dq", "avx.cvt.pd2dq.256"], FourDwords, Double, 1>;
defm CVTTPD2DQ : AreIntrinsics<["sse2.cvttpd2dq", "avx.cvtt.pd2dq.256"], FourDwords, Double, 1>;
defm CVTPD2PS : AreIntrinsics<["sse2.cvtpd2ps", "avx.cvt.pd2.ps.256"], Lane<"", [v4f32, v4f32]>, Double, 1>;
defm CVTPS2PH : AreIntrinsics<["vcvtps2ph.128", "vcvtps2ph.256"], Lane<"", [v8i16, v8i16]>, Single, 1, [i32]>;

// Strings. The lengths are explicit, in eax and edx, or implicit.
foreach isExplicit = [0, 1] in {
  defvar stem = !if(isExplicit, "pcmpestr", "pcmpistr");
  defvar operands = !if(isExplicit, [v16i8, i32, v16i8, i32, i8], [v16i8, v16i8, i8]);
  defvar inputs = !if(isExplicit, ",x,{ax},x,{dx},n", ",x,x,n");
  defvar text = !if(isExplicit, " $5, $3, $1", " $3, $2, $1");
  def : Text<"sse42." # stem # "i128", [i32], operands, stem # "i" # text, "={cx}" # inputs>;
  def : Text<"sse42." # stem # "m128", [v16i8], operands, stem # "m" # text, "={xmm0}" # inputs>;
  foreach flag = ["a", "c", "o", "s", "z"] in
    def : Text<"sse42." # stem # "i" # flag # "128", [i32], operands, stem # "i" # text,
               "={@cc" # flag # "}" # inputs # ",~{cx}">;
}

// Cryptography and checksums.
foreach n = 0...3 in {
  defvar mnemonic = "aes" # ["enc", "enclast", "dec", "declast"][n];
  defm !toupper(mnemonic) : Pairwise<Code<mnemonic, 0x66, !add(0xDC, n), 0x38>,
                                     ["aesni." # mnemonic, "aesni." # mnemonic # ".256"], Qwords>;
}
defm AESIMC : SSEUnary<Code<"aesimc", 0x66, 0xDB, 0x38>, VR128, (ins VR128:$a)>,
    AreIntrinsics<["aesni.aesimc"], Qwords, Qwords, 1>;
defm AESKEYGENASSIST : SSEUnary<CodeImm<"aeskeygenassist", 0x66, 0xDF, 0x3A>, VR128, (ins VR128:$a)>,
    AreIntrinsics<["aesni.aeskeygenassist"], Qwords, Qwords, 1, [i8]>;
defm PCLMULQDQ : Pairwise<CodeImm<"pclmulqdq", 0x66, 0x44, 0x3A>, ["pclmulqdq", "pclmulqdq.256"], Qwords>;
class SHA<Code c, dag more = (ins), string text = "">
  : SSE<c, (outs VR128:$dst), !con((ins VR128:$a, VR128:$b), more), text # "$b, $dst", (modrm $dst, $b)>, Tied;
foreach n = [0, 1, 2, 4, 5] in {
  defvar mnemonic = ["sha1nexte", "sha1msg1", "sha1msg2", "", "sha256msg1", "sha256msg2"][n];
  def !toupper(mnemonic) : SHA<Code<mnemonic, 0, !add(0xC8, n), 0x38>>;
  defm !toupper(mnemonic) : AreIntrinsics<[mnemonic], Dwords>;
}
def SHA1RNDS4 : SHA<CodeImm<"sha1rnds4", 0, 0xCC, 0x3A>>;
defm SHA1RNDS4 : AreIntrinsics<["sha1rnds4"], Dwords, Dwords, 2, [i8]>;
def SHA256RNDS2 : SHA<Code<"sha256rnds2", 0, 0xCB, 0x38>, (ins XMM0:$keys), "%xmm0, ">;
defm SHA256RNDS2 : AreIntrinsics<["sha256rnds2"], Dwords, Dwords, 3>;

foreach w = allWidths in {
  defvar sum = !if(w.W, Quad, Long);
  def CRC # w.Bits : Inst<(outs sum.Class:$dst), (ins sum.Class:$a, w.Class:$b), "crc32" # w.Suffix # "\t$b, $dst",
                          !if(w.Prefix, [(bytes 0x66)], []<dag>)
                          # [(modrm 0xF2, w.W, 0x38, !add(0xF0, w.Odd), $dst, $b)]>,
      Tied;
  defm : Is<"sse42.crc32." # sum.Bits # "." # w.Bits, sum.Type, [sum.Type, !cast<ValueType>("i" # w.Bits)],
            !cast<Instruction>("CRC" # w.Bits)>;
}

// Bits and carries.
foreach w = legalWidths in {
  defvar RC = w.Class;
  defvar T = w.Type;
  def BEXTR # w.Bits : Bits<w, "bextr", 0, 0xF7, (ins RC:$a, RC:$n), "$n, $a", (vex $dst, $n, $a), HasBMI>, WritesFlags;
  def PDEP # w.Bits : Bits<w, "pdep", 0xF2, 0xF5, (ins RC:$a, RC:$b), "$b, $a", (vex $dst, $a, $b), HasBMI2>;
  def PEXT # w.Bits : Bits<w, "pext", 0xF3, 0xF5, (ins RC:$a, RC:$b), "$b, $a", (vex $dst, $a, $b), HasBMI2>;
  foreach name = ["bextr", "bzhi", "pdep", "pext"] in
    defm : Is<"bmi." # name # "." # w.Bits, T, [T, T], !cast<Instruction>(!toupper(name) # w.Bits)>;
  foreach pair = [["addcarry.", "adc"], ["subborrow.", "sbb"]] in
    def : Text<pair[0] # w.Bits, [i8, T], [i8, T, T], "addb $$-1, $0; " # pair[1] # " $4, $1; setb $0", "=&r,=r,0,1,r">;
}
foreach type = [i16, i32, i64] in
  foreach name = ["rdrand", "rdseed"] in
    def : Text<name # "." # type.Width, [type, i32], [], name # " $0", "=r,={@ccc}">;

// The machine's state.
let hasSideEffects = true in {
  def PAUSE  : Inst<(outs), (ins), "pause", [(bytes 0xF3, 0x90)]>;
  def LFENCE : Inst<(outs), (ins), "lfence", [(bytes 0x0F, 0xAE, 0xE8)]>;
  def SFENCE : Inst<(outs), (ins), "sfence", [(bytes 0x0F, 0xAE, 0xF8)]>;
}
foreach pair = [["sse2.pause", "PAUSE"], ["sse2.lfence", "LFENCE"], ["sse.sfence", "SFENCE"],
                ["sse2.mfence", "MFENCE"]] in {
  def "x86." # pair[0] : Intrinsic<"x86." # pair[0], [], [], [SDNPSideEffect]>;
  def : Pat<(!cast<SDNode>("x86." # pair[0])), (!cast<Instruction>(pair[1]))>;
}
class Joined<string mnemonic> { string Text = mnemonic # "; shlq $$32, %rdx; orq %rdx, %rax"; }
def : Text<"xgetbv", [i64], [i32], Joined<"xgetbv">.Text, "={ax},{cx},~{dx}">;
def : Text<"rdpmc", [i64], [i32], Joined<"rdpmc">.Text, "={ax},{cx},~{dx}">;
def : Text<"rdtsc", [i64], [], Joined<"rdtsc">.Text, "={ax},~{dx}">;
def : Text<"rdtscp", [i64, i32], [], Joined<"rdtscp">.Text, "={ax},={cx},~{dx}">;
def : AssemblyIntrinsic<"readcyclecounter", [i64], [], Joined<"rdtsc">.Text, "={ax},~{dx}">;
def : Text<"xsetbv", [], [i32, i32, i32], "xsetbv", "{cx},{dx},{ax}">;
def : Text<"rdpid", [i32], [], "rdpid ${0:q}", "=r">;
foreach pair = [["sse.ldmxcsr", "ldmxcsr"], ["sse.stmxcsr", "stmxcsr"], ["sse2.clflush", "clflush"]]
    # !foreach(name, ["clflushopt", "clwb", "fxsave", "fxsave64", "fxrstor", "fxrstor64"], [name, name]) in
  def : Text<pair[0], [], [i64], pair[1] # " ($0)", "r">;
foreach name = ["xsave", "xrstor", "xsaveopt", "xsavec"] in
  foreach size = ["", "64"] in
    def : Text<name # size, [], [i64, i32, i32], name # size # " ($0)", "r,{dx},{ax}">;
foreach w = legalWidths in
  foreach segment = ["fs", "gs"] in {
    def : Text<"rd" # segment # "base." # w.Bits, [w.Type], [], "rd" # segment # "base $0", "=r">;
    def : Text<"wr" # segment # "base." # w.Bits, [], [w.Type], "wr" # segment # "base $0", "r">;
  }
def : Text<"flags.read.u64", [i64], [], "leaq -128(%rsp), %rsp; pushfq; popq $0; leaq 128(%rsp), %rsp", "=r">;
def : Text<"xbegin", [i32], [], "movl $$-1, $0; xbegin .+6", "={ax}">;
def : Text<"xtest", [i32], [], "xtest", "={@ccnz}">;
def : Text<"xabort", [], [i8], "xabort $0", "n">;
foreach name = ["xend", "serialize"] in
  def : Text<name, [], [], name>;
def : Text<"mmx.emms", [], [], "emms">;
// As the compiler may keep values in any of the registers, these name them all.
foreach name = ["vzeroupper", "vzeroall"] in
  def : Text<"avx." # name, [], [], name, !interleave(!foreach(n, !range(16), "~{xmm" # n # "}"), ",")>;
