// Single lanes, and shuffles. The machine counts lanes from the most significant, so the two inputs change places.

def MTVRD : XForm<31, 179, (outs VR:$t), (ins GPR:$a), "mtvrd\t$t, $a"> { let b = 0; let Inst{0} = 1; }
def MFVRD : XForm<31, 51, (outs GPR:$a), (ins VR:$t), "mfvrd\t$a, $t"> { let b = 0; let Inst{0} = 1; }
// Takes one doubleword of each input.
def XXPERMDI : Word<(outs VSR:$t), (ins VSR:$a, VSR:$b, UImm<2>:$which), "xxpermdi\t$t, $a, $b, $which"> {
  bits<2> which;
  bits<32> Inst = { 0b111100, t, a, b, 0b0, which, 0b01010111 };
}
class VectorTernary<string mnemonic, bits<6> extended, dag third>
  : Word<(outs VR:$t), !con((ins VR:$a, VR:$b), third), mnemonic # "\t$t, $a, $b, $c"> {
  bits<5> c;
  bits<32> Inst = { 0b000100, t, a, b, c, extended };
}
def VSEL : VectorTernary<"vsel", 42, (ins VR:$c)>, Selects<(set VR:$t, (blend $c, $b, $a))>;
def VPERM : VectorTernary<"vperm", 43, (ins VR:$c)>;
def VSLDOI : VectorTernary<"vsldoi", 44, (ins UImm<4>:$c)> { let Inst{10} = 0; }
def VNOR : VectorBinary<"vnor", 1284>;
def : Pat<(lookup_bytes v16i8:$a, $b), (VPERM (VSPLTISW 0), $a, (VNOR $b, $b))>;

defvar packs = [14, 78, 1102];
foreach size = 0...2 in {
  defvar suffix = laneLetters[size];
  defvar letter = !toupper(suffix);
  defvar type = integerVectors[size];
  defvar step = !mul(size, 64);
  def VMRGH # letter : VectorBinary<"vmrgh" # suffix, !add(12, step)>,
      Selects<(set VR:$t, (interleave_high type:$b, $a))>;
  def VMRGL # letter : VectorBinary<"vmrgl" # suffix, !add(268, step)>,
      Selects<(set VR:$t, (interleave_low type:$b, $a))>;
  def VPK # letter : VectorBinary<!strconcat("vpku", laneLetters[!add(size, 1)], "um"), packs[size]>,
      Selects<(set VR:$t, (even_lanes type:$b, $a))>;
  def VSPLT # letter : VectorBinary<"vsplt" # suffix, !add(524, step)> {
    let InOperandList = (ins VR:$b, UImm<!sub(4, size)>:$a);
    let AsmString = "vsplt" # suffix # "\t$t, $b, $a";
  }
}
def : Pat<(interleave_high v2i64:$a, $b), (XXPERMDI $b, $a, 0)>;
def : Pat<(interleave_low v2i64:$a, $b), (XXPERMDI $b, $a, 3)>;

// `Everywhere` has the lane `$lane` of `$a` in all lanes.
class Lanes<ValueType type, int size> {
  ValueType Type = type;
  int Size = size;
  Instruction Splat = !cast<Instruction>(!if(!eq(size, 3), "XXPERMDI", "VSPLT" # !toupper(laneLetters[size])));
  dag Everywhere = !if(!eq(size, 3), (Splat $a, $a, [{ 3 * (!lane & 1) }]),
                       (Splat $a, "!lane & " # !srl(15, size)));
}
defvar floatLanes = [Lanes<v4f32, 2>, Lanes<v2f64, 3>];
foreach lanes = !foreach(size, !range(4), Lanes<integerVectors[size], size>) # floatLanes in {
  def : Pat<(splat_lane lanes.Type:$a, imm:$lane), lanes.Everywhere>;
  def : Pat<(slide lanes.Type:$a, $b, imm:$lane), (VSLDOI $b, $a, "-(lane << " # lanes.Size # ") & 15")>;
  def : Pat<(slide lanes.Type:$a, $_b, 0), (replace $a)>;
}
foreach size = 0...2 in
  def : Pat<(extractelt integerVectors[size]:$a, imm:$lane),
            (RLDICL (MFVRD Lanes<integerVectors[size], size>.Everywhere), 0, !sub(64, !shl(8, size)))>;
def : Pat<(extractelt v2i64:$a, imm:$lane), (MFVRD Lanes<v2i64, 3>.Everywhere)>;
def : Pat<(extractelt v2f64:$a, imm:$lane), (MTFPRD (MFVRD floatLanes[1].Everywhere))>;
def : Pat<(extractelt v4f32:$a, imm:$lane), (XSCVSPDPN (MTFPRD (MFVRD floatLanes[0].Everywhere)))>;

def FIRST_TWICE : Pseudo<(outs VR:$t), (ins GPR:$a), [(MTVRD $t, $a), (XXPERMDI $t, $t, $t, 0)]>;
foreach node = [splat, scalar_to_vector] in {
  def : Pat<(v16i8 (node $a)), (VSPLTB (MTVRD $a), 7)>;
  def : Pat<(v8i16 (node $a)), (VSPLTH (MTVRD $a), 3)>;
  def : Pat<(v4i32 (node $a)), (VSPLTW (MTVRD $a), 1)>;
  def : Pat<(v2i64 (node $a)), (FIRST_TWICE $a)>;
  def : Pat<(v4f32 (node $a)), (VSPLTW (MTVRD (MFFPRD (XSCVDPSPN $a))), 0)>;
  def : Pat<(v2f64 (node $a)), (FIRST_TWICE (MFFPRD $a))>;
}
def : Expand<(insertelt $vector, $scalar, imm:$lane), (rust [{ hooks::insert(dag, vector, scalar, lane) }])>,
    Building<[splat, blend]>;
