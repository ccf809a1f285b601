"""Headers that a compiler or an operating system supplies."""

_NAMES = """
    aio alloca assert byteswap complex conio cpuid ctype direct dirent dlfcn elf emmintrin endian err errno error
    execinfo fcntl features fenv float fnmatch ftw getopt glob grp iconv ifaddrs immintrin intrin inttypes io iso646
    langinfo libgen libintl limits link locale malloc math memory mntent netdb paths poll process pthread pty pwd regex
    resolv sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
    stdnoreturn string strings syscall sysexits syslog tchar termios tgmath threads time uchar ucontext unistd utime
    utmp values wait wchar wctype windows winsock2 wordexp ws2tcpip xmmintrin
"""
_HEADERS = frozenset(name + ".h" for name in _NAMES.split())
_FOLDERS = ("sys/", "arpa/", "netinet/", "net/if", "linux/", "asm/", "mach/", "machine/", "bits/")


def is_standard(name: str) -> bool:
    """A name with neither an extension nor a folder is taken for one of the C++ library's."""
    return name.lower() in _HEADERS or name.startswith(_FOLDERS) or ("." not in name and "/" not in name)
