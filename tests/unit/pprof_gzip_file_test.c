#include "pprof/gzip_file.h"
#include "unit.h"
#include "util/mem.h"
#include "util/rng.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static uint64_t noise[20000];
static struct error err;

/* Returns how many files there were. */
static int empty_directory(void)
{
    int count = 0;
    DIR *dir = opendir(".");
    assert_non_null(dir);
    for (struct dirent *entry; (entry = readdir(dir));)
        count += unlink(entry->d_name) == 0;
    closedir(dir);
    return count;
}

static void assert_holds(int fd, const void *bytes, size_t len)
{
    static char read_back[sizeof noise + 1];
    gzFile file = gzdopen(fd, "r");
    assert_non_null(file);
    assert_int_equal(gzread(file, read_back, sizeof read_back), len);
    assert_false(gzdirect(file));
    assert_memory_equal(read_back, bytes, len);
    assert_int_equal(gzclose(file), Z_OK);
}

static mode_t mode_of(const char *path)
{
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return info.st_mode;
}

TEST(a_file_reads_back_and_respects_the_umask)
{
    umask(027);
    assert_int_equal(gzip_file_write("out", noise, sizeof noise, &err), 0);
    assert_holds(open("out", O_RDONLY), noise, sizeof noise);
    assert_int_equal(mode_of("out"), S_IFREG | 0640);
    assert_int_equal(empty_directory(), 1);
}

TEST(a_failed_write_keeps_the_old_file_and_leaves_no_other)
{
    assert_int_equal(gzip_file_write("out", "old", 3, &err), 0);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max});
    int status = gzip_file_write("out", noise, sizeof noise, &err);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, -1);
    assert_string_equal(err.text, "cannot write out: File too large");
    assert_holds(open("out", O_RDONLY), "old", 3);
    assert_int_equal(empty_directory(), 1);
}

TEST(a_link_is_written_through)
{
    assert_int_equal(symlink("target", "link"), 0);
    assert_int_equal(gzip_file_check("link", &err), 0);
    assert_int_equal(access("target", F_OK), -1);
    assert_int_equal(gzip_file_write("link", noise, sizeof noise, &err), 0);
    assert_int_equal(gzip_file_write("link", "new", 3, &err), 0);
    assert_true(S_ISLNK(mode_of("link")));
    assert_holds(open("target", O_RDONLY), "new", 3);
    assert_int_equal(empty_directory(), 2);
}

TEST(a_fifo_is_written_through)
{
    assert_int_equal(mkfifo("fifo", 0600), 0);
    assert_int_equal(gzip_file_check("fifo", &err), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    assert_int_equal(gzip_file_write("fifo", "new", 3, &err), 0);
    assert_holds(reader, "new", 3);
    assert_int_equal(empty_directory(), 1);
}

/* By way of a link, so that a mistake cannot replace the machine's device. */
TEST(a_full_device_is_an_error)
{
    assert_int_equal(symlink("/dev/full", "full"), 0);
    assert_int_equal(gzip_file_write("full", "new", 3, &err), -1);
    assert_string_equal(err.text, "cannot write full: No space left on device");
    assert_int_equal(empty_directory(), 1);
}

TEST(checking_changes_nothing)
{
    assert_int_equal(gzip_file_write("out", "old", 3, &err), 0);
    assert_int_equal(gzip_file_check("out", &err), 0);
    assert_int_equal(gzip_file_check("new", &err), 0);
    const char *bad[] = {"", "missing/new", "missing/", "out/new", "."};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(gzip_file_check(bad[i], &err), -1);
    assert_string_equal(err.text, "cannot write .: Is a directory");
    assert_holds(open("out", O_RDONLY), "old", 3);
    assert_int_equal(empty_directory(), 1);
}

int main(void)
{
    char directory[] = "/tmp/cbench-test-XXXXXX";
    if (!mkdtemp(directory) || chdir(directory) < 0)
        return 1;
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        noise[i] = rng_next(&seed);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_back_and_respects_the_umask),
        cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_no_other),
        cmocka_unit_test(a_link_is_written_through),
        cmocka_unit_test(a_fifo_is_written_through),
        cmocka_unit_test(a_full_device_is_an_error),
        cmocka_unit_test(checking_changes_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(directory);
    return failures;
}
