// The machine shifts by one bit. More take several instructions, or a loop.

class Repeat<list<dag> step, int count> { list<dag> Code = !listflatten(!listsplat(step, count)); }
class OnByte<Instruction instruction, SubRegister byte> { dag Code = (instruction (byte $d), (byte $d)); }
class Doubles<Instruction instruction, SubRegister byte> { dag Code = (instruction (byte $d), (byte $d), (byte $d)); }
defvar signOfHigh = [Doubles<ADD, hi>.Code, Doubles<SBC, hi>.Code];

// `acrossBytes` shifts a pair by 8, and `further` goes on from there.
class Shift<SDNode operation, list<dag> ofByte, list<dag> ofPair, list<dag> acrossBytes, dag further> {
  SDNode Operation = operation;
  list<dag> OfByte = ofByte;
  list<dag> OfPair = ofPair;
  list<dag> AcrossBytes = acrossBytes;
  dag Further = further;
}
def SHL : Shift<shl, [(ADD $d, $d, $d)], [Doubles<ADD, lo>.Code, Doubles<ADC, hi>.Code],
                [(MOV (hi $d), (lo $d)), (MOV (lo $d), R1)], Doubles<ADD, hi>.Code>;
def SRL : Shift<srl, [(LSR $d, $d)], [OnByte<LSR, hi>.Code, OnByte<ROR, lo>.Code],
                [(MOV (lo $d), (hi $d)), (MOV (hi $d), R1)], OnByte<LSR, lo>.Code>;
def SRA : Shift<sra, [(ASR $d, $d)], [OnByte<ASR, hi>.Code, OnByte<ROR, lo>.Code],
                [(MOV (lo $d), (hi $d))] # signOfHigh, OnByte<ASR, lo>.Code>;

class InPlace<RegisterClass RC, list<dag> code_, dag pattern>
  : Pseudo<(outs RC:$d), (ins RC:$a), code_>, Tied, WritesFlags {
  let Pattern = [(set RC:$d, pattern)];
}
class Loop<RegisterClass RC, list<dag> step>
  : Pseudo<(outs RC:$d), (ins RC:$a, GPR:$n),
           !listconcat([(MOV R0, $n), (RJMP label:$test), (LABEL label:$again)], step,
                       [(LABEL label:$test), (DEC R0, R0), (BRPL label:$again)])>, Tied, WritesFlags;

// Some amounts have a shorter way.
def SHL8_7 : InPlace<GPR, [(LSR $d, $d), (MOV $d, R1), (ROR $d, $d)], (shl $a, 7)>;
def SRL8_7 : InPlace<GPR, [(ADD $d, $d, $d), (MOV $d, R1), (ADC $d, $d, $d)], (srl $a, 7)>;
def SRA8_7 : InPlace<GPR, [(ADD $d, $d, $d), (SBC $d, $d, $d)], (sra $a, 7)>;
def SHL16_7 : InPlace<PAIR, [OnByte<LSR, hi>.Code] # SHL.AcrossBytes # [OnByte<ROR, hi>.Code, OnByte<ROR, lo>.Code],
                      (shl $a, 7)>;
def SRL16_7 : InPlace<PAIR, [Doubles<ADD, lo>.Code] # SRL.AcrossBytes # [Doubles<ADC, lo>.Code, Doubles<ADC, hi>.Code],
                      (srl $a, 7)>;
def SRA16_7
  : InPlace<PAIR, [Doubles<ADD, lo>.Code, (MOV (lo $d), (hi $d)), Doubles<ADC, lo>.Code, Doubles<SBC, hi>.Code],
            (sra $a, 7)>;
def SHL16_15 : InPlace<PAIR, [OnByte<LSR, lo>.Code, (ZERO16 $d), OnByte<ROR, hi>.Code], (shl $a, 15)>;
def SRL16_15 : InPlace<PAIR, [Doubles<ADD, hi>.Code, (ZERO16 $d), Doubles<ADC, lo>.Code], (srl $a, 15)>;
def SRA16_15 : InPlace<PAIR, signOfHigh # [(MOV (lo $d), (hi $d))], (sra $a, 15)>;

foreach shift = [SHL, SRL, SRA] in {
  defvar name = !cast<string>(shift);
  defvar operation = shift.Operation;
  def name # "8_LOOP" : Loop<GPR, shift.OfByte> { let Pattern = [(set GPR:$d, (operation $a, $n))]; }
  def name # "16_LOOP" : Loop<PAIR, shift.OfPair>;
  defvar loop = !cast<Instruction>(name # "16_LOOP");
  def : Pat<(operation i16:$a, $n), (loop $a, (LOW_OF $n))>;
  def : Pat<(operation i16:$a, (zext $n)), (loop $a, $n)>;
  // Four bits move by exchanging the halves of a byte.
  defvar swaps = !ne(operation, sra);
  defvar kept = !if(!eq(operation, shl), 0xF0, 0x0F);
  defvar byte = !if(!eq(operation, shl), hi, lo);
  foreach n = 1...6 in {
    defvar isSwapped = !and(swaps, !ge(n, 4));
    defvar rest = !if(isSwapped, !sub(n, 4), n);
    def name # "8_" # n
      : InPlace<!if(isSwapped, UPPER, GPR),
                !listconcat(!if(isSwapped, [(SWAP $d, $d), (ANDI $d, $d, kept)], []<dag>),
                            Repeat<shift.OfByte, rest>.Code),
                (operation $a, n)>;
    def name # "16_" # n : InPlace<PAIR, Repeat<shift.OfPair, n>.Code, (operation $a, n)>;
    if !ge(n, 4) then
      def : Pat<(operation i16:$a, n), (loop $a, (LDI n))>, Requires<[OptForSize]> { let AddedComplexity = 1; }
  }
  foreach n = 0...6 in {
    defvar isSwapped = !and(swaps, !ge(n, 4));
    defvar swap = [OnByte<SWAP, byte>.Code, (ANDI (byte $d), (byte $d), kept)];
    def name # "16_" # !add(n, 8)
      : InPlace<!if(isSwapped, UPPER_PAIR, PAIR),
                !listconcat(shift.AcrossBytes, !if(isSwapped, swap, []<dag>),
                            Repeat<[shift.Further], !if(isSwapped, !sub(n, 4), n)>.Code),
                (operation $a, !add(n, 8))>;
  }
}

def : Pat<(rotl i8:$a, 4), (SWAP $a)>;
def BSWAP16
  : Pseudo<(outs PAIR:$d), (ins PAIR:$a), [(MOV R0, (lo $d)), (MOV (lo $d), (hi $d)), (MOV (hi $d), R0)]>, Tied {
  let Pattern = [(set PAIR:$d, (bswap $a))];
}
