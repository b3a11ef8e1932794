// Bit ranges, conversions, and encodings that name their operands.
class Format<bits<4> opcode> {
  bits<12> Inst;
  bits<3> rd;
  bit wide;
  let Inst{11...8} = opcode;
  let Inst{7-5} = rd;
  let Inst{4} = wide;
  let Inst{0...2} = opcode{2...0};
}
def open : Format<0b1100>;
def closed : Format<3> { let rd = 5; let wide = true; }
let Inst<3> = 1 in def outer : Format<-1>;
def literals {
  bits<6> Joined = {0b10, 1, ?, closed.rd{1, 0}};
  bits<4> Nibble = 0xA5{7...4};
  bits<70> Wide = 0x8000000000000001;
  int Number = 0b1111;
  int Least = -9223372036854775808;
  bit One = 0b1;
  list<bits<2>> Pairs = [1, 2];
}
