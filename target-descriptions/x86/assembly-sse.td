// The SSE and AVX instructions that only assembly has.

class AsmSSE<Code c, dag operands, string text, dag fields> : SSE<c, (outs), operands, text, fields>, AssemblerOnly;
class AsmAVX<Code c, dag operands, string text, dag fields> : AVX<c, (outs), operands, text, fields>, AssemblerOnly;

// With the operand `other`, which is `$b`, in all three forms or in the first two.
multiclass Transfer<Code c, string text, dag other, bit hasWide = true> {
  def : AsmSSE<c, !con((ins VR128:$a), other), text, (modrm $a, $b)>;
  foreach s = !if(hasWide, sizes, [Xmm]) in
    def : AsmAVX<c, !con((ins s.Class:$a), !if(!empty(other), (ins s.Class:$b), other)), text, (vex s.L, $a, 0, $b)>;
}
multiclass Move<Code c> {
  def : AsmSSE<c, (ins VR128:$a, VR128:$b), "$b, $a", (modrm $a, $b)>;
  foreach s = sizes in
    def : AsmAVX<c, (ins s.Class:$a, s.Class:$b), "$b, $a", (vex s.L, $a, 0, $b)>;
}
multiclass StoreOnly<Code c, bit hasWide = true> : Transfer<c, "$a, $b", (ins mem:$b), hasWide>;
multiclass Moving<string mnemonic, int prefix, int load_, int store_>
  : Move<Code<mnemonic, prefix, load_>>, StoreOnly<Code<mnemonic, prefix, store_>>;
defm : Moving<"movdqa", 0x66, 0x6F, 0x7F>;
defm : Moving<"movdqu", 0xF3, 0x6F, 0x7F>;
defm : Moving<"movapd", 0x66, 0x28, 0x29>;
defm : Moving<"movupd", 0x66, 0x10, 0x11>;
defm : Move<Code<"movups", 0, 0x10>>;
foreach c = [Code<"movaps", 0, 0x29>, Code<"movntdq", 0x66, 0xE7>, Code<"movntps", 0, 0x2B>,
             Code<"movntpd", 0x66, 0x2B>] in
  defm : StoreOnly<c>;
foreach c = [Code<"lddqu", 0xF2, 0xF0>, Code<"movntdqa", 0x66, 0x2A, 0x38>] in
  defm : Transfer<c, "$b, $a", (ins mem:$b)>;
foreach c = [Code<"movddup", 0xF2, 0x12>, Code<"movsldup", 0xF3, 0x12>, Code<"movshdup", 0xF3, 0x16>,
             Code<"ptest", 0x66, 0x17, 0x38>] in
  defm : Move<c>;
foreach c = [Code<"movq", 0xF3, 0x7E>, Code<"comiss", 0, 0x2F>, Code<"comisd", 0x66, 0x2F>,
             Code<"maskmovdqu", 0x66, 0xF7>, CodeImm<"pcmpestrm", 0x66, 0x60, 0x3A>,
             CodeImm<"pcmpestri", 0x66, 0x61, 0x3A>, CodeImm<"pcmpistrm", 0x66, 0x62, 0x3A>,
             CodeImm<"pcmpistri", 0x66, 0x63, 0x3A>] in
  defm : Transfer<c, "$b, $a", (ins VR128:$b), false>;
defm : StoreOnly<CodeImm<"pextrw", 0x66, 0x15, 0x3A>, false>;
defm : Transfer<CodeImm<"extractps", 0x66, 0x17, 0x3A>, "$a, $b", (ins GR32:$b), false>;

// On 128 bits only: the SSE form unless the compiler has it, and the VEX form with all three operands.
multiclass Merging<Code c, dag second = (ins VR128:$b), bit hasLegacy = true> {
  if hasLegacy then
    def : AsmSSE<c, !con((ins VR128:$dst), second), "$b, $dst", (modrm $dst, $b)>;
  def : AsmAVX<c, !con((ins VR128:$dst, VR128:$a), second), "$b, $a, $dst", (vex 0, $dst, $a, $b)>;
}
foreach f = precisions in {
  defm : Merging<Code<"mov" # f.Scalar, f.ScalarPrefix, 0x10>>;
  foreach c = [Code<"sqrt" # f.Scalar, f.ScalarPrefix, 0x51>,
               Code<!if(f.Integer.W, "cvtsd2ss", "cvtss2sd"), f.ScalarPrefix, 0x5A>,
               CodeImm<"round" # f.Scalar, 0x66, !add(0x0A, f.Integer.W), 0x3A>] in
    defm : Merging<c, hasLegacy = false>;
  foreach half = [0, 1] in {
    defvar mnemonic = !if(half, "movh", "movl") # f.Packed;
    defm : Merging<Code<mnemonic, f.PackedPrefix, !if(half, 0x16, 0x12)>, (ins mem:$b)>;
    defm : StoreOnly<Code<mnemonic, f.PackedPrefix, !if(half, 0x17, 0x13)>, false>;
  }
  foreach s = sizes in
    def : AsmAVX<Code<"test" # f.Packed, 0x66, !add(0x0E, f.Integer.W), 0x38>, (ins s.Class:$a, s.Class:$b), "$b, $a",
                 (vex s.L, $a, 0, $b)>;
  // The comparisons by name.
  foreach n = 0...7 in
    foreach kind = [f.Scalar, f.Packed] in {
      defvar mnemonic = "cmp" # ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"][n] # kind;
      defvar name = "CMP" # !toupper(kind);
      def : InstAlias<(ins VR128:$a, VR128:$b), mnemonic # "\t$b, $a", [(!cast<Instruction>(name) $a, $a, $b, n)]>;
      foreach s = !if(!eq(kind, f.Scalar), [Xmm], sizes) in
        def : InstAlias<(ins s.Class:$dst, s.Class:$a, s.Class:$b), "v" # mnemonic # "\t$b, $a, $dst",
                        [(!cast<Instruction>(!if(s.L, "Y", "V") # name) $dst, $a, $b, n)]>;
    }
}
foreach c = [Code<"movhlps", 0, 0x12>, Code<"movlhps", 0, 0x16>, Code<"rcpss", 0xF3, 0x53>,
             Code<"rsqrtss", 0xF3, 0x52>] in
  defm : Merging<c>;

multiclass Lanewise<Code c> : Merging<c> {
  def : AsmAVX<c, (ins VR256:$dst, VR256:$a, VR256:$b), "$b, $a, $dst", (vex 1, $dst, $a, $b)>;
}
foreach c = [Code<"pand", 0x66, 0xDB>, Code<"pandn", 0x66, 0xDF>, Code<"por", 0x66, 0xEB>, Code<"pxor", 0x66, 0xEF>,
             Code<"andpd", 0x66, 0x54>, Code<"andnpd", 0x66, 0x55>, Code<"orpd", 0x66, 0x56>, Code<"xorpd", 0x66, 0x57>,
             Code<"pmuldq", 0x66, 0x28, 0x38>, CodeImm<"blendpd", 0x66, 0x0D, 0x3A>] in
  defm : Lanewise<c>;
class OnlyAVX<Code c, Size s, RegisterClass second = s.Class> : AVXBinary<c, s, HasAVX, (ins second:$b)>, AssemblerOnly;
class UnaryAVX<Code c, Size s, dag source> : AsmAVX<c, !con((ins s.Class:$a), source), "$b, $a", (vex s.L, $a, 0, $b)>;
def : OnlyAVX<CodeImm<"palignr", 0x66, 0x0F, 0x3A>, Ymm>;
def : OnlyAVX<CodeImm<"perm2i128", 0x66, 0x46, 0x3A>, Ymm>;
def : OnlyAVX<CodeImm<"inserti128", 0x66, 0x38, 0x3A>, Ymm, VR128>;
def : AsmAVX<CodeImm<"extracti128", 0x66, 0x39, 0x3A>, (ins VR256:$a, VR128:$b), "$a, $b", (vex 1, $a, 0, $b)>;
def : UnaryAVX<CodeImm<"permpd", 0x66, 0x01, 0x3A, w = 1>, Ymm, (ins VR256:$b)>;
def : UnaryAVX<Code<"broadcastsd", 0x66, 0x19, 0x38>, Ymm, (ins VR128:$b)>;
def : UnaryAVX<Code<"broadcastf128", 0x66, 0x1A, 0x38>, Ymm, (ins mem:$b)>;
def : UnaryAVX<Code<"broadcasti128", 0x66, 0x5A, 0x38>, Ymm, (ins mem:$b)>;
foreach s = sizes in {
  def : OnlyAVX<CodeImm<"pblendd", 0x66, 0x02, 0x3A>, s>;
  def : UnaryAVX<Code<"broadcastss", 0x66, 0x18, 0x38>, s, (ins VR128:$b)>;
  def : UnaryAVX<CodeImm<"permilps", 0x66, 0x04, 0x3A>, s, (ins s.Class:$b)>;
  def : UnaryAVX<CodeImm<"permilpd", 0x66, 0x05, 0x3A>, s, (ins s.Class:$b)>;
}
foreach name = ["B", "PS", "PD"] in {
  defvar blend_ = !cast<Instruction>("BLEND" # name);
  def : InstAlias<(ins VR128:$dst, VR128:$b), !subst("%xmm0, ", "", blend_.AsmString), [(blend_ $dst, $dst, $b, XMM0)]>;
}
def : InstAlias<(ins VR128:$a, VR128:$b), "sha256rnds2\t$b, $a", [(SHA256RNDS2 $a, $a, $b, XMM0)]>;

// The fused forms that the compiler does not use. The tens of an opcode give the order of the operands.
foreach f = precisions in
  foreach order = 0...2 in
    foreach kind = 0...5 in {
      defvar mnemonic = "f" # ["maddsub", "msubadd", "madd", "msub", "nmadd", "nmsub"][kind]
          # ["132", "213", "231"][order];
      defvar opcode = !add(!mul(order, 16), !if(!lt(kind, 2), !add(0x96, kind), !add(0x94, !mul(kind, 2))));
      if !or(!eq(order, 0), !lt(kind, 2), !eq(kind, 5)) then {
        foreach s = sizes in
          def : OnlyAVX<Code<mnemonic # f.Packed, 0x66, opcode, 0x38, w = f.Integer.W>, s>;
        if !ge(kind, 2) then
          def : OnlyAVX<Code<mnemonic # f.Scalar, 0x66, !add(opcode, 1), 0x38, w = f.Integer.W>, Xmm>;
      }
    }
