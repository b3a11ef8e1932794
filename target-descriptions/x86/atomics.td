// Atomic accesses. Plain loads and stores are ordered enough, except that a store may pass a later load.

class Locked<Width w, dag outputs, dag inputs, string mnemonic, string text, int opcode, dag operands>
  : Inst<outputs, inputs, "lock " # mnemonic # w.Suffix # "\t" # text,
         [(bytes 0xF0), !con((modrm w.Prefix, w.W, 0x0F, !add(opcode, w.Odd)), operands)]>, Updates, WritesFlags;

def IsWeakerThanSequential : Guard<[{ dag.ordering(root) != Ordering::SeqCst }]>;

foreach w = allWidths in {
  defvar RC = w.Class;
  defvar inner = "_i" # w.Bits;
  let hasSideEffects = true in {
    def XCHG # w.Bits : Sized<w, (outs RC:$dst), (ins RC:$a, mem:$p), "xchg", "$dst, $p", !add(0x86, w.Odd),
                              (modrm $dst, $p)>, Tied, Updates {
      let Pattern = [(set RC:$dst, (!cast<Narrow>("atomic_swap" # inner) addr:$p, $a))];
    }
    def XADD # w.Bits : Locked<w, (outs RC:$dst), (ins RC:$a, mem:$p), "xadd", "$dst, $p", 0xC0, (modrm $dst, $p)>,
        Tied {
      let Pattern = [(set RC:$dst, (!cast<Narrow>("atomic_load_add" # inner) addr:$p, $a))];
    }
    def CMPXCHG # w.Bits : Locked<w, (outs RAX:$old), (ins mem:$p, RAX:$expected, RC:$new), "cmpxchg", "$new, $p", 0xB0,
                                  (modrm $new, $p)> {
      let Pattern = [(set RAX:$old, (!cast<Narrow>("atomic_cmp_swap" # inner) addr:$p, $expected, $new))];
    }
  }
  defvar plainLoad = !cast<Instruction>(!if(!ge(w.Bits, 32), "MOV" # w.Bits # "rm", "MOVZX" # w.Bits # "to32m"));
  defvar atomicStore = (!cast<Narrow>("atomic_store" # inner) RC:$a, addr:$p);
  def : Pat<(w.Type (!cast<Narrow>("atomic_load" # inner) addr:$p)), (plainLoad $p)>;
  def : Pat<atomicStore, (!cast<Instruction>("MOV" # w.Bits # "mr") $p, $a)>, When<IsWeakerThanSequential>;
  def : Pat<atomicStore, (!cast<Instruction>("XCHG" # w.Bits) $a, $p)>;
}

let hasSideEffects = true in {
  def MFENCE : Inst<(outs), (ins), "mfence", [(bytes 0x0F, 0xAE, 0xF0)]>;
  def COMPILER_FENCE : Pseudo<(outs), (ins), [(LABEL label:$here)]>;
}
def : Pat<(atomic_fence), (COMPILER_FENCE)>, When<IsWeakerThanSequential>;
def : Pat<(atomic_fence), (MFENCE)>;

def CMPXCHG128 : Inst<(outs), (ins mem:$p), "lock cmpxchg16b\t$p", [(bytes 0xF0), (modrm 0, 1, 0x0F, 0xC7, 1, $p)]>,
    Updates, WritesFlags, Requires<[HasCX16]> { let hasSideEffects = true; }
// rbx may be the base pointer, so it is put back.
def CAS128 : Pseudo<(outs), (ins RDI:$p, RSI:$values),
              [(MOV64rr R11, RBX), (MOV64rm RAX, (ops $values, 0, noreg, 0)), (MOV64rm RDX, (ops $values, 8, noreg, 0)),
               (MOV64rm RBX, (ops $values, 16, noreg, 0)), (MOV64rm RCX, (ops $values, 24, noreg, 0)),
               (CMPXCHG128 (ops $p, 0, noreg, 0)), (MOV64rr RBX, R11), (MOV64mr (ops $values, 0, noreg, 0), RAX),
               (MOV64mr (ops $values, 8, noreg, 0), RDX)]>, Updates, Requires<[HasCX16]> {
  let hasSideEffects = true;
  let Defs = [RAX, RCX, RDX, R11, EFLAGS];
  let Pattern = [(atomic_cmp_swap_pair $p, $values)];
}
