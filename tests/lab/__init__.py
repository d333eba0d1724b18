"""Disposable hosts and vendor stand-ins in a network namespace without an uplink. See docs/dev/testing.md."""
