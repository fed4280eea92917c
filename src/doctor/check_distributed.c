#include "doctor/check.h"

#include <string.h>

#include "base/text.h"

enum { TORCHRUN_PORT = 29500 };

static bool name_matches(const char *interface, const char *name, bool exact)
{
    return exact ? strcmp(interface, name) == 0 : text_starts(interface, name);
}

static bool names_an_interface(const struct machine *machine, const char *name, bool exact)
{
    vec_each(interface, &machine->interfaces) {
        if (interface->usable && name_matches(interface->name, name, exact))
            return true;
    }
    return false;
}

static void fix_interface(struct checks *checks, const struct machine *machine,
                          const char *variable)
{
    AUTO_BUF text = {0};
    buf_printf(&text, "Unset %s, or choose among", variable);
    const char *separator = " ";
    vec_each(interface, &machine->interfaces) {
        if (!interface->usable)
            continue;
        buf_printf(&text, "%s%s", separator, interface->name);
        separator = ", ";
    }
    check_fix(checks, text.data, "ip -brief address");
}

/* NULL where there is nothing to check. */
static const char *interface_setting(struct checks *checks, const struct machine *machine,
                                     const char *variable)
{
    const char *value = machine_variable(machine, variable);
    if (!value || !*value)
        return NULL;
    if (!machine->interfaces_read)
        check_unknown(checks, "dist.interface", "Could not list interfaces to check %s.", variable);
    return machine->interfaces_read ? value : NULL;
}

/* A list of prefixes. A leading ^ excludes them, and then a leading = makes them whole names. */
static void check_nccl_interfaces(struct checks *checks, const struct machine *machine)
{
    static const char variable[] = "NCCL_SOCKET_IFNAME";
    const char *value = interface_setting(checks, machine, variable);
    if (!value)
        return;
    bool exclude = *value == '^';
    bool exact = value[exclude] == '=';
    AUTO_STRINGS names = {0};
    strings_split(&names, value + exclude + exact, ",");
    const char *bad = NULL;
    vec_each(name, &names) {
        (*name)[strcspn(*name, ":")] = '\0'; /* a port may follow */
        if (!bad && !exclude && !names_an_interface(machine, *name, exact))
            bad = *name;
    }
    AUTO_BUF chosen = {0};
    vec_each(interface, &machine->interfaces) {
        bool listed = !names.count;
        vec_each(name, &names)
            listed |= name_matches(interface->name, *name, exact);
        if (interface->usable && listed != exclude)
            buf_printf(&chosen, "%s%s", chosen.length ? ", " : "", interface->name);
    }
    if (chosen.length && !bad) {
        check_pass(checks, "dist.interface", "%s selects %s.", variable, chosen.data);
        return;
    }
    if (bad)
        (chosen.length ? check_warn : check_fail)(
            checks, "dist.interface", "bad-interface",
            "%s names '%s', but no interface that is up with an address %s that.%s%s%s", variable,
            bad, exact ? "is called" : "starts with", chosen.length ? " That leaves " : "",
            buf_text(&chosen), chosen.length ? "." : "");
    else
        check_fail(checks, "dist.interface", "bad-interface", "%s='%s' excludes every interface.",
                   variable, value);
    fix_interface(checks, machine, variable);
}

/* Gloo opens every name in its list, and takes each literally. */
static void check_gloo_interfaces(struct checks *checks, const struct machine *machine)
{
    static const char variable[] = "GLOO_SOCKET_IFNAME";
    const char *value = interface_setting(checks, machine, variable);
    if (!value)
        return;
    AUTO_STRINGS names = {0};
    strings_split(&names, value, ",");
    vec_each(name, &names) {
        if (names_an_interface(machine, *name, true))
            continue;
        bool nccl_style = strchr("^=", **name) || names_an_interface(machine, *name, false);
        check_fail(checks, "dist.interface", "bad-interface",
                   "%s names '%s', but no interface that is up with an address is called that.%s",
                   variable, *name, nccl_style ? " Unlike NCCL, Gloo takes only whole names." : "");
        fix_interface(checks, machine, variable);
        return;
    }
    check_pass(checks, "dist.interface", "%s selects %s.", variable, value);
}

/* -1 where it is unset or not a number. */
static int64_t number(const struct machine *machine, const char *name)
{
    return text_count_or_unknown(machine_variable(machine, name));
}

static void check_port(struct checks *checks, const struct machine *machine)
{
    const char *given = machine_variable(machine, "MASTER_PORT");
    int64_t port = given ? number(machine, "MASTER_PORT") : TORCHRUN_PORT;
    if (port < 0 || port > 65535) {
        check_fail(checks, "dist.port", "bad-master-port", "MASTER_PORT='%s' is not a port.",
                   given);
        return;
    }
    /* Only the first rank listens, and under torchrun the launcher already does. */
    if (number(machine, "RANK") > 0 || number(machine, "NODE_RANK") > 0 ||
        number(machine, "SLURM_PROCID") > 0 || machine_variable(machine, "TORCHELASTIC_RUN_ID"))
        return;
    bool taken = false;
    vec_each(listening, &machine->listening_ports)
        taken |= *listening == port;
    const char *whose = given ? "MASTER_PORT" : "torchrun's default port";
    if (!machine->ports_read) {
        check_unknown(checks, "dist.port", "Could not list the ports in use.");
    } else if (!taken) {
        check_pass(checks, "dist.port", "%lld, %s, is free.", (long long)port, whose);
    } else {
        (given ? check_fail : check_warn)(checks, "dist.port", "port-taken", "%lld, %s, is taken.",
                                          (long long)port, whose);
        AUTO_FREE char *command = text_format("ss -ltnp 'sport = :%lld'", (long long)port);
        check_fix(checks, "Or see whether an old job of yours holds it", command);
    }
}

/* Returns whether any of them is set. */
static bool check_numbers(struct checks *checks, const struct machine *machine)
{
    static const struct {
        const char *name, *bound;
        bool may_equal;
    } numbers[] = {
        {"WORLD_SIZE", NULL, false},
        {"RANK", "WORLD_SIZE", false},
        {"LOCAL_WORLD_SIZE", "WORLD_SIZE", true},
        {"LOCAL_RANK", "LOCAL_WORLD_SIZE", false},
        {"NODE_RANK", "WORLD_SIZE", false},
    };
    bool any = false;
    for (size_t i = 0; i < countof(numbers); i++) {
        const char *name = numbers[i].name, *text = machine_variable(machine, name);
        /* -1 is a common way to say "not distributed". */
        if (!text || text_equal(text, "-1"))
            continue;
        any = true;
        int64_t value = number(machine, name);
        int64_t bound = numbers[i].bound ? number(machine, numbers[i].bound) : -1;
        if (value < text_ends(name, "SIZE"))
            check_fail(checks, "dist.launcher", "bad-rank-or-size", "%s cannot be '%s'.", name,
                       text);
        else if (bound > 0 && value - numbers[i].may_equal >= bound)
            check_fail(checks, "dist.launcher", "bad-rank-or-size",
                       "%s=%s is too large for %s=%lld.", name, text, numbers[i].bound,
                       (long long)bound);
    }
    return any;
}

static void check_address(struct checks *checks, const struct machine *machine)
{
    const char *address = machine_variable(machine, "MASTER_ADDR");
    int64_t world = number(machine, "WORLD_SIZE"), local = number(machine, "LOCAL_WORLD_SIZE");
    bool loopback = address && (text_equal(address, "localhost") || text_equal(address, "::1") ||
                                text_starts(address, "127."));
    bool spread = (local > 0 && world > local) || number(machine, "NODE_RANK") > 0;
    if (loopback && (spread || number(machine, "SLURM_JOB_NUM_NODES") > 1)) {
        check_warn(checks, "dist.launcher", "master-is-loopback",
                   "The job has several nodes, but MASTER_ADDR='%s' points each node at itself.",
                   address);
    } else if (world > 1 && (!address || !machine_variable(machine, "MASTER_PORT"))) {
        check_warn(checks, "dist.launcher", "master-not-set", "WORLD_SIZE is set, but not %s.",
                   address ? "MASTER_PORT" : "MASTER_ADDR");
    } else if (world < 0 && (number(machine, "RANK") >= 0 || number(machine, "LOCAL_RANK") >= 0)) {
        check_warn(
            checks, "dist.launcher", "world-size-not-set",
            "A rank is set, but not WORLD_SIZE: a job may wait for ranks that nobody starts.");
    }
}

static void check_ranks_against_gpus(struct checks *checks, const struct machine *machine)
{
    struct gpu_view view = machine_view(machine);
    int64_t ranks = MAX(number(machine, "LOCAL_WORLD_SIZE") - 1, number(machine, "LOCAL_RANK"));
    /* A rank that sees one GPU may have been given its own. */
    if (!view.certain || view.count < 2 || ranks < (int64_t)view.count)
        return;
    check_warn(checks, "dist.launcher", "more-ranks-than-gpus",
               "Local ranks go up to %lld, but the last GPU is cuda:%zu.", (long long)ranks,
               view.count - 1);
}

void checks_distributed(struct checks *checks, const struct machine *machine)
{
    check_nccl_interfaces(checks, machine);
    check_gloo_interfaces(checks, machine);
    check_port(checks, machine);
    size_t before = checks->count;
    bool any = check_numbers(checks, machine);
    if (checks->count == before)
        check_address(checks, machine);
    check_ranks_against_gpus(checks, machine);
    if (any && checks->count == before)
        check_pass(checks, "dist.launcher", "The launcher's variables agree.");
}
