"""Generated passwords, and their hashes.

No one chooses a password here. Each has 72 random bits, beyond the reach of guessing at any speed, so a
slow hash would add nothing but a queue when a class signs in together.
"""

import hmac
import secrets

_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # no i, l or o to misread, and nothing for a spreadsheet to convert
_SCHEME = "hmac-sha256"


def new_password() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))


def hashed(password: str, salt: str | None = None) -> str:
    salt = secrets.token_hex(16) if salt is None else salt
    return f"{_SCHEME}${salt}${hmac.digest(salt.encode(), password.encode(), 'sha256').hex()}"


def matches(password: str, stored: str) -> bool:
    """The same work is done whether or not there is a stored hash.

    >>> matches("abcd", hashed("abcd")), matches("abce", hashed("abcd")), matches("", "")
    (True, False, False)
    """
    salt = stored.partition("$")[2].partition("$")[0]
    return hmac.compare_digest(hashed(password.strip(), salt).encode(), stored.encode())
