"""The browser page and the REST API, for a simulated board or a real one."""

FIND = "auto"  # in place of a serial port's name
