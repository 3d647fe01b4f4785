/* Makes a Ceph client and destroys it, without connecting. That runs a large C++ library for which
 * Debian has debug information: librados2 and librados2-dbg. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *library = dlopen("librados.so.2", RTLD_NOW), *client;
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    int (*create)(void **, const char *) =
        (int (*)(void **, const char *))dlsym(library, "rados_create");
    void (*shut_down)(void *) = (void (*)(void *))dlsym(library, "rados_shutdown");
    if (!create || !shut_down || create(&client, NULL) != 0)
        return 1;
    shut_down(client);
    return 0;
}
