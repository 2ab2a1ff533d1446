"""The drives of this machine, from its table of mounts, so that a dead one is never asked.

Importing psutil waits until it is needed, so that music starts first.
"""

from pathlib import Path, PurePath

# Any other kind, such as NFS, SMB, 9p or most of FUSE, can be changed behind the kernel's back.
_LOCAL_KINDS = frozenset(
    "apfs bcachefs btrfs ecryptfs exfat ext2 ext3 ext4 f2fs fat fat32 fuseblk hfs hfsplus jfs "  # noqa: SIM905
    "msdos ntfs ntfs3 overlay refs reiserfs tmpfs ufs vfat xfs zfs".split()
)
_SHARE_KINDS = frozenset(
    "afpfs cifs fuse.rclone fuse.sshfs nfs nfs4 remote smb3 smbfs webdav".split()  # noqa: SIM905
)
_USUAL_PLACES = ("/media", "/mnt", "/run/media", "/Volumes")


def is_local(folder: Path) -> bool:
    """Whether the system knows of every change to it."""
    return _kind(folder) in _LOCAL_KINDS


def is_share(folder: Path) -> bool:
    """Whether it is known to lie on another computer."""
    return _kind(folder) in _SHARE_KINDS


def drives() -> list[Path]:
    """Where disks and shares have been attached."""
    import psutil

    points = {Path(x.mountpoint) for x in psutil.disk_partitions(all=True)}
    return sorted(x for x in points if _is_drive(x))


def _kind(folder: Path) -> str | None:
    import psutil

    around = [x for x in psutil.disk_partitions(all=True) if folder.is_relative_to(x.mountpoint)]
    # Of two at one place, the later covers the earlier.
    if (mount := max(reversed(around), key=lambda x: len(x.mountpoint), default=None)) is None:
        return None
    # Windows names the kind of the server's own disk.
    return "remote" if "remote" in mount.opts.split(",") else str(mount.fstype).lower()


def _is_drive(point: PurePath) -> bool:
    """As in D:, /mnt, /mnt/disk or /media/sam/disk."""
    nearby = {x.as_posix() for x in (point, *point.parents[:2])}
    return bool(point.drive) or not nearby.isdisjoint(_USUAL_PLACES)
