"""The packages and actions that a change adds, removes or moves to another version. They decide nothing."""
