"""`os.lstat`, `os.stat` and `os.fstat` for Windows, with the change time as `st_ctime_ns`.

Python puts the creation time there, except in the `fstat` of 3.12 and later. Here it is always the
file system's ChangeTime, or zero where there is none, as on FAT.
"""

import ctypes
import msvcrt
import os
import sys
from ctypes import c_int, c_int64, c_uint32, c_void_p, c_wchar_p

assert sys.platform == "win32"

_READ_ATTRIBUTES = 0x80
_SHARE_ALL = 0x7  # so that nobody is kept from writing or removing the file meanwhile
_OPEN_EXISTING = 3
_FOLDERS_TOO = 0x0200_0000
_LINK_ITSELF = 0x0020_0000
_INVALID_HANDLE = c_void_p(-1).value
_FILE_BASIC_INFO = 0
_UNIX_EPOCH = 116_444_736_000_000_000  # Windows counts steps of 100 ns from 1601
_NAMED_FIELDS = ("st_mtime_ns", "st_file_attributes", "st_reparse_tag")  # that are not in the tuple

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateFileW.argtypes = c_wchar_p, c_uint32, c_uint32, c_void_p, c_uint32, c_uint32, c_void_p
_kernel.CreateFileW.restype = c_void_p
_kernel.GetFileInformationByHandleEx.argtypes = c_void_p, c_int, c_void_p, c_uint32
_kernel.CloseHandle.argtypes = (c_void_p,)


class _BasicInfo(ctypes.Structure):
    _fields_ = (
        ("created", c_int64),
        ("accessed", c_int64),
        ("written", c_int64),
        ("changed", c_int64),
        ("attributes", c_uint32),
    )


def status_at(path: str, *, dir_fd: int | None = None) -> os.stat_result:
    status = os.lstat(path, dir_fd=dir_fd)
    return _with_change_time(status, _change_time_at(path, _FOLDERS_TOO | _LINK_ITSELF))


def status_behind(path: str) -> os.stat_result:
    return _with_change_time(os.stat(path), _change_time_at(path, _FOLDERS_TOO))


def status_of(descriptor: int) -> os.stat_result:
    return _with_change_time(os.fstat(descriptor), _change_time(msvcrt.get_osfhandle(descriptor)))


def _change_time_at(path: str, flags: int) -> int:
    handle = _kernel.CreateFileW(
        os.fspath(path), _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, flags, None
    )
    if handle == _INVALID_HANDLE:
        return 0
    try:
        return _change_time(handle)
    finally:
        _kernel.CloseHandle(handle)


def _change_time(handle: int) -> int:
    info = _BasicInfo()
    is_known = _kernel.GetFileInformationByHandleEx(
        handle, _FILE_BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info)
    )
    return max(0, info.changed - _UNIX_EPOCH) * 100 if is_known else 0


def _with_change_time(status: os.stat_result, changed: int) -> os.stat_result:
    named = {name: getattr(status, name) for name in _NAMED_FIELDS}
    return os.stat_result(status, named | {"st_ctime_ns": changed})
