// Moves of SSE registers, logic, and floating point.

defm MOVAPSrr : SSEUnary<Code<"movaps", 0, 0x28>, XMM, (ins XMM:$a)>;
multiclass LoadAndStore<RegisterClass RC, string mnemonic, int prefix> {
  defm rm : SSEUnary<Code<mnemonic, prefix, 0x10>, RC, (ins mem:$a)>, Loads;
  defm mr : SSEWithoutOutput<Code<mnemonic, prefix, 0x11>, RC, (ins mem:$b), "$a, $b">, Stores;
  defvar read = !cast<Instruction>(NAME # "rm");
  defvar write = !cast<Instruction>(NAME # "mr");
  def : Pat<(RC (load addr:$p)), (read $p)>;
  def : Pat<(store RC:$a, addr:$p), (write $p, $a)>;
  def : Moves<RC, (MOVAPSrr $dst, $src), (write inSlot, $reg), (read $reg, inSlot)>;
}
defm MOVSS : LoadAndStore<FR32, "movss", 0xF3>;
defm MOVSD : LoadAndStore<FR64, "movsd", 0xF2>;
defm MOVUPS : LoadAndStore<VR128, "movups", 0>;
foreach RC = [XMM, FR80, FR128] in
  def : Moves<RC, (MOVAPSrr $dst, $src), (MOVUPSmr inSlot, $reg), (MOVUPSrm $reg, inSlot)>;
def : Moves<FR16, (MOVAPSrr $dst, $src), (MOVSSmr inSlot, $reg), (MOVSSrm $reg, inSlot)>;

def YMOVAPSrr : AVX<Code<"movaps", 0, 0x28>, (outs VR256:$dst), (ins VR256:$a), "$a, $dst", (vex 1, $dst, 0, $a)>;
def YMOVUPSrm : AVX<Code<"movups", 0, 0x10>, (outs VR256:$dst), (ins mem:$p), "$p, $dst", (vex 1, $dst, 0, $p)>, Loads;
def YMOVUPSmr : AVX<Code<"movups", 0, 0x11>, (outs), (ins mem:$p, VR256:$a), "$a, $p", (vex 1, $a, 0, $p)>, Stores;
def : Pat<(VR256 (load addr:$p)), (YMOVUPSrm $p)>;
def : Pat<(store VR256:$a, addr:$p), (YMOVUPSmr $p, $a)>;
def : Moves<VR256, (YMOVAPSrr $dst, $src), (YMOVUPSmr inSlot, $reg), (YMOVUPSrm $reg, inSlot)>;

// Logic, on the bits of floats too.
def X86fand : SDNode<SDTFPBinOp, [SDNPCommutative]>;
def X86for  : SDNode<SDTFPBinOp, [SDNPCommutative]>;
def X86fxor : SDNode<SDTFPBinOp, [SDNPCommutative]>;
multiclass Logic<string mnemonic, int opcode, SDNode onIntegers, SDNode onFloats> {
  defvar c = Code<mnemonic, 0, opcode>;
  defm "" : SSEBinary<c, XMM, (ins XMM:$b), true, true>;
  def Y # NAME : AVXBinary<c, Ymm, HasAVX, symmetric = true>;
  def NAME # "m" : AVXBinary<c, Xmm, HasAVX, (ins mem:$b)>, Loads;
  def Y # NAME # "m" : AVXBinary<c, Ymm, HasAVX, (ins mem:$b)>, Loads;
  def : Pat<(onFloats XMM:$a, $b), (!cast<Instruction>(NAME) $a, $b)>;
  foreach s = sizes in {
    def : Pat<(onIntegers s.Class:$a, $b), (!cast<Instruction>(s.Prefix # NAME) $a, $b)>;
    def : Pat<(onIntegers s.Class:$a, (load addr:$p)), (!cast<Instruction>(s.Prefix # NAME # "m") $a, $p)>;
  }
}
defm ANDPS : Logic<"andps", 0x54, and, X86fand>;
defm ORPS  : Logic<"orps", 0x56, or, X86for>;
defm XORPS : Logic<"xorps", 0x57, xor, X86fxor>;
defm ANDNPS : VectorBinary<Code<"andnps", 0, 0x55>, HasAVX>;
def all_ones  : PatLeaf<(wide_imm), [{ dag.splat_value(node) == Some(-1) }]>;
def all_zeros : PatLeaf<(wide_imm), [{ dag.splat_value(node) == Some(0) }]>;
foreach s = sizes in
  def : Pat<(and (xor s.Class:$a, all_ones), $b), (!cast<Instruction>(s.Prefix # "ANDNPS") $a, $b)>;
defvar signBit = [{ 1 << (bits - 1) }];
defvar allButSign = [{ !(1 << (bits - 1)) }];
foreach RC = [FR32, FR64] in {
  def : Expand<(fneg RC:$x), (X86fxor $x, signBit)>;
  def : Expand<(fabs RC:$x), (X86fand $x, allButSign)>;
  def : Expand<(fcopysign RC:$a, $b), (X86for (X86fand $a, allButSign), (X86fand $b, signBit))>;
}

// A VEX instruction on 128 bits clears the bits above.
def ZERO : Pseudo<(outs XMM:$dst), (ins), [(XORPS $dst, $dst, $dst)]>;
def YZERO : Pseudo<(outs VR256:$dst), (ins), [(VXORPS $dst, $dst, $dst)]>, Requires<[HasAVX]>;
def : Pat<(fpimm), (ZERO)>, If<[{ dag.splat_value(root) == Some(0) }]>;
def : Pat<(XMM all_zeros), (ZERO)>;
def : Pat<(VR256 all_zeros), (YZERO)>;

class Precision<string letter, RegisterClass class_, list<ValueType> types, Lane masks, Width integer,
                int scalarPrefix, int packedPrefix> : Lane<letter, types, HasAVX> {
  string Scalar = "s" # letter;
  string Packed = "p" # letter;
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  Lane Masks = masks;
  Width Integer = integer;
  int ScalarPrefix = scalarPrefix;
  int PackedPrefix = packedPrefix;
}
def Single : Precision<"s", FR32, [v4f32, v8f32], Dwords, Long, 0xF3, 0>;
def Double : Precision<"d", FR64, [v2f64, v4f64], Qwords, Quad, 0xF2, 0x66>;
defvar precisions = [Single, Double];

multiclass FloatArithmetic<string stem, int opcode, SDNode operation, bit commutes> {
  foreach f = precisions in {
    defvar scalar = NAME # !toupper(f.Scalar);
    defvar c = Code<stem # f.Scalar, f.ScalarPrefix, opcode>;
    defm scalar # "rr" : SSEBinary<c, f.Class, (ins f.Class:$b), commutes>;
    defm scalar # "rm" : SSEBinary<c, f.Class, (ins mem:$b)>, Loads;
    defvar rr = !cast<Instruction>(scalar # "rr");
    defvar rm = !cast<Instruction>(scalar # "rm");
    def : Pat<(operation f.Class:$a, $b), (rr $a, $b)>;
    def : Pat<(operation f.Class:$a, (load addr:$p)), (rm $a, $p)>;
    foreach form = [scalar, "V" # scalar] in
      def : SpillForm<(!cast<Instruction>(form # "rr") $dst, $a, slot:$slot),
                      (!cast<Instruction>(form # "rm") $dst, $a, inSlot)>;
    defm NAME # !toupper(f.Packed) : Packed<Code<stem # f.Packed, f.PackedPrefix, opcode>, operation, f>;
  }
}
defm ADD : FloatArithmetic<"add", 0x58, fadd, true>;
defm MUL : FloatArithmetic<"mul", 0x59, fmul, true>;
defm SUB : FloatArithmetic<"sub", 0x5C, fsub, false>;
defm DIV : FloatArithmetic<"div", 0x5E, fdiv, false>;

class Numbered<SDNode operation, int number> {
  SDNode Operation = operation;
  int Number = number;
}
defvar roundings = [Numbered<froundeven, 8>, Numbered<ffloor, 9>, Numbered<fceil, 10>, Numbered<ftrunc, 11>,
                    Numbered<frint, 4>, Numbered<fnearbyint, 12>];
// Rounds in the current mode, as `lrint` does.
def X86nearest : SDNode<SDTConvert<[SDTCisInt<0>, SDTCisFP<1>]>>;

foreach f = precisions in {
  defvar RC = f.Class;
  defvar S = !toupper(f.Scalar);
  defvar P = !toupper(f.Packed);
  defm SQRT # S : SSEUnary<Code<"sqrt" # f.Scalar, f.ScalarPrefix, 0x51>, RC, (ins RC:$a), true>;
  def : Pat<(fsqrt RC:$a), (!cast<Instruction>("SQRT" # S) $a)>;
  defm SQRT # P : VectorUnary<Code<"sqrt" # f.Packed, f.PackedPrefix, 0x51>, HasAVX>,
      SelectsUnary<fsqrt, f.Types, f.Types>;

  defm MIN # S : SSEBinary<Code<"min" # f.Scalar, f.ScalarPrefix, 0x5D>, RC, (ins RC:$b)>;
  defm MAX # S : SSEBinary<Code<"max" # f.Scalar, f.ScalarPrefix, 0x5F>, RC, (ins RC:$b)>;
  defm MIN # P : VectorBinary<Code<"min" # f.Packed, f.PackedPrefix, 0x5D>, HasAVX>;
  defm MAX # P : VectorBinary<Code<"max" # f.Packed, f.PackedPrefix, 0x5F>, HasAVX>;
  def : Pat<(select (setolt RC:$a, $b), $a, $b), (!cast<Instruction>("MIN" # S) $a, $b)>;
  def : Pat<(select (setogt RC:$a, $b), $a, $b), (!cast<Instruction>("MAX" # S) $a, $b)>;

  defm ROUND # S : SSEUnary<CodeImm<"round" # f.Scalar, 0x66, !add(0x0A, f.Integer.W), 0x3A, [HasSSE41]>, RC,
                            (ins RC:$a), true>;
  defm ROUND # P : VectorUnary<CodeImm<"round" # f.Packed, 0x66, !add(0x08, f.Integer.W), 0x3A, [HasSSE41]>, HasAVX>;
  foreach rounding = roundings in
    def : Pat<(rounding.Operation RC:$a), (!cast<Instruction>("ROUND" # S) $a, rounding.Number)>;

  defm CMP # S : SSEBinary<CodeImm<"cmp" # f.Scalar, f.ScalarPrefix, 0xC2>, RC, (ins RC:$b)>;
  defm CMP # P : VectorBinary<CodeImm<"cmp" # f.Packed, f.PackedPrefix, 0xC2>, HasAVX, symmetric = true>;
  foreach s = sizes in {
    defvar type = f.Types[s.L];
    defvar compare = !cast<Instruction>(s.Prefix # "CMP" # P);
    def : Pat<(mask_oeq type:$a, $b), (compare $a, $b, 0)>;
    def : Pat<(mask_ogt type:$a, $b), (compare $b, $a, 1)>;
    def : Pat<(mask_oge type:$a, $b), (compare $b, $a, 2)>;
    def : Pat<(mask_ordered type:$a, $b), (compare $a, $b, 7)>;
    def : Pat<(blend (mask_ogt type:$b, $a), $a, $b), (!cast<Instruction>(s.Prefix # "MIN" # P) $a, $b)>;
    def : Pat<(blend (mask_ogt type:$a, $b), $a, $b), (!cast<Instruction>(s.Prefix # "MAX" # P) $a, $b)>;
    foreach rounding = roundings in
      def : Pat<(rounding.Operation type:$a), (!cast<Instruction>(s.Prefix # "ROUND" # P) $a, rounding.Number)>;
  }

  foreach w = legalWidths in {
    defvar toInteger = S # "2SI" # w.Bits;
    defm CVTT # toInteger : SSEUnary<Code<"cvtt" # f.Scalar # "2si", f.ScalarPrefix, 0x2C, w = w.W>, w.Class,
                                     (ins RC:$a)>;
    defm CVT # toInteger : SSEUnary<Code<"cvt" # f.Scalar # "2si", f.ScalarPrefix, 0x2D, w = w.W>, w.Class,
                                    (ins RC:$a)>;
    def : Pat<(w.Type (fp_to_sint RC:$a)), (!cast<Instruction>("CVTT" # toInteger) $a)>;
    def : Pat<(w.Type (X86nearest RC:$a)), (!cast<Instruction>("CVT" # toInteger) $a)>;
    def : Combine<(w.Type (fp_to_sint (frint RC:$a))), (X86nearest $a)>;
    // It keeps the rest of its output, so it would wait for whatever wrote that last.
    defvar toFloat = "CVTSI" # w.Bits # "2" # S;
    defm toFloat : SSEBinary<Code<"cvtsi2" # f.Scalar # w.Suffix, f.ScalarPrefix, 0x2A, w = w.W>, RC, (ins w.Class:$b)>;
    def : Pat<(f.Type (sint_to_fp w.Class:$b)), (!cast<Instruction>(toFloat) (ZERO), $b)>;
  }

  defvar i = f.Integer;
  defvar move = !if(i.W, "movq", "movd");
  defm TOXMM # i.Bits : SSEUnary<Code<move, 0x66, 0x6E, w = i.W>, XMM, (ins i.Class:$a)>;
  defm FROMXMM # i.Bits : SSEOutward<Code<move, 0x66, 0x7E, w = i.W>, i.Class>;
  def : Pat<(f.Type (bitconvert i.Class:$a)), (!cast<Instruction>("TOXMM" # i.Bits) $a)>;
  def : Pat<(i.Type (bitconvert f.Type:$a)), (!cast<Instruction>("FROMXMM" # i.Bits) $a)>;
}

defm CVTSS2SD : SSEUnary<Code<"cvtss2sd", 0xF3, 0x5A>, FR64, (ins FR32:$a), true>;
defm CVTSD2SS : SSEUnary<Code<"cvtsd2ss", 0xF2, 0x5A>, FR32, (ins FR64:$a), true>;
def : Pat<(f64 (fpextend f32:$a)), (CVTSS2SD $a)>;
def : Pat<(f32 (fpround f64:$a)), (CVTSD2SS $a)>;

defm CVTDQ2PS : VectorUnary<Code<"cvtdq2ps", 0, 0x5B>, HasAVX>, SelectsUnary<sint_to_fp, Single.Types, Dwords.Types>;
defm CVTTPS2DQ : VectorUnary<Code<"cvttps2dq", 0xF3, 0x5B>, HasAVX>,
    SelectsUnary<fp_to_sint, Dwords.Types, Single.Types>;
multiclass Widens<Code c, SDNode low, SDNode whole, Lane result, Lane source>
  : VectorUnary<c, result.Wide, VR256, VR128> {
  defvar from = source.Types[0];
  def : Pat<(result.Types[0] (low from:$a)), (!cast<Instruction>(NAME) $a)>;
  foreach node = [low, whole] in
    if !eq(!eq(node, whole), !eq(from.Lanes, result.Types[1].Lanes)) then
      def : Pat<(result.Types[1] (node from:$a)), (!cast<Instruction>("Y" # NAME) $a)>;
}
multiclass Narrows<Code c, SDNode low, SDNode whole, ValueType result> : VectorUnary<c, HasAVX, VR128> {
  def : Pat<(result (low v2f64:$a)), (!cast<Instruction>(NAME) $a)>;
  def : Pat<(result (whole v4f64:$a)), (!cast<Instruction>("Y" # NAME) $a)>;
}
defm CVTPS2PD : Widens<Code<"cvtps2pd", 0, 0x5A>, fpextend_low, fpextend, Double, Single>;
defm CVTDQ2PD : Widens<Code<"cvtdq2pd", 0xF3, 0xE6>, sint_to_fp_low, sint_to_fp, Double, Dwords>;
defm CVTPD2PS : Narrows<Code<"cvtpd2ps", 0x66, 0x5A>, fpround_low, fpround, v4f32>;
defm CVTTPD2DQ : Narrows<Code<"cvttpd2dq", 0x66, 0xE6>, fp_to_sint_low, fp_to_sint, v4i32>;

// Floats of 16 and 128 bits are only moved, apart from the conversions of F16C.
def : Pat<(FR16 (bits_to_float i32:$a)), (TOXMM32 $a)>;
def : Pat<(i32 (float_to_bits FR16:$a)), (FROMXMM32 $a)>;
def : Pat<(FR16 (load addr:$p)), (TOXMM32 (MOVZX16to32m $p))>;
def : Pat<(store FR16:$a, addr:$p), (MOV16mr $p, (FROMXMM32 $a))>;
def : Pat<(f128 (load addr:$p)), (retype (MOVUPSrm $p))>;
def : Pat<(store f128:$a, addr:$p), (MOVUPSmr $p, (retype $a))>;
def : Pat<(f128 (bitconvert v2i64:$a)), (retype $a)>;
def : Pat<(v2i64 (bitconvert f128:$a)), (retype $a)>;
defm : MathCalls<f128, "f128">;
foreach s = sizes in {
  defvar RC = !if(s.L, VR256, XMM);
  def s.Prefix # "CVTPH2PS" : AVX<Code<"cvtph2ps", 0x66, 0x13, 0x38>, (outs RC:$dst), (ins XMM:$a), "$a, $dst",
                                  (vex s.L, $dst, 0, $a), HasF16C>;
  def s.Prefix # "CVTPS2PH" : AVX<CodeImm<"cvtps2ph", 0x66, 0x1D, 0x3A>, (outs XMM:$dst), (ins RC:$a), "$a, $dst",
                                  (vex s.L, $a, 0, $dst), HasF16C>;
}
def : Pat<(f32 (fpextend f16:$a)), (CVTPH2PS $a)>;
def : Pat<(f16 (fpround f32:$a)), (CVTPS2PH $a, 4)>;
def : Pat<(v4f32 (fpextend_low v8f16:$a)), (CVTPH2PS $a)>;
def : Pat<(v8f16 (fpround_low v4f32:$a)), (CVTPS2PH $a, 4)>;
def : Pat<(v8f32 (fpextend v8f16:$a)), (YCVTPH2PS $a)>;
def : Pat<(v8f16 (fpround v8f32:$a)), (YCVTPS2PH $a, 4)>;

// Fused multiplication and addition. The 213 form overwrites a factor, and the 231 form the addend.
def X86fnmadd : SDNode<SDTFPTernOp>;
def X86fmsub  : SDNode<SDTFPTernOp>;
class Fused<string mnemonic, int opcode, Precision f, RegisterClass RC, int long, dag last>
  : AVX<Code<mnemonic, 0x66, opcode, 0x38, w = f.Integer.W>, (outs RC:$dst), !con((ins RC:$a, RC:$b), last),
        "$c, $b, $dst", (vex long, $dst, $b, $c), HasFMA>, Tied;
multiclass FusedForms<string stem, int opcode, SDNode operation, Precision f, RegisterClass RC, ValueType type> {
  defvar suffix = !if(type.Lanes, f.Packed, f.Scalar);
  defvar first = !add(opcode, !if(type.Lanes, 0, 1));
  defvar long = !eq(RC, VR256);
  def f213 : Fused<stem # "213" # suffix, first, f, RC, long, (ins RC:$c)> { let isCommutable = true; }
  def f231 : Fused<stem # "231" # suffix, !add(first, 0x10), f, RC, long, (ins RC:$c)>;
  def m231 : Fused<stem # "231" # suffix, !add(first, 0x10), f, RC, long, (ins mem:$c)>, Loads;
  defvar m231 = !cast<Instruction>(NAME # "m231");
  def : Pat<(operation type:$a, (load addr:$p), $c), (m231 $c, $a, $p)>;
  def : Pat<(operation (load addr:$p), type:$a, $c), (m231 $c, $a, $p)>;
  def : Pat<(operation type:$a, $b, $c), (!cast<Instruction>(NAME # "f231") $c, $a, $b)>,
      If<[{ dag[c].uses == 1 && !dag.is_floating(c) }]>, Requires<[HasFMA]>;
  def : Pat<(operation type:$a, $b, $c), (!cast<Instruction>(NAME # "f213") $a, $b, $c)>;
}
foreach f = precisions in
  foreach position = 0...2 in {
    defvar type = !listconcat(f.Types, [f.Type]);
    defvar RC = [VR128, VR256, f.Class][position];
    defvar T = type[position];
    defvar name = !toupper(!cast<string>(T));
    defm FMADD_ # name : FusedForms<"fmadd", 0xA8, fma, f, RC, T>;
    defm FMSUB_ # name : FusedForms<"fmsub", 0xAA, X86fmsub, f, RC, T>;
    defm FNMADD_ # name : FusedForms<"fnmadd", 0xAC, X86fnmadd, f, RC, T>;
    let Predicates = [HasFMA] in
      foreach node = [fma, fmuladd] in {
        def : Combine<(node (fneg T:$a), $b, $c), (X86fnmadd $a, $b, $c)>;
        def : Combine<(node T:$a, $b, (fneg $c)), (X86fmsub $a, $b, $c)>;
      }
  }
