// Arithmetic on vectors of integers.

multiclass Integers<string stem, int opcode, SDNode operation, Lane lane, list<Predicate> needs = []>
  : Packed<Code<stem # lane.Letter, 0x66, opcode, !if(!empty(needs), 0x0F, 0x38), needs>, operation, lane>;
defm PADDB   : Integers<"padd", 0xFC, add, Bytes>;
defm PADDW   : Integers<"padd", 0xFD, add, Words>;
defm PADDD   : Integers<"padd", 0xFE, add, Dwords>;
defm PADDQ   : Integers<"padd", 0xD4, add, Qwords>;
defm PSUBB   : Integers<"psub", 0xF8, sub, Bytes>;
defm PSUBW   : Integers<"psub", 0xF9, sub, Words>;
defm PSUBD   : Integers<"psub", 0xFA, sub, Dwords>;
defm PSUBQ   : Integers<"psub", 0xFB, sub, Qwords>;
defm PADDSB  : Integers<"padds", 0xEC, saddsat, Bytes>;
defm PADDSW  : Integers<"padds", 0xED, saddsat, Words>;
defm PADDUSB : Integers<"paddus", 0xDC, uaddsat, Bytes>;
defm PADDUSW : Integers<"paddus", 0xDD, uaddsat, Words>;
defm PSUBSB  : Integers<"psubs", 0xE8, ssubsat, Bytes>;
defm PSUBSW  : Integers<"psubs", 0xE9, ssubsat, Words>;
defm PSUBUSB : Integers<"psubus", 0xD8, usubsat, Bytes>;
defm PSUBUSW : Integers<"psubus", 0xD9, usubsat, Words>;
defm PMULLW  : Integers<"pmull", 0xD5, mul, Words>;
defm PMULLD  : Integers<"pmull", 0x40, mul, Dwords, [HasSSE41]>;
defm PMULHW  : Integers<"pmulh", 0xE5, mulhs, Words>;
defm PMULHUW : Integers<"pmulhu", 0xE4, mulhu, Words>;
defm PMINSB  : Integers<"pmins", 0x38, smin, Bytes, [HasSSE41]>;
defm PMINSW  : Integers<"pmins", 0xEA, smin, Words>;
defm PMINSD  : Integers<"pmins", 0x39, smin, Dwords, [HasSSE41]>;
defm PMAXSB  : Integers<"pmaxs", 0x3C, smax, Bytes, [HasSSE41]>;
defm PMAXSW  : Integers<"pmaxs", 0xEE, smax, Words>;
defm PMAXSD  : Integers<"pmaxs", 0x3D, smax, Dwords, [HasSSE41]>;
defm PMINUB  : Integers<"pminu", 0xDA, umin, Bytes>;
defm PMINUW  : Integers<"pminu", 0x3A, umin, Words, [HasSSE41]>;
defm PMINUD  : Integers<"pminu", 0x3B, umin, Dwords, [HasSSE41]>;
defm PMAXUB  : Integers<"pmaxu", 0xDE, umax, Bytes>;
defm PMAXUW  : Integers<"pmaxu", 0x3E, umax, Words, [HasSSE41]>;
defm PMAXUD  : Integers<"pmaxu", 0x3F, umax, Dwords, [HasSSE41]>;
defm PCMPEQB : Integers<"pcmpeq", 0x74, mask_eq, Bytes>;
defm PCMPEQW : Integers<"pcmpeq", 0x75, mask_eq, Words>;
defm PCMPEQD : Integers<"pcmpeq", 0x76, mask_eq, Dwords>;
defm PCMPEQQ : Integers<"pcmpeq", 0x29, mask_eq, Qwords, [HasSSE41]>;
defm PCMPGTB : Integers<"pcmpgt", 0x64, mask_gt, Bytes>;
defm PCMPGTW : Integers<"pcmpgt", 0x65, mask_gt, Words>;
defm PCMPGTD : Integers<"pcmpgt", 0x66, mask_gt, Dwords>;
defm PCMPGTQ : Integers<"pcmpgt", 0x37, mask_gt, Qwords, [HasSSE42]>;

def ONES : Pseudo<(outs VR128:$dst), (ins), [(PCMPEQD $dst, $dst, $dst)]>;
def YONES : Pseudo<(outs VR256:$dst), (ins), [(YPCMPEQD $dst, $dst, $dst)]>, Requires<[HasAVX2]>;
def : Pat<(VR128 all_ones), (ONES)>;
def : Pat<(VR256 all_ones), (YONES)>;

defvar shortLanes = [Bytes, Words, Dwords];
foreach position = !range(shortLanes) in {
  defvar lane = shortLanes[position];
  defm PABS # !toupper(lane.Letter)
    : VectorUnary<Code<"pabs" # lane.Letter, 0x66, !add(0x1C, position), 0x38, [HasSSSE3]>, HasAVX2>,
      SelectsUnary<abs, lane.Types, lane.Types>;
}

// Products of the low halves of 64-bit lanes, from which the wider products are made.
def X86mul32 : SDNode<SDTIntBinOp, [SDNPCommutative]>;
defm PMULUDQ : Integers<"pmulud", 0xF4, X86mul32, Qwords>;
foreach type = Qwords.Types in
  def : Expand<(mul type:$a, $b),
               (add (X86mul32 $a, $b), (shl (add (X86mul32 (srl $a, 32), $b), (X86mul32 $a, (srl $b, 32))), 32))>,
      IfLegal<[X86mul32]>;
defvar evenProducts = (v4i32 (bitconvert (v2i64 (X86mul32 (bitconvert $a):$x, (bitconvert $b):$y))));
defvar oddProducts = (v4i32 (bitconvert (X86mul32 (srl $x, 32), (srl $y, 32))));
def X86dwords : SDNode<SDTVector<2, [SDTCisSameAs<0, 1>, SDTCisPtrTy<2>]>> { let ConstantOperands = [1]; }
def : Expand<(mul v4i32:$a, $b), (interleave_low (X86dwords evenProducts, 8), (X86dwords oddProducts, 8))>;
foreach s = sizes in {
  defvar wide = Qwords.Types[s.L];
  defvar even = (srl (wide (X86mul32 (bitconvert $a):$x, (bitconvert $b):$y)), 32);
  defvar odd = (and (X86mul32 (srl $x, 32), (srl $y, 32)), 0xFFFFFFFF00000000);
  def : Expand<(mulhu Dwords.Types[s.L]:$a, $b), (bitconvert (or even, odd))>;
}

// Comparisons of 64-bit lanes, by their halves. Where the upper ones are equal, the borrow from the lower decides.
defvar equalHalves = (v4i32 (mask_eq (bitconvert $a):$x, (bitconvert $b):$y));
def : Expand<(mask_eq v2i64:$a, $b), (bitconvert (and equalHalves:$equal, (X86dwords $equal, 0xB1)))>;
def : Expand<(mask_gt v2i64:$a, $b),
             (bitconvert (X86dwords (or (and equalHalves, (bitconvert (sub $b, $a))), (mask_gt $x, $y)), 0xF5))>;

// Shifts by a constant, by the low 64 bits of a register, and by each lane's own amount.
class ShiftByRegister : SDNode<SDTVector<2, [SDTCisSameAs<0, 1>, SDTCisVT<2, v2i64>]>>;
def X86shl : ShiftByRegister;
def X86srl : ShiftByRegister;
def X86sra : ShiftByRegister;
multiclass ShiftByImmediate<Code c, int digit> {
  def "" : SSE<c, (outs VR128:$dst), (ins VR128:$a), "$dst", (modrm digit, $dst)>, Tied;
  def V # NAME : AVX<c, (outs VR128:$dst), (ins VR128:$a), "$a, $dst", (vex 0, digit, $dst, $a)>;
  def Y # NAME : AVX<c, (outs VR256:$dst), (ins VR256:$a), "$a, $dst", (vex 1, digit, $dst, $a), HasAVX2>;
  defm "" : BecomesVex<c, (ops $dst, $a)>;
}
// `position` is 0 for words, and counts up from there.
multiclass PackedShift<string stem, SDNode operation, int digit, int opcode, int variable, Lane lane, int position> {
  defvar mnemonic = stem # lane.Letter;
  defvar byConstant = !cast<SDNode>(!cast<string>(operation) # "_lanes");
  defvar byRegister = !cast<SDNode>("X86" # !cast<string>(operation));
  defvar c = Code<mnemonic, 0x66, !add(opcode, position)>;
  defm "" : ShiftByImmediate<CodeImm<mnemonic, 0x66, !add(0x71, position)>, digit>;
  defm r : SSEBinary<c, VR128, (ins VR128:$b)>;
  def Y # NAME # "r" : AVXBinary<c, Ymm, HasAVX2, (ins VR128:$b)>;
  foreach s = sizes in {
    defvar type = lane.Types[s.L];
    defvar name = s.Prefix # NAME;
    def : Pat<(byConstant type:$a, imm:$n), (!cast<Instruction>(name) $a, $n)>;
    def : Pat<(byRegister type:$a, $n), (!cast<Instruction>(name # "r") $a, $n)>;
    def : Expand<(operation type:$a, (splat $n)), (byRegister $a, (scalar_to_vector (i64 (and (anyext $n), 255))))>,
        IfLegal<[byRegister]>;
    if position then {
      defvar each = Code<stem # "v" # lane.Letter, 0x66, variable, 0x38, w = !sub(position, 1)>;
      def name # "v" : AVXBinary<each, s, HasAVX2>;
      def : Pat<(operation type:$a, $n), (!cast<Instruction>(name # "v") $a, $n)>;
    }
  }
}
defvar longLanes = [Words, Dwords, Qwords];
foreach position = !range(longLanes) in {
  defvar lane = longLanes[position];
  defvar letter = !toupper(lane.Letter);
  defm PSLL # letter : PackedShift<"psll", shl, 6, 0xF1, 0x47, lane, position>;
  defm PSRL # letter : PackedShift<"psrl", srl, 2, 0xD1, 0x45, lane, position>;
  if !ne(lane, Qwords) then
    defm PSRA # letter : PackedShift<"psra", sra, 4, 0xE1, 0x46, lane, position>;
}

// Extensions.
multiclass Extends<int opcode, Lane source, Lane result> {
  defvar letters = source.Letter # result.Letter;
  defm SX # NAME : Widens<Code<"pmovsx" # letters, 0x66, opcode, 0x38, [HasSSE41]>, sext_low, sext, result, source>;
  defm ZX # NAME : Widens<Code<"pmovzx" # letters, 0x66, !add(opcode, 0x10), 0x38, [HasSSE41]>, zext_low, zext, result,
                          source>;
}
defm BW : Extends<0x20, Bytes, Words>;
defm BD : Extends<0x21, Bytes, Dwords>;
defm BQ : Extends<0x22, Bytes, Qwords>;
defm WD : Extends<0x23, Words, Dwords>;
defm WQ : Extends<0x24, Words, Qwords>;
defm DQ : Extends<0x25, Dwords, Qwords>;

// What masks are used for. The SSE form of a blend has its mask in xmm0.
multiclass Masks<string blendName, int legacyOpcode, int opcode, Code gather, list<Lane> lanes, Lane masks> {
  defvar legacy = Code<blendName, 0x66, legacyOpcode, 0x38, [HasSSE41]>;
  def BLEND # NAME : SSE<legacy, (outs VR128:$dst), (ins VR128:$a, VR128:$b, XMM0:$mask), "%xmm0, $b, $dst",
                         (modrm $dst, $b)>, Tied;
  defm BITS # NAME : SSEUnary<gather, GR32, (ins VR128:$a)>;
  defvar wide = !if(!eq(masks, Bytes), HasAVX2, HasAVX);
  def YBITS # NAME : AVX<gather, (outs GR32:$dst), (ins VR256:$a), "$a, $dst", (vex 1, $dst, 0, $a), wide>;
  foreach s = sizes in {
    defvar RC = s.Class;
    defvar name = !if(s.L, "Y", "V") # "BLEND" # NAME;
    def name : Inst<(outs RC:$dst), (ins RC:$a, RC:$b, RC:$mask), "v" # blendName # "\t$mask, $b, $a, $dst",
                    [(vex 0x66, 0, 0x3A, opcode, s.L, $dst, $a, $b), (register_byte $mask)]>,
        Requires<[!if(s.L, wide, HasAVX)]>;
    foreach lane = lanes in
      def : Pat<(blend $mask, lane.Types[s.L]:$yes, $no), (!cast<Instruction>(name) $no, $yes, $mask)>;
    def : Pat<(mask_bits masks.Types[s.L]:$a), (!cast<Instruction>(s.Prefix # "BITS" # NAME) $a)>;
  }
  foreach lane = lanes in
    def : Pat<(blend $mask, lane.Types[0]:$yes, $no), (!cast<Instruction>("BLEND" # NAME) $no, $yes, $mask)>;
}
defm B  : Masks<"pblendvb", 0x10, 0x4C, Code<"pmovmskb", 0x66, 0xD7>, [Bytes, Words], Bytes>;
defm PS : Masks<"blendvps", 0x14, 0x4A, Code<"movmskps", 0, 0x50>, [Dwords, Single], Dwords>;
defm PD : Masks<"blendvpd", 0x15, 0x4B, Code<"movmskpd", 0x66, 0x50>, [Qwords, Double], Qwords>;

foreach f = precisions in
  foreach s = sizes in {
    defvar RC = s.Class;
    defvar name = s.Prefix # "MASKMOV" # !toupper(f.Packed);
    defvar mnemonic = "maskmov" # f.Packed;
    def name # "rm" : AVXBinary<Code<mnemonic, 0x66, !add(0x2C, f.Integer.W), 0x38>, s, HasAVX, (ins mem:$b)>, Loads;
    def name # "mr" : AVX<Code<mnemonic, 0x66, !add(0x2E, f.Integer.W), 0x38>, (outs), (ins mem:$p, RC:$mask, RC:$a),
                          "$a, $mask, $p", (vex s.L, $a, $mask, $p)>, Stores;
    foreach type = [f.Types[s.L], f.Masks.Types[s.L]] in {
      def : Pat<(type (masked_load addr:$p, $mask)), (!cast<Instruction>(name # "rm") $mask, $p)>;
      def : Pat<(masked_store type:$a, addr:$p, $mask), (!cast<Instruction>(name # "mr") $p, $mask, $a)>;
    }
  }
