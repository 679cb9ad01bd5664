"""The classic console of Windows prints escape sequences as text, until it is told otherwise."""

import ctypes
import msvcrt
import sys

assert sys.platform == "win32"

_ESCAPE_SEQUENCES = 0x4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


def enable_escape_sequences(descriptor: int) -> None:
    kernel = ctypes.WinDLL("kernel32")
    handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_uint32()
    if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        kernel.SetConsoleMode(handle, mode.value | _ESCAPE_SEQUENCES)
