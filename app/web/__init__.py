"""The HTTP server: who gets in, the routes and the event stream."""
