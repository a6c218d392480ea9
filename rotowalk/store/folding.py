"""Names as they are compared."""

import unicodedata


def folded(text: str) -> str:
    """Without case. Also, a Mac's file names spell accents otherwise than its keyboard does."""
    return unicodedata.normalize("NFKC", text).casefold()
