// Routines of the C library and of the compiler's run-time library.

class Mode<ValueType type, string name> {
  ValueType Type = type;
  string Name = name;
}
defvar integerModes = [Mode<i32, "si">, Mode<i64, "di">, Mode<i128, "ti">];
defvar floatModes = [Mode<f32, "sf">, Mode<f64, "df">, Mode<f128, "tf">];

foreach mode = integerModes in {
  def : Libcall<sdiv, [mode.Type], "__div" # mode.Name # "3">;
  def : Libcall<udiv, [mode.Type], "__udiv" # mode.Name # "3">;
  def : Libcall<srem, [mode.Type], "__mod" # mode.Name # "3">;
  def : Libcall<urem, [mode.Type], "__umod" # mode.Name # "3">;
  foreach float = floatModes in {
    def : Libcall<fp_to_sint, [mode.Type, float.Type], "__fix" # float.Name # mode.Name>;
    def : Libcall<fp_to_uint, [mode.Type, float.Type], "__fixuns" # float.Name # mode.Name>;
    def : Libcall<sint_to_fp, [float.Type, mode.Type], "__float" # mode.Name # float.Name>;
    def : Libcall<uint_to_fp, [float.Type, mode.Type], "__floatun" # mode.Name # float.Name>;
  }
}

multiclass MathCall<SDNode node, string name = !substr(!cast<string>(node), 1)> {
  def : Libcall<node, [f32], name # "f">;
  def : Libcall<node, [f64], name>;
}
foreach node = [fsqrt, ffloor, fceil, ftrunc, frint, fnearbyint, fround, froundeven, fsin, fcos, ftan, fexp, fexp2,
                fexp10, flog, flog2, flog10, fpow] in
  defm : MathCall<node>;
defm : MathCall<frem, "fmod">;
defm : MathCall<fminnum, "fmin">;
defm : MathCall<fmaxnum, "fmax">;
defm : MathCall<fma, "fma">;
