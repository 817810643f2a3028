"""Forest: the rows that are most like one."""
