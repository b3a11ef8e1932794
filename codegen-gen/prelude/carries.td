// For a target that has patterns for `carry`, `borrow` and `overflow`: `defm "" : UsesCarries;`.

class TestOfOperands<SDNode node, string link, string test>
  : Combine<(node $a, $b), (rust "carries::of_operands(dag, root, op::" # link # ", op::" # test # ", [a, b])")>;
class TestOfSum<SDNode node, string test>
  : Combine<(node (add $_a, $_b):$sum, $_a), (rust "carries::of_value(dag, root, op::ADDC, op::" # test # ", sum)")>;

multiclass UsesCarries {
  let Condition = Guard<[{ dag.is_legalized }]> in {
    def carry_of_uaddo : TestOfOperands<uaddo, "ADDC", "CARRY">;
    def overflow_of_saddo : TestOfOperands<saddo, "ADDC", "OVERFLOW">;
    def overflow_of_ssubo : TestOfOperands<ssubo, "SUBC", "OVERFLOW">;
    def overflow_of_smulo : TestOfOperands<smulo, "MULC", "OVERFLOW">;
    def borrow_of_setult : TestOfOperands<setult, "SUBC", "BORROW">;
    def carry_of_setult : TestOfSum<setult, "CARRY">;
    def no_carry_of_setuge : TestOfSum<setuge, "NO_CARRY">;
  }
  foreach test = [carry, borrow] in {
    defvar name = NameOf<test>.Name;
    def "zext_of_" # name : Combine<(zext (one_use (test $_link)):$test), (rust [{ carries::widen(dag, root, test) }])>;
    foreach node = [or, add, xor] in
      def NameOf<node>.Name # "_of_" # name # "_twice"
        : Combine<(node (test $_first):$one, (one_use (test $_second)):$other),
                  (rust [{ carries::join(dag, root, one, other) }])>;
  }
  def add_of_carry : Combine<(add $x, (one_use (carry $_link)):$test), (rust [{ carries::last_link(dag, x, test) }])>;
  def sub_of_borrow : Combine<(sub $x, (one_use (borrow $_link)):$test), (rust [{ carries::last_link(dag, x, test) }])>;
}
