include "dagsel/prelude.td"
def r0 : Regster<"r0">;
