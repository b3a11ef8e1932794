// Floating point, and vectors of 128 bits. Vector loads are never folded, as those forms need aligned addresses.

class SSE<dag outputs, dag inputs, string mnemonic, string text, int prefix, int opcode, dag operands,
          list<dag> immediate = [], int map = 0x0F, int w = 0>
  : Inst<outputs, inputs, mnemonic # "\t" # text, [!con((modrm prefix, w, map, opcode), operands)] # immediate>;
class SSEUnary<RegisterClass result, RegisterClass source, string mnemonic, int prefix, int opcode, int w = 0>
  : SSE<(outs result:$dst), (ins source:$a), mnemonic, "$a, $dst", prefix, opcode, (modrm $dst, $a), [], 0x0F, w>;
class SSEBinary<RegisterClass RC, string mnemonic, int prefix, int opcode, int map = 0x0F>
  : SSE<(outs RC:$dst), (ins RC:$a, RC:$b), mnemonic, "$b, $dst", prefix, opcode, (modrm $dst, $b), [], map>, Tied;
class SSEOperation<RegisterClass RC, ValueType type, SDNode operation, string mnemonic, int prefix, int opcode,
                   int map = 0x0F> : SSEBinary<RC, mnemonic, prefix, opcode, map> {
  let Pattern = [(set RC:$dst, (operation type:$a, $b))];
  let isCommutable = !not(!empty(!filter(property, operation.Properties, !eq(property, SDNPCommutative))));
}
class SSEWithImmediate<RegisterClass result, RegisterClass source, string mnemonic, int prefix, int opcode,
                       int map = 0x0F>
  : SSE<(outs result:$dst), (ins source:$a, u8imm:$imm), mnemonic, "$imm, $a, $dst", prefix, opcode, (modrm $dst, $a),
        withImmediate, map>;

def MOVAPSrr : SSEUnary<XMM, XMM, "movaps", 0, 0x28>;
multiclass LoadAndStore<RegisterClass RC, string mnemonic, int prefix> {
  def rm : SSE<(outs RC:$dst), (ins mem:$p), mnemonic, "$p, $dst", prefix, 0x10, (modrm $dst, $p)>, Loads {
    let Pattern = [(set RC:$dst, (load addr:$p))];
  }
  def mr : SSE<(outs), (ins mem:$p, RC:$a), mnemonic, "$a, $p", prefix, 0x11, (modrm $a, $p)>, Stores {
    let Pattern = [(store RC:$a, addr:$p)];
  }
  def : Moves<RC, (MOVAPSrr $dst, $src), (!cast<Instruction>(NAME # "mr") inSlot, $reg),
              (!cast<Instruction>(NAME # "rm") $reg, inSlot)>;
}
defm MOVSS : LoadAndStore<FR32, "movss", 0xF3>;
defm MOVSD : LoadAndStore<FR64, "movsd", 0xF2>;
defm MOVUPS : LoadAndStore<VR128, "movups", 0>;
def : Moves<XMM, (MOVAPSrr $dst, $src), (MOVUPSmr inSlot, $reg), (MOVUPSrm $reg, inSlot)>;
def : Moves<FR128, (MOVAPSrr $dst, $src), (MOVUPSmr inSlot, $reg), (MOVUPSrm $reg, inSlot)>;
def : Pat<(f128 (load addr:$p)), (retype (MOVUPSrm $p))>;
def : Pat<(store f128:$a, addr:$p), (MOVUPSmr $p, (retype $a))>;
def : Pat<(f128 (bitconvert v2i64:$a)), (retype $a)>;
def : Pat<(v2i64 (bitconvert f128:$a)), (retype $a)>;
defm : MathCalls<f128, "f128">;

// Logic on the bits of floats.
def X86fand : SDNode<SDTFPBinOp, [SDNPCommutative]>;
def X86for  : SDNode<SDTFPBinOp, [SDNPCommutative]>;
def X86fxor : SDNode<SDTFPBinOp, [SDNPCommutative]>;
multiclass Logic<string mnemonic, int opcode, SDNode onIntegers, SDNode onFloats> {
  def "" : SSEBinary<XMM, mnemonic, 0, opcode> {
    let Pattern = [(set XMM:$dst, (onIntegers $a, $b)), (set XMM:$dst, (onFloats $a, $b))];
    let isCommutable = true;
  }
}
defm ANDPS : Logic<"andps", 0x54, and, X86fand>;
defm ORPS  : Logic<"orps", 0x56, or, X86for>;
defm XORPS : Logic<"xorps", 0x57, xor, X86fxor>;
defvar signBit = [{ 1 << (bits - 1) }];
defvar allButSign = [{ !(1 << (bits - 1)) }];
let Condition = Guard<[{ matches!(bits, 32 | 64) }]> in {
  def : Expand<(fneg XMM:$x), (X86fxor $x, signBit)>;
  def : Expand<(fabs XMM:$x), (X86fand $x, allButSign)>;
  def : Expand<(fcopysign XMM:$a, $b), (X86for (X86fand $a, allButSign), (X86fand $b, signBit))>;
}

def PCMPEQD : SSEBinary<VR128, "pcmpeqd", 0x66, 0x76>;
def ZERO : Pseudo<(outs XMM:$dst), (ins), [(XORPS $dst, $dst, $dst)]>;
def ONES : Pseudo<(outs VR128:$dst), (ins), [(PCMPEQD $dst, $dst, $dst)]>;
def : Pat<(fpimm), (ZERO)>, If<[{ dag.splat_value(root) == Some(0) }]>;
def : Pat<(VR128 (wide_imm)), (ZERO)>, If<[{ dag.splat_value(root) == Some(0) }]>;
def : Pat<(VR128 (wide_imm)), (ONES)>, If<[{ dag.splat_value(root) == Some(-1) }]>;

class Precision<string letter, RegisterClass class_, ValueType vector, Width integer, int scalarPrefix,
                int packedPrefix> {
  string Scalar = "s" # letter;
  string Packed = "p" # letter;
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  ValueType Vector = vector;
  Width Integer = integer;
  int ScalarPrefix = scalarPrefix;
  int PackedPrefix = packedPrefix;
}
def Single : Precision<"s", FR32, v4f32, Long, 0xF3, 0>;
def Double : Precision<"d", FR64, v2f64, Quad, 0xF2, 0x66>;
defvar precisions = [Single, Double];

multiclass FloatArithmetic<string stem, int opcode, SDNode operation> {
  foreach f = precisions in {
    defvar scalar = NAME # !toupper(f.Scalar);
    def scalar # "rr" : SSEOperation<f.Class, f.Type, operation, stem # f.Scalar, f.ScalarPrefix, opcode>;
    def scalar # "rm" : SSE<(outs f.Class:$dst), (ins f.Class:$a, mem:$p), stem # f.Scalar, "$p, $dst", f.ScalarPrefix,
                            opcode, (modrm $dst, $p)>, Tied, Loads {
      let Pattern = [(set f.Class:$dst, (operation $a, (load addr:$p)))];
    }
    def : SpillForm<(!cast<Instruction>(scalar # "rr") $dst, $a, slot:$slot),
                    (!cast<Instruction>(scalar # "rm") $dst, $a, inSlot)>;
    def NAME # !toupper(f.Packed) : SSEOperation<VR128, f.Vector, operation, stem # f.Packed, f.PackedPrefix, opcode>;
  }
}
defm ADD : FloatArithmetic<"add", 0x58, fadd>;
defm MUL : FloatArithmetic<"mul", 0x59, fmul>;
defm SUB : FloatArithmetic<"sub", 0x5C, fsub>;
defm DIV : FloatArithmetic<"div", 0x5E, fdiv>;

class Rounding<SDNode operation, int mode> {
  SDNode Operation = operation;
  int Mode = mode;
}
defvar roundings = [Rounding<froundeven, 8>, Rounding<ffloor, 9>, Rounding<fceil, 10>, Rounding<ftrunc, 11>,
                    Rounding<frint, 4>, Rounding<fnearbyint, 12>];

foreach f = precisions in {
  defvar RC = f.Class;
  defvar S = !toupper(f.Scalar);
  def SQRT # S : SSEUnary<RC, RC, "sqrt" # f.Scalar, f.ScalarPrefix, 0x51> {
    let Pattern = [(set RC:$dst, (fsqrt $a))];
  }
  def SQRT # !toupper(f.Packed) : SSEUnary<VR128, VR128, "sqrt" # f.Packed, f.PackedPrefix, 0x51> {
    let Pattern = [(set VR128:$dst, (fsqrt f.Vector:$a))];
  }
  def MIN # S : SSEBinary<RC, "min" # f.Scalar, f.ScalarPrefix, 0x5D> {
    let Pattern = [(set RC:$dst, (select (setolt $a, $b), $a, $b))];
  }
  def MAX # S : SSEBinary<RC, "max" # f.Scalar, f.ScalarPrefix, 0x5F> {
    let Pattern = [(set RC:$dst, (select (setogt $a, $b), $a, $b))];
  }
  def ROUND # S : SSEWithImmediate<RC, RC, "round" # f.Scalar, 0x66, !add(0x0A, f.Integer.W), 0x3A>,
                  Requires<[HasSSE41]>;
  foreach rounding = roundings in
    def : Pat<(rounding.Operation RC:$a), (!cast<Instruction>("ROUND" # S) $a, rounding.Mode)>;

  foreach w = legalWidths in {
    def CVTT # S # "2SI" # w.Bits : SSEUnary<w.Class, RC, "cvtt" # f.Scalar # "2si", f.ScalarPrefix, 0x2C, w.W> {
      let Pattern = [(set w.Class:$dst, (fp_to_sint $a))];
    }
    // It keeps the rest of its output, so it would wait for whatever wrote that last.
    defvar toFloat = "CVTSI" # w.Bits # "2" # S;
    def toFloat : SSE<(outs RC:$dst), (ins RC:$a, w.Class:$b), "cvtsi2" # f.Scalar # w.Suffix, "$b, $dst",
                      f.ScalarPrefix, 0x2A, (modrm $dst, $b), [], 0x0F, w.W>, Tied;
    def : Pat<(f.Type (sint_to_fp w.Class:$b)), (!cast<Instruction>(toFloat) (ZERO), $b)>;
  }

  defvar i = f.Integer;
  defvar move = !if(i.W, "movq", "movd");
  def TOXMM # i.Bits : SSEUnary<XMM, i.Class, move, 0x66, 0x6E, i.W> {
    let Pattern = [(set XMM:$dst, (f.Type (bitconvert $a)))];
  }
  def FROMXMM # i.Bits : SSE<(outs i.Class:$dst), (ins XMM:$a), move, "$a, $dst", 0x66, 0x7E, (modrm $a, $dst), [],
                             0x0F, i.W> {
    let Pattern = [(set i.Class:$dst, (bitconvert f.Type:$a))];
  }
}
def : Moves<FR16, (MOVAPSrr $dst, $src), (MOVSSmr inSlot, $reg), (MOVSSrm $reg, inSlot)>;
def : Pat<(FR16 (bits_to_float i32:$a)), (TOXMM32 $a)>;
def : Pat<(i32 (float_to_bits FR16:$a)), (FROMXMM32 $a)>;
def : Pat<(FR16 (load addr:$p)), (TOXMM32 (MOVZX16to32m $p))>;
def : Pat<(store FR16:$a, addr:$p), (MOV16mr $p, (FROMXMM32 $a))>;
def CVTSS2SD : SSEUnary<FR64, FR32, "cvtss2sd", 0xF3, 0x5A> { let Pattern = [(set FR64:$dst, (fpextend $a))]; }
def CVTSD2SS : SSEUnary<FR32, FR64, "cvtsd2ss", 0xF2, 0x5A> { let Pattern = [(set FR32:$dst, (fpround $a))]; }
def CVTDQ2PS : SSEUnary<VR128, VR128, "cvtdq2ps", 0, 0x5B> {
  let Pattern = [(set VR128:$dst, (v4f32 (sint_to_fp v4i32:$a)))];
}
def CVTTPS2DQ : SSEUnary<VR128, VR128, "cvttps2dq", 0xF3, 0x5B> {
  let Pattern = [(set VR128:$dst, (v4i32 (fp_to_sint v4f32:$a)))];
}

// Vectors of integers.
class Packed<string mnemonic, int opcode, SDNode operation, ValueType type, int map = 0x0F>
  : SSEOperation<VR128, type, operation, mnemonic, 0x66, opcode, map>;
def PADDB   : Packed<"paddb", 0xFC, add, v16i8>;
def PADDW   : Packed<"paddw", 0xFD, add, v8i16>;
def PADDD   : Packed<"paddd", 0xFE, add, v4i32>;
def PADDQ   : Packed<"paddq", 0xD4, add, v2i64>;
def PSUBB   : Packed<"psubb", 0xF8, sub, v16i8>;
def PSUBW   : Packed<"psubw", 0xF9, sub, v8i16>;
def PSUBD   : Packed<"psubd", 0xFA, sub, v4i32>;
def PSUBQ   : Packed<"psubq", 0xFB, sub, v2i64>;
def PADDSB  : Packed<"paddsb", 0xEC, saddsat, v16i8>;
def PADDSW  : Packed<"paddsw", 0xED, saddsat, v8i16>;
def PADDUSB : Packed<"paddusb", 0xDC, uaddsat, v16i8>;
def PADDUSW : Packed<"paddusw", 0xDD, uaddsat, v8i16>;
def PSUBSB  : Packed<"psubsb", 0xE8, ssubsat, v16i8>;
def PSUBSW  : Packed<"psubsw", 0xE9, ssubsat, v8i16>;
def PSUBUSB : Packed<"psubusb", 0xD8, usubsat, v16i8>;
def PSUBUSW : Packed<"psubusw", 0xD9, usubsat, v8i16>;
def PMULLW  : Packed<"pmullw", 0xD5, mul, v8i16>;
def PMINUB  : Packed<"pminub", 0xDA, umin, v16i8>;
def PMAXUB  : Packed<"pmaxub", 0xDE, umax, v16i8>;
def PMINSW  : Packed<"pminsw", 0xEA, smin, v8i16>;
def PMAXSW  : Packed<"pmaxsw", 0xEE, smax, v8i16>;
let Predicates = [HasSSE41] in {
  def PMULLD : Packed<"pmulld", 0x40, mul, v4i32, 0x38>;
  def PMINSD : Packed<"pminsd", 0x39, smin, v4i32, 0x38>;
  def PMAXSD : Packed<"pmaxsd", 0x3D, smax, v4i32, 0x38>;
  def PMINUD : Packed<"pminud", 0x3B, umin, v4i32, 0x38>;
  def PMAXUD : Packed<"pmaxud", 0x3F, umax, v4i32, 0x38>;
}

class PackedShift<string mnemonic, int opcode, int digit, SDNode operation, ValueType type>
  : SSE<(outs VR128:$dst), (ins VR128:$a, u8imm:$imm), mnemonic, "$imm, $dst", 0x66, opcode, (modrm digit, $dst),
        withImmediate>, Tied {
  let Pattern = [(set VR128:$dst, (operation type:$a, imm:$imm))];
}
def PSLLW : PackedShift<"psllw", 0x71, 6, shl_lanes, v8i16>;
def PSLLD : PackedShift<"pslld", 0x72, 6, shl_lanes, v4i32>;
def PSLLQ : PackedShift<"psllq", 0x73, 6, shl_lanes, v2i64>;
def PSRLW : PackedShift<"psrlw", 0x71, 2, srl_lanes, v8i16>;
def PSRLD : PackedShift<"psrld", 0x72, 2, srl_lanes, v4i32>;
def PSRLQ : PackedShift<"psrlq", 0x73, 2, srl_lanes, v2i64>;
def PSRAW : PackedShift<"psraw", 0x71, 4, sra_lanes, v8i16>;
def PSRAD : PackedShift<"psrad", 0x72, 4, sra_lanes, v4i32>;

// Lanes.
def : Pat<(VR128 (bitconvert VR128:$a)), (retype $a)>;
def PUNPCKLBW  : Packed<"punpcklbw", 0x60, interleave_low, v16i8>;
def PUNPCKLWD  : Packed<"punpcklwd", 0x61, interleave_low, v8i16>;
def PUNPCKLDQ  : Packed<"punpckldq", 0x62, interleave_low, v4i32>;
def PUNPCKLQDQ : Packed<"punpcklqdq", 0x6C, interleave_low, v2i64>;
def UNPCKLPS : SSEOperation<VR128, v4f32, interleave_low, "unpcklps", 0, 0x14>;
def UNPCKLPD : SSEOperation<VR128, v2f64, interleave_low, "unpcklpd", 0x66, 0x14>;
def PSHUFD : SSEWithImmediate<XMM, VR128, "pshufd", 0x66, 0x70>;
def PEXTRW : SSEWithImmediate<GR32, VR128, "pextrw", 0x66, 0xC5> {
  let Pattern = [(set GR32:$dst, (extractelt v8i16:$a, imm:$imm))];
}

foreach type = [v16i8, v8i16, v4i32] in
  def : Pat<(type (scalar_to_vector i32:$a)), (TOXMM32 $a)>;
def : Pat<(v2i64 (scalar_to_vector i64:$a)), (TOXMM64 $a)>;
def : Pat<(v4i32 (splat i32:$a)), (PSHUFD (TOXMM32 $a), 0)>;
def : Pat<(v2i64 (splat i64:$a)), (PSHUFD (TOXMM64 $a), 0x44)>;
foreach f = precisions in {
  defvar integers = !if(f.Integer.W, v2i64, v4i32);
  defvar toInteger = !cast<Instruction>("FROMXMM" # f.Integer.Bits);
  defvar toFirst = (PSHUFD $a, !if(f.Integer.W, [{ 4 + lane * 10 }], [{ lane }]));
  def : Pat<(f.Vector (scalar_to_vector $a)), (retype $a)>;
  def : Pat<(extractelt f.Vector:$a, 0), (retype $a)>;
  def : Pat<(extractelt f.Vector:$a, imm:$lane), toFirst>;
  def : Pat<(extractelt integers:$a, 0), (toInteger $a)>;
  def : Pat<(extractelt integers:$a, imm:$lane), (toInteger toFirst)>;
}
// The bits above a lane are undefined, so a byte is its word, shifted or not.
def : Pat<(extractelt v16i8:$a, imm:$lane), (PEXTRW $a, [{ lane / 2 }])>, If<[{ lane % 2 == 0 }]>;
def : Pat<(extractelt v16i8:$a, imm:$lane), (SHR32ri (PEXTRW $a, [{ lane / 2 }]), [{ lane % 2 * 8 }])>;
