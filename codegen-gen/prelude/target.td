// The target as a whole.

// What `-target-abi` or the module chooses, as a feature that predicates can ask for. It needs the features that it
// implies. The default is the first that the command line's processor can have.
class Abi<string name, list<Feature> needs = []> : Feature<"", "", needs> { string AbiName = name; }

// What `-code-model` or the module chooses, likewise. Any but "small" is refused without one of these.
class CodeModel<string name> : Feature<"code-model=" # name, "">;

// The order of the instructions in a block: as written, with few values alive, or with waits filled.
class Schedule<string order> { string Order = order; }
def SourceOrder   : Schedule<"Source">;
def PressureOrder : Schedule<"Pressure">;
def LatencyOrder  : Schedule<"Latency">;

class Target<string name> {
  string Name = name;
  string Description = "";
  // The first word of each triple that means this target.
  list<string> Architectures = [name];
  string DataLayout;
  ValueType PointerType;
  bit BigEndian = false;
  int ElfMachine;
  // Whether relocations are `.rel`, with each addend in the bytes that it changes, rather than `.rela`.
  bit AddendsInPlace = false;
  int UnwindSectionType = 1;
  // Who defines the build attributes.
  string AttributeVendor = "";
  string AttributeSection = "." # AttributeVendor # ".attributes";
  string AttributeDirective = ".attribute";
  // If they are needed: the local symbols that mark where code starts, and where data does among it.
  list<string> MappingSymbols = [];
  // A triple that ends otherwise means another ABI, and is refused.
  string TripleEnding = "";
  // Where no loader does it: the routines that copy data, clear it, and run `.ctors` and `.dtors`.
  list<string> StartupRoutines = [];
  // Whether code can call the routines of a run-time library.
  bit HasLibrary = true;
  // The address of a function with the attribute `interrupt` goes in this section, with the attribute's value added.
  string VectorSection = "";
  Processor DefaultProcessor;
  // Whether its code is right for any processor, so that it can stand in for one that is not described.
  bit DefaultSuitsAll = true;
  // Unknown features are ignored, but for these, which would change the ABI or harden the code. "pic" stands for
  // position-independent code.
  list<string> RefusedFeatures = [];
  // Whether loads and stores work, and are fast, at any alignment.
  bit UnalignedAccess = false;
  // If it is not 0, an access must be aligned to its size, or to this if that is less. Any other is taken apart.
  int StrictAlignment = 0;
  // Which addresses are a `got_symbol`, where that is legal: those that are "Preemptible", those of all "Globals" that
  // other objects can name, or "Everything".
  string GotScope = "Preemptible";
  // A `symbol` is a multiple of this, with its offset. A variable that may not be is a `got_symbol`.
  int SymbolAlignment = 1;
  Schedule Scheduling = SourceOrder;

  string CommentString = "#";
  string RegisterPrefix = "";
  // Whether `$` may stand in a name without quotes.
  bit DollarInNames = true;
  // Whether an operand that is a name in quotes needs brackets.
  bit BracketsQuotedNames = false;
  // Entry n is a filler of n + 1 bytes, or empty.
  list<list<int>> Nops = [];
  int FunctionAlignment = 1;
  int LoopAlignment = 1;
}
