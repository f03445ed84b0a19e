"""The command line, the server and its pages."""
