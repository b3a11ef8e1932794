// The addresses of symbols and of thread-local variables.

def : Pat<(i32 symbol:$s), (SET_X (Absolute $s))>, Requires<[IsNotPIC]>;
def : Pat<(add i32:$a, symbol:$s), (ADDI_X $a, (Absolute $s))>, Requires<[IsNotPIC]>;

// Both words measure from the start of the packet, so it holds nothing else.
def LowSixOfDistance : Relocation<65, 4, "Field"> { let Ahead = -4; }
def Distance : Extender<16, LowSixOfDistance, "@PCREL">;
def ADD_PC : Fields<0x6A49C000, Alone, (outs GPR:$d), (ins UImm<32>:$i), "$d = add(pc,##$i)"> {
  bits<64> Inst = { Word{31-13}, i{5-0}, Word{6-0}, 0b0000, i{31-20}, 0b01, i{19-6} };
}
def : Pat<(i32 symbol:$s), (ADD_PC (Distance $s))>;

defvar Table = R26;
def : GlobalPointer<Table, "_GLOBAL_OFFSET_TABLE_", [Distance, Distance]> { let InPrologue = [(ADD_PC Table, $high)]; }
class LowSixOf<int elfType> : Relocation<elfType, 4> { let NeedsSymbol = true; }
class OfSymbol<int upper, int lower, string suffix> : Extender<upper, LowSixOf<lower>, suffix>;
// The table never changes, so this need not say that it loads.
def ENTRY_OF : Pseudo<(outs GPR:$d), (ins GPR:$table, word:$entry), [(LOADW_X $d, $table, $entry)]>;
def : Pat<(i32 got_symbol:$s), (ENTRY_OF Table, (OfSymbol<69, 71, "@GOT"> $s))>, Requires<[IsPIC]>;

def THREAD : Plain<0x6A0AC000, 0b1000, (outs GPR:$d), (ins), "$d = ugp">;
def : Pat<(i32 thread_pointer:$_), (THREAD)>;
def : Pat<(i32 local_tls_symbol:$s), (ADD (THREAD), (SET_X (OfSymbol<83, 84, "@TPREL"> $s)))>;
def : Pat<(i32 got_tls_symbol:$s), (LOADW_ABSOLUTE (OfSymbol<78, 79, "@IE"> $s))>, Requires<[IsNotPIC]>;
def : Pat<(i32 got_tls_symbol:$s), (ENTRY_OF Table, (OfSymbol<80, 82, "@IEGOT"> $s))>;
def : Pat<(i32 dynamic_tls_symbol:$s), (ADDI_X Table, (OfSymbol<75, 76, "@GDGOT"> $s))>;
