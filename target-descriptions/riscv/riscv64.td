// RISC-V with 64-bit registers.

#define RV64
include "target.td"
