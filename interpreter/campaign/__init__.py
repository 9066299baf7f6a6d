"""A campaign at the table: its state by name, its commands, and the replay that waits on people."""
