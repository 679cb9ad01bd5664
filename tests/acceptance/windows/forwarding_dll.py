"""A DLL with no code, which passes one function on to another DLL."""

import struct

_PAGE = 0x1000  # the headers fill the first, and the table of exports the second
_HEADERS = 0x40


def forwarding_dll(name, function, target):
    """`target` is `DLL.FUNCTION`. The layout is that of Microsoft's "PE Format"."""
    exports = _exports(name, function, target)
    headers = b"MZ".ljust(_HEADERS - 4, b"\0") + struct.pack("<I", _HEADERS) + b"PE\0\0"
    # For x86-64, with one section; a DLL.
    headers += struct.pack("<HH12xHH", 0x8664, 1, 240, 0x2022)
    # 64 bits; the base address, and the alignment in memory and in the file.
    headers += struct.pack("<H22xQII", 0x20B, 0x1_9000_0000, _PAGE, _PAGE)
    # For Windows 6; the size of all and of the headers; it may be moved; 16 tables.
    headers += struct.pack("<H6xH6xII4xHH36xI", 6, 6, 2 * _PAGE, _PAGE, 3, 0x140, 16)
    headers += struct.pack("<II120x", _PAGE, len(exports))
    # The section, which holds data that may be read.
    headers += struct.pack("<8sIIII12xI", b".edata", _PAGE, _PAGE, _PAGE, _PAGE, 0x4000_0040)
    return headers.ljust(_PAGE, b"\0") + exports.ljust(_PAGE, b"\0")


def _exports(name, function, target):
    """An export whose address lies within this table is the name of another."""
    lists_at = _PAGE + 40
    name_at = lists_at + 10
    function_at = name_at + len(name) + 1
    target_at = function_at + len(function) + 1
    table = struct.pack("<12x7I", name_at, 1, 1, 1, lists_at, lists_at + 4, lists_at + 8)
    lists = struct.pack("<IIH", target_at, function_at, 0)
    return table + lists + f"{name}\0{function}\0{target}\0".encode()
