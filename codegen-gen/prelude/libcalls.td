// Routines of the C library and of the compiler's run-time library. A target's own records come first; one with an
// empty name says that there is no such routine. Those on i128 are used only where a register has 64 bits.

class Mode<ValueType type, string name> {
  ValueType Type = type;
  string Name = name;
}
defvar integerModes = [Mode<i32, "si">, Mode<i64, "di">, Mode<i128, "ti">];
defvar floatModes = [Mode<f32, "sf">, Mode<f64, "df">, Mode<f80, "xf">, Mode<f128, "tf">];

foreach mode = integerModes in {
  def : Libcall<mul, [mode.Type], "__mul" # mode.Name # "3">;
  def : Libcall<sdiv, [mode.Type], "__div" # mode.Name # "3">;
  def : Libcall<udiv, [mode.Type], "__udiv" # mode.Name # "3">;
  def : Libcall<srem, [mode.Type], "__mod" # mode.Name # "3">;
  def : Libcall<urem, [mode.Type], "__umod" # mode.Name # "3">;
  if !gt(mode.Type.Width, 32) then {
    def : Libcall<shl, [mode.Type], "__ashl" # mode.Name # "3">;
    def : Libcall<srl, [mode.Type], "__lshr" # mode.Name # "3">;
    def : Libcall<sra, [mode.Type], "__ashr" # mode.Name # "3">;
  }
  foreach float = floatModes in {
    def : Libcall<fp_to_sint, [mode.Type, float.Type], "__fix" # float.Name # mode.Name>;
    def : Libcall<fp_to_uint, [mode.Type, float.Type], "__fixuns" # float.Name # mode.Name>;
    def : Libcall<sint_to_fp, [float.Type, mode.Type], "__float" # mode.Name # float.Name>;
    def : Libcall<uint_to_fp, [float.Type, mode.Type], "__floatun" # mode.Name # float.Name>;
  }
}

foreach mode = floatModes in {
  foreach node = [fadd, fsub, fmul, fdiv] in
    def : Libcall<node, [mode.Type], "__" # !substr(!cast<string>(node), 1) # mode.Name # "3">;
  // The other comparisons are the opposites of these, or take two.
  foreach node = [setoeq, setolt, setole, setogt, setoge] in
    def : Libcall<node, [mode.Type], "__" # !substr(!cast<string>(node), 4) # mode.Name # "2">;
  def : Libcall<setuo, [mode.Type], "__unord" # mode.Name # "2">;
  def : Libcall<fpowi, [mode.Type], "__powi" # mode.Name # "2">;
  def : Libcall<fpround, [f16, mode.Type], "__trunc" # mode.Name # "hf2">;
  foreach narrow = !filter(other, floatModes, !lt(other.Type.Width, mode.Type.Width)) in {
    def : Libcall<fpextend, [mode.Type, narrow.Type], "__extend" # narrow.Name # mode.Name # "2">;
    def : Libcall<fpround, [narrow.Type, mode.Type], "__trunc" # mode.Name # narrow.Name # "2">;
  }
}
def : Libcall<fpextend, [f32, f16], "__extendhfsf2">;

// The functions of <math.h> on a type, whose names end in `suffix`.
multiclass MathCalls<ValueType type, string suffix> {
  foreach node = [fsqrt, ffloor, fceil, ftrunc, frint, fnearbyint, fround, froundeven, fsin, fcos, ftan, fexp, fexp2,
                  fexp10, flog, flog2, flog10, fpow, fasin, facos, fatan, fatan2, fsinh, fcosh, ftanh, fldexp] in
    def : Libcall<node, [type], !substr(!cast<string>(node), 1) # suffix>;
  def : Libcall<frem, [type], "fmod" # suffix>;
  def : Libcall<fminnum, [type], "fmin" # suffix>;
  def : Libcall<fmaxnum, [type], "fmax" # suffix>;
  def : Libcall<fma, [type], "fma" # suffix>;
}
defm : MathCalls<f32, "f">;
defm : MathCalls<f64, "">;
defm : MathCalls<f80, "l">;
defm : MathCalls<f128, "l">;
