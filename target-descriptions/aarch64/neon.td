// Vectors of 64 and 128 bits.

class Arrangement<ValueType type> {
  ValueType Type = type;
  bit IsFull = !eq(!mul(type.Width, type.Lanes), 128);
  RegisterClass Class = !if(IsFull, V128, V64);
  int Size = !logtwo(!div(type.Width, 8));
  string Lane = !substr("bhsd", Size, 1);
  string Text = "." # type.Lanes # Lane;
  string Name = !cast<string>(type);
  Width Integer = !if(!eq(Size, 3), X, W);
  // Names of types: of its bytes, of integers in the same lanes, and of its half.
  string Bytes = !if(IsFull, "v16i8", "v8i8");
  string Integers = "v" # type.Lanes # "i" # type.Width;
  string Half = "v" # !div(type.Lanes, 2) # !if(!eq(type.Kind, "Float"), "f", "i") # type.Width;
}
defvar integerVectors = !foreach(type, [v8i8, v16i8, v4i16, v8i16, v2i32, v4i32, v2i64], Arrangement<type>);
defvar floatVectors = !foreach(type, [v2f32, v4f32, v2f64], Arrangement<type>);

class Vector<dag outputs, dag inputs, string text> : Word<outputs, inputs, text>, Requires<[HasNEON]>;
class Lanewise<Arrangement v, string mnemonic, bit u, bits<2> size, bits<7> opcode, list<dag> pattern, dag kept = (ins)>
  : Vector<(outs v.Class:$rd), !con(kept, (ins v.Class:$a, v.Class:$b)),
           mnemonic # "\t$rd" # v.Text # ", $a" # v.Text # ", $b" # v.Text> {
  bits<32> Inst = { 0b0, v.IsFull, u, 0b01110, size, opcode{6}, b, opcode{5-0}, a, rd };
  let Pattern = pattern;
  let Constraints = !if(!empty(kept), "", "$kept = $rd");
}
class ThreeSame<Arrangement v, string mnemonic, bit u, int size, bits<5> opcode, SDNode operation>
  : Lanewise<v, mnemonic, u, size, { 0b1, opcode, 0b1 }, [(operation v.Type:$a, $b)]>;
class OfOne<Arrangement result, Arrangement v, string mnemonic, bit u, bits<2> size, bits<5> opcode,
            SDPatternOperator operation>
  : Vector<(outs result.Class:$rd), (ins v.Class:$a), mnemonic # "\t$rd" # result.Text # ", $a" # v.Text> {
  bits<32> Inst = { 0b0, !and(v.IsFull, result.IsFull), u, 0b01110, size, 0b10000, opcode, 0b10, a, rd };
  let Pattern = [(result.Type (operation v.Type:$a))];
}
class ShiftLanes<Arrangement v, string mnemonic, bit u, bits<5> opcode, list<int> amounts, Arrangement result = v>
  : Vector<(outs result.Class:$rd), (ins v.Class:$a, Named<!foreach(n, amounts, "#" # n)>:$n),
           mnemonic # "\t$rd" # result.Text # ", $a" # v.Text # ", $n"> {
  bits<6> n;
  bits<7> Amount = !cond(!eq(v.Size, 0): { 0b0001, n{2-0} }, !eq(v.Size, 1): { 0b001, n{3-0} },
                         !eq(v.Size, 2): { 0b01, n{4-0} }, true: { 0b1, n });
  bits<32> Inst = { 0b0, v.IsFull, u, 0b011110, Amount, opcode, 0b1, a, rd };
}
// Moves to, from and between lanes. Those that name a lane take registers of either size.
class LaneMove<Arrangement v, dag outputs, dag inputs, string text, bit q, bits<7> opcode, bits<4> kind>
  : Vector<outputs, inputs, text> {
  bits<4> lane;
  bits<5> Place = !cond(!eq(v.Size, 0): { lane, 0b1 }, !eq(v.Size, 1): { lane{2-0}, 0b10 },
                        !eq(v.Size, 2): { lane{1-0}, 0b100 }, true: { lane{0}, 0b1000 });
  bits<32> Inst = { 0b0, q, opcode, 0b00, Place, 0b0, kind, 0b1, a, rd };
}
class LaneNumber<Arrangement v> : UImm<!sub(4, v.Size)>;

// Logic, and the shuffles that work on bytes.
foreach v = [Arrangement<v8i8>, Arrangement<v16i8>] in {
  defvar N = v.Name;
  def AND # N : Lanewise<v, "and", 0, 0, 0b1000111, [(and $a, $b)]>;
  def ORR # N : Lanewise<v, "orr", 0, 2, 0b1000111, [(or $a, $b)]>, AliasOf<MOVQ>;
  def EOR # N : Lanewise<v, "eor", 1, 0, 0b1000111, [(xor $a, $b)]>;
  def BSL # N : Lanewise<v, "bsl", 1, 1, 0b1000111, [], (ins v.Class:$kept)>;
  def : Pat<(blend $mask, v.Class:$a, $b), (!cast<Instruction>("BSL" # N) $mask, $a, $b)>;
  def CNT # N : OfOne<v, v, "cnt", 0, 0, 0b00101, ctpop>;
  def EXT # N : Vector<(outs v.Class:$rd), (ins v.Class:$a, v.Class:$b, Unsigned<!add(3, v.IsFull)>:$n),
                       "ext\t$rd" # v.Text # ", $a" # v.Text # ", $b" # v.Text # ", $n"> {
    bits<4> n;
    bits<32> Inst = { 0b0, v.IsFull, 0b101110000, b, 0b0, !if(v.IsFull, n{3}, 0b0), n{2-0}, 0b0, a, rd };
  }
}
def TBL : Vector<(outs V128:$rd), (ins V128:$a, V128:$b), "tbl\t$rd.16b, {$a.16b}, $b.16b"> {
  bits<32> Inst = { 0b01001110000, b, 0b000000, a, rd };
  let Pattern = [(lookup_bytes v16i8:$a, $b)];
}
def ZEROS : Vector<(outs V64:$rd), (ins), "movi\t$rd.2d, #0"> { bits<32> Inst = { 0b011011110000000011100100000, rd }; }
def ONES : Vector<(outs V64:$rd), (ins), "movi\t$rd.2d, #0xffffffffffffffff"> {
  bits<32> Inst = { 0b011011110000011111100111111, rd };
}
def : Pat<(wide_imm), (retype (ZEROS))>, If<[{ dag.splat_value(root) == Some(0) }]>;
def : Pat<(wide_imm), (retype (ONES))>, If<[{ dag.splat_value(root) == Some(-1) }]>;

foreach v = integerVectors in {
  defvar N = v.Name;
  def ADD # N : ThreeSame<v, "add", 0, v.Size, 0b10000, add>;
  def SUB # N : ThreeSame<v, "sub", 1, v.Size, 0b10000, sub>;
  def SQADD # N : ThreeSame<v, "sqadd", 0, v.Size, 0b00001, saddsat>;
  def UQADD # N : ThreeSame<v, "uqadd", 1, v.Size, 0b00001, uaddsat>;
  def SQSUB # N : ThreeSame<v, "sqsub", 0, v.Size, 0b00101, ssubsat>;
  def UQSUB # N : ThreeSame<v, "uqsub", 1, v.Size, 0b00101, usubsat>;
  def CMEQ # N : ThreeSame<v, "cmeq", 1, v.Size, 0b10001, mask_eq>;
  def CMGT # N : ThreeSame<v, "cmgt", 0, v.Size, 0b00110, mask_gt>;
  def CMGE # N : ThreeSame<v, "cmge", 0, v.Size, 0b00111, mask_ge>;
  def CMHI # N : ThreeSame<v, "cmhi", 1, v.Size, 0b00110, mask_ugt>;
  def CMHS # N : ThreeSame<v, "cmhs", 1, v.Size, 0b00111, mask_uge>;
  def ABS # N : OfOne<v, v, "abs", 0, v.Size, 0b01011, abs>;
  if !lt(v.Size, 3) then {
    def MUL # N : ThreeSame<v, "mul", 0, v.Size, 0b10011, mul>;
    def SMAX # N : ThreeSame<v, "smax", 0, v.Size, 0b01100, smax>;
    def UMAX # N : ThreeSame<v, "umax", 1, v.Size, 0b01100, umax>;
    def SMIN # N : ThreeSame<v, "smin", 0, v.Size, 0b01101, smin>;
    def UMIN # N : ThreeSame<v, "umin", 1, v.Size, 0b01101, umin>;
    def CLZ # N : OfOne<v, v, "clz", 1, v.Size, 0b00100, ctlz>;
  }

  // A negative amount shifts to the right.
  def USHL # N : ThreeSame<v, "ushl", 1, v.Size, 0b01000, shl>;
  def SSHL # N : Lanewise<v, "sshl", 0, v.Size, 0b1010001, []>;
  defvar count = v.Type.Width;
  def SHL # N : ShiftLanes<v, "shl", 0, 0b01010, !range(count)>;
  def : Pat<(shl_lanes v.Type:$a, imm:$n), (!cast<Instruction>("SHL" # N) $a, $n)>;
  foreach u = [0, 1] in {
    defvar name = !if(u, "USHR", "SSHR") # N;
    defvar byConstant = !if(u, srl_lanes, sra_lanes);
    defvar byLanes = !if(u, srl, sra);
    // The field holds what is left of a lane.
    def name : ShiftLanes<v, !if(u, "ushr", "sshr"), u, 0, !range(count, 0, -1)>;
    def : Pat<(byConstant v.Type:$a, 0), (replace $a)>;
    def : Pat<(byConstant v.Type:$a, imm:$n), (!cast<Instruction>(name) $a, (Minus<count> $n))>;
    def : Pat<(byLanes v.Type:$a, $n), (!cast<Instruction>(!if(u, "USHL", "SSHL") # N) $a,
                                        (!cast<Instruction>("SUB" # N) (retype (ZEROS)), $n))>;
  }

  def ZIP1 # N : Lanewise<v, "zip1", 0, v.Size, 0b0001110, []>;
  def ZIP2 # N : Lanewise<v, "zip2", 0, v.Size, 0b0011110, []>;
  def UZP1 # N : Lanewise<v, "uzp1", 0, v.Size, 0b0000110, []>;
  def UZP2 # N : Lanewise<v, "uzp2", 0, v.Size, 0b0010110, []>;
  def DUP # N # lane : LaneMove<v, (outs v.Class:$rd), (ins V64:$a, LaneNumber<v>:$lane),
                                "dup\t$rd" # v.Text # ", $a." # v.Lane # "[$lane]", v.IsFull, 0x1C, 0>;
  let lane = 0 in
    def DUP # N
      : LaneMove<v, (outs v.Class:$rd), (ins v.Integer.Class:$a), "dup\t$rd" # v.Text # ", $a", v.IsFull, 0x1C, 1> {
      let Pattern = [(v.Type (splat $a))];
    }
  def : Pat<(v.Type (scalar_to_vector v.Integer.Type:$a)),
            (retype (!cast<Instruction>(!if(v.Integer.SF, "TOD", "TOS")) $a))>;
  if v.IsFull then {
    defvar place = "." # v.Lane # "[$lane]";
    def UMOV # v.Lane : LaneMove<v, (outs v.Integer.Class:$rd), (ins V64:$a, LaneNumber<v>:$lane),
                                 "umov\t$rd, $a" # place, v.Integer.SF, 0x1C, 7>;
    def INS # v.Lane : LaneMove<v, (outs V64:$rd), (ins V64:$kept, v.Integer.Class:$a, LaneNumber<v>:$lane),
                                "ins\t$rd" # place # ", $a", 1, 0x1C, 3> { let Constraints = "$kept = $rd"; }
  }
}
foreach v = integerVectors in {
  def : Pat<(extractelt v.Type:$a, imm:$lane), (!cast<Instruction>("UMOV" # v.Lane) (retype $a), $lane)>;
  def : Pat<(insertelt v.Type:$a, $b, imm:$lane), (retype (!cast<Instruction>("INS" # v.Lane) (retype $a), $b, $lane))>;
}

// Lanes of twice the width, and of half.
foreach types = [[v8i8, v8i16, v16i8], [v4i16, v4i32, v8i16], [v2i32, v2i64, v4i32]] in {
  defvar narrow = Arrangement<types[0]>;
  defvar wide = Arrangement<types[1]>;
  def XTN # narrow.Name : OfOne<narrow, wide, "xtn", 0, narrow.Size, 0b10010, trunc>;
  foreach u = [0, 1] in {
    defvar name = !if(u, "USHLL", "SSHLL") # wide.Name;
    defvar whole = !if(u, zext, sext);
    defvar low = !if(u, zext_low, sext_low);
    def name : ShiftLanes<narrow, !if(u, "ushll", "sshll"), u, 0b10100, !range(narrow.Type.Width), wide>;
    def : Pat<(wide.Type (whole narrow.Type:$a)), (!cast<Instruction>(name) $a, 0)>;
    def : Pat<(wide.Type (low types[2]:$a)), (!cast<Instruction>(name) (retype $a), 0)>;
  }
}
def FCVTL : OfOne<Arrangement<v2f64>, Arrangement<v2f32>, "fcvtl", 0, 1, 0b10111, fpextend>;
def FCVTN : OfOne<Arrangement<v2f32>, Arrangement<v2f64>, "fcvtn", 0, 1, 0b10110, fpround>;

foreach v = floatVectors in {
  defvar N = v.Name;
  defvar f = !if(!eq(v.Size, 3), Double, Single);
  defvar low = !cast<int>(f.IsDouble);
  defvar high = !add(low, 2);
  defvar integers = Arrangement<!cast<ValueType>(v.Integers)>;
  def FADD # N : ThreeSame<v, "fadd", 0, low, 0b11010, fadd>;
  def FSUB # N : ThreeSame<v, "fsub", 0, high, 0b11010, fsub>;
  def FMUL # N : ThreeSame<v, "fmul", 1, low, 0b11011, fmul>;
  def FDIV # N : ThreeSame<v, "fdiv", 1, low, 0b11111, fdiv>;
  def FMAXNM # N : ThreeSame<v, "fmaxnm", 0, low, 0b11000, fmaxnum>;
  def FMINNM # N : ThreeSame<v, "fminnm", 0, high, 0b11000, fminnum>;
  def FCMEQ # N : ThreeSame<v, "fcmeq", 0, low, 0b11100, mask_oeq>;
  def FCMGE # N : ThreeSame<v, "fcmge", 1, low, 0b11100, mask_oge>;
  def FCMGT # N : ThreeSame<v, "fcmgt", 1, high, 0b11100, mask_ogt>;
  def FMLA # N : Lanewise<v, "fmla", 0, low, 0b1110011, [(fma v.Type:$a, $b, $kept)], (ins v.Class:$kept)>;
  def FABS # N : OfOne<v, v, "fabs", 0, high, 0b01111, fabs>;
  def FNEG # N : OfOne<v, v, "fneg", 1, high, 0b01111, fneg>;
  def FSQRT # N : OfOne<v, v, "fsqrt", 1, high, 0b11111, fsqrt>;
  def SCVTF # N : OfOne<v, integers, "scvtf", 0, low, 0b11101, sint_to_fp>;
  def UCVTF # N : OfOne<v, integers, "ucvtf", 1, low, 0b11101, uint_to_fp>;
  def FCVTZS # N : OfOne<integers, v, "fcvtzs", 0, high, 0b11011, fp_to_sint>;
  def FCVTZU # N : OfOne<integers, v, "fcvtzu", 1, high, 0b11011, fp_to_uint>;
  if v.IsFull then {
    defvar place = "." # v.Lane # "[$lane]";
    def DUP # v.Lane
      : LaneMove<v, (outs f.Class:$rd), (ins V64:$a, LaneNumber<v>:$lane), "dup\t$rd, $a" # place, 1, 0x3C, 0>;
    def INS # v.Lane # first : LaneMove<v, (outs V64:$rd), (ins V64:$kept, V64:$a, LaneNumber<v>:$lane),
                                        "ins\t$rd" # place # ", $a." # v.Lane # "[0]", 1, 0x5C, 0> {
      let Constraints = "$kept = $rd";
    }
  }
}
foreach v = floatVectors in {
  def : Pat<(v.Type (scalar_to_vector $a)), (retype $a)>;
  def : Pat<(v.Type (splat $a)), (!cast<Instruction>("DUP" # v.Integers # "lane") (retype $a), 0)>;
  def : Pat<(extractelt v.Type:$a, 0), (retype $a)>;
  def : Pat<(extractelt v.Type:$a, imm:$lane), (!cast<Instruction>("DUP" # v.Lane) (retype $a), $lane)>;
  def : Pat<(insertelt v.Type:$a, $b, imm:$lane),
            (retype (!cast<Instruction>("INS" # v.Lane # "first") (retype $a), (retype $b), $lane))>;
}

// Shuffles are the same for integers and for floats.
foreach v = !listconcat(integerVectors, floatVectors) in {
  defvar T = v.Type;
  def : Pat<(interleave_low T:$a, $b), (!cast<Instruction>("ZIP1" # v.Integers) $a, $b)>;
  def : Pat<(interleave_high T:$a, $b), (!cast<Instruction>("ZIP2" # v.Integers) $a, $b)>;
  def : Pat<(even_lanes T:$a, $b), (!cast<Instruction>("UZP1" # v.Integers) $a, $b)>;
  def : Pat<(odd_lanes T:$a, $b), (!cast<Instruction>("UZP2" # v.Integers) $a, $b)>;
  def : Pat<(splat_lane T:$a, imm:$lane), (!cast<Instruction>("DUP" # v.Integers # "lane") (retype $a), $lane)>;
  def : Pat<(slide T:$a, $b, imm:$lane), (!cast<Instruction>("EXT" # v.Bytes) $a, $b, "lane << " # v.Size)>;
  if v.IsFull then {
    defvar half = !cast<ValueType>(v.Half);
    def : Pat<(half (low_half T:$a)), (retype $a)>;
    def : Pat<(half (high_half T:$a)), (DUPd (retype $a), 1)>;
    def : Pat<(T (concat half:$a, $b)), (ZIP1v2i64 (retype $a), (retype $b))>;
  }
}

// A vector of one lane is its element.
def : Pat<(v1i64 (scalar_to_vector $a)), (TOD $a)>;
def : Pat<(extractelt v1i64:$a, imm:$_), (FROMD $a)>;
def : Pat<(v1f64 (scalar_to_vector $a)), (retype $a)>;
def : Pat<(extractelt v1f64:$a, imm:$_), (retype $a)>;

def : Pat<(Q (bitconvert Q:$a)), (retype $a)>;
def : Pat<(D (bitconvert D:$a)), (retype $a)>;
def : Pat<(V64 (bitconvert i64:$a)), (TOD $a)>;
def : Pat<(i64 (bitconvert V64:$a)), (FROMD $a)>;
