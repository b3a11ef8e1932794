include "toy.td"

def NOR : Registers<0x14, "nor">;
def NAND : Registers<0x05, "nand">;
class Bytes<string text> : Instruction { let AsmString = text; let Encoding = [(bytes 0xFF, 0x01)]; }
def HALT : Bytes<"halt">;
def WAIT : Bytes<"wait">;
