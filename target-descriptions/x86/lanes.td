// Moving lanes. An instruction on 256 bits does the same in each half, unless a comment says otherwise.

def : Pat<(VR128 (bitconvert VR128:$a)), (retype $a)>;
def : Pat<(VR256 (bitconvert VR256:$a)), (retype $a)>;
def : Expand<(shuffle $a, $b, $lanes), (rust [{ hooks::shuffle(dag, root) }])>;

// Each of these nodes is its instruction, whatever the type of the lanes.
class WithImmediate<int sources>
  : SDNode<SDTVector<!add(sources, 1), [SDTCisSameAs<0, 1>, SDTCisSameAs<0, sources>, SDTCisPtrTy<!add(sources, 1)>]>> {
  let ConstantOperands = [sources];
}
foreach name = ["low_words", "high_words", "bytes_up", "bytes_down", "qwords"] in
  def X86 # name : WithImmediate<1>;
foreach name = ["shufps", "shufpd", "blend_dwords", "blend_words", "halves"] in
  def X86 # name : WithImmediate<2>;
foreach name = ["unpack_low", "unpack_high", "lookup"] in
  def X86 # name : SDNode<SDTVecBinOp>;
def X86permute : SDNode<SDTVector<2, [SDTCisSameAs<0, 1>, SDTCisVT<2, v8i32>]>>;

multiclass Permutes<SDNode operation> {
  foreach s = sizes in
    def : Pat<(operation s.Class:$a, imm:$imm), (!cast<Instruction>(s.Prefix # NAME) $a, $imm)>;
}
multiclass Mixes<Code c, SDNode operation, Predicate wide> : VectorBinary<c, wide> {
  foreach s = sizes in
    def : Pat<(operation s.Class:$a, $b, imm:$imm), (!cast<Instruction>(s.Prefix # NAME) $a, $b, $imm)>;
}
defm PSHUFD  : VectorUnary<CodeImm<"pshufd", 0x66, 0x70>, HasAVX2>, Permutes<X86dwords>;
defm PSHUFLW : VectorUnary<CodeImm<"pshuflw", 0xF2, 0x70>, HasAVX2>, Permutes<X86low_words>;
defm PSHUFHW : VectorUnary<CodeImm<"pshufhw", 0xF3, 0x70>, HasAVX2>, Permutes<X86high_words>;
defm PSLLDQ  : ShiftByImmediate<CodeImm<"pslldq", 0x66, 0x73>, 7>, Permutes<X86bytes_up>;
defm PSRLDQ  : ShiftByImmediate<CodeImm<"psrldq", 0x66, 0x73>, 3>, Permutes<X86bytes_down>;
defm SHUFPS  : Mixes<CodeImm<"shufps", 0, 0xC6>, X86shufps, HasAVX>;
defm SHUFPD  : Mixes<CodeImm<"shufpd", 0x66, 0xC6>, X86shufpd, HasAVX>;
defm BLENDPSi : Mixes<CodeImm<"blendps", 0x66, 0x0C, 0x3A, [HasSSE41]>, X86blend_dwords, HasAVX>;
defm PBLENDW : Mixes<CodeImm<"pblendw", 0x66, 0x0E, 0x3A, [HasSSE41]>, X86blend_words, HasAVX2>;

defm PSHUFB : Packed<Code<"pshufb", 0x66, 0x00, 0x38, [HasSSSE3]>, lookup_bytes, Bytes, [Xmm]>,
    Selects<X86lookup, Bytes.Types, [Ymm]>;
defm PALIGNR : SSEBinary<CodeImm<"palignr", 0x66, 0x0F, 0x3A, [HasSSSE3]>, VR128, (ins VR128:$b)>;
def : Pat<(slide VR128:$a, $b, imm:$lane), (PALIGNR $b, $a, [{ lane * i64::from(bits / 8) }])>;

multiclass Unpacks<string stem, string suffix, int prefix, int low, int high, Lane lane> {
  defm NAME # "L" : Packed<Code<stem # "l" # suffix, prefix, low>, interleave_low, lane, [Xmm]>,
      Selects<X86unpack_low, lane.Types, [Ymm]>;
  defm NAME # "H" : Packed<Code<stem # "h" # suffix, prefix, high>, interleave_high, lane, [Xmm]>,
      Selects<X86unpack_high, lane.Types, [Ymm]>;
}
defm UNPACKB  : Unpacks<"punpck", "bw", 0x66, 0x60, 0x68, Bytes>;
defm UNPACKW  : Unpacks<"punpck", "wd", 0x66, 0x61, 0x69, Words>;
defm UNPACKD  : Unpacks<"punpck", "dq", 0x66, 0x62, 0x6A, Dwords>;
defm UNPACKQ  : Unpacks<"punpck", "qdq", 0x66, 0x6C, 0x6D, Qwords>;
defm UNPACKPS : Unpacks<"unpck", "ps", 0, 0x14, 0x15, Single>;
defm UNPACKPD : Unpacks<"unpck", "pd", 0x66, 0x14, 0x15, Double>;

// Packing saturates, so each lane is first made its own extension. In a mask it is that already.
defm PACKSSWB : SSEBinary<Code<"packsswb", 0x66, 0x63>, VR128, (ins VR128:$b)>;
defm PACKSSDW : SSEBinary<Code<"packssdw", 0x66, 0x6B>, VR128, (ins VR128:$b)>;
def ArePairsOfMasks : Guard<[{ [a, b].iter().all(|&source| hooks::is_mask(dag, source, 2 * bits, 6)) }]>;
multiclass Packs<ValueType type, Instruction pack, Instruction up, Instruction down> {
  defvar n = type.Width;
  def : Pat<(even_lanes type:$a, $b), (pack $a, $b)>, When<ArePairsOfMasks>;
  def : Pat<(even_lanes type:$a, $b), (pack (down (up $a, n), n), (down (up $b, n), n))>;
  def : Pat<(odd_lanes type:$a, $b), (pack (down $a, n), (down $b, n))>;
}
defm : Packs<v16i8, PACKSSWB, PSLLW, PSRAW>;
defm : Packs<v8i16, PACKSSDW, PSLLD, PSRAD>;

// These cross between the halves.
def VEXTRACTF128 : AVX<CodeImm<"extractf128", 0x66, 0x19, 0x3A>, (outs VR128:$dst), (ins VR256:$a), "$a, $dst",
                       (vex 1, $a, 0, $dst)>;
def VINSERTF128 : AVXBinary<CodeImm<"insertf128", 0x66, 0x18, 0x3A>, Ymm, HasAVX, (ins VR128:$b)>;
def VPERM2F128 : AVXBinary<CodeImm<"perm2f128", 0x66, 0x06, 0x3A>, Ymm, HasAVX>;
def VPERMD : AVXBinary<Code<"permd", 0x66, 0x36, 0x38>, Ymm, HasAVX2>;
def VPERMQ : AVX<CodeImm<"permq", 0x66, 0x00, 0x3A, w = 1>, (outs VR256:$dst), (ins VR256:$a), "$a, $dst",
                 (vex 1, $dst, 0, $a), HasAVX2>;
def : Pat<(VR128 (low_half VR256:$a)), (retype $a)>;
def : Pat<(high_half VR256:$a), (VEXTRACTF128 $a, 1)>;
def : Pat<(VR256 (concat VR128:$a, undef)), (retype $a)>;
def : Pat<(concat VR128:$a, $b), (VINSERTF128 (retype $a), $b, 1)>;
def : Pat<(X86halves $a, $b, imm:$imm), (VPERM2F128 $a, $b, $imm)>;
def : Pat<(X86permute $a, $lanes), (VPERMD $lanes, $a)>;
def : Pat<(X86qwords $a, imm:$imm), (VPERMQ $a, $imm)>;

// From scalars.
multiclass Splats<int opcode, list<Lane> lanes, dag first> {
  defvar c = Code<"pbroadcast" # lanes[0].Letter, 0x66, opcode, 0x38>;
  foreach s = sizes in {
    defvar name = s.Prefix # "BROADCAST" # NAME;
    def name : AVX<c, (outs s.Class:$dst), (ins XMM:$a), "$a, $dst", (vex s.L, $dst, 0, $a), HasAVX2>;
    def : Pat<(lanes[0].Types[s.L] (splat $a)), (!cast<Instruction>(name) first)>;
    foreach f = !tail(lanes) in {
      def name # "m" : AVX<c, (outs s.Class:$dst), (ins mem:$p), "$p, $dst", (vex s.L, $dst, 0, $p), HasAVX2>, Loads;
      def : Pat<(f.Types[s.L] (splat $a)), (!cast<Instruction>(name) $a)>;
      foreach lane = lanes in
        def : Pat<(lane.Types[s.L] (splat (load addr:$p))), (!cast<Instruction>(name # "m") $p)>;
    }
  }
}
defm B : Splats<0x78, [Bytes], (TOXMM32 $a)>;
defm W : Splats<0x79, [Words], (TOXMM32 $a)>;
defm D : Splats<0x58, [Dwords, Single], (TOXMM32 $a)>;
defm Q : Splats<0x59, [Qwords, Double], (TOXMM64 $a)>;
def : Pat<(v16i8 (splat $a)), (PSHUFD (TOXMM32 (IMUL32ri (MOVZX8to32r $a), 0x01010101)), 0)>;
def : Pat<(v8i16 (splat $a)), (PSHUFD (PSHUFLW (TOXMM32 $a), 0), 0)>;
def : Pat<(v4i32 (splat $a)), (PSHUFD (TOXMM32 $a), 0)>;
def : Pat<(v2i64 (splat $a)), (PSHUFD (TOXMM64 $a), 0x44)>;
def : Pat<(v4f32 (splat $a)), (PSHUFD (retype $a), 0)>;
def : Pat<(v2f64 (splat $a)), (PSHUFD (retype $a), 0x44)>;

foreach type = [v16i8, v8i16, v4i32] in
  def : Pat<(type (scalar_to_vector i32:$a)), (TOXMM32 $a)>;
def : Pat<(v2i64 (scalar_to_vector i64:$a)), (TOXMM64 $a)>;

defm PINSRB : SSEBinary<CodeImm<"pinsrb", 0x66, 0x20, 0x3A, [HasSSE41]>, VR128, (ins GR32:$b)>;
defm PINSRW : SSEBinary<CodeImm<"pinsrw", 0x66, 0xC4>, VR128, (ins GR32:$b)>;
defm PINSRD : SSEBinary<CodeImm<"pinsrd", 0x66, 0x22, 0x3A, [HasSSE41]>, VR128, (ins GR32:$b)>;
defm PINSRQ : SSEBinary<CodeImm<"pinsrq", 0x66, 0x22, 0x3A, [HasSSE41], 1>, VR128, (ins GR64:$b)>;
defm INSERTPS : SSEBinary<CodeImm<"insertps", 0x66, 0x21, 0x3A, [HasSSE41]>, VR128, (ins FR32:$b)>;
foreach lane = [Bytes, Words, Dwords, Qwords] in
  def : Pat<(insertelt lane.Types[0]:$a, $b, imm:$lane),
            (!cast<Instruction>("PINSR" # !toupper(lane.Letter)) $a, $b, $lane)>;
def : Pat<(insertelt v4f32:$a, $b, imm:$lane), (INSERTPS $a, $b, [{ lane << 4 }])>;

// To scalars.
defm PEXTRB : SSEOutward<CodeImm<"pextrb", 0x66, 0x14, 0x3A, [HasSSE41]>, GR32>;
defm PEXTRW : SSEUnary<CodeImm<"pextrw", 0x66, 0xC5>, GR32, (ins VR128:$a)>;
defm PEXTRD : SSEOutward<CodeImm<"pextrd", 0x66, 0x16, 0x3A, [HasSSE41]>, GR32>;
defm PEXTRQ : SSEOutward<CodeImm<"pextrq", 0x66, 0x16, 0x3A, [HasSSE41], 1>, GR64>;
foreach lane = [Bytes, Words, Dwords, Qwords] in
  def : Pat<(extractelt lane.Types[0]:$a, imm:$lane), (!cast<Instruction>("PEXTR" # !toupper(lane.Letter)) $a, $lane)>;
foreach f = precisions in {
  defvar floats = f.Types[0];
  defvar integers = f.Masks.Types[0];
  defvar toInteger = !cast<Instruction>("FROMXMM" # f.Integer.Bits);
  defvar toFirst = (PSHUFD $a, !if(f.Integer.W, [{ 4 + lane * 10 }], [{ lane }]));
  defvar move = "MOV" # !toupper(f.Scalar);
  def : Pat<(floats (scalar_to_vector $a)), (retype $a)>;
  def : Pat<(extractelt floats:$a, 0), (retype $a)>;
  def : Pat<(extractelt floats:$a, imm:$lane), (retype toFirst)>;
  def : Pat<(extractelt integers:$a, 0), (toInteger $a)>;
  def : Pat<(extractelt integers:$a, imm:$lane), (toInteger toFirst)>;
  def : Pat<(integers (scalar_to_vector (load addr:$p))), (retype (!cast<Instruction>(move # "rm") $p))>;
  def : Pat<(store (extractelt integers:$a, 0), addr:$p), (!cast<Instruction>(move # "mr") $p, (retype $a))>;
}
// The bits above a lane are undefined, so a byte is its word, shifted or not.
def : Pat<(extractelt v16i8:$a, imm:$lane), (PEXTRW $a, [{ lane / 2 }])>, If<[{ lane % 2 == 0 }]>;
def : Pat<(extractelt v16i8:$a, imm:$lane), (SHR32ri (PEXTRW $a, [{ lane / 2 }]), [{ lane % 2 * 8 }])>;
