/* Makes the disk fail for one file of a program that is started with this in LD_PRELOAD.
 *
 *   FAILING_FILE   a part of the file's path
 *   FAILING_CALL   write, sync or close: that call finds the disk full;
 *                  held: another program has the file open, as on Windows, so it can be neither written nor replaced
 *   FAILING_AFTER  how many bytes may be written to it first
 *   FAILING_TIMES  how many calls fail before all is well again; without it, all do
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long written, failures;

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? atol(text) : otherwise;
}

static int fails_at(const char *call) { return strcmp(getenv("FAILING_CALL"), call) == 0; }

static int is_failing_path(const char *path) { return strstr(path, getenv("FAILING_FILE")) != NULL; }

static int is_failing_file(int descriptor) {
    char link[64], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    int is_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    return is_written && readlink(link, path, sizeof path - 1) > 0 && is_failing_path(path);
}

static long bytes_left(void) { return setting("FAILING_AFTER", 0) - written; }

static int has_failed(void) {
    if (bytes_left() > 0 || failures++ >= setting("FAILING_TIMES", 1L << 30)) return 0;
    errno = fails_at("held") ? EBUSY : ENOSPC;
    return 1;
}

/* How many of `size` bytes fit, or -1. */
static ssize_t admitted(int descriptor, size_t size) {
    if (!is_failing_file(descriptor)) return size;
    if ((fails_at("write") || fails_at("held")) && has_failed()) return -1;
    long left = bytes_left();
    if (fails_at("write") && left > 0 && (size_t)left < size) size = left;
    written += size;
    return size;
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    ssize_t fitting = admitted(descriptor, size);
    return fitting < 0 ? -1 : syscall(SYS_write, descriptor, bytes, fitting);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t at) {
    ssize_t fitting = admitted(descriptor, size);
    return fitting < 0 ? -1 : syscall(SYS_pwrite64, descriptor, bytes, fitting, at);
}

int fsync(int descriptor) {
    return fails_at("sync") && is_failing_file(descriptor) && has_failed() ? -1 : syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) { return fsync(descriptor); }

int close(int descriptor) {
    int is_failing = fails_at("close") && is_failing_file(descriptor);
    int outcome = syscall(SYS_close, descriptor);
    return is_failing && has_failed() ? -1 : outcome;
}

int rename(const char *from, const char *to) {
    return fails_at("held") && is_failing_path(to) && has_failed() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
