"""`git.exe` under Wine. It has the git of Linux do the work, through `git_server.py`."""

import json
import os
import socket
import sys
import threading


def pass_input(connection):
    try:
        while data := os.read(0, 65536):
            connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
    except OSError:  # git has ended
        pass


def main():
    with open(os.path.join(os.path.dirname(sys.argv[0]), "server.json")) as file:
        port, secret = json.load(file)
    connection = socket.socket()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.connect(("127.0.0.1", port))
    request = [secret, sys.argv[1:], os.getcwd(), dict(os.environ)]
    connection.sendall(json.dumps(request).encode() + b"\n")
    threading.Thread(target=pass_input, args=[connection], daemon=True).start()
    answers = connection.makefile("rb")
    while True:
        kind, number = answers.readline().decode().split()
        if kind == "exit":
            os._exit(int(number))
        stream = getattr(sys, kind).buffer
        stream.write(answers.read(int(number)))
        stream.flush()


if __name__ == "__main__":
    main()
