"""Every limit of a class server. docs/class.md states them."""

from tutor.values import frozen

MAX_ROSTER_ROWS = 10_000


@frozen
class Limits:
    connections: int = 300
    connections_per_student: int = 3
    pending_logins: int = 300
    login_seconds: float = 120
    tries_per_login: int = 20  # each key that an agent offers is a try
    first_delay_seconds: float = 0.5
    longest_delay_seconds: float = 4
    idle_seconds: float = 3600
    silent_link_seconds: float = 180
    backlog_bytes: int = 256_000
    columns: int = 500
    rows: int = 200
    memory_bytes: int = 600_000_000
    cpu_seconds: float = 30
    cpu_period_seconds: float = 120  # the allowance is renewed, so that no session is too long
    store_bytes: int = 50_000_000
