target triple = "x86_64-linux-gnu"
module asm "a = b; b = a"
