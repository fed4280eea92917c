#include "run/process/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/process.h"
#include "run/process/say.h"

enum { BLOCK = 256 * 1024, UNENDED_MAX = 16 * 1024, DRAIN_MAX = 2 << 20 };
/* What a pipe holds unless it is resized: 64 KiB, or 1 MiB where pages are of 64 KiB. */
#define PIPE_BYTES (16 * (size_t)sysconf(_SC_PAGESIZE))
/* A job that flushes line after line would wake us for each, so then we let the pipe fill a little.
 */
enum { SMALL_READ = 16 * 1024, SMALL_READS_BEFORE_REST = 64 };
#define REST_SECONDS 0.004

static bool is_same_file(int first, int second)
{
    struct stat a, b;
    return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* One that we only reserved closes on exec, so the job finds it closed, as it would have. */
static bool was_given(int fd)
{
    return fcntl(fd, F_GETFD) == 0;
}

void relay_init(struct relay *relay)
{
    int fd;
    while ((fd = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        continue;
    file_close(&fd);
    *relay = (struct relay){0};
    for (int i = 0; i < RELAY_LANES; i++) {
        relay->outlets[i] = outlet_open(STDOUT_FILENO + i);
        relay->lanes[i] = (struct lane){.source = -1, .job_end = -1};
    }
    bool shared = was_given(STDOUT_FILENO) && was_given(STDERR_FILENO) &&
                  is_same_file(STDOUT_FILENO, STDERR_FILENO);
    relay->errors = &relay->outlets[!shared];
}

static bool copy_size(const struct lane *lane, int terminal)
{
    struct winsize real;
    struct winsize ours;
    return ioctl(terminal, TIOCGWINSZ, &real) == 0 && ioctl(lane->source, TIOCGWINSZ, &ours) == 0 &&
           memcmp(&real, &ours, sizeof real) != 0 && ioctl(lane->source, TIOCSWINSZ, &real) == 0;
}

static bool open_terminal(struct lane *lane, int terminal)
{
    char name[64];
    struct termios settings;
    lane->source = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (lane->source >= 0 && grantpt(lane->source) == 0 && unlockpt(lane->source) == 0 &&
        ptsname_r(lane->source, name, sizeof name) == 0)
        lane->job_end = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (lane->job_end < 0 || tcgetattr(terminal, &settings) != 0) {
        file_close(&lane->source);
        file_close(&lane->job_end);
        return false;
    }
    /* The real terminal translates line ends; doing it here as well would do it twice. */
    settings.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(lane->job_end, TCSANOW, &settings);
    tcgetattr(lane->job_end, &lane->modes.given);
    copy_size(lane, terminal);
    return true;
}

static bool open_pipe(struct lane *lane)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    lane->source = ends[0];
    lane->job_end = ends[1];
    fcntl(lane->source, F_SETPIPE_SZ, BLOCK);
    return true;
}

/* So that a job that becomes another user can open /dev/stdout wherever it could have. */
static void copy_owner(struct lane *lane, int standard)
{
    struct stat real, ours;
    if (fstat(standard, &real) != 0 || fstat(lane->job_end, &ours) != 0)
        return;
    lane->inode = ours.st_ino;
    bool same_owners = fchown(lane->job_end, real.st_uid, real.st_gid) == 0;
    fchmod(lane->job_end,
           S_IRUSR | S_IWUSR | (real.st_mode & (S_IWOTH | (same_owners ? S_IWGRP : 0))));
}

/* Closing our end gives the job the SIGPIPE that it would have had. */
static void follow_reader(struct lane *lane, struct outlet *outlet, size_t just_lost)
{
    int unread = 0;
    if (!outlet->reader_gone || lane->source < 0)
        return;
    ioctl(lane->source, FIONREAD, &unread);
    /* A writer that is still there meets the broken pipe itself, and may handle it. */
    struct pollfd writers = {lane->source, 0, 0};
    bool writers_gone = poll(&writers, 1, 0) > 0;
    outlet->cut_short =
        writers_gone && (outlet->cut_short || just_lost + (size_t)unread > PIPE_BYTES);
    file_close(&lane->source);
}

static bool open_lane(struct lane *lane, struct outlet *outlet)
{
    *lane = (struct lane){.source = -1, .job_end = -1};
    lane->terminal = outlet->kind == OUTLET_TERMINAL && open_terminal(lane, outlet->standard);
    if (!lane->terminal && !open_pipe(lane))
        return false;
    fcntl(lane->source, F_SETFL, O_NONBLOCK);
    copy_owner(lane, outlet->standard);
    outlet->error = 0;
    /* A reader that has gone already must fail the job's very first write. */
    struct pollfd reader = outlet_prepare_poll(outlet, true);
    poll(&reader, 1, 0);
    outlet_serve(outlet, reader.revents);
    follow_reader(lane, outlet, 0);
    return true;
}

bool relay_open(struct relay *relay, struct error *error)
{
    relay->job_fds[0] = relay->job_fds[1] = -1;
    for (int i = 0; i < RELAY_LANES; i++) {
        if (i && relay->errors == relay->outlets) {
            relay->job_fds[i] = relay->job_fds[0];
        } else if (was_given(relay->outlets[i].standard)) {
            if (!open_lane(&relay->lanes[i], &relay->outlets[i]))
                return error_from_errno(error, "cannot make a pipe for the job's output");
            relay->job_fds[i] = relay->lanes[i].job_end;
        }
    }
    return true;
}

void relay_launched(struct relay *relay)
{
    for (size_t i = 0; i < RELAY_LANES; i++)
        file_close(&relay->lanes[i].job_end);
}

static void flush_unended(struct relay *relay, struct lane *lane)
{
    if (lane->unended.length && relay->sink)
        relay->sink(relay->context, lane->unended.data, lane->unended.length);
    buf_set_length(&lane->unended, 0);
}

/* Where two lanes share the sink, each holds back its last line until that is whole. */
static void show_sink(struct relay *relay, struct lane *lane, const char *bytes, size_t length)
{
    size_t whole = length;
    while (relay->errors != relay->outlets && whole && bytes[whole - 1] != '\n' &&
           bytes[whole - 1] != '\r')
        whole--;
    if (whole) {
        flush_unended(relay, lane);
        relay->sink(relay->context, bytes, whole);
    }
    buf_add(&lane->unended, bytes + whole, length - whole);
    if (lane->unended.length > UNENDED_MAX)
        flush_unended(relay, lane);
}

void relay_add(struct relay *relay, size_t lane, const char *bytes, size_t length)
{
    outlet_add(&relay->outlets[lane], bytes, length, true);
    if (relay->sink)
        show_sink(relay, &relay->lanes[lane], bytes, length);
}

/*
 * A container that lacks our library, or a 32-bit program, makes the loader print a line and go on.
 * Returns the length without those lines.
 */
static size_t drop_loader_complaints(struct relay *relay, char *bytes, size_t length)
{
    if (!relay->preloaded)
        return length;
    AUTO_FREE char *complaint =
        text_format("ERROR: ld.so: object '%s' from LD_PRELOAD cannot be", relay->preloaded);
    for (char *start = bytes, *end;
         (start = memmem(start, length - (size_t)(start - bytes), complaint, strlen(complaint))) &&
         (end = memchr(start, '\n', length - (size_t)(start - bytes)));) {
        /* srun puts the task's number before it. */
        char *label = start;
        while (label > bytes && label[-1] && strchr(" :0123456789", label[-1]))
            label--;
        start = (label == bytes || label[-1] == '\n') && start > label + 2 && start[-2] == ':'
                    ? label
                    : start;
        end++;
        memmove(start, end, length - (size_t)(end - bytes));
        length -= (size_t)(end - start);
        relay->loader_complained = true;
    }
    return length;
}

static void pace(struct relay *relay, const struct lane *lane, size_t got)
{
    double now = clock_steady();
    bool rested = relay->rest_until > relay->last_read;
    bool quick = now - MAX(relay->last_read, relay->rest_until) < REST_SECONDS / 2;
    bool small = !lane->terminal && got < (rested ? BLOCK / 2 : SMALL_READ);
    relay->small_reads = quick && small ? MIN(relay->small_reads + 1, SMALL_READS_BEFORE_REST) : 0;
    relay->last_read = now;
    if (relay->small_reads == SMALL_READS_BEFORE_REST)
        relay->rest_until = now + REST_SECONDS;
}

/* Returns how much was read. */
static size_t take_in(struct relay *relay, size_t index)
{
    struct lane *lane = &relay->lanes[index];
    char *bytes = buf_reserve(&relay->block, BLOCK);
    ssize_t got = lane->source < 0 ? 0 : read(lane->source, bytes, BLOCK);
    if (got <= 0) {
        if (got == 0 || (errno != EAGAIN && errno != EINTR))
            file_close(&lane->source);
        return 0;
    }
    pace(relay, lane, (size_t)got);
    relay_add(relay, index, bytes, drop_loader_complaints(relay, bytes, (size_t)got));
    follow_reader(lane, &relay->outlets[index], (size_t)got);
    return (size_t)got;
}

double relay_prepare_poll(const struct relay *relay, bool reading,
                          struct pollfd fds[RELAY_POLL_FDS])
{
    double rest = relay->rest_until - clock_steady();
    double longest = INFINITY;
    for (size_t i = 0; i < RELAY_LANES; i++) {
        int source = relay->lanes[i].source;
        bool wanted = reading && rest <= 0 && !outlet_is_full(&relay->outlets[i]);
        fds[2 * i] = (struct pollfd){wanted ? source : -1, POLLIN, 0};
        fds[2 * i + 1] = outlet_prepare_poll(&relay->outlets[i], source >= 0);
        longest = relay->lanes[i].modes.changed ? MODES_SECONDS : longest;
    }
    return rest > 0 ? rest : longest;
}

static void follow_modes(struct relay *relay, size_t index)
{
    struct lane *lane = &relay->lanes[index];
    if (lane->terminal)
        modes_follow(&lane->modes, lane->source, relay->outlets[index].standard);
}

void relay_serve(struct relay *relay, const struct pollfd fds[RELAY_POLL_FDS])
{
    /* First, since adding to an outlet changes what it would be polled for. */
    for (size_t i = 0; i < RELAY_LANES; i++) {
        outlet_serve(&relay->outlets[i], fds[2 * i + 1].revents);
        follow_reader(&relay->lanes[i], &relay->outlets[i], 0);
        follow_modes(relay, i);
    }
    /* Output that was written before an error must not seem to be the job going on after it. */
    if (fds[0].revents || (fds[2].revents & POLLIN && relay->outlets[0].waiting.length < DRAIN_MAX))
        take_in(relay, 0);
    if (fds[2].revents)
        take_in(relay, 1);
    int error = relay->outlets[0].error;
    if (error && !relay->warned) {
        relay->warned = true;
        say(relay, "cannot write the job's output, so some is lost: %s", strerror(error));
    }
}

void relay_drain(struct relay *relay)
{
    for (size_t i = 0; i < RELAY_LANES; i++) {
        /* Bounded, since a daemon may write for ever. */
        for (size_t total = 0, got = 1; got && total < DRAIN_MAX; total += got)
            got = take_in(relay, i);
    }
}

void relay_flush_sink(struct relay *relay)
{
    for (size_t i = 0; i < RELAY_LANES; i++)
        flush_unended(relay, &relay->lanes[i]);
}

int relay_find_lane(const struct relay *relay, ino_t inode)
{
    for (int i = 0; i < RELAY_LANES; i++) {
        if (inode && relay->lanes[i].inode == inode)
            return i;
    }
    return -1;
}

bool relay_is_held_up(const struct relay *relay)
{
    return outlet_is_full(&relay->outlets[0]) || outlet_is_full(&relay->outlets[1]);
}

bool relay_is_idle(const struct relay *relay)
{
    return outlet_is_idle(&relay->outlets[0]) && outlet_is_idle(&relay->outlets[1]);
}

bool relay_is_over(const struct relay *relay)
{
    return relay->lanes[0].source < 0 && relay->lanes[1].source < 0;
}

double relay_last_sent(const struct relay *relay)
{
    return MAX(relay->outlets[0].last_sent, relay->outlets[1].last_sent);
}

void relay_pass_on_end(struct relay *relay)
{
    struct outlet *outlet = relay->outlets;
    if (relay->lanes[0].source >= 0 || relay->job_fds[0] < 0 || relay->errors == outlet ||
        !outlet_is_idle(outlet) || (outlet->kind != OUTLET_PIPE && outlet->kind != OUTLET_SOCKET))
        return;
    AUTO_CLOSE int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (dup2(nowhere, outlet->standard) < 0)
        return;
    outlet_close(outlet);
    outlet->fd = outlet->standard;
    outlet->kind = OUTLET_DEVICE;
}

bool relay_resize(const struct relay *relay)
{
    bool changed = false;
    for (size_t i = 0; i < RELAY_LANES; i++)
        changed |=
            relay->lanes[i].terminal && copy_size(&relay->lanes[i], relay->outlets[i].standard);
    return changed;
}

static void detach(struct relay *relay, bool with_queues)
{
    if (fork() != 0)
        return;
    setsid();
    int keep[RELAY_POLL_FDS];
    for (size_t i = 0; i < RELAY_LANES; i++) {
        keep[2 * i] = relay->lanes[i].source;
        keep[2 * i + 1] = relay->outlets[i].fd;
        outlet_after_fork(&relay->outlets[i], with_queues);
    }
    process_close_others(keep, countof(keep));
    close(STDIN_FILENO);
    relay->sink = NULL;
    relay->warned = true;
    while (!relay_is_over(relay) || !relay_is_idle(relay)) {
        /* Whoever waits for the end of one stream must not be kept waiting by the other. */
        for (size_t i = 0; i < RELAY_LANES; i++) {
            if (relay->lanes[i].source < 0 && outlet_is_idle(&relay->outlets[i])) {
                file_close(&relay->outlets[i].fd);
                file_close(&relay->outlets[i].standard);
            }
        }
        struct pollfd fds[RELAY_POLL_FDS];
        double rest = relay_prepare_poll(relay, true, fds);
        poll(fds, countof(fds), isfinite(rest) ? (int)(rest * 1000) + 1 : -1);
        relay_serve(relay, fds);
    }
    _exit(0);
}

void relay_close(struct relay *relay)
{
    /* A daemon that the job left would die of SIGPIPE at its next line. */
    if (!relay_is_over(relay))
        detach(relay, false);
    for (size_t i = 0; i < RELAY_LANES; i++) {
        file_close(&relay->lanes[i].source);
        file_close(&relay->lanes[i].job_end);
        follow_modes(relay, i);
        buf_free(&relay->lanes[i].unended);
    }
}

void relay_free(struct relay *relay)
{
    /* A write to a file that is under way ends first, so that the queue cannot overtake it. */
    for (size_t i = 0; i < RELAY_LANES; i++) {
        while (relay->outlets[i].write)
            outlet_serve(&relay->outlets[i], POLLIN);
    }
    if (!relay_is_over(relay) || !relay_is_idle(relay))
        detach(relay, true);
    for (size_t i = 0; i < RELAY_LANES; i++) {
        file_close(&relay->lanes[i].source);
        buf_free(&relay->lanes[i].unended);
        outlet_close(&relay->outlets[i]);
    }
    buf_free(&relay->block);
    free(steal(relay->preloaded));
}
