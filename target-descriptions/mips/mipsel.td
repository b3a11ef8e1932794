// MIPS32 with the least significant byte first.

defvar isBigEndian = false;
include "target.td"
