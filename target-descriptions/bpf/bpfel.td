defvar isBigEndian = false;
include "target.td"
