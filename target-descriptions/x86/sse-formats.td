// The shapes of SSE and AVX instructions.
//
// `NAME` is the SSE instruction, `VNAME` its VEX form, and `YNAME` the one on 256 bits. Patterns on 128 bits name the
// first. With AVX it always becomes the second.

// What all forms of an instruction share. `needs` is for the SSE form.
class Code<string mnemonic, int prefix, int opcode, int map = 0x0F, list<Predicate> needs = [], bit immediate = false,
           int w = 0> {
  string Mnemonic = mnemonic;
  list<Predicate> Needs = needs;
  dag Legacy = (modrm prefix, w, map, opcode);
  dag Vex = (vex prefix, w, map, opcode);
  // The immediate, if there is one: as an operand, in a rewrite, in the text and in the encoding.
  dag Input = !if(immediate, (ins u8imm:$imm), (ins));
  dag Name = !if(immediate, (ops $imm), (ops));
  string Text = !if(immediate, "$imm, ", "");
  list<dag> Bytes = !if(immediate, withImmediate, []);
}
class CodeImm<string mnemonic, int prefix, int opcode, int map = 0x0F, list<Predicate> needs = [], int w = 0>
  : Code<mnemonic, prefix, opcode, map, needs, true, w>;

class SSE<Code c, dag outputs, dag inputs, string text, dag operands>
  : Inst<outputs, !con(inputs, c.Input), c.Mnemonic # "\t" # c.Text # text, [!con(c.Legacy, operands)] # c.Bytes>,
    Requires<c.Needs>;
// `operands` is the last four arguments of `vex`.
class AVX<Code c, dag outputs, dag inputs, string text, dag operands, Predicate needs = HasAVX, bit symmetric = false>
  : Inst<outputs, !con(inputs, c.Input), "v" # c.Mnemonic # "\t" # c.Text # text,
         [!setdagop(!con(c.Vex, operands), !if(symmetric, symmetric_vex, vex))] # c.Bytes>,
    Requires<[needs]>;

multiclass BecomesVex<Code c, dag names> {
  defvar all = !con(names, c.Name);
  def : Shorten<!setdagop(all, !cast<Instruction>(NAME)), !setdagop(all, !cast<Instruction>("V" # NAME))>;
}

// `source` declares `$a`. One that `merges` keeps the upper lanes of its output; the VEX form takes them from `$a`.
multiclass SSEUnary<Code c, RegisterClass result, dag source, bit merges = false> {
  def "" : SSE<c, (outs result:$dst), source, "$a, $dst", (modrm $dst, $a)>;
  def V # NAME : AVX<c, (outs result:$dst), source, !if(merges, "$a, $a, $dst", "$a, $dst"),
                     !if(merges, (vex 0, $dst, $a, $a), (vex 0, $dst, 0, $a))>;
  defm "" : BecomesVex<c, (ops $dst, $a)>;
}
// The output is in the place of a memory operand.
multiclass SSEOutward<Code c, RegisterClass result> {
  def "" : SSE<c, (outs result:$dst), (ins XMM:$a), "$a, $dst", (modrm $a, $dst)>;
  def V # NAME : AVX<c, (outs result:$dst), (ins XMM:$a), "$a, $dst", (vex 0, $a, 0, $dst)>;
  defm "" : BecomesVex<c, (ops $dst, $a)>;
}
// `second` declares `$b`.
multiclass SSEBinary<Code c, RegisterClass RC, dag second, bit commutes = false, bit symmetric = false> {
  defvar inputs = !con((ins RC:$a), second);
  def "" : SSE<c, (outs RC:$dst), inputs, "$b, $dst", (modrm $dst, $b)>, Tied { let isCommutable = commutes; }
  def V # NAME : AVX<c, (outs RC:$dst), inputs, "$b, $a, $dst", (vex 0, $dst, $a, $b), HasAVX, symmetric>;
  defm "" : BecomesVex<c, (ops $dst, $a, $b)>;
}
// A store or a comparison.
multiclass SSEWithoutOutput<Code c, RegisterClass RC, dag second, string text> {
  def "" : SSE<c, (outs), !con(second, (ins RC:$a)), text, (modrm $a, $b)>;
  def V # NAME : AVX<c, (outs), !con(second, (ins RC:$a)), text, (vex 0, $a, 0, $b)>;
  defm "" : BecomesVex<c, (ops $b, $a)>;
}

class Size<string prefix, RegisterClass class_, int long> {
  string Prefix = prefix;
  RegisterClass Class = class_;
  int L = long;
}
def Xmm : Size<"", VR128, 0>;
def Ymm : Size<"Y", VR256, 1>;
defvar sizes = [Xmm, Ymm];

// `Types` is by `Size.L`, and `Wide` is what work on 256 bits needs.
class Lane<string letter, list<ValueType> types, Predicate wide = HasAVX2> {
  string Letter = letter;
  list<ValueType> Types = types;
  Predicate Wide = wide;
}
def Bytes  : Lane<"b", [v16i8, v32i8]>;
def Words  : Lane<"w", [v8i16, v16i16]>;
def Dwords : Lane<"d", [v4i32, v8i32]>;
def Qwords : Lane<"q", [v2i64, v4i64]>;

multiclass VectorUnary<Code c, Predicate wide, RegisterClass result = VR256, RegisterClass source = VR256>
  : SSEUnary<c, VR128, (ins VR128:$a)> {
  def Y # NAME : AVX<c, (outs result:$dst), (ins source:$a), "$a, $dst", (vex 1, $dst, 0, $a), wide>;
}
class AVXBinary<Code c, Size s, Predicate needs, dag second = (ins s.Class:$b), bit symmetric = false>
  : AVX<c, (outs s.Class:$dst), !con((ins s.Class:$a), second), "$b, $a, $dst", (vex s.L, $dst, $a, $b), needs,
        symmetric>;
multiclass VectorBinary<Code c, Predicate wide, bit commutes = false, bit symmetric = commutes>
  : SSEBinary<c, VR128, (ins VR128:$b), commutes, symmetric> {
  def Y # NAME : AVXBinary<c, Ymm, wide, symmetric = symmetric>;
}

// Only the VEX forms take an operand from memory, as the others need it aligned.
multiclass WithLoads<Code c, Predicate wide, SDNode operation>
  : VectorBinary<c, wide, !not(!empty(!filter(property, operation.Properties, !eq(property, SDNPCommutative))))> {
  def NAME # "m" : AVXBinary<c, Xmm, HasAVX, (ins mem:$b)>, Loads;
  def Y # NAME # "m" : AVXBinary<c, Ymm, wide, (ins mem:$b)>, Loads;
}
multiclass Selects<SDNode operation, list<ValueType> types, list<Size> where = sizes> {
  foreach s = where in {
    defvar type = types[s.L];
    def : Pat<(operation type:$a, $b), (!cast<Instruction>(s.Prefix # NAME) $a, $b)>;
    def : Pat<(operation type:$a, (load addr:$p)), (!cast<Instruction>(s.Prefix # NAME # "m") $a, $p)>;
  }
}
multiclass Packed<Code c, SDNode operation, Lane lane, list<Size> where = sizes>
  : WithLoads<c, lane.Wide, operation>, Selects<operation, lane.Types, where>;
multiclass SelectsUnary<SDNode operation, list<ValueType> results, list<ValueType> sources> {
  foreach s = sizes in
    def : Pat<(results[s.L] (operation sources[s.L]:$a)), (!cast<Instruction>(s.Prefix # NAME) $a)>;
}
