// An instruction is given by its word with all operands zero, as the last of its packet.

let Closes = true, MayStraddle = true in
  def InPairs : CCAssignToReg<[D0, D2, D4]>;

// The slots, one bit each.
defvar Any = 0b1111;
defvar Upper = 0b1100;
defvar Loading = 0b0011;
defvar Storing = 0b0001;
defvar Alone = 0;

def word : SImm<32>;

class Text<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Text<outputs, inputs, ""> { let Expansion = expansion; }
class Tied { string Constraints = "$a = $d"; }
class Early { string Constraints = "@earlyclobber $d"; }
class WritesP0 { list<Register> Defs = [P0]; }
class ReadsP0 { list<Register> Uses = [P0]; }
class Drop<dag source> : Shorten<source, source> { let Result = []; }

// The registers `$d`, `$s` and `$t` have fixed places.
class Fields<bits<32> base, int slots, dag outputs, dag inputs, string text>
  : Text<outputs, inputs, text>, InSlots<slots> {
  bits<5> d;
  bits<5> s;
  bits<5> t;
  bits<32> i;
  bits<5> D = !if(!lt(!find(text, "$d"), 0), base{4-0}, d);
  bits<5> S = !if(!lt(!find(text, "$s"), 0), base{20-16}, s);
  bits<5> T = !if(!lt(!find(text, "$t"), 0), base{12-8}, t);
  bits<32> Word = { base{31-21}, S, base{15-13}, T, base{7-5}, D };
}
class Plain<int base, int slots, dag outputs, dag inputs, string text> : Fields<base, slots, outputs, inputs, text> {
  bits<32> Inst = Word;
}
// With an extender first. The low six bits of `$i` go to bit 5, or in a store to bit 0.
class Extended<int base, int slots, dag outputs, dag inputs, string text, bit isStore = false>
  : Fields<base, slots, outputs, inputs, !subst("#$i", "##$i", text)> {
  bits<11> Low = !if(isStore, { Word{10-6}, i{5-0} }, { i{5-0}, Word{4-0} });
  bits<64> Inst = { Word{31-11}, Low, 0b0000, i{31-20}, 0b01, i{19-6} };
}

class Unary<int base, int slots, string name, SDPatternOperator operation, RegisterClass result = GPR,
            RegisterClass RC = result, ValueType to = result.RegTypes[0], ValueType from = RC.RegTypes[0]>
  : Plain<base, slots, (outs result:$d), (ins RC:$s), "$d = " # name # "($s)"> {
  let Pattern = [(set result:$d, (to (operation from:$s)))];
}
class Binary<int base, int slots, string text, SDPatternOperator operation, RegisterClass RC = GPR,
             ValueType type = RC.RegTypes[0], bit isReversed = false>
  : Plain<base, slots, (outs RC:$d), (ins RC:$s, RC:$t), "$d = " # text> {
  let Pattern = [(set RC:$d, !if(isReversed, (operation type:$t, $s), (operation type:$s, $t)))];
}
// A constant of up to 8 bits at bit 5, one of 10 bits, and an amount at bit 8.
class WithByte<int base, int slots, dag outputs, dag inputs, string text> : Plain<base, slots, outputs, inputs, text> {
  let Inst{12-5} = i{7-0};
}
class WithTen<int base, dag outputs, dag inputs, string text> : Plain<base, Any, outputs, inputs, text> {
  let Inst{21} = i{9};
  let Inst{13-5} = i{8-0};
}
class WithAmount<int base, RegisterClass RC, dag further, string text>
  : Plain<base, Upper, (outs RC:$d), !con(further, (ins RC:$s, UImm<!if(!eq(RC, PAIR), 6, 5)>:$i)), text> {
  let Inst{13-8} = { !if(!eq(RC, PAIR), i{5}, Word{13}), i{4-0} };
}
