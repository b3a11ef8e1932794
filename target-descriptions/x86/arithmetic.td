// Integer arithmetic. A name's last letters give the operands: register, memory or immediate.

// The operation on one register, in place.
class Unary<Width w, string mnemonic, int opcode, int digit>
  : Sized<w, (outs w.Class:$dst), (ins w.Class:$a), mnemonic, "$dst", opcode, (modrm digit, $dst)>, Tied;

// The six forms of the operation with this digit. Those that change a register exist for the legal widths only.
multiclass Binary<Width w, string mnemonic, int digit, SDNode operation> {
  defvar opcode = !add(!mul(digit, 8), w.Odd);
  defvar RC = w.Class;
  let Defs = [EFLAGS] in {
    def mr : Sized<w, (outs), (ins mem:$p, RC:$b), mnemonic, "$b, $p", opcode, (modrm $b, $p)>, Updates {
      let Pattern = [(w.Store (operation (w.Load addr:$p), RC:$b), $p)];
    }
    def mi : Sized<w, (outs), (ins mem:$p, w.Imm:$imm), mnemonic, "$imm, $p", !add(0x80, w.Odd), (modrm digit, $p),
                   withImmediate>, Updates;
    if w.Odd then
      def mi8 : Sized<w, (outs), (ins mem:$p, i8imm:$imm), mnemonic, "$imm, $p", 0x83, (modrm digit, $p),
                      withImmediate>, Updates;
  }
  defvar mi = !cast<Instruction>(NAME # "mi");
  def : Pat<(w.Store (operation (w.Load addr:$p), i32imm:$c), $p), (mi $p, (w.Low $c))>;
  if !eq(operation, add) then {
    def incm : Sized<w, (outs), (ins mem:$p), "inc", "$p", !add(0xFE, w.Odd), (modrm 0, $p)>, Updates, WritesFlags;
    def decm : Sized<w, (outs), (ins mem:$p), "dec", "$p", !add(0xFE, w.Odd), (modrm 1, $p)>, Updates, WritesFlags;
    def : Shorten<(mi $p, 1), (!cast<Instruction>(NAME # "incm") $p)>;
    def : Shorten<(mi $p, -1), (!cast<Instruction>(NAME # "decm") $p)>;
  }
  if w.Odd then
    def : Shorten<(mi $p, i8imm:$imm), (!cast<Instruction>(NAME # "mi8") $p, $imm)>;

  if !ge(w.Bits, 32) then {
    let Defs = [EFLAGS], Constraints = "$a = $dst", setsFlagsFromResult = true in {
      def rr : Sized<w, (outs RC:$dst), (ins RC:$a, RC:$b), mnemonic, "$b, $dst", opcode, (modrm $b, $dst)> {
        let Pattern = [(set RC:$dst, (operation $a, $b))];
        let isCommutable = !ne(operation, sub);
      }
      def rm : Sized<w, (outs RC:$dst), (ins RC:$a, mem:$p), mnemonic, "$p, $dst", !add(opcode, 2), (modrm $dst, $p)>,
          Loads {
        let Pattern = [(set RC:$dst, (operation $a, (load addr:$p)))];
      }
      def ri : Sized<w, (outs RC:$dst), (ins RC:$a, i32imm:$imm), mnemonic, "$imm, $dst", 0x81, (modrm digit, $dst),
                     withImmediate> {
        let Pattern = [(set RC:$dst, (operation $a, i32imm:$imm))];
      }
      def ri8 : Sized<w, (outs RC:$dst), (ins RC:$a, i8imm:$imm), mnemonic, "$imm, $dst", 0x83, (modrm digit, $dst),
                      withImmediate>;
    }
    defvar rr = !cast<Instruction>(NAME # "rr");
    defvar ri = !cast<Instruction>(NAME # "ri");
    // These two leave the carry as it was, so a chain of carries never gives these constants to `ri`.
    if !eq(operation, add) then {
      def inc : Unary<w, "inc", 0xFF, 0>, WritesFlags;
      def dec : Unary<w, "dec", 0xFF, 1>, WritesFlags;
      def : Shorten<(ri $dst, $a, 1), (!cast<Instruction>(NAME # "inc") $dst, $a)>;
      def : Shorten<(ri $dst, $a, -1), (!cast<Instruction>(NAME # "dec") $dst, $a)>;
    }
    def : Shorten<(ri $dst, $a, i8imm:$imm), (!cast<Instruction>(NAME # "ri8") $dst, $a, $imm)>;
    def : SpillForm<(rr $dst, $a, slot:$slot), (!cast<Instruction>(NAME # "rm") $dst, $a, inSlot)>;
    def : SpillForm<(rr slot, slot:$slot, $b), (!cast<Instruction>(NAME # "mr") inSlot, $b)>;
    def : SpillForm<(ri slot, slot:$slot, $imm), (mi inSlot, $imm)>;
  }
}

foreach w = allWidths in {
  defm ADD # w.Bits : Binary<w, "add", 0, add>;
  defm OR # w.Bits : Binary<w, "or", 1, or>;
  defm AND # w.Bits : Binary<w, "and", 4, and>;
  defm SUB # w.Bits : Binary<w, "sub", 5, sub>;
  defm XOR # w.Bits : Binary<w, "xor", 6, xor>;
}
def : Shorten<(MOV32ri $dst, 0), (XOR32rr $dst, $dst, $dst)>;
def : Pat<(and i64:$a, u32imm:$c), (retype (AND32ri (retype $a), (Low32 $c)))> { let AddedComplexity = 1; }

foreach w = legalWidths in {
  defvar RC = w.Class;
  defvar addRR = !cast<Instruction>("ADD" # w.Bits # "rr");
  defvar addRI = !cast<Instruction>("ADD" # w.Bits # "ri");
  defvar lea = !cast<Instruction>("LEA" # w.Bits);
  def NEG # w.Bits : Unary<w, "neg", 0xF7, 3>, WritesFlags {
    let Pattern = [(set RC:$dst, (ineg $a))];
    let setsFlagsFromResult = true;
  }
  def NOT # w.Bits : Unary<w, "not", 0xF7, 2> { let Pattern = [(set RC:$dst, (not $a))]; }

  // `lea` adds without a tie, and does a shift or a second addition on the way.
  def : Untie<(addRR $dst, $a, $b), (lea $dst, (ops $a, 0, $b, 0))>;
  def : Untie<(addRI $dst, $a, $imm), (lea $dst, (ops $a, $imm, noreg, 0))>;
  let AddedComplexity = 1 in {
    def : Pat<(disjoint (or RC:$a, $b)), (addRR $a, $b)>;
    def : Pat<(disjoint (or RC:$a, i32imm:$c)), (addRI $a, $c)>;
  }
  def : Pat<(add_like RC:$a, (shl $b, scale:$n)), (lea (ops (retype $a), 0, (retype $b), $n))>;
  def : Pat<(add_like (shl RC:$b, scale:$n), i32imm:$c), (lea (ops noreg, $c, (retype $b), $n))>;
  def : Pat<(add (add RC:$a, $b), i32imm:$c), (lea (ops (retype $a), $c, (retype $b), 0))>;
  def : Pat<(add (add RC:$a, (shl $b, scale:$n)), i32imm:$c), (lea (ops (retype $a), $c, (retype $b), $n))>;
  foreach n = 1...3 in {
    defvar factor = !add(!shl(1, n), 1);
    def : Pat<(mul RC:$a, factor), (lea (ops (retype $a), 0, (retype $a), n))>;
  }
}
let AddedComplexity = 4 in {
  def : Pat<(add_like frameindex:$object, i32imm:$c), (LEA64 (ops $object, $c, noreg, 0))>,
      If<[{ c.unsigned_abs() < 1 << 24 }]>;
  def : Pat<(add frameindex:$object, $b), (LEA64 (ops $object, 0, $b, 0))>;
  def : Pat<(add frameindex:$object, (shl $b, scale:$n)), (LEA64 (ops $object, 0, $b, $n))>;
}

// Shifts use only the low bits of the count. By a count of zero they leave the flags as they were.
multiclass Shift<Width w, string mnemonic, int digit, SDNode operation> {
  defvar RC = w.Class;
  defvar countMask = !sub(w.Bits, 1);
  let Defs = [EFLAGS], Constraints = "$a = $dst" in {
    def ri : Sized<w, (outs RC:$dst), (ins RC:$a, u8imm:$imm), mnemonic, "$imm, $dst", 0xC1, (modrm digit, $dst),
                   withImmediate> {
      let Pattern = [(set RC:$dst, (operation $a, u8imm:$imm))];
    }
    def r1 : Unary<w, mnemonic, 0xD1, digit>;
    def rc : Sized<w, (outs RC:$dst), (ins RC:$a, RCX:$n), mnemonic, "%cl, $dst", 0xD3, (modrm digit, $dst)> {
      let Pattern = [(set RC:$dst, (operation $a, $n))];
    }
  }
  defvar rc = !cast<Instruction>(NAME # "rc");
  def : Pat<(operation RC:$a, (and $n, countMask)), (rc $a, $n)>;
  def : Shorten<(!cast<Instruction>(NAME # "ri") $dst, $a, 1), (!cast<Instruction>(NAME # "r1") $dst, $a)>;
}
foreach w = legalWidths in {
  defm ROL # w.Bits : Shift<w, "rol", 0, rotl>;
  defm ROR # w.Bits : Shift<w, "ror", 1, rotr>;
  defm SHL # w.Bits : Shift<w, "shl", 4, shl>;
  defm SHR # w.Bits : Shift<w, "shr", 5, srl>;
  defm SAR # w.Bits : Shift<w, "sar", 7, sra>;
  defvar shift = !cast<Instruction>("SHL" # w.Bits # "ri");
  defvar lea = !cast<Instruction>("LEA" # w.Bits);
  def : Untie<(shift $dst, $a, 1), (lea $dst, (ops $a, 0, $a, 0))>;
  def : Untie<(shift $dst, $a, scale:$n), (lea $dst, (ops noreg, 0, $a, $n))>;
}

// A field that is scaled by more than an address can be takes one shift, not two.
def : Combine<(i64 (shl (one_use (zext (one_use (and (one_use (srl i32:$x, imm:$a)), imm:$mask)))), imm:$n)),
              (zext (and (srl $x, [{ a - n }]), [{ mask << n }]))>,
    If<[{ 3 < n && n <= a && a < 32 && mask > 0 && mask << n < 1 << 31 }]>;

// Products and quotients.
foreach w = legalWidths in {
  defvar RC = w.Class;
  defvar imul = "IMUL" # w.Bits;
  let Defs = [EFLAGS] in {
    def imul # "rr" : Sized<w, (outs RC:$dst), (ins RC:$a, RC:$b), "imul", "$b, $dst", 0xAF, (modrm $dst, $b), [],
                            0x0F>, Tied {
      let Pattern = [(set RC:$dst, (mul $a, $b))];
      let isCommutable = true;
    }
    def imul # "rm" : Sized<w, (outs RC:$dst), (ins RC:$a, mem:$p), "imul", "$p, $dst", 0xAF, (modrm $dst, $p), [],
                            0x0F>, Tied, Loads {
      let Pattern = [(set RC:$dst, (mul $a, (load addr:$p)))];
    }
    def imul # "ri" : Sized<w, (outs RC:$dst), (ins RC:$a, i32imm:$imm), "imul", "$imm, $a, $dst", 0x69,
                            (modrm $dst, $a), withImmediate> {
      let Pattern = [(set RC:$dst, (mul $a, i32imm:$imm))];
    }
    def imul # "ri8" : Sized<w, (outs RC:$dst), (ins RC:$a, i8imm:$imm), "imul", "$imm, $a, $dst", 0x6B,
                             (modrm $dst, $a), withImmediate>;
    def MUL # w.Bits : Sized<w, (outs RAX:$low, RDX:$high), (ins RAX:$a, RC:$b), "mul", "$b", 0xF7, (modrm 4, $b)>;
    def imul : Sized<w, (outs RAX:$low, RDX:$high), (ins RAX:$a, RC:$b), "imul", "$b", 0xF7, (modrm 5, $b)>;
    def DIV # w.Bits : Sized<w, (outs RAX:$quotient, RDX:$rest), (ins RAX:$low, RDX:$high, RC:$b), "div", "$b", 0xF7,
                             (modrm 6, $b)>;
    def IDIV # w.Bits : Sized<w, (outs RAX:$quotient, RDX:$rest), (ins RAX:$low, RDX:$high, RC:$b), "idiv", "$b", 0xF7,
                              (modrm 7, $b)>;
  }
  def SIGN # w.Bits : Inst<(outs RDX:$high), (ins RAX:$a), !if(w.W, "cqto", "cltd"),
                           [!if(w.W, (bytes 0x48, 0x99), (bytes 0x99))]>;
  def : Shorten<(!cast<Instruction>(imul # "ri") $dst, $a, i8imm:$imm),
                (!cast<Instruction>(imul # "ri8") $dst, $a, $imm)>;
  def : SpillForm<(!cast<Instruction>(imul # "rr") $dst, $a, slot:$slot),
                  (!cast<Instruction>(imul # "rm") $dst, $a, inSlot)>;
  def : Pat<(mulhu RC:$a, $b), (Output<1> (!cast<Instruction>("MUL" # w.Bits) $a, $b))>;
  def : Pat<(mulhs RC:$a, $b), (Output<1> (!cast<Instruction>(imul) $a, $b))>;

  defvar unsigned = (!cast<Instruction>("DIV" # w.Bits) $a, (MOV32ri 0), $b);
  defvar signed = (!cast<Instruction>("IDIV" # w.Bits) $a, (!cast<Instruction>("SIGN" # w.Bits) $a), $b);
  def : Pat<(udiv RC:$a, $b), unsigned>;
  def : Pat<(sdiv RC:$a, $b), signed>;
  def : Pat<(urem RC:$a, $b), (Output<1> unsigned)>;
  def : Pat<(srem RC:$a, $b), (Output<1> signed)>;
}

// Counting and reversing.
class Count<Width w, string mnemonic, int prefix, int opcode>
  : Inst<(outs w.Class:$dst), (ins w.Class:$a), mnemonic # w.Suffix # "\t$a, $dst",
         [(modrm prefix, w.W, 0x0F, opcode, $dst, $a)]>, WritesFlags;
foreach w = legalWidths in {
  defvar RC = w.Class;
  def BSR # w.Bits : Count<w, "bsr", 0, 0xBD>;
  def : Pat<(ctlz_zero_undef RC:$a),
            (!cast<Instruction>("XOR" # w.Bits # "ri") (!cast<Instruction>("BSR" # w.Bits) $a), !sub(w.Bits, 1))>;
  def LZCNT # w.Bits : Count<w, "lzcnt", 0xF3, 0xBD>, Requires<[HasLZCNT]> {
    let Pattern = [(set RC:$dst, (ctlz $a)), (set RC:$dst, (ctlz_zero_undef $a))];
    let AddedComplexity = 1;
  }
  // Older processors run it as `bsf`, which differs only for zero.
  def TZCNT # w.Bits : Count<w, "tzcnt", 0xF3, 0xBC> { let Pattern = [(set RC:$dst, (cttz_zero_undef $a))]; }
  def : Pat<(cttz RC:$a), (!cast<Instruction>("TZCNT" # w.Bits) $a)>, Requires<[HasBMI]>;
  def POPCNT # w.Bits : Count<w, "popcnt", 0xF3, 0xB8>, Requires<[HasPOPCNT]> {
    let Pattern = [(set RC:$dst, (ctpop $a))];
  }
  def BSWAP # w.Bits : Inst<(outs RC:$dst), (ins RC:$a), "bswap" # w.Suffix # "\t$dst",
                            [(plus_register w.W, 0x0F, 0xC8, $dst)], [(set RC:$dst, (bswap $a))]>, Tied;
}
