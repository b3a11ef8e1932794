// Vectors.

class Arrangement<ValueType type> {
  ValueType Type = type;
  bit IsFull = !eq(!mul(type.Width, type.Lanes), 128);
  RegisterClass Class = !if(IsFull, V128, V64);
  int Size = !logtwo(!div(type.Width, 8));
  string Lane = !substr("bhsd", Size, 1);
  string Text = "." # type.Lanes # Lane;
  string Name = !cast<string>(type);
  Width Integer = !if(!eq(Size, 3), X, W);
}
defvar integerVectors = !foreach(type, [v8i8, v16i8, v4i16, v8i16, v2i32, v4i32, v2i64], Arrangement<type>);
defvar floatVectors = !foreach(type, [v2f32, v4f32, v2f64], Arrangement<type>);

class Vector<dag outputs, dag inputs, string text> : Word<outputs, inputs, text>, Requires<[HasNEON]>;
class Lanewise<Arrangement v, string mnemonic, bit u, bits<2> size, bits<7> opcode, list<dag> pattern>
  : Vector<(outs v.Class:$rd), (ins v.Class:$a, v.Class:$b),
           mnemonic # "\t$rd" # v.Text # ", $a" # v.Text # ", $b" # v.Text> {
  bits<32> Inst = { 0b0, v.IsFull, u, 0b01110, size, opcode{6}, b, opcode{5-0}, a, rd };
  let Pattern = pattern;
}
class ThreeSame<Arrangement v, string mnemonic, bit u, int size, bits<5> opcode, SDNode operation>
  : Lanewise<v, mnemonic, u, size, { 0b1, opcode, 0b1 }, [(operation v.Type:$a, $b)]>;
class ShiftLanes<Arrangement v, string mnemonic, bit u, bits<5> opcode, list<string> amounts>
  : Vector<(outs v.Class:$rd), (ins v.Class:$a, Named<amounts>:$n),
           mnemonic # "\t$rd" # v.Text # ", $a" # v.Text # ", #$n"> {
  bits<6> n;
  bits<7> Amount = !cond(!eq(v.Size, 0): { 0b0001, n{2-0} }, !eq(v.Size, 1): { 0b001, n{3-0} },
                         !eq(v.Size, 2): { 0b01, n{4-0} }, true: { 0b1, n });
  bits<32> Inst = { 0b0, v.IsFull, u, 0b011110, Amount, opcode, 0b1, a, rd };
}
// Moves to, from and between lanes.
class LaneMove<Arrangement v, dag outputs, dag inputs, string text, bit q, bits<8> opcode, bits<4> kind>
  : Vector<outputs, inputs, text> {
  bits<4> lane;
  bits<5> Place = !cond(!eq(v.Size, 0): { lane, 0b1 }, !eq(v.Size, 1): { lane{2-0}, 0b10 },
                        !eq(v.Size, 2): { lane{1-0}, 0b100 }, true: { lane{0}, 0b1000 });
  bits<32> Inst = { 0b0, q, opcode{6-0}, 0b00, Place, 0b0, kind, 0b1, a, rd };
}

foreach v = integerVectors in {
  defvar N = v.Name;
  def ADD # N : ThreeSame<v, "add", 0, v.Size, 0b10000, add>;
  def SUB # N : ThreeSame<v, "sub", 1, v.Size, 0b10000, sub>;
  def SQADD # N : ThreeSame<v, "sqadd", 0, v.Size, 0b00001, saddsat>;
  def UQADD # N : ThreeSame<v, "uqadd", 1, v.Size, 0b00001, uaddsat>;
  def SQSUB # N : ThreeSame<v, "sqsub", 0, v.Size, 0b00101, ssubsat>;
  def UQSUB # N : ThreeSame<v, "uqsub", 1, v.Size, 0b00101, usubsat>;
  def USHL # N : ThreeSame<v, "ushl", 1, v.Size, 0b01000, shl>;
  if !lt(v.Size, 3) then {
    def MUL # N : ThreeSame<v, "mul", 0, v.Size, 0b10011, mul>;
    def SMAX # N : ThreeSame<v, "smax", 0, v.Size, 0b01100, smax>;
    def UMAX # N : ThreeSame<v, "umax", 1, v.Size, 0b01100, umax>;
    def SMIN # N : ThreeSame<v, "smin", 0, v.Size, 0b01101, smin>;
    def UMIN # N : ThreeSame<v, "umin", 1, v.Size, 0b01101, umin>;
  }
  defvar count = v.Type.Width;
  def SHL # N : ShiftLanes<v, "shl", 0, 0b01010, !foreach(n, !range(count), !cast<string>(n))>;
  def : Pat<(shl_lanes v.Type:$a, imm:$n), (!cast<Instruction>("SHL" # N) $a, $n)>;
  // The field holds what is left of a lane.
  foreach u = [0, 1] in {
    defvar name = !if(u, "USHR", "SSHR") # N;
    defvar shift = !if(u, srl_lanes, sra_lanes);
    def name : ShiftLanes<v, !if(u, "ushr", "sshr"), u, 0, !foreach(n, !range(count, 0, -1), !cast<string>(n))>;
    def : Pat<(shift v.Type:$a, 0), (replace $a)>;
    def : Pat<(shift v.Type:$a, imm:$n), (!cast<Instruction>(name) $a, (Minus<count> $n))>;
  }

  defvar like = !filter(other, floatVectors, !and(!eq(other.Size, v.Size), !eq(other.IsFull, v.IsFull)));
  def ZIP1 # N : Lanewise<v, "zip1", 0, v.Size, 0b0001110, !foreach(each, [v] # like, (interleave_low each.Type:$a, $b))>;
  let lane = 0 in
  def DUP # N : LaneMove<v, (outs v.Class:$rd), (ins v.Integer.Class:$a), "dup\t$rd" # v.Text # ", $a", v.IsFull, 0x1C, 1> {
    let Pattern = [(v.Type (splat $a))];
  }
  def : Pat<(v.Type (scalar_to_vector v.Integer.Type:$a)), (retype (!cast<Instruction>(!if(v.Integer.SF, "TOD", "TOS")) $a))>;
  if v.IsFull then
    def UMOV # v.Lane : LaneMove<v, (outs v.Integer.Class:$rd), (ins V64:$a, UImm<!sub(4, v.Size)>:$lane),
                                 "umov\t$rd, $a." # v.Lane # "[$lane]", v.Integer.SF, 0x1C, 7>;
}
foreach v = integerVectors in
  def : Pat<(extractelt v.Type:$a, imm:$lane), (!cast<Instruction>("UMOV" # v.Lane) (retype $a), $lane)>;

foreach v = [Arrangement<v8i8>, Arrangement<v16i8>] in {
  def AND # v.Name : Lanewise<v, "and", 0, 0, 0b1000111, [(and $a, $b)]>;
  def ORR # v.Name : Lanewise<v, "orr", 0, 2, 0b1000111, [(or $a, $b)]>, AliasOf<MOVQ>;
  def EOR # v.Name : Lanewise<v, "eor", 1, 0, 0b1000111, [(xor $a, $b)]>;
}
def MOVI : Vector<(outs V64:$rd), (ins), "movi\t$rd.2d, #0"> { bits<32> Inst = { 0b011011110000000011100100000, rd }; }
def : Pat<(wide_imm), (retype (MOVI))>, If<[{ dag.splat_value(root) == Some(0) }]>;

foreach v = floatVectors in {
  defvar N = v.Name;
  defvar f = !if(!eq(v.Size, 3), Double, Single);
  def FADD # N : ThreeSame<v, "fadd", 0, f.IsDouble, 0b11010, fadd>;
  def FSUB # N : ThreeSame<v, "fsub", 0, !add(f.IsDouble, 2), 0b11010, fsub>;
  def FMUL # N : ThreeSame<v, "fmul", 1, f.IsDouble, 0b11011, fmul>;
  def FDIV # N : ThreeSame<v, "fdiv", 1, f.IsDouble, 0b11111, fdiv>;
  if v.IsFull then
    def DUP # v.Lane : LaneMove<v, (outs f.Class:$rd), (ins V64:$a, UImm<!sub(4, v.Size)>:$lane),
                                "dup\t$rd, $a." # v.Lane # "[$lane]", 1, 0x3C, 0>;
}
foreach v = floatVectors in {
  def : Pat<(v.Type (scalar_to_vector $a)), (retype $a)>;
  def : Pat<(extractelt v.Type:$a, 0), (retype $a)>;
  def : Pat<(extractelt v.Type:$a, imm:$lane), (!cast<Instruction>("DUP" # v.Lane) (retype $a), $lane)>;
}

def : Pat<(Q (bitconvert Q:$a)), (retype $a)>;
def : Pat<(D (bitconvert D:$a)), (retype $a)>;
def : Pat<(V64 (bitconvert i64:$a)), (TOD $a)>;
def : Pat<(i64 (bitconvert V64:$a)), (FROMD $a)>;
