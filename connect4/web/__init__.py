"""The browser page and the REST API, for a simulated board or a real one."""
