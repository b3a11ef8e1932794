// NVIDIA's PTX with 64-bit addresses. Every pointer is a generic address; an access whose space is known converts it.

include "dagsel/prelude.td"

defvar chips = [70, 72, 75, 80, 86, 87, 89, 90];
foreach n = !range(chips) in {
  defvar chip = chips[n];
  def SM # n : Feature<"sm_" # chip, "", !if(n, [!cast<Feature>("SM" # !sub(n, 1))], []<Feature>)>;
  def CHIP # n : Processor<"sm_" # chip, [!cast<Feature>("SM" # n)]>;
}
def : Processor<"sm_90a", [SM7]>;
foreach n = !range(chips) in {
  defvar chip = chips[n];
  defvar later = !if(!eq(n, 7), []<Feature>, [!cast<Feature>("SM" # !add(n, 1))]);
  def : DirectivesAtStart<".version 7.8\n.target sm_" # chip # "\n.address_size 64\n\n">,
      Requires<[Predicate<[!cast<Feature>("SM" # n)], later>]>;
}

foreach n = 0...3 in {
  defvar type = [i32, i64, f32, f64][n];
  defvar name = !toupper(!cast<string>(type));
  defvar prefix = ["%r", "%rd", "%f", "%fd"][n];
  def name # "_VALUE" : Register<prefix>;
  def name : RegisterClass<[type], (add !cast<Register>(name # "_VALUE"))>;
}
// One predicate is enough, since it is set anew before each use.
def P : FlagsRegister<"%p">;
def FrameMemory : Register<"_$frame">;
def Name : Relocation<0, 8> { let ForData = true; }

include "instructions.td"
include "intrinsics.td"

def : RegisterConstraint<"r", [I32]>;
def : RegisterConstraint<"l", [I64]>;
def : RegisterConstraint<"f", [F32]>;
def : RegisterConstraint<"d", [F64]>;
def : MemoryConstraint<"m", I64, "[{}]">;

class Convention<list<string> names>
  : CallingConv<names, [CCIfByVal<CCPassByReference>, CCIfVarArg<CCIfType<[i64, f64], CCAssignToStack<8, 8>>>,
                        CCIfVarArg<CCAssignToStack<4, 4>>, CCAssignToPosition<4096>], [CCAssignToPosition<4096>]> {
  let VarArgs = VaList<8, [], [VaNextOnStack<0>]>;
  let PacksAggregates = true;
}
def : Convention<["ccc", "fastcc", "coldcc", "ptx_device", "ptx_kernel"]>;

def : Frame {
  let StackPointer = FrameMemory;
  let StackAlignment = 16;
  let ReadStackPointer = [(FRAME $dst, $src)];
  let AddImmediate = [];
  let Jump = BRA;
}

// There is no library, so a module gets its own copies of the routines that it needs.
class Routine<string name, string result, list<string> parameters, string body> {
  defvar declared = !foreach(n, !range(parameters), ".param ." # parameters[n] # " p" # n);
  list<string> Text = [name, ".func (.param ." # result # " r) " # name # "(" # !interleave(declared, ", ") # ")\n{"
                       # body # "}\n"];
}
defvar copyBytes = [{
  .reg .b64 %to, %from, %count, %step;
  .reg .b16 %byte;
  .reg .pred %p;
  ld.param.b64 %to, [p0];
  ld.param.b64 %from, [p1];
  ld.param.b64 %count, [p2];
  st.param.b64 [r], %to;
  setp.gt.u64 %p, %to, %from;
  selp.b64 %step, -1, 1, %p;
  @%p add.s64 %to, %to, %count;
  @%p add.s64 %from, %from, %count;
  @!%p sub.s64 %to, %to, 1;
  @!%p sub.s64 %from, %from, 1;
next:
  setp.eq.u64 %p, %count, 0;
  @%p ret;
  add.s64 %to, %to, %step;
  add.s64 %from, %from, %step;
  ld.u8 %byte, [%from];
  st.u8 [%to], %byte;
  sub.s64 %count, %count, 1;
  bra next;
}];
defvar fillBytes = [{
  .reg .b64 %to, %end;
  .reg .b32 %byte;
  .reg .pred %p;
  ld.param.b64 %to, [p0];
  ld.param.b32 %byte, [p1];
  ld.param.b64 %end, [p2];
  st.param.b64 [r], %to;
  add.s64 %end, %end, %to;
next:
  setp.eq.u64 %p, %to, %end;
  @%p ret;
  st.u8 [%to], %byte;
  add.s64 %to, %to, 1;
  bra next;
}];
class Converts<string name, int bits_, string steps>
  : Routine<name, "b32", ["b" # bits_], "\n  .reg .b" # bits_ # " %x;\n  .reg .b32 %y;\n  .reg .b16 %h;\n  ld.param.b"
            # bits_ # " %x, [p0];\n  " # steps # "\n  st.param.b32 [r], %y;\n  ret;\n">;
def : PtxMachine<[Routine<"memcpy", "b64", ["b64", "b64", "b64"], copyBytes>.Text,
                  Routine<"memmove", "b64", ["b64", "b64", "b64"], copyBytes>.Text,
                  Routine<"memset", "b64", ["b64", "b32", "b64"], fillBytes>.Text,
                  Converts<"__extendhfsf2", 32, "cvt.u16.u32 %h, %x; cvt.f32.f16 %y, %h;">.Text,
                  Converts<"__truncsfhf2", 32, "cvt.rn.f16.f32 %h, %x; cvt.u32.u16 %y, %h;">.Text,
                  Converts<"__truncdfhf2", 64, "cvt.rn.f16.f64 %h, %x; cvt.u32.u16 %y, %h;">.Text]>;
// These then have no routine, and are done in line.
foreach float = [f32, f64] in {
  foreach operation = [fp_to_sint, fp_to_uint] in
    def : Libcall<operation, [i128, float], "">;
  foreach operation = [sint_to_fp, uint_to_fp] in
    def : Libcall<operation, [float, i128], "">;
}

def : Target<"nvptx64"> {
  let Description = "NVIDIA PTX, from sm_70 to sm_90";
  let DataLayout = "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64";
  let PointerType = i64;
  let ElfMachine = 0;
  let DefaultProcessor = CHIP0;
  let DefaultSuitsAll = false;
  let StrictAlignment = 8;
  let CommentString = "//";
}
// Tensor memory, the shared memory of a cluster, and parameters.
foreach number = [6, 7, 101] in
  def : AddressSpace<number>;
