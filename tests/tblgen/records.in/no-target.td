include "dagsel/prelude.td"
