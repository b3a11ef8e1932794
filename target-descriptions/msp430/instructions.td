// Each operation takes any source with any destination, so the instructions are the product of three lists.

def word : SImm<16>;
def AnyWord : SImm<17>;
def offset_of : EncoderPiece<"offset">;
def Indexed : CompoundOperand<(ops GPR:$base, word:$offset)> { let AsmString = "${offset}($base)"; }

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
class Tied { string Constraints = "$a = $d"; }
class WritesFlags { list<Register> Defs = [SR]; }

// `register` is -1 where an operand gives it.
class Source<dag operands, string text, int mode, int register, bit hasWord = false, bit isMemory = hasWord> {
  dag Operands = operands;
  string Text = text;
  bits<2> Mode = mode;
  int Register = register;
  bit HasWord = hasWord;
  bit IsMemory = isMemory;
}
def FromR : Source<(ins GPR:$s), "$s", 0, -1>;
def FromM : Source<(ins Indexed:$p), "$p", 1, -1, true>;
def FromA : Source<(ins word:$k), "&$k", 1, 2, true>;
def FromN : Source<(ins GPR:$s), "@$s", 2, -1, false, true>;
def FromI : Source<(ins word:$k), "#$k", 3, 0, true, false>;
// Two registers stand for constants, which their modes choose.
def Small : UImm<2> { let Names = ["0", "1", "2", "-1"]; }
def Power : UImm<1> { let Names = ["4", "8"]; }
def FromS : Source<(ins Small:$c), "#$c", 0, 3>;
def FromP : Source<(ins Power:$c), "#$c", 0, 2>;

class Operation<string name, int code_, bit reads = true, bit writes = true, bit setsFlags = true,
                bit takesCarry = false> {
  string Name = name;
  bits<4> Code = code_;
  bit Reads = reads;
  bit Writes = writes;
  bit SetsFlags = setsFlags;
  bit TakesCarry = takesCarry;
}
// `to` is "R" for a register, "M" for a register and an offset, and "A" for an absolute address.
class Two<Operation it, bit isByte, string to, Source from>
  : Inst<!if(!and(!eq(to, "R"), it.Writes), (outs GPR:$d), (outs)),
         !con(!cond(!eq(to, "M"): (ins Indexed:$q), !eq(to, "A"): (ins word:$at), !not(it.Writes): (ins GPR:$d),
                    it.Reads: (ins GPR:$a), true: (ins)), from.Operands),
         it.Name # !if(isByte, ".b", "") # "\t" # from.Text # ", "
         # !cond(!eq(to, "M"): "$q", !eq(to, "A"): "&$at", true: "$d")> {
  bits<4> d;
  bits<4> s;
  bits<2> c;
  bits<4> p_base;
  bits<4> q_base;
  bits<16> p_offset;
  bits<16> q_offset;
  bits<16> k;
  bits<16> at;
  bits<4> Fixed = !if(!lt(from.Register, 0), 0, from.Register);
  bits<4> Code = it.Code;
  bits<4> From = !if(!eq(from, FromM), p_base, !if(!lt(from.Register, 0), s, Fixed));
  bits<2> Mode = !if(!eq(from, FromS), c, !if(!eq(from, FromP), { 1, c{0} }, from.Mode));
  bits<4> To = !if(!eq(to, "R"), d, !if(!eq(to, "M"), q_base, 0b0010));
  bits<16> Inst = { Code, From, !ne(to, "R"), isByte, Mode, To };
  let Encoding = !listconcat(!cond(!eq(from, FromM): [(offset_of $p)], from.HasWord: [(value $k)], true: []<dag>),
                             !cond(!eq(to, "M"): [(offset_of $q)], !eq(to, "A"): [(value $at)], true: []<dag>));
  let Constraints = !if(!and(!eq(to, "R"), it.Reads, it.Writes), "$a = $d", "");
  let mayLoad = !or(from.IsMemory, !and(!ne(to, "R"), it.Reads));
  let mayStore = !and(!ne(to, "R"), it.Writes);
  let Defs = !if(it.SetsFlags, [SR], []<Register>);
  let Uses = !if(it.TakesCarry, [SR], []<Register>);
  let isCommutable = !and(!eq(to, "R"), !eq(from, FromR), !not(isByte),
                          !ge(!find("add addc and xor bis ", it.Name # " "), 0));
}
class Applied<Instruction instruction, dag first, dag second> { dag Code = !setdagop(!con(first, second),
                                                                                     instruction); }
multiclass Forms<Operation it, bit isByte = false> {
  foreach to = ["R", "M", "A"] in {
    foreach from = ["R", "M", "A", "N", "I", "S", "P"] in
      def _ # to # from : Two<it, isByte, to, !cast<Source>("From" # from)>;
    defvar own = !cond(!eq(to, "M"): (ops (ops $y, $z)), !and(!eq(to, "R"), it.Reads, it.Writes): (ops $y, $z),
                       true: (ops $y));
    defvar name = NAME # "_" # to;
    def : Shorten<!setdagop(!con(own, (ops (ops $s, 0))), !cast<Instruction>(name # "M")),
                  !setdagop(!con(own, (ops $s)), !cast<Instruction>(name # "N"))>;
    foreach n = 0...5 in {
      defvar constant = [0, 1, 2, -1, 4, 8][n];
      def : Shorten<!setdagop(!con(own, (ops constant)), !cast<Instruction>(name # "I")),
                    !setdagop(!con(own, (ops !and(n, 3))), !cast<Instruction>(name # !if(!lt(n, 4), "S", "P")))>;
    }
  }
}
multiclass BothWidths<Operation it> : Forms<it> { defm B : Forms<it, true>; }
defm MOV : BothWidths<Operation<"mov", 4, false, true, false>>;
defm ADD : BothWidths<Operation<"add", 5>>;
defm ADDC : Forms<Operation<"addc", 6, true, true, true, true>>;
defm SUBC : Forms<Operation<"subc", 7, true, true, true, true>>;
defm SUB : BothWidths<Operation<"sub", 8>>;
defm CMP : Forms<Operation<"cmp", 9, true, false>>;
defm BIT : Forms<Operation<"bit", 11, true, false>>;
defm BIC : Forms<Operation<"bic", 12, true, true, false>>;
defm BIS : BothWidths<Operation<"bis", 13, true, true, false>>;
defm XOR : BothWidths<Operation<"xor", 14>>;
defm AND : BothWidths<Operation<"and", 15>>;
def : Shorten<(MOV_RR $d, $d), (MOV_RR $d, $d)> { let Result = []; }
def : Moves<GPR, (MOV_RR $dst, $src), (MOV_MR (ops $slot, 0), $reg), (MOV_RM $reg, (ops $slot, 0))>;

class One<string name, bits<12> code_, dag outputs, dag inputs> : Inst<outputs, inputs, name # "\t$d"> {
  bits<4> d;
  bits<16> Inst = { code_, d };
}
class InPlace<string name, int code_> : One<name, code_, (outs GPR:$d), (ins GPR:$a)>, Tied;
class Fixed<string text, bits<16> code_> : Inst<(outs), (ins), text> { bits<16> Inst = code_; }
def RRC : InPlace<"rrc", 0x100>, WritesFlags { let Uses = [SR]; }
def SWPB : InPlace<"swpb", 0x108> { let Pattern = [(set GPR:$d, (bswap GPR:$a))]; }
def RRA : InPlace<"rra", 0x110>, WritesFlags;
def SXT : InPlace<"sxt", 0x118>, WritesFlags { let Pattern = [(set GPR:$d, (sext_inreg_i8 GPR:$a))]; }
def PUSH : One<"push", 0x120, (outs), (ins GPR:$d)> { let mayStore = true; }
def POP : One<"pop", 0x413, (outs GPR:$d), (ins)> { let mayLoad = true; }
def CLRC : Fixed<"clrc", 0xC312>, WritesFlags;

// Each source of a word, and of a byte that is loaded: what matches it, and what the instruction is given.
def address : ComplexPattern<i16, 2, "address"> { let AlwaysMatches = true; }
class Way<string letter, dag matched, dag given> {
  string Letter = letter;
  dag Matched = matched;
  dag Given = given;
}
class Sources<SDPatternOperator loaded> {
  list<Way> List = [Way<"R", (ops i16:$x), (ops $x)>, Way<"I", (ops imm:$c), (ops $c)>,
                    Way<"M", (ops (loaded address:$from)), (ops $from)>,
                    Way<"A", (ops (loaded symbol:$from)), (ops (Absolute $from))>];
}
defvar places = [Way<"M", (ops address:$p), (ops $p)>, Way<"A", (ops symbol:$p), (ops (Absolute $p))>];
class Made<SDPatternOperator operation, dag first, dag second> { dag Code = !setdagop(!con(first, second), operation); }
class Form<string name, string to, Way from, dag first>
  : Applied<!cast<Instruction>(name # "_" # to # from.Letter), first, from.Given>;

def : Pat<(i16 imm:$c), (MOV_RI $c)>;
def : Pat<(i16 symbol:$s), (MOV_RI (Absolute $s))>;
def : Pat<(add i16:$a, symbol:$s), (ADD_RI $a, (Absolute $s))>;
def : Pat<(and i16:$a, 0xFF), (MOVB_RR $a)>;
def : Pat<(and i16:$a, (not $b)), (BIC_RR $a, $b)>;
def FRAME_ADDRESS : Pseudo<(outs GPR:$d), (ins GPR:$base, AnyWord:$k), [(MOV_RR $d, $base), (ADD_RI $d, $d, $k)]>,
    WritesFlags;
def : Pat<(i16 frameindex:$object), (FRAME_ADDRESS $object, 0)>;
def : Pat<(add_like frameindex:$object, word:$c), (FRAME_ADDRESS $object, $c)>;

multiclass Accesses<string suffix, SDPatternOperator loaded, SDPatternOperator stored> {
  def : Pat<(i16 (loaded address:$p)), (!cast<Instruction>("MOV" # suffix # "_RM") $p)>;
  def : Pat<(i16 (loaded symbol:$p)), (!cast<Instruction>("MOV" # suffix # "_RA") (Absolute $p))>;
  foreach place = places in
    foreach from = Sources<loaded>.List in {
      def : Pat<Made<stored, from.Matched, place.Matched>.Code,
                Form<"MOV" # suffix, place.Letter, from, place.Given>.Code>;
      foreach it = [["ADD", "add"], ["SUB", "sub"], ["AND", "and"], ["BIS", "or"], ["XOR", "xor"]] in {
        defvar changed = Made<!cast<SDNode>(it[1]), (ops !setdagop(place.Matched, loaded)), from.Matched>.Code;
        if !not(!and(!eq(it[1], "sub"), !eq(from.Letter, "I"))) then
          def : Pat<Made<stored, (ops changed), place.Matched>.Code,
                    Form<it[0] # suffix, place.Letter, from, place.Given>.Code>;
      }
    }
}
def load16 : PatFrag<(ops node:$p), (i16 (load $p))>;
def load8 : PatFrag<(ops node:$p), (i16 (zextloadi8 $p))>;
def store16 : PatFrag<(ops node:$a, node:$p), (store i16:$a, $p)>;
defm : Accesses<"", load16, store16>;
defm : Accesses<"B", load8, truncstorei8>;

foreach from = Sources<load16>.List in {
  foreach it = [["ADD", "add"], ["SUB", "sub"], ["AND", "and"], ["BIS", "or"], ["XOR", "xor"]] in
    if !not(!and(!eq(it[1], "sub"), !eq(from.Letter, "I"))) then
      def : Pat<Made<!cast<SDNode>(it[1]), (ops i16:$a), from.Matched>.Code, Form<it[0], "R", from, (ops $a)>.Code>;
}
// A link of a chain may be computed twice, so it reads no memory.
foreach from = Sources<load16>.List[0...1] in {
  def : Pat<Made<addc, (ops i16:$a), from.Matched>.Code, Form<"ADD", "R", from, (ops $a)>.Code>;
  def : Pat<Made<subc, (ops i16:$a), from.Matched>.Code, Form<"SUB", "R", from, (ops $a)>.Code>;
  def : Pat<Made<cmpc, (ops i16:$a), from.Matched>.Code, Form<"CMP", "R", from, (ops $a)>.Code>;
  foreach it = [["ADDC", "adde"], ["SUBC", "sube"]] in
    def : Pat<Made<!cast<SDNode>(it[1]), (ops i16:$a), !con(from.Matched, (ops $before))>.Code,
              Applied<!cast<Instruction>(it[0] # "_R" # from.Letter), (ops $a),
                      !con(from.Given, (ops (flags_of $before)))>.Code>;
}
def : Pat<(cmpe i16:$a, $b, $before), (SUBC_RR $a, $b, $before)>;
