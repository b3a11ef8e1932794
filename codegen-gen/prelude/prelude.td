// What every target description starts from: `include "dagsel/prelude.td"`.

include "dagsel/types.td"
include "dagsel/nodes.td"
include "dagsel/patterns.td"
include "dagsel/machine.td"
include "dagsel/calling.td"
include "dagsel/assembly.td"
include "dagsel/vectors.td"
include "dagsel/combines.td"
include "dagsel/carries.td"
include "dagsel/expansions.td"
include "dagsel/libcalls.td"
include "dagsel/coverage.td"
