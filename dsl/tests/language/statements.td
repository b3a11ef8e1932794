// Multiclasses, loops, conditions, sets and variables.
class Op<int width> { int Width = width; string Note = ""; }
class Marked { bit Mark = true; }
multiclass Widths<list<int> widths = [8, 16]> {
  foreach width = widths in {
    defvar bytes = !div(width, 8);
    if !gt(bytes, 1) then def _wide # width : Op<width>;
    else def _narrow : Op<bytes>;
  }
  assert !not(!empty(widths)), "no widths";
}
multiclass Plain { def "" : Op<0>; def pre_ # NAME : Op<1>; def : Op<2>; }
multiclass Both<int width> : Plain { defm _in : Widths<[width]>; }

defset list<Op> adds = {
  defm add : Widths;
  let Note = "both" in defm both : Both<32>, Marked;
}
defm : Plain;
foreach width = [64] in defm looped : Widths<widths = [width]>;
foreach i = {0...1, 5} in foreach j = 1-0 in def cell # i # _ # j#;
defvar limit = 2;
if !eq(limit, 1) then def one; else if !exists<Op>("add_narrow") then { def found; } else def none;
def summary { list<Op> Adds = adds; list<Op> Wide = !instances<Op>("_wide[0-9]+$"); }
