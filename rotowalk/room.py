"""What is left of a disk. Uploads and caches stop first, so that edits still save."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from rotowalk.errors import StorageFailed


@dataclass(frozen=True)
class Room:
    folder: Path
    reserve: int
    """In bytes."""

    @property
    def free(self) -> int:
        return shutil.disk_usage(self.folder).free

    def has(self, size: int = 0) -> bool:
        """Whether that much can be written without touching the reserve."""
        return self.free - size >= self.reserve

    def check(self, size: int = 0) -> None:
        if not self.has(size):
            raise StorageFailed(
                f"the disk is nearly full, with {self.free // 10**6:,} MB free, and the last "
                f"{self.reserve // 10**6:,} MB are kept for edits: empty the trash, or free space"
            )
