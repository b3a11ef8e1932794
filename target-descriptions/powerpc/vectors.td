// Vectors of 128 bits: the operations that work lane by lane.

def LVX  : IndexedAccess<"lvx", 103, VR>;
def STVX : IndexedAccess<"stvx", 231, VR>;
// These take any alignment, but exchange the halves.
class SwappingAccess<string mnemonic, bits<10> extended> : IndexedAccess<mnemonic, extended, VSR> { let Inst{0} = 1; }
def LXVD2X  : SwappingAccess<"lxvd2x", 844>;
def STXVD2X : SwappingAccess<"stxvd2x", 972>;
def XXSWAPD : Word<(outs VSR:$t), (ins VSR:$a), "xxswapd\t$t, $a"> {
  bits<32> Inst = { 0b111100, t, a, a, 0b01001010111 };
}
def IsAligned : Guard<[{ dag.alignment(root) >= 16 }]>;
def : Pat<(VR (load at_any_index:$p)), (LVX $p)>, When<IsAligned>;
def : Pat<(VR (load at_any_index:$p)), (XXSWAPD (LXVD2X $p))>;
def : Pat<(store VR:$a, at_any_index:$p), (STVX $a, $p)>, When<IsAligned>;
def : Pat<(store VR:$a, at_any_index:$p), (STXVD2X (XXSWAPD $a), $p)>;
def : Pat<(store (v4i32 (load at_any_index:$from)), at_any_index:$p), (STXVD2X (LXVD2X $from), $p)>;

class VectorBinary<string mnemonic, bits<11> extended>
  : Word<(outs VR:$t), (ins VR:$a, VR:$b), mnemonic # "\t$t, $a, $b"> {
  bits<32> Inst = { 0b000100, t, a, b, extended };
  let Latency = 2;
}
def VSPLTISW : Word<(outs VR:$t), (ins SImm<5>:$a), "vspltisw\t$t, $a"> {
  bits<32> Inst = { 0b000100, t, a, 0b0000001110001100 };
}
def : Pat<(VR wide_imm:$_), (VSPLTISW 0)>, If<[{ dag.splat_value(root) == Some(0) }]>;
def : Pat<(VR wide_imm:$_), (VSPLTISW -1)>, If<[{ dag.splat_value(root) == Some(-1) }]>;
def : Pat<(store (v4i32 wide_imm:$_zero), at_any_index:$p), (STXVD2X (VSPLTISW 0), $p)>,
    If<[{ dag.splat_value(_zero) == Some(0) }]>;
def VAND : VectorBinary<"vand", 1028>;
def VOR  : VectorBinary<"vor", 1156>;
def VXOR : VectorBinary<"vxor", 1220>;
def VMULUWM : VectorBinary<"vmuluwm", 137>, Selects<(set VR:$t, (mul v4i32:$a, $b))>;

defvar integerVectors = [v16i8, v8i16, v4i32, v2i64];
defvar laneLetters = ["b", "h", "w", "d"];
// The number for bytes grows by 64 with each size, unless that for doublewords is given.
multiclass ByLane<string mnemonic, string ending, SDNode operation, int first, int last = !add(first, 192)> {
  foreach size = 0...3 in
    def !toupper(laneLetters[size])
      : VectorBinary<!strconcat(mnemonic, laneLetters[size], ending),
                     !if(!eq(size, 3), last, !add(first, !mul(size, 64)))>,
        Selects<(set VR:$t, (operation integerVectors[size]:$a, $b))>;
}
defm VADDU : ByLane<"vaddu", "m", add, 0>;
defm VSUBU : ByLane<"vsubu", "m", sub, 1024>;
defm VMAXU : ByLane<"vmaxu", "", umax, 2>;
defm VMAXS : ByLane<"vmaxs", "", smax, 258>;
defm VMINU : ByLane<"vminu", "", umin, 514>;
defm VMINS : ByLane<"vmins", "", smin, 770>;
defm VSL   : ByLane<"vsl", "", shl, 260, 1476>;
defm VSR   : ByLane<"vsr", "", srl, 516, 1732>;
defm VSRA  : ByLane<"vsra", "", sra, 772>;
defm VCMPEQU : ByLane<"vcmpequ", "", mask_eq, 6, 199>;
defm VCMPGTU : ByLane<"vcmpgtu", "", mask_ugt, 518, 711>;
defm VCMPGTS : ByLane<"vcmpgts", "", mask_gt, 774, 967>;
multiclass Saturating<string stem, string sign, SDNode operation, int first> {
  foreach size = 0...2 in
    def !toupper(laneLetters[size])
      : VectorBinary<!strconcat(stem, sign, laneLetters[size], "s"), !add(first, !mul(size, 64))>,
        Selects<(set VR:$t, (operation integerVectors[size]:$a, $b))>;
}
defm VADDUS : Saturating<"vadd", "u", uaddsat, 512>;
defm VADDSS : Saturating<"vadd", "s", saddsat, 768>;
defm VSUBUS : Saturating<"vsub", "u", usubsat, 1536>;
defm VSUBSS : Saturating<"vsub", "s", ssubsat, 1792>;
foreach type = integerVectors in {
  def : Pat<(and type:$a, $b), (VAND $a, $b)>;
  def : Pat<(or type:$a, $b), (VOR $a, $b)>;
  def : Pat<(xor type:$a, $b), (VXOR $a, $b)>;
}
def : Pat<(VR (bitconvert VR:$a)), (retype $a)>;

multiclass OnFloats<string mnemonic, int extended, SDNode operation> {
  foreach isDouble = [0, 1] in
    def !if(isDouble, "DP", "SP")
      : Word<(outs VSR:$t), (ins VSR:$a, VSR:$b), mnemonic # !if(isDouble, "dp", "sp") # "\t$t, $a, $b">,
        Selects<(set VSR:$t, (operation !if(isDouble, v2f64, v4f32):$a, $b))> {
      bits<8> Extended = !add(extended, !mul(isDouble, 32));
      bits<32> Inst = { 0b111100, t, a, b, Extended, 0b111 };
      let Latency = 6;
    }
}
defm XVADD : OnFloats<"xvadd", 64, fadd>;
defm XVSUB : OnFloats<"xvsub", 72, fsub>;
defm XVMUL : OnFloats<"xvmul", 80, fmul>;
defm XVDIV : OnFloats<"xvdiv", 88, fdiv>;
defm XVCMPEQ : OnFloats<"xvcmpeq", 67, mask_oeq>;
defm XVCMPGT : OnFloats<"xvcmpgt", 75, mask_ogt>;
defm XVCMPGE : OnFloats<"xvcmpge", 83, mask_oge>;

def SPILL_VECTOR : Pseudo<(outs), (ins VR:$t, Offset<simm32>:$p),
                          [(LI32 R0, $p_offset), (STVX $t, (ops $p_base, R0))]> {
  let mayStore = true;
}
def RELOAD_VECTOR : Pseudo<(outs VR:$t), (ins Offset<simm32>:$p), [(LI32 R0, $p_offset), (LVX $t, (ops $p_base, R0))]> {
  let mayLoad = true;
}
foreach RC = [VR, VSR, SavedVectors] in
  def : Moves<RC, (VOR $dst, $src, $src), (SPILL_VECTOR $reg, inSlot), (RELOAD_VECTOR $reg, inSlot)>;
