/* The opcodes with which PyTorch's C++ and Python's protocols 2 to 5 write plain data. */
#include "probe/literal.h"
#include "probe/pickle.h"

enum { STACK_MAX = 1 << 22, MEMO_MAX = 1 << 23 };

enum action {
    REFUSE,
    IGNORE,
    OTHER,
    BOOLEAN,
    NUMBER,
    LONG,
    TEXT,
    LIST,
    DICT,
    MARK,
    TUPLE,
    TUPLE_TO_MARK,
    ADD,
    ADD_TO_MARK,
    PUT,
    GET,
    STOP
};

/* `width` is that of the number that follows the opcode. `count` is a number that it implies. */
static const struct opcode {
    unsigned char action, width, count;
} opcodes[256] = {
    /* clang-format off */
    [0x80] = {IGNORE, 1, 0},        [0x95] = {IGNORE, 8, 0},        ['N'] = {OTHER, 0, 0},
    ['G'] = {OTHER, 8, 0},          [0x88] = {BOOLEAN, 0, 1},       [0x89] = {BOOLEAN, 0, 0},
    [0x8a] = {LONG, 1, 0},          ['K'] = {NUMBER, 1, 0},         ['M'] = {NUMBER, 2, 0},
    ['J'] = {NUMBER, 4, 0},         ['X'] = {TEXT, 4, 0},           [0x8c] = {TEXT, 1, 0},
    [']'] = {LIST, 0, 0},           [')'] = {LIST, 0, 0},           ['}'] = {DICT, 0, 0},
    ['('] = {MARK, 0, 0},           [0x85] = {TUPLE, 0, 1},         [0x86] = {TUPLE, 0, 2},
    [0x87] = {TUPLE, 0, 3},         ['t'] = {TUPLE_TO_MARK, 0, 0},  ['a'] = {ADD, 0, 1},
    ['s'] = {ADD, 0, 2},            ['e'] = {ADD_TO_MARK, 0, 0},    ['u'] = {ADD_TO_MARK, 0, 0},
    ['q'] = {PUT, 1, 0},            ['r'] = {PUT, 4, 0},            [0x94] = {PUT, 0, 0},
    ['h'] = {GET, 1, 0},            ['j'] = {GET, 4, 0},            ['.'] = {STOP, 0, 0},
    /* clang-format on */
};

struct machine {
    struct literals *all;
    const unsigned char *at, *end;
    VEC(literal) stack, memo;
    VEC(size_t) marks;
};

static void machine_free(struct machine *machine)
{
    vec_free(&machine->stack);
    vec_free(&machine->memo);
    vec_free(&machine->marks);
}

static bool push(struct machine *machine, literal value)
{
    if (machine->stack.count < machine->stack.capacity)
        machine->stack.items[machine->stack.count++] = value;
    else
        vec_push(&machine->stack, value);
    return machine->stack.count < STACK_MAX;
}

static bool push_new(struct machine *machine, struct literal_value value)
{
    return push(machine, literal_new(machine->all, value));
}

static bool push_number(struct machine *machine, int64_t number)
{
    return push_new(machine, (struct literal_value){.kind = LITERAL_NUMBER, .number = number});
}

static bool push_bytes(struct machine *machine, enum action action, uint64_t length)
{
    const unsigned char *bytes = machine->at;
    if (length > (uint64_t)(machine->end - bytes))
        return false;
    machine->at += length;
    if (action == TEXT)
        return push_new(machine, (struct literal_value){.kind = LITERAL_TEXT,
                                                        (uint32_t)length,
                                                        .text = (const char *)bytes});
    bool fits = length <= 8 && !(length && bytes[length - 1] & 0x80);
    return push_number(machine, fits ? (int64_t)pickle_little_endian(bytes, length) : -1);
}

/* More than the stack holds where there is no mark. */
static size_t count_to_mark(struct machine *machine)
{
    return machine->marks.count
               ? machine->stack.count - machine->marks.items[--machine->marks.count]
               : SIZE_MAX;
}

static void move_into(struct machine *machine, literal list, size_t count)
{
    machine->stack.count -= count;
    if (count)
        literal_append(machine->all, list, machine->stack.items + machine->stack.count, count);
}

static bool make_tuple(struct machine *machine, size_t count)
{
    if (count > machine->stack.count)
        return false;
    literal tuple = literal_new(machine->all, (struct literal_value){.kind = LITERAL_LIST});
    move_into(machine, tuple, count);
    return push(machine, tuple);
}

static bool add_items(struct machine *machine, size_t count)
{
    if (count >= machine->stack.count)
        return false;
    move_into(machine, machine->stack.items[machine->stack.count - count - 1], count);
    return true;
}

/* Picklers number the memo in order, from 0 or 1. */
static bool remember(struct machine *machine, uint64_t index)
{
    if (!machine->stack.count || index > machine->memo.count + 1 || index >= MEMO_MAX)
        return false;
    while (machine->memo.count <= index)
        vec_push(&machine->memo, 0);
    machine->memo.items[index] = machine->stack.items[machine->stack.count - 1];
    return true;
}

static bool obey(struct machine *machine, struct opcode opcode, uint64_t argument)
{
    switch ((enum action)opcode.action) {
    case IGNORE:
        return true;
    case OTHER:
        return push(machine, 0);
    case BOOLEAN:
        return push_number(machine, opcode.count);
    case NUMBER:
        return push_number(machine, (int32_t)argument);
    case LONG:
    case TEXT:
        return push_bytes(machine, opcode.action, argument);
    case LIST:
        return push_new(machine, (struct literal_value){.kind = LITERAL_LIST});
    case DICT:
        return push_new(machine, (struct literal_value){.kind = LITERAL_DICT});
    case MARK:
        vec_push(&machine->marks, machine->stack.count);
        return machine->marks.count < STACK_MAX;
    case TUPLE:
        return make_tuple(machine, opcode.count);
    case TUPLE_TO_MARK:
        return make_tuple(machine, count_to_mark(machine));
    case ADD:
        return add_items(machine, opcode.count);
    case ADD_TO_MARK:
        return add_items(machine, count_to_mark(machine));
    case PUT:
        return remember(machine, opcode.width ? argument : machine->memo.count);
    case GET:
        return argument < machine->memo.count && push(machine, machine->memo.items[argument]);
    default:
        return false;
    }
}

literal literal_read_pickle(struct literals *all, const char **at, const char *end)
{
    CLEANUP(machine_free)
    struct machine machine = {all, (const unsigned char *)*at, .end = (const unsigned char *)end};
    literal_new(all, (struct literal_value){.kind = LITERAL_OTHER});
    while (machine.at < machine.end && !all->full) {
        struct opcode opcode = opcodes[*machine.at++];
        if (opcode.action == STOP && machine.stack.count == 1) {
            *at = (const char *)machine.at;
            return machine.stack.items[0];
        }
        if (opcode.width > machine.end - machine.at)
            break;
        uint64_t argument = 0;
        for (unsigned i = 0; i < opcode.width; i++)
            argument |= (uint64_t)*machine.at++ << 8 * i;
        if (!obey(&machine, opcode, argument))
            break;
    }
    return 0;
}
