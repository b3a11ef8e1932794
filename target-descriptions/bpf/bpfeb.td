defvar isBigEndian = true;
include "target.td"
