/* `git.exe` under Wine. It has the git of Linux do the work, through `git_server.py`.
 * The suite starts it thousands of times, and Wine is slow to start a Python. */

#include <winsock2.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static SOCKET server;
static char request[1 << 20], *end = request;

static void add(const char *text) { end += strlen(strcpy(end, text)); }

static void add_string(const wchar_t *text) {
    add("\"");
    while (*text) end += sprintf(end, "\\u%04x", *text++);
    add("\"");
}

static void add_list(wchar_t **items) {
    add("[");
    for (; *items; items++) {
        add_string(*items);
        add(items[1] ? "," : "");
    }
    add("]");
}

static DWORD WINAPI pass_input(void *unused) {
    static char data[65536];
    for (int size; (size = _read(0, data, sizeof data)) > 0;) send(server, data, size, 0);
    return shutdown(server, SD_SEND);
}

static void receive(char *data, int size) {
    for (int got; size; data += got, size -= got)
        if ((got = recv(server, data, size, 0)) <= 0) ExitProcess(128);
}

int wmain(int count, wchar_t **arguments, wchar_t **variables) {
    for (int stream = 0; stream < 3; stream++) _setmode(stream, _O_BINARY);
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    server = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, (char *)&(int){1}, sizeof(int));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(server, (struct sockaddr *)&address, sizeof address)) return 128;

    add("[\"" SECRET "\",");
    add_list(arguments + 1);
    add(",");
    add_string(_wgetcwd(NULL, 0));
    add(",");
    add_list(variables);
    add("]\n");
    send(server, request, end - request, 0);
    CreateThread(NULL, 0, pass_input, NULL, 0, NULL);

    /* An answer is a stream's number, a size and the data; or zero and the exit status. */
    for (int header[2];;) {
        receive((char *)header, sizeof header);
        if (!header[0]) TerminateProcess(GetCurrentProcess(), header[1]);
        char *data = malloc(header[1]);
        receive(data, header[1]);
        _write(header[0], data, header[1]);
        free(data);
    }
}
