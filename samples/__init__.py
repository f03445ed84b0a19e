"""Rendered pictures and a rendered clip, for the demo and the tests."""
