// MIPS32 with the most significant byte first.

defvar isBigEndian = true;
include "target.td"
