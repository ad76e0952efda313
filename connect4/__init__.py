"""The desktop product: the command line, the server and its page, the installer, analysis."""
