class Shift<int amount> {
  bits<3> Amount = amount;
  assert !ne(amount, 0), "a shift by nothing";
}
multiclass Shifts<int most> {
  def _most : Shift<most>;
  def _less : Shift<!sub(most, 1)>;
}
multiclass Rotates<int most> {
  defm _left : Shifts<most>;
}
defm fine : Rotates<7>;
defm wide : Rotates<8>;
defm none : Rotates<1>;
defm fine : Shifts<3>;
def fine_most;
