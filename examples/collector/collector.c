// A copying collector that finds its roots in the stack maps. It runs at every allocation.
//
//     dagsel -relocation-model=pic -filetype=obj list.ll && cc list.o collector.c -o list && ./list

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

typedef struct Cell { struct Cell *rest; int64_t number; } Cell;

typedef struct { uint32_t version, functions, constants, records; } Header;
typedef struct { uint64_t address, frame_bytes, records; } Function;
typedef struct { uint8_t kind, unused; uint16_t bytes, base, reserved; int32_t offset; } Location;
typedef struct { uint64_t id; uint32_t offset; uint16_t flags, count; Location locations[]; } Record;

extern const Header *const stack_maps;
int64_t sum_of_squares(int64_t count);

enum { CELLS = 128, MOVED = -2 };
static Cell spaces[2][CELLS], *free_cell = spaces[0];
static int collections;

static const void *aligned(const void *address) { return (const void *)(((uintptr_t)address + 7) & -8); }

static const Record *find_record(uintptr_t return_address) {
    const Function *functions = (const Function *)(stack_maps + 1);
    const Record *record = (const Record *)((const uint64_t *)(functions + stack_maps->functions) + stack_maps->constants);
    for (const Function *function = functions; function < functions + stack_maps->functions; function++)
        for (uint64_t left = function->records; left; left--) {
            if (function->address + record->offset == return_address) return record;
            const uint16_t *live_out = aligned(record->locations + record->count);
            record = aligned(live_out + 2 + 2 * live_out[1]);
        }
    return NULL;
}

static Cell *evacuate(Cell *cell) {
    if (!cell) return NULL;
    if (cell->number != MOVED) {
        *free_cell = *cell;
        *cell = (Cell){free_cell++, MOVED};
    }
    return cell->rest;
}

// Three constants come first, and then pairs of a base and a derived pointer. Several pairs may share a slot, so all
// are read before any is written.
static _Unwind_Reason_Code update_frame(struct _Unwind_Context *frame, void *unused) {
    const Record *record = find_record(_Unwind_GetIP(frame));
    if (!record) return _URC_NO_REASON;
    char *stack_pointer = (char *)_Unwind_GetCFA(frame), *old[record->count];
    for (int at = 3; at < record->count; at++) old[at] = *(char **)(stack_pointer + record->locations[at].offset);
    for (int at = 3; at < record->count; at++) {
        char *base = old[at - (at - 3) % 2];
        *(char **)(stack_pointer + record->locations[at].offset) = (char *)evacuate((Cell *)base) + (old[at] - base);
    }
    return _URC_NO_REASON;
}

Cell *allocate(void) {
    Cell *from = spaces[collections % 2], *scanned = free_cell = spaces[++collections % 2];
    _Unwind_Backtrace(update_frame, NULL);
    for (; scanned < free_cell; scanned++) scanned->rest = evacuate(scanned->rest);
    memset(from, 0x55, sizeof spaces[0]);
    return free_cell++;
}

int main(void) {
    long long sum = sum_of_squares(100);
    printf("%lld after %d collections\n", sum, collections);
    return sum != 338350;
}
