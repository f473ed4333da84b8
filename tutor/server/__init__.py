"""A class over SSH.

Three kinds of process share the work. The server (`serve`, `gate`, `login`, `visit`) speaks SSH and relays
bytes. The nursery (`nursery`, `warm`) loads the tutor once, and forks. Each fork (`desk`) is one student's.
"""
