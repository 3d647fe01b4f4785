#include "worker/link.h"

#include "util/io.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Out of the way of a benchmark that expects the usual low numbers to be free. */
enum { HIGH_FD = 200 };

const struct control *shim;

static int channel;
static ino_t channel_inode;
static pid_t worker_pid;
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;

void link_open(void)
{
    struct stat info;
    if (fstat(WORKER_FD, &info) != 0 || !S_ISSOCK(info.st_mode)) {
        fputs("cbench-worker is started by cbench, and is of no use by itself\n", stderr);
        exit(2);
    }
    channel_inode = info.st_ino;
    worker_pid = getpid();
    channel = fcntl(WORKER_FD, F_DUPFD_CLOEXEC, HIGH_FD);
    if (channel >= 0)
        close(WORKER_FD);
    else
        fcntl(channel = WORKER_FD, F_SETFD, FD_CLOEXEC);
}

static void check_channel(void)
{
    struct stat info;
    /* A child that the benchmark forked has come back into the harness. */
    if (getpid() != worker_pid)
        _exit(0);
    if (fstat(channel, &info) != 0 || info.st_ino != channel_inode) {
        fputs("cbench: the benchmark closed the descriptor that its results are sent on\n", stderr);
        _exit(1);
    }
}

void link_send(enum message_type type, const union body *body, const char *text, size_t len)
{
    static struct message out;
    int saved = errno;
    check_channel();
    pthread_mutex_lock(&sending);
    len = len < MAX_TEXT ? len : MAX_TEXT - 1;
    out.head = (struct header){.type = type, .text_len = (uint32_t)len};
    if (body)
        out.head.body = *body;
    memcpy(out.text, text, len);
    if (io_write(channel, &out, sizeof out.head + len) != 0)
        _exit(1);
    pthread_mutex_unlock(&sending);
    errno = saved;
}

void link_send_text(enum message_type type, const union body *body, const char *text)
{
    link_send(type, body, text, strlen(text));
}

const struct message *link_receive(void)
{
    static struct message in;
    int saved = errno;
    if (io_read(channel, &in.head, sizeof in.head) != 0 || in.head.text_len >= MAX_TEXT ||
        io_read(channel, in.text, in.head.text_len) != 0)
        _exit(1);
    in.text[in.head.text_len] = '\0';
    errno = saved;
    return &in;
}

void *link_mute(void)
{
    return shim ? shim->mute() : NULL;
}

void link_unmute(void *token)
{
    if (shim)
        shim->unmute(token);
}
