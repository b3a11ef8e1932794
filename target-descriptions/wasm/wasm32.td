// WebAssembly with 32-bit addresses, one thread and no SIMD, by the C ABI of the tool conventions.

include "dagsel/prelude.td"

// A register stands for a variable. Past these, spill slots do.
class Type<ValueType type, int code_, int count> {
  string Name = !cast<string>(type);
  int Code = code_;
  int Count = count;
}
foreach type = [Type<i32, 0x7F, 64>, Type<i64, 0x7E, 24>, Type<f32, 0x7D, 16>, Type<f64, 0x7C, 24>] in {
  defvar name = !toupper(type.Name);
  foreach n = !range(type.Count) in
    def name # "_" # n : Register<type.Name, type.Code>;
  def name : RegisterClass<[!cast<ValueType>(type.Name)], (sequence name # "_%u", 0, !sub(type.Count, 1))>;
  def : Moves<!cast<RegisterClass>(name), (COPY $dst, $src), (SPILL $reg, $slot), (RELOAD $reg, $slot)>;
}
def SP : Register<"__stack_pointer">;

def Function : Relocation<0, 5>;
def InTable : Relocation<1, 5>;
def Offset : Relocation<3, 5>;
def InMemory : Relocation<4, 5>;
let ForData = true in {
  def TableEntry : Relocation<2, 4> { let ForCode = true; }
  def Pointer : Relocation<5, 4>;
}

include "instructions.td"

foreach classes = [[I32, I64], [F32, F64]] in
  def : RegisterConstraint<"r", classes>;
def : MemoryConstraint<"m", I32, "{}">;

def : CallingConv<["ccc", "fastcc", "coldcc", "preserve_mostcc"],
                  [CCIfByVal<CCPassByReference>, CCIfVarArg<CCRecastVector<false>>,
                   CCIfVarArg<CCIfSplit<CCAssignToStack<8, 16>>>,
                   CCIfVarArg<CCIfType<[i64, f64], CCAssignToStack<8, 8>>>, CCIfVarArg<CCAssignToStack<4, 4>>,
                   CCAssignToPosition<999>],
                  [CCAssignToPosition<1>]> {
  let VarArgs = VaList<4, [], [VaNextOnStack<0>]>;
  let ExtendsResults = true;
}

def : Frame {
  let StackPointer = SP;
  let StackAlignment = 16;
  let RedZone = 128;
  let ReadStackPointer = [(GLOBAL_GET $dst, $src)];
  let WriteStackPointer = [(GLOBAL_SET $dst, $src)];
  let AddImmediate = [];
  let OffsetRegister = [(OFFSET $dst, $src, $imm)];
  let Jump = BR;
}

def : StackMachine {
  let Get = LOCAL_GET;
  let Set = LOCAL_SET;
  let Tee = LOCAL_TEE;
  let Discard = DROP;
  let Constant = CONST_I32;
  let Not = EQZ_I32;
  let OpenBlock = BLOCK;
  let OpenLoop = LOOP;
  let EndBlock = END_BLOCK;
  let EndLoop = END_LOOP;
  let Table = BR_TABLE;
  let Unreachable = UNREACHABLE;
}

def : Processor<"lime1", []>;
def : Processor<"bleeding-edge", []>;
def : Target<"wasm32"> {
  let Description = "WebAssembly, for WASI";
  let DataLayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";
  let PointerType = i32;
  let ElfMachine = 0;
  let DefaultProcessor = Processor<"generic", []>;
  // The first version lacks sign extensions, and conversions that never trap.
  let DefaultSuitsAll = false;
  let RefusedFeatures = ["pic", "+atomics", "+simd128", "-sign-ext", "-nontrapping-fptoint"];
  let UnalignedAccess = true;
}
// These hold references, or are variables of the module.
foreach number = [1, 10, 20] in
  def : AddressSpace<number>;
